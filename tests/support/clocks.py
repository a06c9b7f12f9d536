"""For tests of deadlines."""

from datetime import datetime


def timed(club, then="forfeit", grace="6h", **more):
    clock = ["per_move=1d", f"grace={grace}", f"on_timeout={then}"]
    return club.new(*(f"--clock={setting}" for setting in clock), **more)


def hours_left(game):
    due = datetime.fromisoformat(game.status["deadline"]).timestamp()
    return (due - game.stage.clock.now) / 3600


def told(club, name):
    """The referee's lines on this account's own talk page."""
    text = club.stage.text(club.stage.user_talk(name)) or ""
    return [line for line in text.split("\n") if "pbp:notice" in line]
