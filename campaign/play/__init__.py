"""Intentions, the queue and resolutions: where posts, rules and the log meet."""
