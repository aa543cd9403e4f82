"""The GM's desk, where intentions are resolved."""
