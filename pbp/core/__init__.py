"""The game protocol, value types and errors."""
