"""Takes over a page that a person has refereed, at a moderator's line in the lobby.

Its secrets cannot be typed there. They are sealed as in any game, and posted on its talk page.
"""

import re
from collections import UserDict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial

from pbp.club.challenges import Adoption, Lobby, Request
from pbp.club.games import all_games
from pbp.club.requests import AND, Offer, bare_title, read_offer
from pbp.core.durations import seconds
from pbp.core.errors import Illegal, Refusal
from pbp.core.game import Game
from pbp.core.message import Message
from pbp.fairness.commitments import seat_context
from pbp.fairness.dice import FairDice
from pbp.fairness.envelope import Envelope, find_envelopes
from pbp.fairness.page import page_link
from pbp.fairness.sealing import unseal
from pbp.journal.entries import Person
from pbp.referee.installation import Installation
from pbp.referee.intake.pages import author_of
from pbp.referee.loop.report import Report
from pbp.referee.loop.starting import Terms, adopt_game, audit_page, timing_of
from pbp.referee.model.catalogue import check_player_count, find_game
from pbp.wiki.protocol import Page

_PLAYERS = re.compile(r"[,;] *(?:players|игроки):? +", re.IGNORECASE)
_MOST_FINDINGS = 3


class _SecretWanted(Exception):
    pass


class _NoSecrets(UserDict[str, str]):
    """Names the seats, and stops an audit where it first needs a secret."""

    def __getitem__(self, seat: str) -> str:
        raise _SecretWanted


def read_adoption(text: str) -> tuple[str, Offer, dict[str, str]]:
    """Of "PAGE, GAME, settings, players NAME, NAME=ACCOUNT": the page, the terms and the seats."""
    head, players = [*_PLAYERS.split(text, 1), ""][:2]
    title, *terms = re.split(r"[,;](?=[^,;]*(?:[,;][^,;]*=[^,;]*)*$)", head, maxsplit=1)
    seats: dict[str, str] = {}
    for part in re.split(r"[,;]", AND.sub(",", players)):
        name, _, account = (one.strip(" @") for one in part.partition("="))
        seats |= {name: account or name} if name else {}
    return bare_title(title), read_offer("".join(terms)), seats


def adopt(
    installation: Installation, lobby: Lobby, request: Request, text: str, report: Report
) -> Message:
    """Returns the reply, or raises why not."""
    title, offer, seats = read_adoption(text)
    if not (offer.game and seats):
        raise Illegal(Message("lobby.how_to_adopt"))
    page, game = installation.wiki.page(title), find_game(offer.game)
    lobby.adoptions = [one for one in lobby.adoptions if one.title != page.title]
    if any(one.status.origin == request.key for one in all_games(installation)):
        return Message("lobby.adopted", page=page.title)  # by a run that got no further
    if not page.id:
        raise Illegal(Message("referee.no_page", page=page.title))
    if installation.keeps(page.title):
        raise Illegal(Message("referee.already_adopted", page=page.title))
    check_player_count(game, len(seats))
    players = [(name, [account]) for name, account in seats.items()]
    terms, secrets = Terms(game, players, offer.settings, offer.clock, origin=request.key), {}
    timing_of(installation, terms)
    if _has_secrets(game, list(seats)):
        # Nobody should seal a placement for a page that will be refused whatever it is.
        with suppress(_SecretWanted):
            audit_page(installation, page.title, terms, _NoSecrets(seats), last_ruled=False)
        if not (address := installation.config.referee.players_page):
            raise Illegal(Message("lobby.nowhere_to_seal"))
        secrets = _secrets(installation, page, seats)
        link = partial(page_link, address, page_id=page.id, title=page.title, grid=None)
        link = partial(link, talk_title=page.talk_title, language=installation.language())
        links = {seat: link(seat=seat, size=game.rules[-1].sealed_size) for seat in seats}
        expires = request.source.time + seconds(installation.config.lobby.expire)
        lobby.adoptions.append(Adoption(page.title, request.text, links, expires))
        if missing := [seat for seat in seats if seat not in secrets]:
            return Message("lobby.seal_first", seats=missing, talk=page.talk_title)
    found = audit_page(installation, page.title, terms, secrets, last_ruled=False)
    if findings := found.adoption.findings:
        # Where a secret is wrong, the list of what it would have hit could give it away.
        shown = [] if secrets else findings[:_MOST_FINDINGS]
        raise Illegal(Message("lobby.disagrees", count=len(findings), findings=shown))
    lobby.adoptions = [one for one in lobby.adoptions if one.title != page.title]
    if found.finished:
        raise Illegal(Message("referee.game_over"))
    visit = adopt_game(installation, found, terms, report, banner=True)
    visit.now_or_later(visit.attend)
    return Message("lobby.adopted", page=page.title)


def _has_secrets(game: Game, seats: Sequence[str]) -> bool:
    """Whether a game of this kind opens with a secret order."""
    rules = game.rules[-1](seats, game.prepare({}, None))
    return any(duty.secret for duty in rules.owed(rules.set_up(FairDice("", 0, 0, "", 0))))


def _secrets(installation: Installation, page: Page, seats: Mapping[str, str]) -> dict[str, str]:
    """Each seat's latest, from its own player or a moderator: anyone can seal for any seat."""
    shared, secrets = installation.shared(), {}
    owners = {seat: installation.accounts([account])[0].id for seat, account in seats.items()}
    for author, envelope in _envelopes(installation, page.talk_title):
        for seat in (one for one in seats if owners[one] == author.id or shared.moderates(author)):
            with suppress(Refusal):
                context = seat_context(page.id, seat)
                secrets[seat] = unseal(shared.private_key, context, envelope).text
    return {seat: text for seat, text in secrets.items() if text}


def _envelopes(installation: Installation, title: str) -> Iterator[tuple[Person, Envelope]]:
    """With whoever first put each on the page."""
    wiki, seen = installation.wiki, set()
    page_id = wiki.page(title).id
    for revision in wiki.history(page_id) if page_id else ():
        for paragraph in re.split(r"\n\n|\n==", revision.text or ""):
            with suppress(Refusal):
                for envelope in () if paragraph in seen else find_envelopes(paragraph):
                    if envelope.commitment not in seen and (author := author_of(revision)):
                        yield author, envelope
                    seen.add(envelope.commitment)
            seen.add(paragraph)
