"""Copies of the journal, and going back to one."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from pbp.core.errors import PbpError
from pbp.core.message import Message
from pbp.core.web_root import web_root
from pbp.journal.copies import copies_in
from pbp.journal.lock import held
from pbp.journal.private import private_file, private_folder
from pbp.journal.schema import NotAJournal
from pbp.journal.store import (
    FILE_NAME,
    GameDamaged,
    Journal,
    JournalError,
    Listing,
    is_damage,
    is_ruin,
)
from pbp.referee.installation import Busy, Installation, Keys
from pbp.referee.loop import outages
from pbp.referee.model.config import find_config, read_config
from pbp.referee.model.status import status_of

FOLDER = "pbp-backups"
NOTE = "backed up"  # when, for the doctor


class NoCopy(PbpError):
    """The journal has no sound copy of itself."""


def back_up(installation: Installation, target: Path | None) -> Path:
    """Into a folder, under a new name; or over a file, if that is an older backup."""
    if not installation.journal.is_sound():
        raise JournalError(Message("cli.journal_damaged", path=str(installation.journal.path)))
    home = installation.data.parent if web_root(installation.folder) else installation.folder
    target = target or private_folder(home / FOLDER)
    if target.is_dir():
        target = _new_name(target, "pbp")
    elif target.exists():
        _check_replaceable(installation, target)
    target.parent.mkdir(parents=True, exist_ok=True)
    installation.journal.backup(target)
    installation.journal.set_note(NOTE, int(time.time()))
    return target


def _check_replaceable(installation: Installation, target: Path) -> None:
    if target.samefile(installation.journal.path):
        raise PbpError(Message("cli.backup_is_journal", path=str(target)))
    if not target.stat().st_size:
        return
    try:
        with _opened(target, installation.data) as old:
            lost = [listing.title for listing in _lacking(installation.journal, old.listings())]
    except PbpError:
        raise PbpError(Message("cli.backup_over_file", path=str(target))) from None
    # When the journal has been lost, cron must not replace the last good copy with an empty one.
    if lost:
        raise PbpError(Message("cli.backup_has_more", path=str(target), pages=lost))


def restore_backup(named: Path | None, source: Path | None) -> Message:
    """Puts a backup in the place of the journal that these settings describe, even a ruined one.

    With no `source` it is the newest sound one of the journal's own copies. Says what was done.
    """
    settings = find_config(named)
    data = settings.absolute().parent / Path(read_config(settings).referee.data).expanduser()
    if source:
        return _restore(data, source)
    for copy in copies_in(data):
        with suppress(NotAJournal, GameDamaged):
            return _restore(data, copy)
    raise NoCopy(Message("journal.no_copy", path=str(data)))


def recover(named: Path | None, error: PbpError) -> Message | None:
    """Goes back to a copy if that can mend this error, and then says so."""
    if is_damage(error):
        with suppress(NoCopy):
            return Message("journal.recovered", path=restore_backup(named, None).values["path"])
    return None


def _restore(data: Path, source: Path) -> Message:
    present = data / FILE_NAME
    if source.exists() and present.exists() and source.samefile(present):
        raise PbpError(Message("cli.backup_is_journal", path=str(source)))
    # The backup is checked and made ready apart, so that the journal changes in one step.
    with _opened(source, private_folder(data)) as backup, held(data, 60) as got_it:
        if not got_it:
            raise Busy(Message("referee.busy"))
        listings = backup.listings()
        games, active = len(listings), sum(status_of(one).state != "finished" for one in listings)
        for listing in listings:
            _copy_game(backup, listing, backup)
        outages.lost(backup)
        replaced, kept, lost = _put_aside_if_ruined(data), list[str](), list[str]()
        if present.exists():
            with closing(Journal(data)) as journal:
                journal.backup(replaced := _new_name(data, "replaced"))
                kept, lost = _carry_over(journal, backup)
                journal.restore(backup.path)
        else:
            backup.backup(present)
    files = {"path": str(source), "replaced": str(replaced or "")}
    return Message("cli.restored", games=games, active=active, kept=kept, lost=lost, **files)


@contextmanager
def _opened(source: Path, private: Path) -> Iterator[Journal]:
    """A copy of a backup, in the present format."""
    with (
        TemporaryDirectory(prefix="restoring-", dir=private) as scratch,
        closing(Journal(Path(scratch, "data"))) as copy,
    ):
        try:
            copy.restore(source)
        except JournalError as error:
            if is_ruin(error):
                raise NotAJournal(source) from None
            raise
        yield copy


def _copy_game(source: Journal, listing: Listing, target: Journal) -> None:
    """Sets it to catch up. Even a finished one may since have been reopened."""
    (setup, entries), (memo,) = source.read(listing.id), source.records(listing.id, dict)
    memo["recovering"] = True
    target.append(listing._replace(wake=0, active=True), [setup, *entries], memo)


def _put_aside_if_ruined(data: Path) -> Path | None:
    """Returns where it now is, if there was one."""
    try:
        if (data / FILE_NAME).exists():
            with closing(Journal(data)) as journal:
                if journal.is_sound():
                    return None
    except PbpError as error:
        if not is_ruin(error):
            raise
    aside = _new_name(data, "damaged")
    for suffix in "", "-journal":
        if (part := data / (FILE_NAME + suffix)).exists():
            private_file(part.replace(aside.with_name(aside.name + suffix)))
    return aside if aside.exists() else None


def _carry_over(journal: Journal, backup: Journal) -> tuple[list[str], list[str]]:
    """Of the games that the backup lacks, returns those that it is given, and the rest."""
    try:
        keys, later = journal.note("keys", Keys), _lacking(backup, journal.listings())
    except JournalError:
        return [], []
    # The players' page has this key built in.
    if keys and not backup.note("keys", Keys):
        backup.set_note("keys", keys)
    kept = []
    # Under another referee's key, what was sealed in these games would not open.
    for listing in later if backup.note("keys", Keys) == keys else ():
        with suppress(JournalError, GameDamaged):
            _copy_game(journal, listing, backup)
            kept.append(listing)
    return [one.title for one in kept], [one.title for one in later if one not in kept]


def _lacking(journal: Journal, listings: list[Listing]) -> list[Listing]:
    known = {listing.id for listing in journal.listings()}
    return [listing for listing in listings if listing.id not in known]


def _new_name(folder: Path, stem: str) -> Path:
    stem += time.strftime("-%Y-%m-%d-%H%M%S")
    names = (folder / f"{stem}{f'-{n}' if n > 1 else ''}.sqlite" for n in count(1))
    return next(name for name in names if not name.exists())
