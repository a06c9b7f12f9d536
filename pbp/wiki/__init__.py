"""One protocol for a wiki, and its two implementations."""
