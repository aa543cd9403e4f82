"""Writes that touch posts, sheets and the log together. Each owns its transaction."""
