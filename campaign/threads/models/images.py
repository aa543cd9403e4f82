"""Uploaded images, and the posts that show them."""
