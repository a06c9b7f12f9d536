"""A MediaWiki, through mwclient."""

from pbp.wiki.mediawiki.wiki import MediaWiki

__all__ = ["MediaWiki"]
