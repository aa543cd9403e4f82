"""The benchmark and the soak run. They are not part of the wheel."""
