import re
import subprocess
import sys
from random import Random

import pytest

from pbp.core.errors import Unreadable
from pbp.fairness.envelope import CLOSING, OPENING, Envelope, find_envelopes, looks_sealed
from pbp.wikitext.escape import escape
from pbp.wikitext.words import Templates
from tests.fairness.copies import COPIES

ORDER = Envelope("ab" * 32, False, Random(1).randbytes(136))
LETTER = Envelope("cd" * 32, True, Random(2).randbytes(577))
TEXT = str(ORDER)


def test_the_text_is_short_groups_with_no_markup():
    assert re.fullmatch(rf"{OPENING}( [a-z2-7]{{1,16}})+ {CLOSING}", TEXT)
    assert escape(TEXT) == TEXT


@pytest.mark.parametrize("copy", COPIES)
def test_an_envelope_survives_copying(copy):
    assert find_envelopes(COPIES[copy](TEXT)) == [ORDER]


def test_all_are_found_in_order():
    page = f"== One ==\n{TEXT} ~~~~\n:{LETTER}{TEXT}"
    assert find_envelopes(page) == [ORDER, LETTER, ORDER]
    assert looks_sealed(page)


@pytest.mark.parametrize(
    "chat",
    [
        "",
        "Ход: А2, Б3",
        f"Copy all from {OPENING} to {CLOSING}, please.",
        f"what is this {OPENING} thing in your post",
        f"Commitment: {'ab27' * 16}",
    ],
)
def test_talk_about_envelopes_is_no_envelope(chat):
    assert not looks_sealed(chat)
    assert find_envelopes(f"{chat}\n{TEXT}") == [ORDER]


def damaged_copies():
    first, last = len(OPENING) + 1, len(TEXT) - len(CLOSING) - 1
    for at in range(first, last):
        if TEXT[at] != " ":
            for instead in ("", "b" if TEXT[at] == "a" else "a", "0", "ж", TEXT[at] * 2):
                yield TEXT[:at] + instead + TEXT[at + 1 :]
    yield from (TEXT[:at] for at in range(first + 16, len(TEXT)))
    yield from (TEXT[at:] for at in range(1, last - 34))
    yield TEXT[first:last]
    yield TEXT[:100] + TEXT


def test_any_slip_or_cut_is_noticed_and_not_quoted():
    told = set()
    for text in damaged_copies():
        assert looks_sealed(text)
        with pytest.raises(Unreadable) as error:
            find_envelopes(text)
        told.add(error.value.message)
    (message,) = told
    assert "cut short" in Templates("en").say(message)


@pytest.mark.parametrize("piece", [OPENING + " ", "a", " ", "<a", "\n:", "a" * 15 + " ", "&#"])
def test_a_page_sized_run_of_near_misses_is_searched_to_its_end(piece):
    page = f"{OPENING} ? {piece * (200_000 // len(piece))}? {TEXT}"
    assert find_envelopes(page) == [ORDER]


def test_only_sealing_loads_the_cryptography_library():
    light = ", ".join(
        f"pbp.fairness.{name}" for name in ("envelope", "dice", "commitments", "page")
    )
    code = f"import sys, {light}; sys.exit('cryptography' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
