"""Imports characters from a spreadsheet.

`grids` reads the file, `headings` recognises the columns, `reading` turns the rows into sheets, and
`actions` creates the characters.
"""
