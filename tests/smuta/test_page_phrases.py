"""The forms of order that the page teaches are ones that the referee reads."""

import html
import re

import pytest

from pbp.games.smuta.rules.standing import SUBJECTS
from tests.smuta.pages import page_of, source
from tests.smuta.table import MOSCOW, Table

NAMES = {
    "CARD": "Mercenaries", "TARGET": "Basmanov", "REGION": "North", "FORTRESS": "Tula",
    "PRETENDER": "Romanov", "COMMANDER": "Basmanov", "LEADER": "Basmanov", "PLACE": "Kursk",
    "UNIT": "Gentry", "КАРТА": "Наёмники", "ЦЕЛЬ": "Басманов", "ОБЛАСТЬ": "Север",
    "КРЕПОСТЬ": "Тула", "ПРЕТЕНДЕНТ": "Романов", "КОМАНДИР": "Басманов", "ПОЛКОВОДЕЦ": "Басманов",
    "ПУНКТ": "Курск", "ЧАСТЬ": "Дворяне",
}  # fmt: skip
VERBS = (
    "play trade roll storm besiege contest enthrone move recruit recruit attack join campaign pass "
    "wait take discard"
)


@pytest.mark.parametrize(
    ("language", "ask"), [("en", "standing {}: ask"), ("ru", "наказ {}: спрашивать")]
)
def test_each_form_and_each_standing_order_is_read_as_the_page_says(language, ask):
    table = Table()
    reference = source(page_of(table, language), "reference")
    forms = list(map(html.unescape, re.findall(r"^\* <code[^>]*>(.*?)</code>", reference, re.M)))
    count = len(VERBS.split())

    def step(text):
        filled = re.sub(r"\w+", lambda word: NAMES.get(word[0], word[0]), text)
        return table.rules.parse(table.state, MOSCOW, filled).steps[0]

    assert [step(form).verb for form in forms[:count]] == VERBS.split()
    assert [step(ask.format(word)).how[0] for word in forms[count:]] == list(SUBJECTS)
