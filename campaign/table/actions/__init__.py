"""Writes to the table. Each function owns its transaction."""
