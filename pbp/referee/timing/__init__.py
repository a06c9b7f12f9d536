"""Deadlines, reminders, and the time that is given back."""
