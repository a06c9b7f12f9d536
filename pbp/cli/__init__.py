"""The pbp command."""
