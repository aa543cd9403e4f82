"""Campaigns, as a stack of apps that each import only those below."""
