"""The d100 system. The names here are its arithmetic, usable without Django."""

from rules.d100.arithmetic import Check, Severity, check, digit_sum, penalty, severity, target

__all__ = ["Check", "Severity", "check", "digit_sum", "penalty", "severity", "target"]
