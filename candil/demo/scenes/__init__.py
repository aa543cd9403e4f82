"""The story, one module a scene."""
