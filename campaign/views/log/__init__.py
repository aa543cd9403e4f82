"""The roll log, its downloads, and mending a roll."""
