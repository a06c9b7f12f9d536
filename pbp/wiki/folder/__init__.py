"""A wiki in a folder, for the demo and for play without a server."""

from pbp.wiki.folder.wiki import FolderWiki, Mail

__all__ = ["FolderWiki", "Mail"]
