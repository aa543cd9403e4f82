"""Accounts, and the parts of django-allauth that Candil changes."""
