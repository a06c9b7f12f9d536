"""Turns, absences and the opening of rounds."""

from datetime import UTC, datetime

import pytest

from pbp.core.errors import Unreadable
from pbp.games.hosted.rules.calendar import following, label_in, read_step, step_of
from pbp.games.hosted.rules.schedule import next_opening, read_schedule
from tests.hosted.campaign import LIST, Campaign
from tests.support.clocks import told


def at(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


def until_eight(club):
    now = club.stage.clock.now
    club.stage.clock.advance((20 * 3600 - now - 1) % 86400 + 121)
    club.run()


@pytest.mark.parametrize(
    "labels",
    [
        "1605 | 1606 | 1607",
        "1600; 1605 | 1610",
        "1605; 1605.5 | 1606 | 1606.5",
        "1605,5 | 1606",
        "2 BC | 1 BC | 1 AD | 2 AD",
        "44 до н. э. | 43 до н. э.",
        "Autumn 1605 | Winter 1605 | Spring 1606",
        "1605 (Fall) | 1605 (Winter) | 1606 (Spring)",
        "Spring 1901; Fall 1901; Spring 1902 | Fall 1902 | Spring 1903",
        "Зима 1605 года | Весна 1606 года",
        "December 1941 | January 1942",
        "1605 Q4 | 1606 Q1",
        "Round 9 | Round 10",
        "Ход 3 | Ход 4",
    ],
)
def test_a_label_goes_on_as_the_page_shows(labels):
    known, *expected = labels.split(" | ")
    seen = [label_in(one) for one in known.split("; ")]
    step, label = step_of(seen), seen[-1].text
    assert [label := following(label, step) for _ in expected] == expected


@pytest.mark.parametrize("heading", ["Proposal 301", "War of 1605", "1600-1630", "Archive 2"])
def test_other_headings_are_no_rounds(heading):
    assert label_in(heading) is None


def test_the_step_can_change_midway():
    assert following("1606", read_step("quarters")) == "Q1 1607"
    assert following("Winter 1606", read_step("5 years")) == "1611"
    assert following("Dry 7", read_step("Wet, Dry")) == "Wet 8"


@pytest.mark.parametrize(
    ("typed", "opened", "due"),
    [
        ("1d at 20:00", "2026-03-28 19:00", "2026-03-29 18:00"),  # the clocks go forward
        ("1д в 20:00", "2026-01-05 18:50", "2026-01-06 19:00"),  # not in ten minutes
        ("every 2 days at 8, or when all are in", "2026-01-05 07:00", "2026-01-07 07:00"),
        ("12h at 20:00", "2026-01-05 19:00", "2026-01-06 07:00"),
        ("36h", "2026-01-05 10:00", "2026-01-06 22:00"),
    ],
)
def test_a_schedule_keeps_its_hour_in_the_games_zone(typed, opened, due):
    schedule, _ = read_schedule(typed, 0)
    assert next_opening(schedule, at(opened), "Europe/Paris") == at(due)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("1d at 8pm", "1d at 20:00"),
        ("daily 8:30 P.M. Europe/London, or all in", "1d at 20:30 Europe/London or all in"),
        ("1d at 12am", "1d at 0:00"),
        ("1d at 12 pm", "1d at 12:00"),
        ("2d at noon", "2d at 12:00"),
        ("1d at 20.15", "1d at 20:15"),
        ("1д в 20:00 МСК", "1d at 20:00 Europe/Moscow"),
        ("1д в 20:00мск", "1d at 20:00 Europe/Moscow"),
        ("1d at 8pm (MSK)", "1d at 20:00 Europe/Moscow"),
        ("раз в 2 дня в 8 часов вечера по Москве", "2d at 20:00 Europe/Moscow"),
        ("1д в 9 утра", "1d at 9:00"),
        ("1д в 20 часов", "1d at 20:00"),
        ("1д в полночь по московскому времени", "1d at 0:00 Europe/Moscow"),
        ("раз в 8 часов", "8h"),
    ],
)
def test_an_hour_is_read_as_people_write_it(typed, meant):
    assert read_schedule(typed, 0) == read_schedule(meant, 0)


@pytest.mark.parametrize(
    "typed", ["1d at 20pm", "1d at 8am 8pm", "1д в 12 утра", "1д в 20:00 МСК+2", "в 2 дня"]
)
def test_a_doubtful_hour_gets_a_question(typed):
    with pytest.raises(Unreadable):
        read_schedule(typed, 0)


def test_rounds_open_at_an_hour_as_people_write_it(club):
    club.stage.account("Hana")
    club.pbp("new", "hosted", "New", "--host=Hana")
    game = Campaign(club, "New")
    game.say("Hana", "Referee: rounds 1d at 11pm МСК")
    until_eight(club)
    assert game.headings == ["1"]
    game.say("Hana", "Referee: end")
    assert "Verified" in game.verify()


def test_any_text_under_the_present_heading_is_a_turn_and_nothing_else_is(game):
    game.write("Ann", "Nice map!", under="Nations")
    game.write("Ann", "Referee: help")
    game.post("Hello ~~~~", "Ann")
    game.write("Vera", "* France surrenders.")
    game.say("Bob", "=== The east ===\n** no")
    assert game.column("posted") == {"France": False, "Poland": True, "Sweden": False}


def test_at_the_limit_a_seat_falls_vacant_unless_an_absence_was_declared(club):
    game = Campaign.start(club, "--set=missed=2", "--player=Sweden=Vera")
    game.write("Vera", "Referee: away")
    game.write("Ann", "* France sails.")
    game.say("Hana", "Referee: next")
    assert game.column("missed") == {"Sweden": 0, "France": 0, "Poland": 1}
    game.say("Hana", "Referee: next")
    assert game.column("account") == {"Sweden": "Vera", "France": "Ann", "Poland": None}
    assert [len(told(club, name)) for name in ("Hana", "Bob", "Ann", "Vera")] == [1, 1, 0, 0]


def test_rounds_open_on_schedule_with_their_events_and_nothing_else_is_touched(club):
    game = Campaign.start(club, text=f"{LIST}\n\n== See also ==\n<nowiki>{{{{subst:x}}}}</nowiki>")
    game.write("Hana", "Referee: rounds 1d at 20:00\nReferee: event A {{comet}}.", under="Nations")
    before = game.prose
    until_eight(club)
    until_eight(club)
    club.run()
    added = "== 1606 ==\n'''A ….'''<br>\n\n== 1607 ==\n\n== See also"
    assert game.prose == before.replace("== See also", added)


def test_a_comment_left_open_at_the_foot_does_not_hide_the_next_round(game):
    game.say("Bob", "* Poland rides. <!-- to do")
    game.say("Ann", "* France sails. Roll: 1d6")
    before = game.prose
    game.say("Hana", "Referee: event Plague\nReferee: next", page=game.stage.talk(game.title))
    game.club.wait(minutes=5)
    assert game.prose == f"{before}\n<!-- -->\n\n== 1606 ==\n'''Plague'''<br>"
    game.say("Ann", "* France sails on.")
    assert game.column("posted")["France"]
    # Bringing the hidden lines back to light makes no second roll.
    game.change(" <!-- to do", "", "Bob")
    game.club.run()
    assert (game.data["round"], game.headings.count("1606")) == ("1606", 1)
    assert len(game.data["rolls"]) == 1
    game.verify()


def test_a_comment_left_open_beside_a_hosts_heading_does_not_hide_its_events(game):
    game.say("Hana", "Referee: event Plague\n== 1606 == <!-- to do")
    assert game.prose.endswith("== 1606 == <!-- to do\n<!-- -->\n'''Plague'''<br>")


def test_a_round_opens_when_all_are_in_but_no_sooner_than_the_hosts_say(game):
    game.say("Hana", "Referee: next\nReferee: rounds all in, at least 1d")
    game.write("Ann", "* France sails.")
    game.say("Bob", "* Poland rides.")
    assert game.data["round"] == "1606"
    game.club.wait(days=1)
    game.write("Ann", "* France sails on.")
    game.club.wait(days=3)
    assert game.data["round"] == "1607"


def test_a_hosts_own_heading_is_the_next_round_and_gets_the_events(game):
    game.write("Hana", "Referee: event Plague\nReferee: next")
    game.write("Hana", "== 1610: the long winter ==")
    game.say("Ann", "* France shivers.")
    assert game.prose.endswith("long winter ==\n'''Plague'''<br>\n* France shivers.")
    assert (game.data["round"], game.column("posted")["France"]) == ("1610", True)
    game.say("Bob", "== 1611 ==")
    assert game.data["round"] == "1610"
    game.say("Hana", "Referee: next")
    assert (game.data["round"], game.headings.count("1611")) == ("1611", 1)


def test_after_an_outage_one_round_opens_and_nobody_is_absent(game):
    game.say("Hana", "Referee: rounds 1d at 20:00")
    game.club.wait(days=5)
    game.club.wait(minutes=5)
    assert (game.headings[-2:], set(game.column("missed").values())) == (["1605", "1606"], {0})


def test_a_pause_holds_the_rounds(game):
    game.say("Hana", "Referee: rounds 1d\nReferee: pause")
    game.club.wait(days=1, minutes=5)
    assert game.data["round"] == "1605"
    game.say("Hana", "Referee: resume")
    assert game.data["round"] == "1606"


def test_late_edits_and_undone_strikes_are_listed_and_stay(game):
    game.write("Bob", "* Poland annexes Muscovy.")
    game.change("Poland annexes Muscovy.", "<s>Poland annexes Muscovy.</s>", "Hana")
    undone = game.change("<s>Poland annexes Muscovy.</s>", "Poland annexes Muscovy.", "Bob")
    game.write("Ann", "* <s>France errs.</s>")
    game.change("<s>France errs.</s>", "France errs.", "Ann")
    late = game.change("France sleeps.", "France wins.", "Ann")
    game.change("France wins.", "France wins a little.", "Hana")
    before = game.prose
    game.club.run()
    flagged = [(one["kind"], one["revision"]) for one in game.data["flagged"]]
    assert flagged == [("unstruck", undone), ("late", late)]
    assert (game.prose, f"Special:Diff/{late}" in game.panel) == (before, True)
    assert len(told(game.club, "Hana")) == 2


def test_grace_allows_a_late_turn(game):
    game.say("Hana", "Referee: grace 2h\nReferee: next")
    game.say("Ann", "* France is late.", under="1605")
    game.club.wait(hours=3)
    game.say("Bob", "* Poland is later.", under="1605")
    assert [one["name"] for one in game.data["flagged"]] == ["Bob"]
    assert game.column("missed") == {"France": 0, "Poland": 1, "Sweden": 0}


def test_archiving_and_undoing_vandalism_repeat_nothing(game):
    game.write("Ann", "* France sails. Roll: 1d6")
    game.say("Hana", "Referee: next")
    whole, before = game.text, game.data
    game.stage.edit(game.title, "lol", None)
    game.club.run()
    game.stage.edit(game.title, whole, "Bob")
    game.club.run()
    text = game.text
    game.stage.edit(game.title, text[: text.index("== 1604")] + "== 1606 ==", "Ann")
    game.club.run()
    assert game.data == before
    assert game.text.count("pbp-hosted") == 1


def test_a_game_goes_on_over_a_new_page(game):
    game.say("Hana", "Referee: continue on /Part 2")
    second = Campaign(game.club, f"{game.title}/Part 2")
    second.say("Hana", "The story so far.\n== 1605 ==")
    second.write("Ann", "* France sails. Roll: 2d6")
    second.say("Hana", "Referee: next")
    assert (second.headings, "1606" in second.panel) == (["1605", "1606"], True)
    assert ("goes on at" in game.panel, second.column("missed")["France"]) == (True, 0)
    assert "No false ruling" in game.verify()
    assert "No false ruling" in second.verify()


def test_the_same_words_are_a_new_turn_in_each_round_even_after_archiving(game):
    turn = "=== France ===\n* Holds.\n* Roll: 1d6"
    game.say("Ann", turn)
    game.say("Hana", "Referee: next")
    game.change(turn, "", "Hana")
    game.say("Ann", turn)
    assert (game.column("posted")["France"], len(game.data["rolls"])) == (True, 2)


def test_a_sealed_order_a_picture_and_a_quotation_are_turns_and_a_comment_is_not(club):
    game = Campaign.start(club, "--player=Sweden=Vera", "--player=Venice=Hana")
    game.say("Hana", "Referee: collect orders\n<!-- later -->\n[[Category:Games]]")
    game.write("Ann", game.sealed("France", "north"))
    game.write("Bob", "[[File:Poland.png|thumb]]")
    game.say("Vera", "<blockquote>We march.</blockquote>")
    assert game.column("posted") == {"Sweden": 1, "Venice": 0, "France": 1, "Poland": 1}


def test_a_turn_that_its_author_moves_to_the_right_round_counts_and_rolls_once(game):
    game.say("Hana", "Referee: next")
    game.write("Ann", turn := "* France sails. Roll: 1d6", under="1605")
    game.write("Hana", event := "* A storm.", under="1605")
    game.carry("Ann", turn)
    game.carry("Bob", event)
    game.club.run()
    assert game.column("posted") == {"France": True, "Poland": False, "Sweden": False}
    assert len(game.data["rolls"]) == 1


def test_a_numbered_proposal_and_a_year_of_history_are_no_rounds(game):
    game.write("Hana", "== 1588: the Armada ==\nIt sank.")
    game.write("Hana", "== 3001 ==\nReferee: poll Adopt? Aye, Nay")
    game.say("Ann", "* Aye ~~~~")
    assert (game.data["round"], game.tallies()) == ("1605", [{"Aye": 1, "Nay": 0}])


def test_rounds_go_on_past_a_million_where_other_long_numbers_are_no_rounds(game):
    for line in "next 999999", "next", "next":
        game.say("Hana", f"Referee: {line}")
    game.say("Hana", "== 1000002 ==")
    game.say("Ann", "* France sails.")
    game.say("Hana", "== 7654321 ==")
    assert game.column("posted")["France"]
    game.say("Hana", "Referee: next")
    assert game.headings[-6:] == ["999999", "1000000", "1000001", "1000002", "7654321", "1000003"]
    assert "No false ruling" in game.verify()


def test_a_round_that_was_named_in_the_old_calendar_counts_and_has_a_next(game):
    game.say("Hana", "Referee: step Wet, Dry\nReferee: next Dry 7\nReferee: step 5")
    game.say("Ann", "* France sails.")
    assert game.column("posted")["France"]
    game.say("Hana", "Referee: next")
    assert game.headings[-2:] == ["Dry 7", "12"]
