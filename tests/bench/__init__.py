"""`bin/bench`: seeds a long campaign, serves it as in production, and times it over HTTP."""
