"""Uploads the pictures that a page needs and the wiki lacks."""

from collections.abc import Sequence

from pbp.core.message import Words
from pbp.core.sheet import Picture
from pbp.referee.office import Office
from pbp.referee.sitting import Sitting
from pbp.wiki.errors import Denied


def upload_missing(office: Office, pictures: Sequence[Picture], words: Words) -> dict[str, int]:
    """Those that the wiki then has, as `Wiki.files` gives them. Ours count as small."""
    if not pictures:
        return {}
    names = [picture.name for picture in pictures]
    present = office.wiki.files(names)
    if _may_upload(office):
        for picture in pictures:
            if picture.name not in present:
                try:
                    office.wiki.upload(picture.name, picture.draw(), words.say(picture.description))
                except Denied:
                    break
                present[picture.name] = 0
    return present


def provide_pictures(office: Office, sitting: Sitting) -> None:
    memo = sitting.memo
    pictures = sitting.sheet.pictures(sitting.view) if _may_upload(office) else ()
    new = [picture for picture in pictures if picture.name not in (*memo.files, *memo.lacking)]
    if new:
        present = {*memo.files, *upload_missing(office, new, sitting.words)}
        memo.files = [picture.name for picture in pictures if picture.name in present]
        memo.lacking = [picture.name for picture in pictures if picture.name not in present]


def _may_upload(office: Office) -> bool:
    facts = office.facts()
    return facts.site.uploads and "upload" in facts.account.rights
