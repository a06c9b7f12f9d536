"""Looks over a referee's settings, data, wiki and games. It changes none of them."""

from collections.abc import Generator, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from pbp.core.errors import PbpError
from pbp.core.message import Message
from pbp.journal.store import Journal
from pbp.referee.config import find_config, read_config
from pbp.referee.doctor import games, local, wiki
from pbp.referee.doctor.findings import Finding, fault, found, guarded
from pbp.referee.office import Office
from pbp.referee.run import Progress


def examine(named: Path | None, progress: Progress = iter) -> Iterator[Finding]:
    try:
        path = find_config(named).absolute()
        config = read_config(path)
    except PbpError as error:
        yield fault(error)
        return
    yield found("ok", "settings", path=str(path))
    with TemporaryDirectory() as scratch:
        # With no data folder there is no saved login, so the password itself is tried.
        bare = replace(config, referee=replace(config.referee, data=str(Path(scratch, "none"))))
        with Office(bare, path.parent, dry=True) as office:
            data = office.path(config.referee.data)
            yield from guarded(local.check_data(office, data))
            yield from guarded(_check_journal(office, data))
            yield from guarded(local.check_game_settings(office))
            yield from guarded(local.check_templates(office))
            reached = yield from _check_wiki(office)
            if office.journal.path.parent == data:
                yield from guarded(wiki.check_players_page(office))
                yield from guarded(games.check_games(office, progress, reached=reached))


def _check_journal(office: Office, data: Path) -> Iterator[Finding]:
    """If it is sound, the office goes on with a copy of it."""
    journal = Journal(data, scratch=True)
    if not journal.is_sound():
        journal.close()
        yield Finding("fault", Message("cli.journal_damaged", path=str(journal.path)))
        return
    office.journal.close()
    office.journal = journal
    yield from local.check_upkeep(office)


def _check_wiki(office: Office) -> Generator[Finding, None, bool]:
    """Returns whether it can be used."""
    try:
        yield from wiki.check_login(office)
    except PbpError as error:
        yield fault(error)
        return False
    yield from guarded(wiki.check_moderators(office))
    yield from guarded(wiki.check_lobby(office))
    return True
