"""The site: its settings, routes, command and demo."""
