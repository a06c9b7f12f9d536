from random import Random

import pytest

from pbp.wikitext.enclosures import own_lines
from pbp.wikitext.masking import GONE
from pbp.wikitext.plain import plain, uncover

RU = "19:20, 21 сентября 2021 (MSK)"
EN = "09:05, 1 May 2026 (UTC)"


@pytest.mark.parametrize(
    ("wikitext", "words"),
    [
        ("'''a''' ''b'' <b>c</b><font color=red>d", "a b cd"),
        ("a<br>b<br />c\nd</br>e", "a\nb\nc\nd\ne"),
        ("== a ==\n:: b\n*# c\n----\n; d", "a\nb\nc\n\nd"),
        ("a&nbsp;&amp;&#32;&#x411;\u200b\u00ad\u202e\ufeff!", "a & Б!"),
        ("a<!-- b -->c <!-- d\ne", "ac"),
        ("<s>a</s>b<del>c<s>d</s>e</del>f<strike>g\nh", "b f"),
        ('<span style="text-decoration: line-through">a<span>b</span>c</span>d', "d"),
        ('<div style="display:none">a</div>b', "b"),
        ("<nowiki>* <s>[[a]] ''b'' ~~~~</nowiki>", "* <s>[[a]] ''b'' ~~~~"),
        ("&lt;s&gt;a &#91;[b]] &amp;amp;", "<s>a [[b]] &amp;"),
        ("[[a]] [[b|c]] [[File:x.png|thumb|[[d]]]] [[Категория:e]]", "a c"),
        ("[http://example.org/a b] https://example.org/c", "b …"),
        ("{{nowrap|a '''b'''}}{{!}}{{color|red|c}} {{s|d}}", "a b|c"),
        ("{{ping|Prof}} a {{unsigned|К9}}", "a"),
        ("Vote: {{ping|Bob}} [[User:Al|Al]] ([[User talk:Al|talk]]) " + EN, "Vote: Bob"),
        ("Голос: '''{{пинг|Вера}}'''! [[Участник:Al|Al]] " + EN, "Голос: Вера!"),
        ("Move: {{ping|Bob}} e4", "Move: e4"),
        ("Vote: Ann {{ping|Bob}}", "Vote: Ann"),
        ("Ход: {{ping|К9}}", "Ход:"),
        ("a<ref>b</ref>", "a"),
        ("{{Цитата|Ход: А2}}", "…"),
        ("<q>А2</q> да", "… да"),
        ("<blockquote>\nХод: А2\n</blockquote>нет", "нет"),
        ("vote [[User:Bob|Bob]] today", "vote Bob today"),
        ("[[User:К9|К9]], держи", ", держи"),
        ("<nowiki>&lt;s&gt;&#x411; &amp;amp; {{a}}</nowiki>", "<s>Б &amp; {{a}}"),
        ("{{nowrap|a<!-- | -->b<nowiki>|}}</nowiki><s>c}}d", "ab|}}"),
        ("<b><s>a</b>b</s>c <s>d<del>e</s>f</del>g", "c g"),
        ("[[a|{{nowrap|[http://example.org b]}}]] {{{c}}}", "b {…}"),
        ("Old Wolf на {{u|Vandal2}} [[User:Mod|Mod]] " + EN, "Old Wolf на Vandal2"),
        ("a < b [[ c {{ d", "a < b [[ c {{ d"),
    ],
)
def test_only_the_writers_own_words_are_left(wikitext, words):
    assert plain(wikitext) == words


@pytest.mark.parametrize(
    "signature",
    [
        f"--[[Участник:К9|К9]] ([[Обсуждение участника:К9|обс.]]) {RU}",
        f"— [[Участница:Ада|Ада]] ([[Обсуждение_участницы:Ада|о]]·[[Служебная:Вклад/Ада|в]]) {RU}",
        f"[[У:К9|<font color=red>'''К9'''</font>]]<sup>[[ОУ:К9|пиши]]</sup> {RU}",
        f"[[User:Jose|Jose]] ([[User talk:Jose|talk]]) {EN}",
        f"[[:w:ru:user:Jose|J]] the Great {EN}",
        f"[[Special:Contributions/192.0.2.7|192.0.2.7]] {EN}",
        f"[[Служебная:Вклад/2001:DB8::A1|2001:DB8::A1]] {RU}",
        "[[User:К9|К9]] ([[User talk:К9|talk]])",
        f"--К9 {RU}",
        f"— Иван Петров {RU}",
        f"Jose {EN}",
        f"Þ {RU}",
        f"192.0.2.7 {EN}",
        "19:20, September 21, 2021 (+03)",
        RU,
        "--~~~~",
    ],
)
@pytest.mark.parametrize("words", ["А2, Б2", "Ход — А2", "Move: А2, 2Б!"])
def test_a_signature_is_gone_and_the_words_before_it_stay(words, signature):
    assert plain(f"{words} {signature}") == words


@pytest.mark.parametrize(
    "signature",
    [
        f"★[[Участник:Jose|Jose]]★ {RU}",
        f"-- ♠ [[User:Jose|Jose]] ♠ {EN}",
        f"«[[Участник:Jose|Jose]]» {RU}",
        f"С уважением, [[Участник:Jose|Jose]] {RU}",
        f"— с уважением, Иван ★[[Участник:Jose|Jose]]★ {RU}",
        "С уважением, --~~~~",
        f"Best regards, Jose {EN}",
        f"\nRegards,\n[[User:Jose|Jose]] {EN}",
        f"[[User:Jose|Jose]] (write to me on my own talk page, I seldom look here) {EN}",
        f"[[Участник:Jose|Jose]] {RU} <small>(с телефона)</small>",
        f"[[Участник:Jose|Jose]] {RU} P.S. Хорошая была партия. Удачи!",
        f"[[User:Jose|Jose]] {EN}. Thanks for the game!",
        "{{Не подписано|Jose|19:20, 21 сентября 2021}}",
        "{{unsigned IP|192.0.2.7}}",
        '<!-- Template:Unsigned --><small class="autosigned">—&nbsp;Preceding [[Help:Signatures|'
        f"unsigned]] comment added by [[User:Al|Al]] ([[User talk:Al#top|talk]]) {EN}</small>",
        "<small>—The preceding unsigned comment was added by [[User:Al|Al]].</small>",
        f"<small>— Preceding undated comment added {EN}</small>",
        "<small>—&nbsp;Эта [[ВП:Подпись|реплика добавлена]] участником [[У:Ада|Ада]]"
        f" ([[ОУ:Ада|о]] • [[Служебная:Вклад/Ада|в]]) {RU}</small>",
        f"— Эта реплика добавлена с IP [[Служебная:Вклад/192.0.2.7|192.0.2.7]] {RU}",
    ],
)
@pytest.mark.parametrize("words", ["А2, Б2", "Судья: сдаюсь", "Move: e4+"])
def test_decorations_farewells_and_notes_go_with_the_signature(words, signature):
    assert plain(f"{words} {signature}") == words


@pytest.mark.parametrize(
    "words",
    [
        "Судья: сдаюсь, если ты сдашься",
        "Судья: сдаюсь?",
        "Судья: сдаюсь 🤡",
        "Судья: сдаюсь с уважением к сопернику",
        "Vote: Cheers",
        "Move: take yours",
    ],
)
def test_words_that_only_look_like_the_start_of_a_signature_stay(words):
    assert plain(f"{words} [[User:Al|Al]] {EN}") == words


@pytest.mark.parametrize(
    "later",
    [
        "то есть Б2",
        "поход на юг",
        "(Б2)",
        "(шутка)",
        "(если ты сдашься)",
        "(Ann)",
        "(I didn't think)",
        "P.S. Судья: ничья",
        "P.S. поход на Тулу",
        "Спасибо, но я передумал",
        "Good joke, eh",
        "?",
    ],
)
def test_words_after_a_signature_that_may_change_the_order_stay(later):
    assert plain(f"Ход: А2 [[User:Al|Al]] {EN} {later}") == f"Ход: А2 {later}"


@pytest.mark.parametrize("words", ["@Bob Судья: сдаюсь", "Судья: сдаюсь, Bob, если ты сдашься"])
def test_a_mention_before_a_bare_time_takes_no_words_with_it(words):
    assert plain(f"{words.replace('Bob', '[[User:Bob|Bob]]')} {EN}") == words


def test_a_last_word_or_a_mention_is_not_taken_for_a_signature():
    assert plain(f"Move: end turn {EN}") == "Move: end turn"
    assert plain(f"vote [[User:Bob|Bob]] [[User:Al|Al]] {EN}") == "vote Bob"


@pytest.mark.parametrize(
    ("mention", "shown"),
    [
        (":@[[Участник:Prof|Prof]]", "@Prof "),
        ("@[[User:Prof2|Prof2]]:", "@Prof2: "),
        (":{{ping|Prof}}", "@Prof "),
        ("{{u|Prof}}", "@Prof "),
        ("{{Reply to|Ann|Prof|p=.}}", "@Ann @Prof "),
        ("{{ping|К9}}", ""),
    ],
)
def test_a_mention_that_begins_a_line_of_a_post_stays(mention, shown):
    post = f"{mention} Судья: сдаюсь {{{{ping|Bob}}}} [[User:Al|Al]] {EN}"
    assert own_lines(post) == [(f"{shown}Судья: сдаюсь", False)]


def test_odd_input_never_raises_and_keeps_its_offsets():
    pieces = [
        *"[]{}<>|=':&;#\n \0\1\3\4\x12\ud800А2",
        *(
            "[[",
            "]]",
            "{{",
            "}}",
            "<s>",
            "</s>",
            "<q>",
            "<!--",
            "-->",
            "<nowiki>",
            "</nowiki>",
            "~~~",
        ),
        *(
            "[[User:a",
            "{{nowrap|",
            "{{color|a=",
            "&#0;",
            "&#x110000;",
            "&nGg;",
            "[http://",
            RU,
            "==",
        ),
    ]
    random = Random(1)
    for _ in range(4000):
        text = "".join(random.choices(pieces, k=random.randint(1, 14)))
        assert len(uncover(text)) == len(text), text
        assert GONE not in plain(text)
