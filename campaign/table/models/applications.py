"""Requests to join a campaign that is recruiting."""
