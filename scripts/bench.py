"""Measures pbp on a throwaway MediaWiki, after installing what that needs. See --help."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts import environment
from scripts.environment import PYTHON, ROOT

_HAS_PEER = "from importlib.util import find_spec; exit(not find_spec('pywikibot'))"


def main(arguments: list[str]) -> int:
    environment.prepare()
    if not environment.provide_mediawiki():
        return 1
    install = ("-m", "pip", "install", "-q", "--disable-pip-version-check", "-e", f"{ROOT}[bench]")
    if not environment.succeeds(PYTHON, "-c", _HAS_PEER) and environment.run(PYTHON, *install):
        return 1
    return environment.run(PYTHON, "-m", "scripts.benchmark", *arguments, folder=ROOT)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
