"""Makes the wiki show the journal."""
