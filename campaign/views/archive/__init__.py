"""Exporting and importing a campaign, and its book."""
