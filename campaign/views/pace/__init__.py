"""Deadlines, absences, notifications, feeds and Discord."""
