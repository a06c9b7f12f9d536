"""A machine without MediaWiki or Chromium."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def run_without(setting, tmp_path, ci):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", "skin"]
    return subprocess.run(
        [*command, f"--basetemp={tmp_path}", HERE / "test_local_wiki.py"],
        env=os.environ | {setting: str(tmp_path / "absent"), "CI": ci},
        capture_output=True,
        text=True,
    )


def test_the_run_ends_by_naming_what_was_left_out(tmp_path):
    done = run_without("PBP_MEDIAWIKI", tmp_path, ci="")
    assert done.returncode == 0
    assert "Tests left out: 1" in done.stdout and "MediaWiki is not in" in done.stdout
    assert "1 in tests/wiki/test_local_wiki.py" in done.stdout


@pytest.mark.parametrize("setting", ["PBP_MEDIAWIKI", "PBP_CHROMIUM"])
def test_in_ci_it_is_a_failure(tmp_path, setting):
    done = run_without(setting, tmp_path, ci="true")
    assert done.returncode == 1 and "CI leaves no test out" in done.stdout
