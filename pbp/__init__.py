"""A referee for games played by post on a MediaWiki."""
