"""Who plays whom in a tournament, and who leads: a pure function of its games' final results.

Players are numbered from 0, in the order in which they entered.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import Struct

from pbp.referee.model.status import Result

Format = Literal["round-robin", "knockout"]

MOST_PLAYERS: dict[Format, int] = {"round-robin": 16, "knockout": 64}
NO_SHOWS = 2  # whoever loses so many games on time without a move is out
NOBODY, UNKNOWN = -1, -2  # in a player's place


class Pairing(Struct, frozen=True, order=True):
    round: int  # from 1
    first: int  # moves first
    second: int
    replay: bool = False


class Played(Struct, frozen=True):
    pairing: Pairing
    page: str
    result: Result | None = None

    @property
    def scores(self) -> dict[int, float]:
        """By player; empty until the result is final."""
        if not (self.result and self.result.final):
            return {}
        winners, both = self.result.winners, (self.pairing.first, self.pairing.second)
        if self.result.kind == "drawn" or len(winners) == len(both):
            return dict.fromkeys(both, 0.5)
        return {player: float(seat in winners) for seat, player in enumerate(both)}


@dataclass
class Bout:
    """Two players' meeting in one round. With no game it is a bye or a walkover."""

    players: tuple[int, int]
    games: list[Played] = field(default_factory=list)
    scores: dict[int, float] = field(default_factory=dict)
    settled: bool = False
    through: int = UNKNOWN  # in a knockout

    @property
    def is_real(self) -> bool:
        return min(self.players) >= 0


class Row(NamedTuple):
    place: int  # shared by those whom no tie-break parts
    player: int
    points: float  # in a knockout, the rounds that they came through
    berger: float = 0


class Table:
    def __init__(
        self, format: Format, count: int, games: Iterable[Played], withdrawn: Mapping[int, int]
    ) -> None:
        """`withdrawn` gives the round in which each player left."""
        self.rounds: list[list[Bout]] = []
        self.due: list[tuple[int, Pairing]] = []  # games to start, with their boards from 1
        self.out = dict(withdrawn)
        self._games = {_key(one.pairing): one for one in games}
        self._begun = max((game.pairing.round for game in self._games.values()), default=0)
        self._no_shows: Counter[int] = Counter()
        self._firsts: Counter[int] = Counter()  # less the games in which they moved second
        self.rows = self._knockout(count) if format == "knockout" else self._round_robin(count)
        waiting = (n for n, bouts in enumerate(self.rounds, 1) if not _all_settled(bouts))
        self.round = next(waiting, 0)  # the one in play; 0 when it is over
        leaders = [row.player for row in self.rows if row.place == 1 and row.points]
        if format == "knockout":
            leaders = [one for one in leaders if one == self.rounds[-1][0].through]
        self.winners = [] if self.round else leaders

    def cancel(self) -> None:
        """No more games are due, and nobody wins. The scores stand."""
        self.due, self.round, self.winners = [], 0, []

    @property
    def games(self) -> list[Played]:
        """Those that count. An undo can leave out a game that was started for a knockout."""
        return [game for bouts in self.rounds for bout in bouts for game in bout.games]

    def _round_robin(self, count: int) -> list[Row]:
        # After an undo in an early round, the later ones that have begun go on.
        for number, pairs in enumerate(berger_rounds(count), 1):
            reached = number <= self._begun or all(map(_all_settled, self.rounds))
            self.rounds.append(bouts := [Bout(pair) for pair in pairs])
            real = [bout for bout in bouts if bout.is_real]
            for bout in bouts:
                bout.settled = reached and not bout.is_real
            for board, bout in enumerate(real if reached else (), 1):
                self._meet(bout, board, Pairing(number, *bout.players))
        return ranking(count, [bout.scores for bouts in self.rounds for bout in bouts])

    def _knockout(self, count: int) -> list[Row]:
        left = bracket(count)
        points = dict.fromkeys(range(count), 0.0)
        while len(left) > 1:
            # After an undo in an early round, the rest of a later one that has begun goes on.
            reached = UNKNOWN not in left or len(self.rounds) < self._begun
            self.rounds.append(
                bouts := [Bout(pair) for pair in zip(*[iter(left)] * 2, strict=True)]
            )
            for board, bout in enumerate(bouts if reached else (), 1):
                if UNKNOWN not in bout.players:
                    self._knock_out(bout, board, len(self.rounds))
            left = [bout.through for bout in bouts]
            points |= {one: float(len(self.rounds)) for one in left if one >= 0}
        return _placed({one: (points[one], not self._is_beaten(one)) for one in points})

    def _is_beaten(self, player: int) -> bool:
        own = (bout for bouts in self.rounds for bout in bouts if player in bout.players)
        return any(bout.settled and bout.through != player for bout in own)

    def _knock_out(self, bout: Bout, board: int, number: int) -> None:
        if NOBODY in bout.players:
            player = max(bout.players)
            bout.settled, bout.through = True, NOBODY if self._is_out(player, number) else player
            return
        first, second = sorted(bout.players, key=lambda one: (self._firsts[one], one))
        self._meet(bout, board, Pairing(number, first, second))
        if bout.settled and _is_level(bout.games):
            game = bout.games[0].pairing
            self._meet(bout, board, Pairing(number, game.second, game.first, replay=True))
        if not bout.settled:
            return
        if len(bout.games) > 1 and _is_level(bout.games):
            bout.through = min(bout.players)
        else:
            bout.through = next((one for one in bout.scores if bout.scores[one] == 1), NOBODY)

    def _meet(self, bout: Bout, board: int, pairing: Pairing) -> None:
        game = self._games.get(_key(pairing))
        gone = [one for one in bout.players if self._is_out(one, pairing.round)]
        if game:
            bout.games.append(game)
            bout.scores, seats = game.scores, (game.pairing.first, game.pairing.second)
            self._firsts.update({seats[0]: 1, seats[1]: -1})
            for seat in game.result.absent if game.result and bout.scores else ():
                self._no_shows[player := seats[seat]] += 1
                if self._no_shows[player] == NO_SHOWS:
                    self.out.setdefault(player, pairing.round)
        elif gone:
            bout.scores = {one: float(one not in gone) for one in bout.players}
        else:
            bout.scores = {}
            self.due.append((board, pairing))
        bout.settled = bool(bout.scores)

    def _is_out(self, player: int, number: int) -> bool:
        return self.out.get(player, number + 1) <= number


def _key(pairing: Pairing) -> tuple[int, frozenset[int], bool]:
    """An undo can change who should have moved first. The game that exists still counts."""
    return pairing.round, frozenset((pairing.first, pairing.second)), pairing.replay


def _all_settled(bouts: Sequence[Bout]) -> bool:
    return all(bout.settled for bout in bouts)


def _is_level(games: Sequence[Played]) -> bool:
    """Whether the last of these was drawn or annulled, which in a knockout decides nothing."""
    result = games[-1].result if games else None
    return bool(result and result.kind != "abandoned" and len(result.winners) != 1)


def berger_rounds(count: int) -> list[list[tuple[int, int]]]:
    """The Berger tables of chess: all meet once, and first moves alternate as far as they can."""
    circle = count - 1 + count % 2
    last = NOBODY if count % 2 else circle
    rounds = []
    for number in range(circle):
        top = number * (circle + 1) // 2 % circle
        others = [((top + at) % circle, (top - at) % circle) for at in range(1, (circle + 1) // 2)]
        rounds.append([(last, top) if number % 2 else (top, last), *others])
    return rounds


def bracket(count: int) -> list[int]:
    """The first round, pair after pair. The earliest entrants get the byes, and meet last."""
    order = [0]
    while len(order) < count:
        order = [one for seed in order for one in (seed, 2 * len(order) - 1 - seed)]
    return [one if one < count else NOBODY for one in order]


def ranking(count: int, results: Sequence[Mapping[int, float]]) -> list[Row]:
    """By points, then Sonneborn-Berger, then the games between those still level, then wins."""
    met: dict[int, list[tuple[int, float]]] = {player: [] for player in range(count)}
    for scores in filter(None, results):
        one, other = scores
        met[one].append((other, scores[one]))
        met[other].append((one, scores[other]))
    points = {player: float(sum(score for _, score in met[player])) for player in met}
    level = {
        player: (points[player], sum(points[other] * score for other, score in met[player]))
        for player in met
    }
    keys = {
        player: (
            *level[player],
            sum(score for other, score in met[player] if level[other] == level[player]),
            sum(score == 1 for _, score in met[player]),
        )
        for player in met
    }
    return [row._replace(berger=level[row.player][1]) for row in _placed(keys)]


def _placed(keys: Mapping[int, tuple[float, ...]]) -> list[Row]:
    """The first of each player's keys is their points."""
    return sorted(
        Row(1 + sum(other > key for other in keys.values()), player, key[0])
        for player, key in keys.items()
    )
