"""The story as one reader can see it, as an EPUB or as one HTML file."""
