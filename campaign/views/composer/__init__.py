"""Writing a post or a declaration, and its drafts."""
