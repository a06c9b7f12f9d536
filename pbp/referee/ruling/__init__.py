"""Turns what waits into entries of the journal, or into replies."""
