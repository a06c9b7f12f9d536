"""Tools for people who work on pbp. None of this is installed with it."""
