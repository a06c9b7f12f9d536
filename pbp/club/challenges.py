"""Challenges are made, accepted, withdrawn and expire, within the moderator's limits.

A game that a moderator starts, a rematch and the entry list of a tournament are challenges too.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from msgspec import Struct

from pbp.club import requests
from pbp.club.games import (
    Kept,
    installed_games,
    is_hosted,
    offered_games,
    spellings,
    title_of,
    typed_name,
)
from pbp.club.pairing import MOST_PLAYERS, Format
from pbp.club.requests import AND, Offer, bare_title, computers_in, read_number, read_offer
from pbp.club.tournaments import Tournament, Withdrawal
from pbp.core.durations import HOUR, seconds
from pbp.core.errors import Ambiguous, BadSettings, Illegal, Refusal
from pbp.core.game import Game
from pbp.core.message import Message, Words
from pbp.core.settings import near
from pbp.journal.entries import Person, Source
from pbp.referee.installation import Installation
from pbp.referee.intake.discussion import Post
from pbp.referee.loop.starting import Terms, settings_of, timing_of
from pbp.referee.model.catalogue import find_game
from pbp.referee.model.deadlines import as_settings
from pbp.referee.model.names import fold
from pbp.wiki.errors import BadTitle

MEMO = "lobby memo"  # the note that holds the lobby's records
# Nobody may be watching a lobby's games, and an abandoned one would fill the limits for ever.
_LONGEST_WAIT = "7d"
# The endings of a Russian name after «против» and «с», each with the one that it replaces.
_CASES = {
    "ы": "а",
    "и": "я а",
    "а": "-",
    "я": "й ь",
    "ой": "а",
    "ей": "я а",
    "ом": "-",
    "ем": "й ь",
}


class Challenge(Struct):
    number: int  # 0: it is never listed
    game: str
    players: list[Person]  # the challenger first
    seats: int  # for people. 0 in a tournament: it takes all who come
    invited: list[Person]  # none: it is open to all
    settings: dict[str, str]
    clock: dict[str, str]
    expires: int
    # Once it is full: the key of the reply to the last acceptance, and the line above that reply.
    key: str = ""
    under: str = ""
    last: int = 0  # the account that filled it, which needs no telling
    page: str = ""  # the title, if its author chose one
    by: Person | None = None  # its author, if that is not the first player
    host: Person | None = None
    computers: int = 0
    format: Format | None = None  # of a tournament
    after: int = 0  # the game of which it is a rematch

    @property
    def author(self) -> Person:
        return self.by or self.players[0]

    @property
    def people(self) -> list[Person]:
        """All who may withdraw from it."""
        return [*self.players, *self.invited, self.author]

    def is_open_to(self, person: Person | None) -> bool:
        welcome = not self.invited or has(self.invited, person)
        return welcome and not has([*self.players, self.host], person)

    @property
    def missing(self) -> int:
        most = MOST_PLAYERS[self.format] if self.format else 0
        return (self.seats or most) - len(self.players)


class Request(Post, kw_only=True):
    text: str
    index: int  # among those of its revision
    listed: bool = False  # it is an item of a list

    @property
    def key(self) -> str:
        """Of the reply to it."""
        return f"r{self.source.revision}-{self.index}"


class Adoption(Struct):
    """A page that waits for its secrets. Links for sealing are safe only in the referee's lists."""

    title: str
    line: str  # that asked for it
    links: dict[str, str]  # by seat
    expires: int


class Lobby(Struct):
    """The lobby's own record."""

    posts: list[Request] = []
    challenges: list[Challenge] = []
    last_number: int = 0
    games: list[int] = []  # those that it has started, while they last
    tournaments: list[Tournament] = []
    adoptions: list[Adoption] = []
    rematches: dict[int, int] = {}  # for each game, the latest revision that has asked for one


def terms_of(challenge: Challenge, names: Sequence[str], words: Words) -> Terms:
    """With a seat for each of these accounts, and then the computers'."""
    numbers = range(1, challenge.computers + 1) if challenge.computers > 1 else [0]
    computers = [words.say(Message("lobby.computer", number=one), "text") for one in numbers]
    players: list[tuple[str, list[str]]] = [(name, [name]) for name in names]
    players += [(name, []) for name in computers[: challenge.computers]]
    hosts = [challenge.host.name] if challenge.host else []
    return Terms(
        find_game(challenge.game), players, challenge.settings, challenge.clock, hosts=hosts
    )


def has(people: Sequence[Person | None], person: Person | None) -> bool:
    return any(person and one and one.id == person.id for one in people)


@dataclass
class Challenges:
    """Each request raises an error that says why not, or returns the reply.

    One that fills a challenge returns the challenge.
    """

    installation: Installation
    lobby: Lobby
    games: Sequence[Kept]
    words: Words

    def is_meant(self, verb: str, text: str, request: Request) -> bool:
        """People write "label: text" in prose too, and most of all in lists."""
        own_line = not request.listed
        if verb == "request":
            return own_line
        if verb in ("accept", "withdraw"):
            known = read_number(text) or (text and self._named(self.lobby.challenges, text))
            return bool(known) or (own_line and (not text or self._is_member(text)))
        if verb in ("host", "adopt", "annul"):
            # "Host: Ann" says who runs something.
            return own_line and bool(text) and (self._is_page(text) or not self._is_member(text))
        name, number = requests.game_in(text), read_number(text)
        if verb == "start" and number:
            return number[0] <= self.lobby.last_number
        names = list(map(fold, spellings()))
        if fold(name) in names or (own_line and near(fold(name), names) and name.count(" ") < 2):
            return True
        try:
            offer = read_offer(text)
        except Refusal:
            return own_line
        terms = offer.seats or offer.format or offer.settings or offer.clock
        brief = (
            name.count(" ") < 2 and not offer.unread and (verb == "challenge" or offer.opponents)
        )
        return own_line and bool(terms or brief)

    def challenge(self, author: Person, source: Source, text: str) -> Message | Challenge:
        offer = self._offer(text)
        game, (invited, computers) = self._game(offer.game), self._people(offer.opponents)
        if has(invited, author):
            raise Illegal(Message("lobby.bad_opponent"))
        if offer.format or offer.page or offer.host:
            raise Illegal(Message("lobby.not_in_a_challenge"))
        made = self._made(game, offer, source)
        made.invited, made.computers = invited, computers
        if offer.host is None:
            made.players = [author]
        else:
            made.by = made.host = author
        allowed, named = game.rules[-1].players, len(made.players) + len(invited)
        seats = offer.seats or max(allowed[0], named + computers)
        if computers and made.players and (not invited or seats > named + computers):
            made.computers = max(computers, seats - named)
        made.seats = seats - made.computers
        if made.seats < 1 or (invited and made.seats > named):
            seats = 0
        return self._post(made, seats)

    def _post(self, made: Challenge, seats: int) -> Message | Challenge:
        self._check_seats(made, seats)
        self._check_limits(made.author)
        if not self._add(made).missing:
            return made
        return Message("lobby.made", number=made.number, invited=[it.name for it in made.invited])

    def start(self, author: Person, source: Source, text: str) -> Challenge:
        """A game for named members, or a tournament with those who have entered so far."""
        if read_number(text):
            entries = self._pick([one for one in self._open(source) if one.format], text)
            if len(entries.players) < 2:
                raise Illegal(Message("lobby.too_few_entered", number=entries.number))
            return entries
        offer = read_offer(text)
        made = self._made(self._game(offer.game, offered=False), offer, source)
        # As in "Start: chess, Ann vs Bob".
        made.players, made.computers = self._people([*offer.unread, *offer.opponents])
        if not made.players or offer.format:
            raise Illegal(Message("lobby.how_to_start"))
        made.by, made.seats, made.page = author, len(made.players), offer.page
        if offer.host is not None:
            made.host = self.installation.accounts([offer.host])[0] if offer.host else author
        seats = made.seats + made.computers
        self._check_seats(made, seats if offer.seats in (None, seats) else 0)
        return self._add(made)

    def tournament(self, author: Person, source: Source, text: str) -> Message:
        offer = self._offer(text)
        made = self._made(game := self._game(offer.game, offered=False), offer, source)
        if 2 not in game.rules[-1].players:
            raise Illegal(Message("lobby.not_for_two", game=offer.game))
        if not offer.format or offer.opponents or offer.host is not None:
            raise Ambiguous(Message("lobby.which_format"))
        if offer.seats and not 2 <= offer.seats <= MOST_PLAYERS[offer.format]:
            raise Illegal(Message("lobby.tournament_size", most=MOST_PLAYERS[offer.format]))
        made.by, made.format, made.page = author, offer.format, offer.page
        made.seats = offer.seats or 0
        if offer.page and self.installation.wiki.page(offer.page).id:
            raise Illegal(Message("referee.page_exists", page=offer.page))
        # A default order or a call for a moderator would let one absentee hold up everybody.
        if made.clock.setdefault("on_timeout", "forfeit") != "forfeit":
            raise Illegal(Message("lobby.tournament_timeout"))
        self._add(made)
        # All its rounds keep these deadlines, whatever becomes of the settings.
        made.clock = as_settings(timing_of(self.installation, terms_of(made, (), self.words)))
        return Message("lobby.entries_open", number=made.number, seats=made.seats)

    def host(self, author: Person, source: Source, text: str) -> Challenge:
        allowed = self.installation.config.lobby.hosts
        if not self.installation.shared().moderates(author):
            hosts = self.installation.wiki.users([one for one in allowed if one != "*"]).values()
            if not ("*" in allowed or any(one.id == author.id for one in hosts)):
                raise Illegal(Message("lobby.hosts_only"))
            # The referee may have rights that the host has not.
            if self.installation.wiki.closed_to([author.id], [bare_title(text)])[author.id]:
                raise Illegal(Message("lobby.not_yours_to_edit", page=bare_title(text)))
            self._check_limits(author)
        game = next(filter(is_hosted, installed_games()), None) or find_game("hosted")
        made = self._made(game, Offer(), source)
        made.number, made.by, made.host, made.page = 0, author, author, bare_title(text)
        self.lobby.challenges.append(made)
        return made

    def rematch(self, author: Person, source: Source, old: Kept) -> Message | Challenge:
        if asked := [one for one in self._open(source) if one.after == old.id]:
            return self.accept(author, source, str(asked[0].number))
        people = [one for one in old.status.players or () if one]
        made = self._made(self._game(old.status.game), Offer(), source)
        made.players, made.invited = [author], [one for one in people if one.id != author.id]
        made.seats, made.computers = len(people), len(old.status.seats) - len(people)
        made.after, made.clock = old.id, as_settings(self.installation.match(old.id).timing)
        return self._post(made, len(old.status.seats) if len(made.invited) + 1 == made.seats else 0)

    def accept(self, author: Person, source: Source, text: str) -> Message | Challenge:
        listed, (number, _) = self._open(source), read_number(text) or (0, "")
        if any(one.number == number and has([*one.players, one.host], author) for one in listed):
            raise Illegal(Message("lobby.in_already", number=number))
        challenge = self._pick([one for one in listed if one.is_open_to(author)], text)
        if not challenge.format:
            self._check_account(author)
        challenge.players.append(author)
        if not (missing := challenge.missing):
            return challenge
        if challenge.format:
            missing = missing if challenge.seats else 0
            return Message("lobby.entered", number=challenge.number, missing=missing)
        return Message("lobby.joined", number=challenge.number, missing=missing)

    def withdraw(self, author: Person, source: Source, text: str) -> Message:
        number, name = read_number(text) or (0, "")
        moderates = self.installation.shared().moderates(author)
        in_play = [one for one in self.lobby.tournaments if self._round_of(one)]
        lists: list[Challenge | Tournament] = [*in_play, *self.lobby.challenges]
        entered = {it.id: it for one in lists if one.number == number for it in one.players}
        now = self.installation.wiki.user_names(entered) if name and entered else {}
        by_name = {fold(one.name): one for one in entered.values()}
        by_name |= {fold(renamed): entered[id] for id, renamed in now.items()}
        forms = map(fold, (name.lstrip("@"), *_nominatives(name.lstrip("@"))))
        meant = next((by_name[one] for one in forms if one in by_name), None)
        person = meant or author
        if person.id != author.id and not moderates:
            raise Illegal(Message("lobby.moderators_only"))
        if name and moderates and not meant:
            raise Illegal(Message("lobby.not_entered", name=name, number=number))
        if named := next((one for one in in_play if one.number == number), None):
            if not moderates or has(named.players, person):
                return self._leave(named, person, source)
            named.cancelled = source
            return Message("lobby.cancelled", number=number)
        mine = [it for it in self._open(source) if has(it.people, author) or (moderates and number)]
        if not text and (own := [one for one in in_play if has(one.players, author)]):
            # Leaving a tournament loses games, so it is never guessed.
            numbers = [one.number for one in mine] + [one.number for one in own]
            raise Ambiguous(Message("lobby.which_challenge", numbers=numbers))
        challenge = self._pick(mine, text)
        takes_part = has([*challenge.players, *challenge.invited], person)
        off = not takes_part or (challenge.author.id == person.id and not challenge.format)
        invited = [one for one in challenge.invited if one.id != person.id]
        off |= bool(challenge.invited) and len(invited) + (not challenge.by) < challenge.seats
        if off:
            self.lobby.challenges.remove(challenge)
        challenge.players = [one for one in challenge.players if one.id != person.id]
        challenge.invited = invited
        if challenge.format and not off:
            return Message("lobby.left", name=person.name, number=challenge.number, begun=False)
        return Message("lobby.withdrawn", number=challenge.number, off=off)

    def _leave(self, tournament: Tournament, person: Person, source: Source) -> Message:
        places = [at for at, one in enumerate(tournament.players) if one.id == person.id]
        if not places or places[0] in tournament.withdrawn:
            raise Illegal(Message("lobby.not_entered", name=person.name, number=tournament.number))
        if has([one for one in tournament.players if one.id != person.id], source.author):
            raise Illegal(Message("lobby.rival_cannot_withdraw"))
        tournament.withdrawn[places[0]] = Withdrawal(self._round_of(tournament), source)
        return Message("lobby.left", name=person.name, number=tournament.number, begun=True)

    def _round_of(self, tournament: Tournament) -> int:
        return tournament.table(tournament.played(self.games)).round

    def _open(self, source: Source) -> list[Challenge]:
        return [one for one in self.lobby.challenges if not one.key and source.time < one.expires]

    def _offer(self, text: str) -> Offer:
        offer = read_offer(text)
        if offer.unread:
            self._game(offer.game, offered=False)
            raise Ambiguous(Message("lobby.unread", words=offer.unread[0]))
        return offer

    def _game(self, name: str, *, offered: bool = True) -> Game:
        """A moderator is not held to the games that the settings offer."""
        games = offered_games(self.installation)
        names = [typed_name(self.words, one.name) for one in games]
        try:
            game = find_game(name) if name else games[0] if len(games) == 1 else None
        except BadSettings:
            raise Illegal(Message("referee.unknown_game", name=name, known=names)) from None
        if game is None or is_hosted(game) or (offered and game not in games):
            raise Illegal(Message("lobby.which_game", games=names))
        return game

    def _people(self, typed: Sequence[str]) -> tuple[list[Person], int]:
        """The accounts among these names, and the number of computers."""
        wiki = self.installation.wiki
        names: list[str] = []
        for name in typed:
            parts = AND.split(name)
            # An account may be called "Tom and Jerry".
            whole = bool(parts[1:] and wiki.users([name]))
            whole = whole and (self._is_member(name) or len(wiki.users(parts)) < len(parts))
            names += [name] if whole else parts
        people = []
        for name in (one for one in names if not computers_in(one)):
            found = wiki.users([name]) or wiki.users(list(_nominatives(name)))
            if len(users := set(found.values())) != 1:
                raise BadSettings(Message("referee.no_account", name=name))
            people += [Person(user.id, user.name) for user in users]
        if has(people, self.installation.shared().referee):
            raise Illegal(Message("lobby.bad_opponent"))
        return list(dict.fromkeys(people)), sum(map(computers_in, names))

    def _is_member(self, text: str) -> bool:
        """Whether the club knows of such a person. Almost any phrase may be some account's name."""
        known = [
            *self.installation.shared().moderators,
            *(one for game in self.games for one in game.status.players or ()),
            *(one for it in self.lobby.challenges for one in it.people),
        ]
        name = text.lstrip("@")
        return any(one and fold(one.name) == fold(name) for one in known) or any(
            self._is_page(f"{space}:{name}") for space in ("User", "User talk")
        )

    def _is_page(self, text: str) -> bool:
        with suppress(BadTitle):
            return bool(self.installation.wiki.page(text).id)
        return False

    def _named(self, challenges: Sequence[Challenge], text: str) -> list[Challenge]:
        """By the name of the author, or else of the game."""
        name = fold(re.sub(r"^@|['’]s(?: challenge| game)?$", "", text))
        return [one for one in challenges if name == fold(one.author.name)] or [
            one for one in challenges if name in map(fold, (one.game, *find_game(one.game).aliases))
        ]

    def _pick(self, challenges: Sequence[Challenge], text: str) -> Challenge:
        found = self._named(challenges, text) if text else list(challenges)
        if (number := read_number(text)) and not read_number(number[1]):
            found = [one for one in challenges if one.number == number[0]] or found
        if len(found) != 1:
            numbers = [one.number for one in found or challenges]
            raise Ambiguous(Message("lobby.which_challenge", numbers=numbers))
        return found[0]

    def _made(self, game: Game, offer: Offer, source: Source) -> Challenge:
        expires = source.time + seconds(self.installation.config.lobby.expire)
        number = self.lobby.last_number + 1
        return Challenge(number, game.name, [], 0, [], offer.settings, offer.clock, expires)

    def _add(self, challenge: Challenge) -> Challenge:
        self._check_terms(challenge)
        self.lobby.last_number = challenge.number
        self.lobby.challenges.append(challenge)
        return challenge

    def _check_seats(self, made: Challenge, seats: int) -> None:
        if seats not in (allowed := find_game(made.game).rules[-1].players):
            game = title_of(self.words, made.game)
            raise Illegal(Message("lobby.bad_seats", game=game, least=allowed[0], most=allowed[-1]))

    def _check_limits(self, author: Person) -> None:
        lobby, total = self.lobby, self.installation.config.lobby.total
        self._check_account(author)
        under_way = {game.id for game in self.games if game.under_way}
        lobby.games = [game for game in lobby.games if game in under_way]
        if len(lobby.games) + sum(not one.format for one in lobby.challenges) >= total:
            raise Illegal(Message("lobby.full", total=total))

    def _check_account(self, person: Person) -> None:
        most = self.installation.config.lobby.per_account
        games = [one for one in self.games if one.under_way and not one.status.in_tournament]
        playing = sum(person.id in one.status.accounts and not one.status.endless for one in games)
        hosting = sum(person.id in one.status.hosts for one in games)
        listed = (one for one in self.lobby.challenges if not one.format)
        if playing + hosting + sum(has([*it.players, it.host], person) for it in listed) >= most:
            raise Illegal(Message("lobby.too_many", most=most))

    def _check_terms(self, challenge: Challenge) -> None:
        seats = 2 if challenge.format else challenge.seats
        names = [one.name for one in (*challenge.players, *challenge.invited)]
        terms = terms_of(challenge, [*names, *map(str, range(seats))][:seats], self.words)
        game = terms.game
        if challenge.computers and not game.computer:
            raise BadSettings(Message("referee.no_computer", game=title_of(self.words, game.name)))
        if challenge.computers and game.check_computer:
            game.check_computer()
        game.rules[-1]([name for name, _ in terms.players], settings_of(self.installation, terms))
        timing = timing_of(self.installation, terms)
        if not timing.per_move and not timing.at:
            challenge.clock["per_move"] = _LONGEST_WAIT
            if challenge.after:
                del challenge.clock["on_timeout"]
        elif "per_move" in challenge.clock and 0 < timing.per_move < HOUR:
            raise Illegal(Message("lobby.too_fast"))
        if timing.on_timeout == "moderator" and "on_timeout" not in self.installation.config.clock:
            challenge.clock["on_timeout"] = "forfeit"


def _nominatives(name: str) -> Iterator[str]:
    for ending, plain in _CASES.items():
        if name.endswith(ending):
            yield from (name.removesuffix(ending) + one.strip("-") for one in plain.split())
