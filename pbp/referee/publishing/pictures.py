"""Uploads the pictures that a page needs and the wiki lacks."""

import re
from collections.abc import Sequence

from pbp.core.message import Words
from pbp.core.sheet import Picture
from pbp.referee.office import Office
from pbp.referee.sitting import Sitting
from pbp.wiki.errors import Denied

_DIGEST = re.compile(r"(?<![^\W_])[0-9a-f]{10,}\.\w+$")


def upload_missing(office: Office, pictures: Sequence[Picture], words: Words) -> dict[str, int]:
    """Those that the wiki then has, as `Wiki.files` gives them. Ours count as small."""
    wiki, may_upload = office.wiki, _may_upload(office)
    # A name with a digest in it is nobody else's, so asking for it first would waste a request.
    names = [one.name for one in pictures if not (may_upload and _DIGEST.search(one.name))]
    present = wiki.files(names) if names else {}
    for picture in pictures if may_upload else ():
        if picture.name not in present:
            try:
                wiki.upload(
                    picture.name, picture.draw(), words.say(picture.description), look=False
                )
            except Denied:
                # Those with a digest may be there all the same.
                return wiki.files([one.name for one in pictures])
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
