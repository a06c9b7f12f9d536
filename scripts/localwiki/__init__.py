"""A throwaway MediaWiki on a loopback port, made from Debian's package without changing it."""

from scripts.localwiki.server import LocalWiki, missing
from scripts.localwiki.visitor import ApiError, Visitor

__all__ = ["ApiError", "LocalWiki", "Visitor", "missing"]
