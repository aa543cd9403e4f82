"""Writes to a table’s pace. Each function owns its transaction, unless it says otherwise."""
