"""The two ways back to an old journal."""

import shutil


def keep_a_copy(club):
    return shutil.copytree(club.folder / "pbp-data", club.folder / "old-data")


def copy_back(club, old):
    shutil.rmtree(club.folder / "pbp-data")
    shutil.copytree(old, club.folder / "pbp-data")


def restore(club, old):
    club.pbp("restore", old / "journal.sqlite")


def assert_catches_up(game):
    """From the copy that was kept, the next run comes to the same game and edits nothing."""
    before = game.log, game.text, game.talk
    copy_back(game.club, game.club.folder / "old-data")
    game.club.run()
    assert (game.log, game.text, game.talk) == before
