import shutil
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest

from pbp.referee.game import Recovery
from pbp.referee.installation import Installation
from pbp.referee.loop import outages
from tests.cli.shell import posix_only, snapshot
from tests.support.club import pbp

JOURNAL = Path("pbp-data/journal.sqlite")


def make_newer(path):
    with closing(sqlite3.connect(path)) as database:
        database.execute("PRAGMA user_version = 99")


def test_a_restored_game_is_set_to_catch_up_and_the_gap_is_an_outage(club):
    club.new()
    club.run()
    club.pbp("backup", "copy")
    club.pbp("restore", "copy")
    with Installation.open(club.config) as installation:
        (listing,) = installation.journal.listings()
        assert listing.wake == 0
        assert installation.journal.records(listing.id, Recovery)[0].recovering
        assert outages.contact(installation.journal).failing


def test_a_game_that_began_after_the_backup_plays_on(club):
    club.new()
    club.pbp("backup", "copy")
    later = club.new()
    later.fire("Ann", "М1, Б2, Б3, Б4, Б5")
    club.run()
    assert f"kept as they are: “{later.title}”" in club.pbp("restore", "copy").stdout
    later.fire("Bob", "А1, В2, В3, В4")
    assert club.run().stdout == f"{later.title}: А1 - убил\n"
    later.do("end")
    later.do("verify", "--folder", club.stage.path)


def test_a_damaged_game_that_the_backup_lacks_is_named_and_the_others_are_kept(club):
    club.pbp("backup", "copy")
    damaged, sound = club.new(), club.new()
    with closing(sqlite3.connect(JOURNAL)) as journal, journal:
        journal.execute("UPDATE memos SET body = x'00' WHERE game = (SELECT min(id) FROM games)")
    assert f"no longer refereed: “{damaged.title}”." in club.pbp("restore", "copy").stdout
    assert sound.status["waiting_for"] == ["Ann"]


def test_games_are_not_put_under_another_referees_key_and_can_be_had_back(club):
    club.new()
    club.pbp("backup", "copy")
    shutil.rmtree(JOURNAL.parent)
    Path("pbp-data.used").unlink()
    later = club.new()
    assert f"no longer refereed: “{later.title}”" in club.pbp("restore", "copy").stdout
    assert later.title not in club.pbp("status").stdout
    (replaced,) = JOURNAL.parent.glob("replaced-*")
    club.pbp("restore", replaced)
    assert later.status["waiting_for"] == ["Ann"]


@pytest.mark.parametrize(
    "damage",
    [
        lambda whole: b"not a database" * 100,
        lambda whole: whole[: len(whole) // 2],
        lambda whole: whole[:4096] + b"\xff" * (len(whole) - 4096),
        lambda whole: b"",
    ],
    ids=["overwritten", "cut short", "garbled", "emptied"],
)
def test_a_damaged_journal_is_replaced_and_kept_and_spoils_no_backup(club, damage):
    game = club.new()
    club.pbp("backup", "copy")
    shutil.rmtree(JOURNAL.parent / "copies")
    JOURNAL.write_bytes(damage(JOURNAL.read_bytes()))
    assert "pbp restore" in club.pbp("backup", "copy", code=1).stderr
    club.pbp("restore", "copy")
    assert len(list(JOURNAL.parent.glob("*-20*.sqlite"))) == 1
    game.fire("Ann", "М1, Б2, Б3, Б4, Б5")
    assert "М1 - убил" in club.run().stdout


def test_a_lost_data_folder_is_made_again(club):
    game = club.new()
    club.pbp("backup")
    shutil.rmtree(JOURNAL.parent)
    club.pbp("restore", *Path("pbp-backups").iterdir())
    assert game.status["waiting_for"] == ["Ann"]


@pytest.mark.parametrize(
    ("spoil", "told"),
    [
        (lambda: make_newer("copy"), "Upgrade pbp"),
        (lambda: make_newer(JOURNAL), "Upgrade pbp"),
        (lambda: Path("copy").write_bytes(b"a letter"), "not a sound pbp journal"),
        (lambda: Path("copy").write_bytes(b""), "not a sound pbp journal"),
        (lambda: Path("copy").write_bytes(JOURNAL.read_bytes()[:9000]), "not a sound pbp journal"),
        (lambda: Path("copy").unlink(), "no file"),
    ],
)
def test_what_cannot_be_restored_is_refused_with_nothing_touched(club, tmp_path, spoil, told):
    club.new()
    club.pbp("backup", "copy")
    spoil()
    before = snapshot(tmp_path)
    assert told in club.pbp("restore", "copy", code=1).stderr
    assert snapshot(tmp_path) == before


def test_a_backup_replaces_only_an_older_backup(club):
    club.new()
    club.pbp("backup", "copy")
    club.new()
    assert "Saved 2 games" in club.pbp("backup", "copy").stdout
    assert "no backup" in club.pbp("backup", club.config, code=1).stderr
    assert "the journal itself" in club.pbp("backup", JOURNAL, code=1).stderr
    assert "the journal itself" in club.pbp("restore", JOURNAL, code=1).stderr


def test_the_key_in_the_players_page_outlives_a_backup_from_before_it(club):
    club.pbp("backup", "copy")
    club.pbp("players-page", "before.html")
    club.pbp("restore", "copy")
    club.pbp("players-page", "after.html")
    assert Path("before.html").read_bytes() == Path("after.html").read_bytes()


def test_during_a_run_a_backup_is_made_at_once_and_a_restore_waits(club):
    club.new()
    restore = threading.Thread(target=pbp, args=["restore", "copy"])
    with Installation.open(club.config) as installation:
        with installation.locked():
            club.pbp("backup", "copy")
            restore.start()
            restore.join(0.5)
            assert not outages.contact(installation.journal).failing
        restore.join()
        assert outages.contact(installation.journal).failing


@posix_only
def test_the_data_folder_and_backups_are_for_their_owner_only(club):
    club.new()
    club.pbp("backup")
    club.pbp("backup", "copy")
    club.pbp("restore", "copy")
    folders = [JOURNAL.parent, Path("pbp-backups")]
    for path in Path("copy"), *folders, *(file for one in folders for file in one.iterdir()):
        assert not path.stat().st_mode & 0o077, path
