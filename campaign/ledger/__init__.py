"""The roll log. docs/roll-log.md specifies its format."""
