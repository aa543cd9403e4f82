"""A campaign's export and import, its book, and rosters of characters."""
