"""A campaign as a file: its archive, its book, and rosters."""
