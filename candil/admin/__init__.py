"""Pages for the site's administrators: accounts and abuse.

An administrator who plays has only a player's rights. So nothing here shows a campaign's content or
changes an address, a password or a role, any of which could give them a GM's access.
"""
