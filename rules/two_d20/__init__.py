"""The 2d20 system. The names here are its arithmetic, usable without Django."""

from rules.two_d20.arithmetic import Challenge, Score, challenge, score

__all__ = ["Challenge", "Score", "challenge", "score"]
