"""Accounts, campaigns, members, invitations and characters."""
