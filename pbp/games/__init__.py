"""The games that ship with pbp, a folder each."""
