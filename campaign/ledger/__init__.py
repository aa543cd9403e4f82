"""The roll log. docs/development/roll-log.md specifies its format."""
