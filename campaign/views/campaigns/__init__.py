"""The home pages, a campaign's settings, search and the directory."""
