"""Random games among vandals, with runs at random moments."""

import re
from itertools import pairwise
from random import Random

import pytest

from pbp.games.civil_war.rules.settings import CYRILLIC
from pbp.wikitext.regions import whole_regions
from pbp.wikitext.tables import find_tables

SEATS = ("Ann", "Bob")
CELLS = [f"{row}{column}" for row in CYRILLIC[:4] for column in range(1, 5)]
SPELLINGS = ("{}", "'''{}'''", "{} — держись!", "{} ~~~~", "<s>Г4</s> {}")


class Noisy:
    """Plays a game, and works out by itself what has to come of it."""

    def __init__(self, club, seed):
        self.club, self.stage, self.random = club, club.stage, Random(seed)
        self.game = club.new("--set=size=4", "--set=soldiers=2", placed=False)
        self.soldiers = {seat: set(self.random.sample(CELLS, 2)) for seat in SEATS}
        for seat, cells in self.soldiers.items():
            self.game.do("place", seat, ", ".join(cells))
        self.shot, self.volleys, self.remarks = set(), [], []
        self.texts = [self.game.text]  # since the last run, those that a player could type into

    def alive(self, seat):
        return len(self.soldiers[seat] - self.shot)

    def pick(self, seat):
        free = [cell for cell in CELLS if cell not in self.shot]
        return self.random.sample(free, self.alive(seat))

    def write(self, seat, cells, user):
        """Into the seat's cell of this round, whatever it holds."""
        text = self.game.text
        row = find_tables(text)[-1].rows[len(self.volleys) // 2 + 1]
        start, end = row.cells[SEATS.index(seat)].span
        typed = self.random.choice(SPELLINGS).format(" ".join(cells))
        self.edit(text[:start] + typed + text[end:], user)

    def edit(self, text, user):
        self.stage.clock.advance(5)
        self.stage.edit(self.game.title, text, user)
        if "|}" in text and not text.startswith("<!--<"):
            self.texts.append(self.game.text)

    def move(self, seat):
        cells = self.pick(seat)
        if self.random.random() < 0.5:
            self.write(seat, cells, seat)
        else:
            self.game.post(f"Ход: {', '.join(cells)} ~~~~", seat)
        return cells

    def noise(self, seat):
        random, text = self.random, self.game.text
        other = random.choice(["Stranger", None, SEATS[seat == "Ann"]])
        match random.randrange(7):
            case 0:
                self.write(seat, self.pick(seat), random.choice(["Stranger", None]))
            case 1:
                self.game.post(f"Ход: {', '.join(self.pick(seat))}", random.choice(["X", None]))
            case 2:
                self.game.post(f"А что там в {random.choice(CELLS)}? ~~~~", other)
            case 3:
                spoilt = random.choice(["", "Ха-ха", f"<!--{text}", text.replace("|}", "")])
                self.edit(spoilt or "-", other)
                self.edit(text, random.choice(["Stranger", "Mod", *SEATS]))
            case 4:
                self.remarks.append(f"Реплика {len(self.remarks)}.")
                self.edit(f"{text}\n\n{self.remarks[-1]}", random.choice([other, seat]))
            case 5:
                self.edit(re.sub(r"Domik\d?\.gif(?=.*\n[|!])", "Domik6.gif", text, count=1), other)
            case 6:
                tail = "".join(f"\n\n{remark}" for remark in self.remarks)
                self.edit(random.choice(self.texts).partition("\n\nРеплика")[0] + tail, "Stranger")

    def run(self):
        self.club.wait(minutes=61)
        self.texts = [self.game.text]

    def turn(self, seat):
        for _ in range(self.random.randrange(3)):
            self.noise(seat)
        if self.random.random() < 0.3:
            self.run()
        for _ in range(self.random.choice([1, 1, 2])):
            cells = self.move(seat)
            for _ in range(self.random.randrange(3)):
                self.noise(seat)
        self.run()
        self.shot.update(cells)
        self.volleys.append((seat, ", ".join(cells)))


def outside(text):
    spans = [*whole_regions(text).values(), *(table.span for table in find_tables(text))]
    for start, end in sorted(spans, reverse=True):
        text = text[:start] + text[end:]
    return text


@pytest.mark.parametrize("seed", range(4))
def test_exactly_the_players_own_volleys_are_ruled_and_other_text_stays(club, seed):
    noisy = Noisy(club, seed)
    game = noisy.game
    while all(map(noisy.alive, SEATS)):
        noisy.turn(SEATS[len(noisy.volleys) % 2])
    assert re.findall(r"(Ann|Bob) plays ([А-Г]\d(?:, [А-Г]\d)*)", game.log) == noisy.volleys
    assert game.status["winner"] == next(filter(noisy.alive, SEATS), None)
    assert all(remark in game.text for remark in noisy.remarks)
    history = club.stage.history(game.title)
    for before, edit in pairwise(history[1:]):
        if edit.user and edit.user.name == club.stage.referee:
            assert outside(edit.text) == outside(before.text)

    # A run replays the journal, so it would mend a page that the replay disagreed with.
    club.run(game.title)
    assert len(club.stage.history(game.title)) == len(history)
