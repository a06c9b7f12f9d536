"""Runs `pbp demo`, with any arguments given, installing pbp into .venv first if need be."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from scripts import environment

if __name__ == "__main__":
    environment.prepare()
    sys.exit(environment.run("pbp", "demo", *sys.argv[1:]))
