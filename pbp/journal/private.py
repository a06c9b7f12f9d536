"""Files and folders that only their owner can read."""

import os
import sys
from pathlib import Path


def private_folder(path: Path) -> Path:
    new = not path.is_dir()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if sys.platform == "win32":
        if new:
            _restrict(path, "(OI)(CI)F")
    elif path.stat().st_mode & 0o077:
        path.chmod(0o700)
    return path


def private_file(path: Path) -> Path:
    """Creates it empty if it is not there."""
    os.close(os.open(path, os.O_CREAT | os.O_RDONLY, 0o600))
    if sys.platform == "win32":
        _restrict(path, "F")
    elif path.stat().st_mode & 0o077:
        path.chmod(0o600)
    return path


def _restrict(path: Path, rights: str) -> None:
    # Windows ignores modes. A FAT stick has no access lists at all, hence no check.
    import getpass
    import subprocess

    command = ["icacls", str(path), "/inheritance:r", "/grant:r", f"{getpass.getuser()}:{rights}"]
    subprocess.run(command, capture_output=True, check=False)
