"""Characters from a spreadsheet: a file gives `grids`, `headings` finds the table in each, and
`reading` turns its rows into sheets for `actions` to create."""
