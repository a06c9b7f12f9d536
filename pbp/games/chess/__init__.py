"""Chess and Chess960. It loads without python-chess, and then says how to install that."""

from pathlib import Path

from pbp import Game
from pbp.games.chess.engine import check_engine, choose
from pbp.games.chess.move_list import read_page
from pbp.games.chess.rules import Chess
from pbp.games.chess.settings import prepare

GAME = Game(
    "chess",
    rules=[Chess],
    templates=Path(__file__).parent / "templates",
    prepare=prepare,
    aliases=("шахматы",),
    computer=choose,
    check_computer=check_engine,
    adopt=read_page,
)
