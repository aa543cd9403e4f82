"""The story as one reader may have it, as an EPUB or as one HTML file."""
