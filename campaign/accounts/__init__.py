"""Deleting an account, which reaches into every other app."""
