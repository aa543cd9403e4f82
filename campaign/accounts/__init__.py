"""Account deletion, which touches every other app."""
