"""The examples in config/, run in a home folder that is laid out as the docs say."""

import re
import shlex
import subprocess
import sysconfig

import pytest

from tests.cli.shell import posix_only
from tests.docs.manual import lines, read
from tests.support.club import Club

pytestmark = posix_only
CRONTAB = [line for line in read("config/crontab").splitlines() if not line.startswith("#")]


@pytest.fixture
def game(folder_wiki, tmp_path):
    (tmp_path / "pbp-env").mkdir()
    (tmp_path / "pbp-env/bin").symlink_to(sysconfig.get_path("scripts"))
    (tmp_path / "referee").mkdir()
    game = Club(folder_wiki, tmp_path / "referee").adopt()
    game.type("А2, Б2")
    return game


@pytest.mark.parametrize("crontab", [CRONTAB, lines("docs/start.ru.md", "crontab")])
def test_the_cron_lines_work_silently_with_an_empty_environment(game, tmp_path, crontab):
    for line in crontab:
        command = ["/bin/sh", "-c", line.split(maxsplit=5)[5]]
        done = subprocess.run(command, env={"HOME": str(tmp_path)}, cwd="/", capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert game.edits()[-1].summary == "Б2 - убил"
    assert (tmp_path / "referee/pbp-backups").exists() == any("backup" in one for one in crontab)


def test_the_docs_show_the_same_cron_lines():
    assert lines("docs/cron.md", "crontab") == CRONTAB


def test_the_command_of_the_systemd_service_rules_a_move(game, tmp_path):
    command = re.search(r"ExecStart=(.+)", read("config/systemd/pbp.service"))[1]
    arguments = [word.replace("%h", str(tmp_path)) for word in shlex.split(command)]
    done = subprocess.run(arguments, env={}, cwd="/", capture_output=True, check=True)
    assert "Б2 - убил" in done.stdout.decode()
