from random import Random

import pytest

from pbp import Ambiguous, Refusal, Sighting, Unreadable
from pbp.games.mafia.notation import NOBODY, NOTE_SIZE, Notation, Order

SEATS = ["Ann", "Bob", "Vera", "Gleb", "Пётр Ильич", "Александр", "Александра", "DarkKnight"]
SEATS += ["Victor"]
NOTATION = Notation(SEATS, {"Prof": "Gleb"}, SEATS)


def by_day(text):
    return NOTATION.parse("Ann", text, night=False)


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("Vote: Bob", "Bob"),
        ("vote bob", "Bob"),
        ("My vote:\nVote: Bob", "Bob"),
        ("##VOTE: Bob", "Bob"),
        ("Too quiet by half ##vote Bob", "Bob"),
        ("VOTE - Bob", "Bob"),
        ("Vote: @Bob", "Bob"),
        ("@Vera @Gleb Vote: Bob", "Bob"),
        ('Vote: "Bob"', "Bob"),
        ("Vote: Bob, he has said nothing", "Bob"),
        ("Vote: Bob, Ann is clean", "Bob"),
        ("Vote: Bob he is lying", "Bob"),
        ("Vote Bob because he is lying.", "Bob"),
        ("I vote against bob!", "Bob"),
        ("I'm voting for Bob (sorry)", "Bob"),
        ("He is too quiet. Vote: Bob", "Bob"),
        ("He is too quiet, so I vote Bob.", "Bob"),
        ("Lynch: Bob", "Bob"),
        ("Vote: Bob, no doubt", "Bob"),
        ("Vote: Bob he attacked Vera", "Bob"),
        ("Vote: Viсtor", "Victor"),  # with a Cyrillic с
        ("Голос: Пeтp", "Пётр Ильич"),  # with a Latin e and p
        ("I take my vote back", ""),
        ("Забираю голос", ""),
        ("Unvote, vote Bob", "Bob"),
        ("Unvote Vera and vote Bob", "Bob"),
        ("##UNVOTE ##VOTE: Bob", "Bob"),
        ("I change my vote to Bob", "Bob"),
        ("Vote: Bob. Why did you vote Vera?", "Bob"),
        ("Vote: knight", "DarkKnight"),
        ("Vote: dark", "DarkKnight"),
        ("Vote: Gl", "Gleb"),
        ("Vote: prof", "Gleb"),
        ("Vote: myself", "Ann"),
        ("Голосую против Веры", "Vera"),
        ("Голосую за Веру, она молчит", "Vera"),
        ("Я голосую против Петра Ильича за молчание", "Пётр Ильич"),
        ("Голос: против Боба", "Bob"),
        ("голос Глеб", "Gleb"),
        ("Голос: Александра", "Александра"),
        ("Голосую против Александры", "Александра"),
        ("Снимаю голос с Веры. Голосую против Глеба", "Gleb"),
        ("Голос: Вера, Глеб — мирный", "Vera"),
        ("Голос против Веры, она молчит", "Vera"),
        ("Ну тогда я тоже голосую за казнь Веры", "Vera"),
        ("Меняю голос с Веры на Глеба", "Gleb"),
        ("I change my vote from Vera to Bob", "Bob"),
        ("My vote goes to Bob", "Bob"),
        ("/vote Bob", "Bob"),
        ("Vote: Bob and nobody else", "Bob"),
        ("Vote: Bob, but Vera is next", "Bob"),
        ("I asked if he is town. Vote: Bob", "Bob"),
        ("Голосую против Виктора", "Victor"),
        ("Без казни", NOBODY),
        ("Vote: unvote", ""),
        ("Unvote, Bob is clean", ""),
        ("Голос с Веры снимаю", ""),
        ("Vote: no lynch", NOBODY),
        ("Vote No-Lynch", NOBODY),
        ("No lynch.", NOBODY),
        ("Голос: без казни", NOBODY),
        ("Голосую против всех", NOBODY),
        ("Unvote", ""),
        ("##Unvote: Bob", ""),
        ("I withdraw my vote, sorry", ""),
        ("Vote: Bob. Unvote.", ""),
        ("Снимаю голос", ""),
        ("Воздерживаюсь.", ""),
    ],
)
def test_a_vote_is_read_as_people_write_it(line, name):
    assert NOTATION.sight(line) is Sighting.ORDER
    assert by_day(line) == (Order("vote", name) if name else Order("unvote"))


@pytest.mark.parametrize(
    "line",
    [
        "Why did you vote Bob?",
        "Don't vote Bob.",
        "Vera wants us to vote against Bob",
        "Vote Bob? Never.",
        "Vote count: Bob 2, Vera 1",
        "Vote early and vote often",
        "Vote me, I dare you",
        "Please unvote, Bob",
        "I am against no lynch",
        "Vote, Bob!",
        "@Vera vote Bob",
        "If he lies, then vote Bob.",
        "Голос Веры решает всё",
        "Зачем ты отдал голос против Веры",
        "Голосование затянулось",
    ],
)
def test_talk_about_votes_is_left_alone(line):
    assert NOTATION.sight(line) is Sighting.CHAT


@pytest.mark.parametrize(
    "line",
    [
        "Perhaps I should vote Bob, but who knows.",
        "I vote Bob if he does not answer",
        "I vote Bob or Vera",
        "Vote Bob's partner",
        "Gleb wrote “He lies. Vote: Bob” yesterday",
        "Наверное, голосую против Веры",
        "Я не голосую против Веры",
        "Unvote if you are town",
        "Unvote, Bob!",
        "If he lies, then I vote Bob.",
        "Если он соврёт, тогда голосую против Веры",
        "I vote Bob, but only if he stays silent",
        "Vera wrote, vote: Bob",
        "Voting Bob, in my opinion, is a mistake",
        "Голос против Веры - ошибка",
        "Голос за Верой",
        "Голосую против всех, кто молчит",
        "Вера врёт, голосую против неё",
        "I vote for Zed",
    ],
)
def test_what_may_be_a_vote_is_never_played(line):
    assert NOTATION.sight(line) is Sighting.MENTION


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("Vote: Алекс", Ambiguous),
        ("Голосую против Александра", Ambiguous),
        ("Vote: Bob or Vera", Ambiguous),
        ("Vote: Bob, Vera", Ambiguous),
        ("Vote: Bob?", Ambiguous),
        ("Vote: Bob... actually no, Vera", Ambiguous),
        ("Голос: Вера, то есть Глеб", Ambiguous),
        ("Vote: Bob and Vera are both scum", Ambiguous),
        ("Vote: no one but Bob", Ambiguous),
        ("Vote: Bob (2), Vera (1)", Ambiguous),
        ("Vote: Bob tomorrow", Ambiguous),
        ("Голос: Вера, если она не ответит", Ambiguous),
        ("Vote: Bob\nor\nVote: Vera", Ambiguous),
        ("Vote: Bob, no wait", Ambiguous),
        ("Vote: Bob is town, Vera is scum", Ambiguous),
        ("Голос: Вера мирная, а Глеба надо гнать", Ambiguous),
        ("Vote: Zed", Unreadable),
        ("He lies. Vote:", Unreadable),
    ],
)
def test_an_unclear_vote_gets_an_answer(text, error):
    assert NOTATION.sight(text) is Sighting.ORDER
    with pytest.raises(error):
        by_day(text)


@pytest.mark.parametrize(
    ("text", "name", "note"),
    [
        ("bob", "Bob", ""),
        ("Kill Bob", "Bob", ""),
        ("проверяю Веру", "Vera", ""),
        ("лечу себя", "Ann", ""),
        ("sleep", NOBODY, ""),
        ("Ход: Вера", "Vera", ""),
        ("We will kill Bob", "Bob", ""),
        ("Bob, and we kill Vera tomorrow", "Bob", "and we kill Vera tomorrow"),
        (
            "Bob, he is the doctor. Vote: Vera tomorrow",
            "Bob",
            "he is the doctor. Vote: Vera tomorrow",
        ),
        ("Vera,\nor Gleb, as you | like #3", "Vera", "or Gleb, as you | like #3"),
    ],
)
def test_a_night_order_is_a_name_and_a_note(text, name, note):
    order = NOTATION.parse("Ann", text, night=True)
    assert order == Order("name", name, note) == NOTATION.parse("Ann", str(order), night=True)


@pytest.mark.parametrize(
    "text",
    ["Вера, Глеб", "Bob no wait Vera", "no one but Bob", "Вера комиссар, убиваем Глеба"],
)
def test_a_night_order_with_two_targets_gets_a_question(text):
    with pytest.raises(Ambiguous):
        NOTATION.parse("Ann", text, night=True)


@pytest.mark.parametrize("text", ["Gleb is the doctor, so Vera", "Глеба не трогаем, бьём Веру"])
def test_a_name_that_only_begins_a_sentence_is_no_target(text):
    with pytest.raises(Ambiguous):
        NOTATION.parse("Ann", text, night=True)


def test_an_unvote_that_names_another_player_leaves_the_vote_alone():
    with pytest.raises(Ambiguous):
        NOTATION.parse("Ann", "Unvote Bob, guys, he is town", night=False, voted="Vera")
    texts = "Unvote Vera", "Unvote, Bob is clean", "Unvote Gleb and vote Bob"
    orders = [NOTATION.parse("Ann", text, night=False, voted="Vera") for text in texts]
    assert orders == [Order("unvote"), Order("unvote"), Order("vote", "Bob")]


def test_a_night_order_that_is_worded_as_a_vote_keeps_its_note():
    order = NOTATION.parse("Ann", "Голосую против Веры, она комиссар", night=True)
    assert (order.name, order.note) == ("Vera", "она комиссар")


def test_a_long_note_is_cut_and_not_refused():
    order = NOTATION.parse("Ann", "Bob, " + "я" * 100, night=True)
    assert order.note.endswith("я…") and len(order.note.encode()) <= NOTE_SIZE


def test_any_text_is_refused_or_reads_back_as_the_same_order():
    random = Random(1)
    words = [
        *SEATS,
        *[
            "vote",
            "Vote:",
            "##",
            "unvote",
            "голос",
            "против",
            "kill",
            "name",
            "|",
            "#7",
            ",",
            ".",
            "?",
            '"',
            "or",
            "\n",
            "nobody",
        ],
    ]
    for _ in range(1500):
        text, night = " ".join(random.choices(words, k=random.randint(1, 5))), random.random() < 0.5
        NOTATION.sight(text)
        try:
            order = NOTATION.parse("Ann", text, night=night)
        except Refusal:
            continue
        assert NOTATION.parse("Ann", str(order), night=night) == order, text
