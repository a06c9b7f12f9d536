"""What someone with no settings and no account does with a game."""

from tests.support.club import ANN, BOB, pbp

FIRST, SECOND, LAST = "М1, М2, М3, Е6, Л12", "А1, Б1", "М4, М5, Ж7, Ж8"


def where(stage):
    name = "api" if "api" in stage.table else "folder"
    return f"--{name}", stage.table[name]


def verify(game, *options, code=0, **more):
    return pbp("verify", game.title, *where(game.stage), *options, code=code, **more).output


def seal(game, seat, *arguments, **more):
    return pbp("seal", game.title, seat, *arguments, *where(game.stage), **more)


def post_sealed(game, seat, *arguments, user=""):
    text = seal(game, seat, *arguments).stdout.strip()
    game.post(f"{text} ~~~~", seat if user == "" else user)
    return text


def sealed_game(club, *options):
    game = club.new(*options, placed=False)
    post_sealed(game, "Ann", ANN)
    post_sealed(game, "Bob", BOB)
    club.run()
    return game


def play(game, *moves):
    """Ann wins with FIRST, SECOND and LAST."""
    for move in moves:
        game.fire("Bob" if move == SECOND else "Ann", move)
        game.club.run()
    return game
