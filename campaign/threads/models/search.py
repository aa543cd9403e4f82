"""The words by which posts are found."""
