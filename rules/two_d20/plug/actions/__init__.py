"""The 2d20 actions that a GM can take, and what a player can declare."""
