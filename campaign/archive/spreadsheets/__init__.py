"""Reads a CSV, .xlsx, .xls or .ods file as rows of text. Start at `grids.grids`."""
