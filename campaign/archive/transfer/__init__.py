"""A whole campaign as one file, out of a site and into another. docs/archive.md has the format."""
