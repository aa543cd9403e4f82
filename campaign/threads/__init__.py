"""Scenes and their posts."""
