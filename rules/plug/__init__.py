"""The edge of the engines: where their inputs become forms and their facts become words."""
