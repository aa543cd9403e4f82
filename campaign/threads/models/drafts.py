"""What a member has typed and not yet sent."""
