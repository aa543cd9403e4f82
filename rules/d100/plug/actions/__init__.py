"""The d100 actions that a GM can take, and what a player can declare."""
