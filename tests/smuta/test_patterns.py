"""An idiom is compiled only for a post that may hold it, and none is missed for that."""

import re

import pytest

from pbp.games.smuta.rules.notation.idioms import IDIOMS
from pbp.games.smuta.rules.notation.names import split
from pbp.games.smuta.rules.notation.patterns import Pattern
from tests.smuta import test_misreadings, test_notation, test_wording


@pytest.mark.parametrize(
    ("source", "clues"),
    [
        (r"rolls?|брос\w+", ["roll", "брос"]),
        (r"(?:my own )?turn", ["turn"]),
        (r"(?:very ){0,2}far{,2}", ["fa"]),
        (r"(?:pol|mil)+ :", ["pol", "mil"]),
        (r"(?<!standing )army", ["army"]),
        (r"(?<=orders for )fall", ["orders for "]),
        (r"[(|)]\|\(go", ["go"]),
        (r"twice|\d", ["twice", ""]),
    ],
)
def test_a_clue_is_a_text_that_its_branch_cannot_do_without(source, clues):
    assert Pattern(source).clues == clues


def test_the_clues_hide_no_match():
    posts = [*test_notation.READINGS, *test_misreadings.READINGS]
    posts += [text for _, text in test_wording.READINGS]
    lines = [" ".join(split(post)) for post in posts]
    for pattern, _ in IDIOMS:
        matching = list(filter(re.compile(pattern.source).search, lines))
        assert list(filter(pattern.find, lines)) == matching


def test_a_plain_order_needs_few_of_the_idioms():
    line = "roll north ; roll west ; bolotnikov moves to kursk"
    needed = [one for one, _ in IDIOMS if any(clue in line for clue in one.clues)]
    assert 0 < len(needed) < len(IDIOMS) / 5
