"""Seats, turns, clocks and replies. Nothing here names a particular game."""
