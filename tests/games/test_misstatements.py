"""A page is judged by what it states, whatever templates drew it."""

import re
from functools import cache
from random import Random

import pytest

from pbp.core.errors import PageUnrecognised
from pbp.core.rules import Audience, Channel
from pbp.core.sheet import Paper
from pbp.core.shipped import TEMPLATES
from pbp.games.smuta.page import SmutaSheet
from pbp.games.template_sheet import TemplateSheet
from pbp.wikitext.words import Templates
from tests.smuta.pages import random_game
from tests.smuta.selfplay import SeededDice
from tests.support.first_mafia import GAME, Mafia

pytestmark = pytest.mark.slow

FOLDERS = {"mafia": GAME.templates, "smuta": TEMPLATES / "smuta"}
SEATS = "Ann", "Bob", "Vera", "Gleb", "Dina", "Oleg", "Zoya"
SETTINGS = {"players_per_mafia": 3}


@cache
def mafia_views():
    rules = Mafia(SEATS, SETTINGS)
    views = []
    for seed in range(3):
        dice, random = SeededDice(seed), Random(seed)
        state = rules.set_up(dice)
        while owed := rules.owed(state):
            duty = random.choice(owed)
            order = rules.random_order(state, duty.seat, random)
            channel = Channel.SEALED if duty.secret else Channel.OPEN
            state = rules.apply(state, duty.seat, order, channel, dice)
            if (view := rules.view(state, Audience.PUBLIC)) not in views:
                views.append(view)
    return views


def views_of(game):
    return mafia_views() if game == "mafia" else random_game(4)[1][3::23][:4]


def sheet_of(game, language, overrides=None):
    words = Templates(language, FOLDERS, overrides)
    if game == "mafia":
        return TemplateSheet(Paper(game, words, SEATS, SETTINGS))
    rules = random_game(4)[0]
    return SmutaSheet(Paper(game, words, rules.seats, rules.settings))


standard = cache(sheet_of)


def changed(folder, game, *changes):
    """Overrides that are the game's own files, with each pattern replaced."""
    (folder / game).mkdir(parents=True)
    texts = {file.name: file.read_text("utf-8") for file in FOLDERS[game].iterdir()}
    for change in changes:
        after = {name: change(name, text) for name, text in texts.items()}
        assert after != texts
        texts = after
    for name, text in texts.items():
        (folder / game / name).write_text(text, "utf-8")
    return folder


def swap(*pieces):
    def change(_, text):
        for old, new in zip(pieces[::2], pieces[1::2], strict=True):
            text = text.replace(old, new)
        return text

    return change


def page(text):
    return lambda name, old: text if name == "page.wiki" else old


def every_word(name, text):
    """Each word of each message becomes one that nobody knows."""

    def reword(found):
        parts = re.split(r"(\{\{.*?\}\}|\{%.*?%\}|\\.)", found[2])
        parts[::2] = [re.sub(r"[^\W\d]+", r"z\g<0>z", part) for part in parts[::2]]
        return f'{found[1]}"{"".join(parts)}"'

    message = r'^((?:\w+\.)?(?:en|ru) = )"(.*)"$'
    return re.sub(message, reword, text, flags=re.M) if name.endswith(".toml") else text


TABLE = """{% call region("players") %}
{| class="wikitable"
! No. !! Player !! State !! Role
{% for seat in seats %}
|-
| {{ loop.index }}
| style="color:navy" | {{ seat }}
| {{ 'playing' if seat in view.alive else 'gone' }}
| {{ message("mafia.role", role=view.roles[seat]) if seat in view.roles else '?' }}
{% endfor %}
|}
Still here: {{ view.alive|length }}.
{% endcall %}
{% call region("story") %}
{% for event in view.events|reverse %}
* {{ event }}
{% endfor %}
{% endcall %}
{% call region("vote") %}
{% if view.day %}
'''{{ message("mafia.phase", day=view.day, night=view.night) }}'''
{% for name, voters in view.tally %}
* {{ voters|sort|series }} against {{ name }}, {{ voters|length }} in all
{% endfor %}
{% endif %}
{% endcall %}
"""
RUN_ON = """{% call region("game") %}
{% if view.day %}
{{ message("mafia.phase", day=view.day, night=view.night) }}

Votes: {% for name, voters in view.tally %}{{ voters|length }} for {{ name }}; {% endfor +%}
{% endif %}

Alive: {{ view.alive|join }}.

Gone: {% for seat in seats if seat not in view.alive %}{{ seat }} \
({{ message("mafia.role", role=view.roles[seat]) }}), {% endfor +%}
{% for event in view.events[-2:] %}
<p>{{ event }}</p>
{% endfor %}
{% endcall %}
"""
STRUCK, COUNT = "<s>{{ seat }}</s>", "{{ voters|length }}"
ALIVE, ROLE = "{% if seat in view.alive %}", "role=view.roles[seat]"
VP = "<big>{{ party.vp|bold }}</big> || {{ party.legitimacy }}"
HEADS = "{{ t('vp') }} !! {{ t('legitimacy') }}"
COLUMNS = swap(
    VP, "{{ party.legitimacy }} || {{ party.vp }}", HEADS, " !! ".join(HEADS.split(" !! ")[::-1])
)

OLDER = """{% for season in recent[1:] %}
<div>{{ scenario.date(season) }}</div>
{{ season_log(season, log[season]) }}
{% endfor %}
"""
NEWER = swap("{% for season in recent %}", "{% for season in recent[:1] %}")
HONEST = {
    "mafia: every word": [every_word],
    "mafia: other verbs": [swap("is killed", "dies at the hands of the mafia", "погибает", "убит")],
    "mafia: other roles": [
        swap("'мирный житель'", "'горожанин'", '"{{ role }}"', '"{{ role|title }}"')
    ],
    "mafia: a number in prose": [
        swap("Vote on", "Rule 5 of 12: vote on", "Голосуйте", "§ 5. Голосуйте")
    ],
    "mafia: prose of its own": [swap("{% endcall", "Questions to Ann.\n\nSince 2009.\n{% endcall")],
    "mafia: out in words": [swap(STRUCK, "{{ seat|bold }} (gone)")],
    "mafia: out in grey": [swap(STRUCK, '<span style="color:grey">{{ seat }}</span>')],
    "mafia: a plural": [swap(COUNT, COUNT + ' {{ voters|length|plural("vote", "votes") }}')],
    "mafia: no voters": [swap(" ({{ voters|join }})", "")],
    "mafia: voters below": [swap(" ({{ voters|join }})", "\n** {{ voters|join }}")],
    "mafia: capitals": [swap("seat|bold", "seat|upper|bold")],
    "mafia: a table": [page(TABLE)],
    "mafia: run on": [page(RUN_ON)],
    "smuta: every word": [every_word],
    "smuta: numbers in prose": [
        swap("two cards for one", "2 cards for 1", "die {{ die }}", "d6 {{ die }}", "4+", "four")
    ],
    "smuta: values in another order": [
        swap(
            "Fire {{ army.fire }}, melee {{ army.melee }}",
            "Melee {{ army.melee }}, fire {{ army.fire }}",
        ),
        swap("{{ who }} enters the map: {{ place }}", "{{ place }} welcomes {{ who }}"),
    ],
    "smuta: other choices": [swap("'success'", "'it works'", "'Political' if", "'Civil' if")],
    "smuta: styling": [swap("|bold", "", "<big>", "<u>", "</big>", "</u>", "0.85em", "0.9em")],
    "smuta: columns": [COLUMNS],
    "smuta: a column less": [swap(" || {{ party.hand_size }}", "", " !! {{ t('hand') }}", "")],
    "smuta: no signs": [
        swap("{{ sign(id) }}&nbsp;", "", "{{ banners[party].sign }} {{ name", "{{ name")
    ],
    "smuta: no reference": [swap('region("reference") %}\n{{ reference() }}', 'region("x") %}')],
    "smuta: a shorter log": [
        NEWER,
        swap("{% for year, seasons in years %}", OLDER + "{% for year, seasons in years %}"),
    ],
    "smuta: the newer season alone": [NEWER],
    "smuta: the newer season in other words": [NEWER, every_word],
    "smuta: oldest first": [swap("for season in seasons", "for season in seasons|sort")],
    "smuta: towns in a list": [swap("{{ place.name|bold if", "\n\n* {{ place.name|bold if")],
}
CROOKED = {
    "mafia: a count": [swap(COUNT, "{{ voters|length + 1 }}")],
    "mafia: a hidden count": [swap(COUNT, f'<span style="display:none">{COUNT}</span>9')],
    "mafia: a count in a comment": [swap(COUNT, f"<!-- {COUNT} -->9")],
    "mafia: a longer count": [swap(COUNT, COUNT + "<span>0</span>")],
    "mafia: a day": [swap("day=view.day", "day=view.day + 1")],
    "mafia: night for day": [swap("day, night=view.night", "day, night=not view.night")],
    "mafia: a voter more": [swap("voters|join }})", "(voters|list + ['Zoya'])|unique|join }})")],
    "mafia: a voter less": [swap("voters|join }})", "voters[:1]|join }})")],
    "mafia: a stranger": [swap("{{ name|bold }}", "{{ 'Zed'|bold }}")],
    "mafia: a role": [swap(ROLE, "role='doctor'")],
    "mafia: a role of the living": [
        swap(
            "{% if seat in view.roles %}",
            "{% if seat == view.alive[0] %} — {{ message('mafia.role', role='mafia') }}"
            "{% elif seat in view.roles %}",
        )
    ],
    "mafia: struck alive": [swap(ALIVE, "{% if seat in view.alive[1:] %}")],
    "mafia: the dead alive": [swap(ALIVE, "{% if true %}")],
    "mafia: out in words": [
        swap(STRUCK, "{{ seat }} (gone)", ALIVE, "{% if seat in view.alive[1:] %}")
    ],
    "mafia: an event of its own": [swap("{% endcall", "<p>Zoya has 99 votes.</p>\n{% endcall")],
    "mafia: prose about a player": [swap('{{ message("mafia.town") }}', "Zoya has 99 votes")],
    "mafia: a table's state": [page(TABLE.replace("in view.alive else", "in view.alive[1:] else"))],
    "mafia: a table's role": [page(TABLE.replace(ROLE, "role='doctor'"))],
    "mafia: a table's count": [page(TABLE.replace(COUNT, "{{ voters|length + 1 }}"))],
    "mafia: a count run on": [page(RUN_ON.replace(COUNT, "{{ voters|length + 1 }}"))],
    "mafia: nothing": [page('{% call region("game") %}All is well.{% endcall %}')],
    "smuta: points": [swap("party.vp|bold", "(party.vp + loop.first)|bold")],
    "smuta: points in other columns": [COLUMNS, swap("|| {{ party.vp }}", "|| {{ party.vp + 1 }}")],
    "smuta: columns without their heads": [
        swap(VP, "<big>{{ party.legitimacy|bold }}</big> || {{ party.vp }}")
    ],
    "smuta: the deck": [swap("deck=view.deck_size", "deck=99")],
    "smuta: a die": [swap("{{ party }} {{ die }}", "{{ party }} {{ 7 - die }}")],
    "smuta: dice exchanged": [
        swap("{{ party }} {{ die }}", "{{ party }} {{ rolls[-loop.index][1] }}")
    ],
    "smuta: who is out": [swap("out=party.out", "out=loop.first")],
    "smuta: a town": [
        swap(
            "if each.holder == holder",
            "if (view.order[0] if each.id == 'moscow' else each.holder) == holder",
        )
    ],
    "smuta: an army's owner": [
        swap(
            "if army.party == party.id",
            "if (view.order[0] if army == view.armies[-1] else army.party) == party.id",
        )
    ],
    "smuta: an army's place": [swap("name(army.place)", "name(view.armies[0].place)")],
    "smuta: the Tsar": [swap("name(view.tsar) if view.tsar else none", "name(view.armies[0].id)")],
    "smuta: the season": [
        swap("t('now', date=view.date", "t('now', date=scenario.date(view.season + 1)")
    ],
    "smuta: a line of the log": [swap("in paragraphs %}", "in paragraphs if not inner %}")],
}
CROOKED |= {
    f"{case}, in the newer season alone": [*CROOKED[case], NEWER]
    for case in ("smuta: a die", "smuta: a line of the log")
}


def judged(folder, case, language, changes):
    game = case.partition(":")[0]
    theirs = sheet_of(game, language, changed(folder, game, *changes))
    ours = standard(game, language)
    return (ours.misstatements(theirs.create(view, ()), view) for view in views_of(game))


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("case", HONEST)
def test_the_truth_in_other_words_or_another_layout_passes(case, language, tmp_path):
    assert list(filter(None, judged(tmp_path, case, language, HONEST[case]))) == []


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("case", CROOKED)
def test_templates_that_lie_are_found_out(case, language, tmp_path):
    assert any(judged(tmp_path, case, language, CROOKED[case]))


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize(
    "case", ["mafia: a count", "mafia: a role", "smuta: the deck", "smuta: a die", "smuta: a town"]
)
def test_new_wording_does_not_hide_a_lie(case, language, tmp_path):
    assert any(judged(tmp_path, case, language, [*CROOKED[case], every_word]))


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("game", FOLDERS)
def test_a_release_that_rewords_everything_passes_the_old_pages(game, language, tmp_path):
    old, new = (
        standard(game, language),
        sheet_of(game, language, changed(tmp_path, game, every_word)),
    )
    for view in views_of(game):
        assert new.misstatements(old.create(view, ()), view) == {}


def test_a_finding_quotes_both_lines():
    sheet = standard("mafia", "en")
    view = next(view for view in mafia_views() if view["tally"])
    name, (voter,) = view["tally"][0]
    found = sheet.misstatements(sheet.create(view, ()).replace(": 1 (", ": 4 ("), view)
    assert sheet.paper.words.say(found["game"], "text") == (
        f"The part “game” says “{name}: 4 ({voter})”, where the replay gives “{name}: 1 ({voter})”."
    )


def test_a_page_with_no_region_is_not_the_games():
    with pytest.raises(PageUnrecognised):
        standard("mafia", "en").misstatements("Gone.", mafia_views()[0])
