"""Stored sheets, and what a player and a GM may each see of one. Independent of campaigns."""
