"""Simulated members play over HTTP while processes are killed. Nothing may be lost."""
