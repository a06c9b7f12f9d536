"""A tournament that has begun: its record, and the start of each round's games."""

import base64
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import msgspec
from msgspec import Struct

from pbp.club.games import Kept, act_on, names_now, page_titles, start_once
from pbp.club.pairing import Format, Pairing, Played, Table
from pbp.core.message import Message, Words
from pbp.journal.entries import Entry, Person, Source
from pbp.referee.installation import Installation
from pbp.referee.loop.report import Report
from pbp.referee.loop.starting import Terms
from pbp.referee.model.catalogue import find_game
from pbp.referee.model.remarks import Say
from pbp.referee.model.status import PAIRING, Result
from pbp.referee.publication.summary import result_of
from pbp.referee.ruling.judge import Judge

_RECORD = re.compile(r"<!-- pbp:tournament-record ([\w+/=]+) -->")
_LARGEST = 2**20


class Withdrawal(Struct, frozen=True):
    round: int
    source: Source  # the post in the lobby


class Tournament(Struct):
    """Its games are not here: each says in its set-up which pairing it is for."""

    number: int
    game: str
    format: Format
    players: list[Person]  # in the order in which they entered
    settings: dict[str, str]
    clock: dict[str, str]
    title: str
    withdrawn: dict[int, Withdrawal] = {}
    announced: list[int] | None = None  # the winners, as last told
    cancelled: Source | None = None  # a moderator's post in the lobby

    @property
    def key(self) -> str:
        """Among the club's pages."""
        return f"tournament {self.number}"

    def names(self, players: Iterable[int]) -> list[str]:
        return [self.players[one].name for one in players]

    def origin(self, pairing: Pairing) -> str:
        replay = "/replay" if pairing.replay else ""
        return f"{self.number}/{pairing.round}/{pairing.first}-{pairing.second}{replay}"

    def played(self, games: Iterable[Kept]) -> list[Played]:
        found = []
        for game in games:
            origin = PAIRING.fullmatch(game.status.origin)
            if origin and int(origin[1]) == self.number:
                pairing = Pairing(int(origin[2]), int(origin[3]), int(origin[4]), bool(origin[5]))
                found.append(Played(pairing, game.title, game.status.result))
        return found

    def table(self, played: Iterable[Played]) -> Table:
        withdrawn = {player: one.round for player, one in self.withdrawn.items()}
        table = Table(self.format, len(self.players), played, withdrawn)
        if self.cancelled:
            table.cancel()
        return table

    def deserted(self, played: Iterable[Played]) -> list[tuple[Pairing, int]]:
        """The unfinished games of those who have withdrawn, each with the seat, as they left."""
        found = [
            (self.withdrawn[player].source.revision, one.pairing, seat)
            for one in played
            for seat, player in enumerate((one.pairing.first, one.pairing.second))
            if player in self.withdrawn and _waits_for(one.result, seat)
        ]
        return [(pairing, seat) for _, pairing, seat in sorted(found)]


class Record(Struct):
    """What a tournament's page is drawn from. It stands on the page, for `pbp verify`."""

    tournament: Tournament
    games: list[Played]
    lobby: str
    language: str

    @property
    def comment(self) -> str:
        packed = base64.b64encode(zlib.compress(msgspec.json.encode(self), 9)).decode()
        return f"<!-- pbp:tournament-record {packed} -->"


def records_in(text: str) -> Iterator[tuple[str, Record]]:
    """Each comment that holds one. Anybody may have written it."""
    for found in _RECORD.finditer(text):
        try:
            data = zlib.decompressobj().decompress(base64.b64decode(found[1]), _LARGEST)
            yield found[0], msgspec.json.decode(data, type=Record)
        except (ValueError, zlib.error, msgspec.DecodeError):
            continue


def _waits_for(result: Result | None, seat: int) -> bool:
    """Whether a game goes on, or is kept open only so that this seat's forfeit can be undone."""
    return not result or (not result.final and result.winners == (1 - seat,))


def work(
    installation: Installation,
    tournament: Tournament,
    games: list[Kept],
    words: Words,
    report: Report,
) -> list[Callable[[], None]]:
    """Steps that end the games of those who have withdrawn, or else start those that are due."""

    def end(pairing: Pairing, seat: int) -> None:
        game = next(one for one in games[::-1] if one.status.origin == tournament.origin(pairing))
        act_on(installation, game.id, report, partial(_forfeit, tournament, seat))

    def start(board: int, pairing: Pairing) -> None:
        people = tournament.players[pairing.first], tournament.players[pairing.second]
        players = [(name, [name]) for name in names_now(installation, people)]
        game, origin = find_game(tournament.game), tournament.origin(pairing)
        terms = Terms(game, players, tournament.settings, tournament.clock, origin=origin)
        values = {"page": tournament.title, "pairing": pairing, "board": board}
        start_once(installation, terms, page_titles(words, "lobby.round_page", **values), report)

    played = tournament.played(games)
    ends: list[Callable[[], None]] = [partial(end, *one) for one in tournament.deserted(played)]
    return ends or [partial(start, *one) for one in tournament.table(played).due]


def _forfeit(tournament: Tournament, seat: int, judge: Judge) -> None:
    # As with a resignation, nothing is kept back for an undo.
    if judge.match.outcome:
        if _waits_for(result_of(judge.match), seat):
            judge.enter(Entry("reveal", judge.situation.now, "moderator"))
        return
    name = judge.match.seats[seat]
    judge.enter(Entry("forfeit", judge.situation.now, "moderator", name))
    if not judge.match.outcome:  # some rules would let the other play on alone
        judge.enter(Entry("end", judge.situation.now, "moderator", judge.match.seats[1 - seat]))
    why = Message("lobby.forfeit_on_withdrawal", seat=name, page=tournament.title)
    judge.ruling.remarks.append(Say(f"withdrew-{len(judge.match.entries)}", "", [why]))
