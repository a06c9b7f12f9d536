"""The two ways back to an old journal."""

import re
import shutil
from difflib import unified_diff


def keep_a_copy(club):
    return shutil.copytree(club.folder / "pbp-data", club.folder / "old-data")


def copy_back(club, old):
    shutil.rmtree(club.folder / "pbp-data")
    shutil.copytree(old, club.folder / "pbp-data")


def restore(club, old):
    club.pbp("restore", old / "journal.sqlite")


def assert_catches_up(game):
    """From the copy that was kept, the next run comes to the same game and posts nothing."""

    def picture():
        # A deadline may start afresh, since the copy does not know what time was given back.
        text = re.sub(r"Срок: [^<]*", "", game.text)
        return (game.log + text + game.talk).split("\n")

    before = picture()
    copy_back(game.club, game.club.folder / "old-data")
    game.club.run()
    difference = list(unified_diff(before, picture(), n=0))
    assert not difference, "\n".join(difference)
