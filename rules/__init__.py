"""Rule systems: pure engines, and the plugs that join them to the site."""
