"""A long game in which every round calls for one ruling and one refusal."""

import os
import subprocess
import sys
from itertools import product

PLACEMENTS = ("М11", "М12")


class Duel:
    def __init__(self, club, *options):
        self.club, self.stage = club, club.stage
        self.players = [self.stage.new_account().name for _ in PLACEMENTS]
        self.game = club.new("--set=soldiers=1", *options, players=self.players, placed=False)
        for player, cell in zip(self.players, PLACEMENTS, strict=True):
            self.game.do("place", player, cell)
        self._cells = (f"{row}{column}" for row, column in product("АБВГД", range(1, 13)))
        self._set_up = len(self.game.edits())
        self.fired = []
        self.refusals = 0

    @property
    def on_turn(self):
        return self.players[len(self.fired) % 2]

    def fire(self, *, on_talk=False):
        player, cell = self.on_turn, next(self._cells)
        self.fired.append(cell)
        if on_talk:
            self.game.post(f"Ход: {cell} ~~~~", player)
        else:
            self.game.fire(player, cell)
        return cell

    def blunder(self):
        self.refusals += 1
        self.game.post(f"Ход: Б{self.refusals}, Я9 ~~~~", self.players[1 - len(self.fired) % 2])

    def round(self):
        self.blunder()
        self.fire()

    def check(self):
        """Each move was ruled once and each refusal posted once."""
        rulings = [edit.summary for edit in self.game.edits()[self._set_up :]]
        assert rulings == [f"{cell} - мимо" for cell in self.fired], rulings
        refusals = self.game.notices("Ход не принят")
        assert len(refusals) == self.refusals, refusals

    def start(self, program=""):
        """`pbp run` as a real process."""
        environment = os.environ | self.club.env | {"PBP_LANGUAGE": "en"}
        environment.pop("PBP_DEBUG", None)
        command = [sys.executable, *(("-c", program) if program else ("-m", "pbp", "run"))]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8"}
        return subprocess.Popen(command, env=environment, **pipes)
