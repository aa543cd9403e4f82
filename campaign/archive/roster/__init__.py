"""Imports characters from a spreadsheet.

`headings` recognises the columns, `reading` turns the rows that `archive.spreadsheets` gives into
sheets, and `actions` creates the characters.
"""
