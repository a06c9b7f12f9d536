"""What pbp stores, in one SQLite file."""
