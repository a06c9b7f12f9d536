"""Reading and patching wikitext, and rendering templates into it."""
