"""Rule systems. Each has a pure engine, and a `plug` package that connects it to the site."""
