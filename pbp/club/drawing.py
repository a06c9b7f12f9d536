"""What each of the club's pages shows."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote

import msgspec

from pbp.boards.taps import Choose, Option, Tap, Write
from pbp.club.challenges import Challenge, Lobby, has
from pbp.club.games import Kept, offered_games, page_titles, title_of, typed_name
from pbp.club.listing import LobbyListing
from pbp.club.pairing import NO_SHOWS, NOBODY, UNKNOWN
from pbp.club.standings import Counted, counted, standings
from pbp.club.tournaments import Record
from pbp.core.errors import PbpError
from pbp.core.message import Message, Raw, Words
from pbp.core.version import __version__
from pbp.journal.entries import Person
from pbp.referee.installation import Installation
from pbp.referee.intake.pages import Copy
from pbp.referee.loop.starting import Terms, timing_of
from pbp.referee.model.catalogue import find_game
from pbp.referee.model.deadlines import read_timing, spell_timing
from pbp.referee.model.records import digest
from pbp.referee.model.status import Halt, Status
from pbp.referee.publication import taps

_MOST_LISTED = 300
_LATEST = 10  # results and finished tournaments in the lobby
_MOST_SEATS = 3  # that get a line to post, of one game's open ones
_MOST_LINKED = 100  # of one player's games
_NEW_PAGE = -1  # for the gadget, in place of the id of a page that the edit creates


class Side(NamedTuple):
    """A page beside the lobby."""

    key: str  # its kind, a space, and what tells it from the others of that kind
    title: str
    digest: str  # of all that it is drawn from
    render: Callable[[], tuple[str, str]]  # its region, and the edit's summary


def _day(time: int) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d}"


def _score(points: float) -> str:
    whole, quarters = divmod(round(points * 4), 4)
    return f"{whole or ('' if quarters else 0)}{['', '¼', '½', '¾'][quarters]}"


def _settings(settings: Mapping[str, str]) -> list[Message]:
    return [Message("lobby.setting", name=name, value=value) for name, value in settings.items()]


def _render(words: Words, template: str, lobby: str, **values: Any) -> str:
    def url(text: Message | str) -> Raw:
        plain = words.say(text, "text") if isinstance(text, Message) else text
        # Runs of these two are a magic word and a signature.
        return Raw(quote(plain, safe="").replace("_", "%5F").replace("~", "%7E"))

    def form(page: str, heading: Message, line: Message) -> Raw:
        """The address of a form that holds the line. Its text is preloaded from the lobby."""
        query = f"preload={url(lobby)}&preloadtitle={url(heading)}&preloadparams%5B%5D={url(line)}"
        return Raw(f"{{{{fullurl:{url(page)}|action=edit&section=new&{query}}}}}")

    title = partial(title_of, words)
    return words.render(
        template, lobby=lobby, address=form, title=title, day=_day, **values
    ).strip()


def tournament_page(words: Words, record: Record) -> tuple[str, str]:
    """`pbp verify` draws it too."""
    tournament = record.tournament
    table, people = tournament.table(record.games), tournament.players
    met = {
        one: bout
        for bouts in table.rounds
        for bout in bouts
        for one in (bout.players, bout.players[::-1])
    }
    text = _render(
        words,
        "lobby/tournament.wiki",
        record.lobby,
        tournament=tournament,
        table=table,
        met=met,
        names=[one.name for one in people],
        terms=[spell_timing(read_timing(tournament.clock)), *_settings(tournament.settings)],
        void=[one.page for one in record.games if one not in table.games],
        score=_score,
        nobody=NOBODY,
        unknown=UNKNOWN,
        no_shows=NO_SHOWS,
    )
    # The summary vouches for the record, since saving can expand what somebody else has left.
    summary = words.say(Message("lobby.tournament_summary", round=table.round), "summary")
    return f"{text}\n{record.comment}", f"{summary} #{digest(record.comment)}"


@dataclass
class Club:
    installation: Installation
    words: Words
    lobby: Lobby
    games: Sequence[Kept]
    listing: LobbyListing
    page: Copy  # the lobby's
    problems: Mapping[int, PbpError]

    def lobby_lists(self, drawn: str) -> str:
        """What needs a person, open challenges, what is under way, and the latest results.

        `drawn` is what the referee last wrote.
        """
        words, games, months = self.words, self.games, self._months()
        offered = [game.name for game in offered_games(self.installation)]
        challenges = [one for one in self.lobby.challenges if not one.key]
        tables = [(one, one.table(one.played(games))) for one in self.lobby.tournaments]
        over = [pair for pair in tables if not pair[1].round][::-1]
        pages = {one.number: one.title for one, _ in tables}
        awaited = {game.page for _, table in tables if table.round for game in table.games}
        needs = ((game, list(_needs(game, awaited))) for game in games)
        text = _render(
            words,
            "lobby/lists.wiki",
            self.page.title,
            needs=[(game, own) for game, own in needs if own][:_MOST_LISTED],
            held_up=[
                (number, pages.get(number), problem.message)
                for number, problem in self.problems.items()
            ],
            adoptions=self.lobby.adoptions,
            offered=offered,
            typed=partial(typed_name, words),
            names=[typed_name(words, name) for name in offered],
            practice=next((name for name in offered if find_game(name).computer), None),
            challenges=challenges,
            terms=self._terms,
            tournaments=[pair for pair in tables if pair[1].round] + over[:_LATEST],
            playing=[(one.title, one.status) for one in games if one.under_way][-_MOST_LISTED:],
            finished=[row for month in reversed(months.values()) for row in month][:_LATEST],
            standings=[(name, self._title("standings", name)) for name in counted(games)],
            archives=[(one, self._title("results", one)) for one in reversed(months)][:_LATEST],
            limits=self.installation.config.lobby,
        )
        people = {one.id: one for it in challenges for one in it.people}
        own = {id: self._taps(offered, challenges, person) for id, person in people.items()}
        mark = partial(taps.mark, words, for_all=self._taps(offered, challenges, None), own=own)
        first = text + mark(_NEW_PAGE)
        # Learning its id changes nothing for a reader, and is worth no edit.
        return (
            first
            if not self.page.id or first.strip() == drawn.strip()
            else text + mark(self.page.id)
        )

    def side_pages(self) -> Iterator[Side]:
        words, lobby = self.words, self.page.title

        def hashed(facts: object) -> str:
            return digest(msgspec.json.encode((facts, __version__, words.language)).decode())

        for tournament in self.lobby.tournaments:
            record = Record(tournament, tournament.played(self.games), lobby, words.language)
            draw = partial(tournament_page, words, record)
            yield Side(tournament.key, tournament.title, hashed(record), draw)
        # An undo can empty a page that has been made.
        results = counted(self.games)
        for name in sorted({*results, *self._made("standings")}):
            games = results.get(name, [])
            title, draw = self._title("standings", name), partial(self._standings, name, games)
            yield Side(f"standings {name}", title, hashed((games, lobby)), draw)
        earlier, months = None, self._months()
        for month in sorted({*months, *self._made("results")}):
            rows, title = months.get(month, []), self._title("results", month)
            facts = [(page, one.seats, one.players, one.result) for page, one in rows]
            draw = partial(self._draw, "results", month=month, finished=rows, earlier=earlier)
            yield Side(f"results {month}", title, hashed((facts, earlier, lobby)), draw)
            earlier = month, title

    def _made(self, kind: str) -> list[str]:
        return [key.partition(" ")[2] for key in self.listing.pages if key.startswith(f"{kind} ")]

    def _title(self, kind: str, name: str) -> str:
        if shown := self.listing.pages.get(f"{kind} {name}"):
            return shown.title
        values = {"month": name} if kind == "results" else {"game": title_of(self.words, name)}
        titles = page_titles(self.words, f"lobby.{kind}_page", lobby=self.page.title, **values)
        return next(one for one in titles if all(one != game.title for game in self.games))

    def _months(self) -> dict[str, list[tuple[str, Status]]]:
        """The finished games of each month, the latest first."""
        months = defaultdict(list)
        over = [(one.status.result.time, one) for one in self.games if one.status.result]
        for time, game in sorted(over, key=lambda pair: (-pair[0], -pair[1].id)):
            months[_day(time)[:7]].append((game.title, game.status))
        return dict(sorted(months.items()))

    def _standings(self, game: str, games: Sequence[Counted]) -> tuple[str, str]:
        return self._draw("standings", game=game, rows=standings(games), most=_MOST_LINKED)

    def _draw(self, kind: str, **values: object) -> tuple[str, str]:
        text = _render(self.words, f"lobby/{kind}.wiki", self.page.title, **values)
        return text, self.words.say(Message(f"lobby.{kind}"), "summary")

    def _terms(self, challenge: Challenge) -> list[Message]:
        terms = _settings(challenge.settings)
        with suppress(PbpError):
            clock = Terms(find_game(challenge.game), (), clock=challenge.clock)
            terms.append(spell_timing(timing_of(self.installation, clock)))
        old = [one.title for one in self.games if one.id == challenge.after]
        return [*(Message("lobby.rematch_of", page=page) for page in old), *terms]

    def _taps(
        self, offered: Sequence[str], challenges: Sequence[Challenge], person: Person | None
    ) -> list[Tap]:
        """The gadget's buttons, for one account or for all the rest."""

        def option(one: Challenge) -> Option:
            values = {"game": title_of(self.words, one.game), "name": one.author.name}
            label = Message("lobby.tap_option", number=one.number, format=one.format, **values)
            return Option(str(one.number), label)

        def wording(line: str, label: str) -> dict[str, Any]:
            return {
                "line": Message("lobby.tap_line", verb=line),
                "label": Message("lobby.tap_label", verb=label),
                "on_page": True,
            }

        def game(name: str) -> Option:
            rivals = (
                Option(line, Message("lobby.tap_rival", computer=bool(line)))
                for line in ("", Message("lobby.tap_against_computer"))
                if find_game(name).computer
            )
            return Option(typed_name(self.words, name), title_of(self.words, name), tuple(rivals))

        lists = {
            "accept": [option(one) for one in challenges if one.is_open_to(person)],
            "challenge": list(map(game, offered)),
            "withdraw": [option(one) for one in challenges if has(one.people, person)],
        }
        chosen = (Choose(tuple(it), **wording(verb, verb)) for verb, it in lists.items() if it)
        return [*chosen, Write(Message("lobby.tap_example"), **wording("challenge", "write"))]


class Need(NamedTuple):
    what: Message
    lines: Sequence[Message] = ()  # that would meet it
    in_lobby: bool = False  # they are posted there, and not on the game's talk page


def _needs(game: Kept, awaited: set[str]) -> Iterator[Need]:
    """`awaited` are the games of tournaments that go on."""
    status = game.status
    ousting = ["forfeit"] if status.in_tournament else ["vacate", "forfeit"]

    def lines(*verbs: str, seat: str = "") -> list[Message]:
        return [Message("lobby.line", verb=verb, seat=seat, page=game.title) for verb in verbs]

    for call in status.calls:
        name = call.author.name if call.author else ""
        yield Need(Message("lobby.need_call", name=name, revision=call.revision), lines("resolved"))
    for halt in status.halts:
        if halt is Halt.DELETED:
            yield Need(halt.message, lines("annul"), in_lobby=True)
        elif halt is Halt.LOCKED_OUT and len(status.seats) == 2 and len(status.waiting_for) == 1:
            yield Need(halt.message, lines(*ousting, seat=status.waiting_for[0]))
        elif halt is not Halt.UNSENT:
            yield Need(
                halt.message, lines("resume") if halt in (Halt.PAUSED, Halt.NO_LETTER) else ()
            )
    if late := () if status.halts else status.overdue:
        # With several, one line for them all keeps the list short.
        cures = lines("extend") if late[1:] else lines("extend", *ousting, seat=late[0])
        yield Need(Message("lobby.need_overdue", seats=late), cures)
    if game.title in awaited and status.result and not status.result.final:
        yield Need(Message("lobby.need_final"), lines("end"))
    if status.stuck:
        yield Need(Message("lobby.need_ruling"))
    if status.vacant:
        verb, seats = "join" if status.endless else "take", status.vacant[:_MOST_SEATS]
        offers = [line for seat in seats for line in lines(verb, seat=seat)]
        yield Need(Message("lobby.need_player", seats=status.vacant), offers)
