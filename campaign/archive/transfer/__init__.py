"""A whole campaign as one file, to move between sites. docs/hosting/archive.md has the format."""
