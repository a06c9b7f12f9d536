"""Checks a tournament: each of its games, the pairings, and the table that its page shows."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from pbp.club.drawing import tournament_page
from pbp.club.pairing import MOST_PLAYERS, Pairing, Played
from pbp.club.tournaments import Record, Tournament, records_in
from pbp.core.errors import PbpError
from pbp.core.message import Message
from pbp.journal.entries import Source
from pbp.referee.intake.pages import is_by
from pbp.referee.model.catalogue import words_in
from pbp.referee.model.records import Closing, Opening, digest
from pbp.referee.publication.summary import result_of
from pbp.tools.verify.game import verify_game
from pbp.tools.verify.verdict import Finding, Verdict
from pbp.tools.verify.visit import Visit
from pbp.wiki.errors import Unreachable
from pbp.wiki.protocol import Revision, User
from pbp.wikitext.regions import find_regions

# What the page tells a reader, whatever its wording: players, links to games, and scores.
_FACT = re.compile(r'\[\[:([^|\]]+)\||<span class="pbp-score">([^<]*)</span>|<(s)>')


def _drawings(visit: Visit) -> Iterator[tuple[Revision, Record]]:
    """The revisions whose summaries vouch for a tournament's record."""
    for revision in visit.history(visit.page.id):
        for comment, record in records_in(revision.text or "") if "#" in revision.summary else ():
            if f"#{digest(comment)}" in revision.summary:
                yield revision, record


def organisers(visit: Visit) -> list[User]:
    """The accounts that have drawn a tournament on this page as pbp does. Anybody can."""
    return list(dict.fromkeys(one.user for one, _ in _drawings(visit) if one.user and one.user.id))


def verify_tournament(visit: Visit, referee: User) -> Verdict:
    """As it stands in the referee's latest edit, even if it goes on."""
    verdict = Verdict()
    drawings = [pair for pair in _drawings(visit) if is_by(pair[0], referee.id)]
    revision, record = drawings[-1]
    tournament, people = record.tournament, range(len(record.tournament.players))
    named = [*tournament.withdrawn, *(n for it in record.games for n in _players(it.pairing))]
    if not (1 < len(people) <= MOST_PLAYERS[tournament.format] and set(named) <= set(people)):
        raise PbpError(Message("verify.bad_setup", reason=None))
    verdict.edits = len(drawings)
    for earlier, its in drawings:
        if _terms(its.tournament) != _terms(tournament):
            verdict.refute(earlier.id, "tournament_terms")
    for player, left in tournament.withdrawn.items():
        name = tournament.players[player].name
        _check_post(visit, left.source, verdict, "tournament_withdrawal", name)
    if tournament.cancelled:
        _check_post(visit, tournament.cancelled, verdict, "tournament_cancelled")
    games = [
        _checked(visit, referee, tournament, one, revision.id, verdict) for one in record.games
    ]
    table = tournament.table(games)
    for game in (one for one in games if one not in table.games):
        verdict.doubt(revision.id, "tournament_unpaired", page=game.page)
    _check_page(visit, revision, replace(record, games=games), verdict)
    verdict.terms += [
        Message(
            "verify.tournament",
            game=tournament.game,
            format=Message("lobby.format", format=tournament.format),
            rows=[
                (row.place, tournament.players[row.player].name, row.points) for row in table.rows
            ],
        ),
        Message(
            "lobby.progress",
            round=table.round,
            rounds=len(table.rounds),
            winners=tournament.names(table.winners),
        ),
    ]
    return verdict


def _players(pairing: Pairing) -> tuple[int, int]:
    return pairing.first, pairing.second


def _terms(tournament: Tournament) -> object:
    return replace(tournament, title="", withdrawn={}, announced=None, cancelled=None)


def _check_post(visit: Visit, source: Source, verdict: Verdict, key: str, name: str = "") -> None:
    """An act is listed with the post that asked for it, for the reader to judge."""
    page = visit.wiki.page_of_revision(source.revision)
    post = next(visit.wiki.history(page.id, source.revision), None) if page else None
    if not (post and post.user and post.id == source.revision):
        verdict.doubt(source.revision, key, name=name)
    elif not (source.author and source.author.id == post.user.id):
        verdict.refute(source.revision, key, name=name, author=post.user.name)
    else:
        act = Message(f"verify.{key}", name=name, author=post.user.name)
        verdict.acts.append(Finding(source.revision, act))


def _checked(
    page: Visit, referee: User, tournament: Tournament, game: Played, at: int, verdict: Verdict
) -> Played:
    """The game, with the result that replaying it gives."""
    claimed = game.result if game.result and game.result.final else None
    try:
        visit = Visit(page.wiki, game.page)
        visit.tick = page.tick
        visit.trust(referee, named=True)
        setup = visit.records(Opening)[-1][1].setup
        seats = [[one.id for one in seat.accounts] for seat in setup.seats]
        paired = [[tournament.players[one].id] for one in _players(game.pairing)]
        if (setup.game, setup.origin, seats) != (
            tournament.game,
            tournament.origin(game.pairing),
            paired,
        ):
            verdict.refute(at, "tournament_game", page=game.page)
        if not claimed:
            verdict.doubt(at, "tournament_unfinished", page=game.page)
            return game
        if not (visit.records(Closing) or visit.lost or visit.blind):
            verdict.refute(at, "tournament_result", page=game.page)
            return game
        own = verify_game(visit)
    except Unreachable:
        raise
    except PbpError as error:
        verdict.doubt(at, "tournament_unchecked", page=game.page, reason=error.message)
        return game
    verdict.entries += own.entries
    verdict.edits += own.edits
    for name in "falsehoods", "unproved", "acts":
        for revision, what in getattr(own, name):
            in_game = Message("core.in_file", name=game.page, problem=what)
            getattr(verdict, name).append(Finding(revision, in_game))
    result = result_of(own.match) if own.match else None
    if result != claimed and not own.falsehoods:
        verdict.refute(at, "tournament_result", page=game.page)
    return replace(game, result=result or claimed)


def _check_page(visit: Visit, revision: Revision, record: Record, verdict: Verdict) -> None:
    def region(text: str | None) -> str:
        span = find_regions(text or "").get("tournament")
        return (text or "")[slice(*span)] if span else ""

    drawn, (right, _) = region(revision.text), tournament_page(words_in(record.language), record)
    if _FACT.findall(drawn) != _FACT.findall(right):
        verdict.refute(revision.id, "tournament_table")
    *_, newest = visit.history(visit.page.id)
    if region(newest.text) != drawn:
        verdict.doubt(newest.id, "tournament_spoiled")
