"""Pages for the site's administrators: accounts and abuse.

An administrator who plays is only a player. So nothing here shows what is inside a campaign, and
nothing changes an address, a password or a role, any of which would lead to a GM's seat.
"""
