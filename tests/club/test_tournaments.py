"""Tournaments from the lobby's line to their winners, with no command but `pbp run`."""

import json
import shutil
from contextlib import ExitStack, suppress
from itertools import count
from unittest.mock import patch

import pytest
from msgspec.structs import replace

from pbp.club.drawing import tournament_page
from pbp.club.tournaments import records_in
from pbp.journal.entries import Source
from pbp.journal.store import Journal
from pbp.referee.model.catalogue import words_in
from pbp.wiki.folder import FolderWiki
from pbp.wikitext.regions import region
from tests.club.conftest import Hall
from tests.support.clocks import told
from tests.support.club import Club, Match
from tests.support.folder_stage import FolderStage
from tests.support.proxy import Proxy, edit, lose_reply

FOUR = ["Ann", "Bob", "Vera", "Gleb"]


def under_way(hall):
    """Each game of the tournament that goes on, by its players in playing order."""
    games = hall.club.pbp("status", "--json").stdout
    playing = {one["page"] for one in json.loads(games)["games"] if one["state"] == "playing"}
    found = {}
    for line in hall.stage.text(hall.tournament["page"]).split("\n"):
        for page in (one for one in playing if line.startswith("* ") and f"[[:{one}|" in line):
            names = tuple(part.partition("|")[0] for part in line.split("[[:User:")[1:])
            found[names] = Match(hall.club, page)
    return found


def points(hall):
    return [(row["account"], row["points"]) for row in hall.tournament["standings"]]


def resign(game, player):
    game.post("Referee: resign ~~~~", player)


def draw(game, players):
    for player in players:
        game.post("Referee: draw ~~~~", player)


@pytest.mark.mediawiki
def test_a_round_robin_of_five_with_a_withdrawal_and_a_no_show_reaches_its_winner(later):
    hall, strength = Hall(later, per_account=1), ["Vera", "Ann", "Bob", "Gleb", "Dina"]
    hall.open_tournament("chess, round-robin, per_move=1d", [*FOUR, "Dina"])
    later.run()
    assert "номер 2" in hall.post("Challenge: chess", "Bob"), "it is outside the limit"
    for _ in range(12):
        if hall.tournament["state"] == "finished":
            break
        games = under_way(hall)
        for players, game in games.items():
            if players == ("Ann", "Gleb"):
                hall.write("Withdraw: 1", "Gleb")
            elif "Dina" not in players:
                resign(game, max(players, key=strength.index))
            elif players[1] == "Dina":
                game.post("Move: e4 ~~~~", players[0])
        later.run()
        if any("Dina" in players for players in games):
            for hours in 25, 13, 7 * 24 + 1:  # the deadline, the grace, and the time for an undo
                later.wait(hours=hours)
    assert points(hall) == [("Vera", 4), ("Ann", 3), ("Bob", 2), ("Gleb", 1), ("Dina", 0)]
    assert "Победа: [[:User:Vera|Vera]]" in hall.stage.text(hall.tournament["page"])
    assert "турнир окончен" in hall.text
    checked = hall.verify(hall.tournament["page"]).stdout
    assert "1. Vera (4), 2. Ann (3)" in checked
    assert "Gleb leaves the tournament" in checked


@pytest.mark.mediawiki
def test_a_knockout_of_six_with_a_draw_reaches_its_winner(real):
    hall = Hall(real)
    hall.open_tournament("battleship, knockout", [*FOUR, "Dina", "Egor"])
    real.run()
    rounds = [
        {("Gleb", "Dina"): "Gleb", ("Vera", "Egor"): None},
        {("Egor", "Vera"): "Egor"},
        {("Dina", "Ann"): "Ann", ("Bob", "Vera"): "Bob"},
        {("Vera", "Dina"): "Vera"},
    ]
    for losers in rounds:
        games = under_way(hall)
        assert games.keys() == losers.keys()
        for players, game in games.items():
            resign(game, losers[players]) if losers[players] else draw(game, players)
        real.run()
    assert (hall.tournament["state"], hall.tournament["winners"]) == ("finished", ["Dina"])
    assert points(hall)[:2] == [("Dina", 3), ("Vera", 2)]
    assert len(hall.tournament["games"]) == 6
    assert "Won by Dina" in hall.verify(hall.tournament["page"]).stdout


class Crash(BaseException):
    pass


def crashing(at):
    """Stops the run before, or after, its so-manieth write to the wiki or the journal."""
    steps, stack = count(), ExitStack()

    def guard(original):
        def guarded(*arguments, **options):
            if next(steps) == at:
                raise Crash
            result = original(*arguments, **options)
            if isinstance(arguments[0], FolderWiki) and next(steps) == at:
                raise Crash
            return result

        return guarded

    for owner, names in (FolderWiki, "create save append"), (Journal, "append set_note"):
        for name in names.split():
            stack.enter_context(patch.object(owner, name, guard(getattr(owner, name))))
    return stack


@pytest.mark.parametrize("round", [1, 2])
def test_a_crash_anywhere_in_the_start_of_a_round_makes_each_game_once(tmp_path, club, round):
    hall = Hall(club, referee={"notify": "off"})
    hall.open_tournament("chess, round-robin", FOUR[:3])
    if round == 2:
        club.run()
        ((players, game),) = under_way(hall).items()
        resign(game, players[0])
        club.run(game.title)
    for at in count(step=3 if round == 1 else 1):  # the rounds differ only in their first steps
        folder = shutil.copytree(tmp_path, tmp_path.parent / f"{tmp_path.name}-{at}")
        stage = FolderStage(folder / "wiki", clock=club.stage.clock)
        referee = {"moderators": ["Mod"], "notify": "off"}
        hall.stage, hall.club = (
            stage,
            Club(stage, folder, referee=referee, lobby={"page": hall.title}),
        )
        crashed = True
        with suppress(Crash), crashing(at):
            hall.club.run()
            crashed = False
        hall.club.run()
        games = [f"{hall.title}/Турнир 1/Тур {number}, партия 1" for number in range(1, round + 1)]
        assert hall.games == hall.tournament["games"] == games, at
        assert stage.text(f"{games[-1]} (2)") is None
        assert "referee-status" in stage.text(games[-1])
        assert games[-1] in stage.text(hall.tournament["page"])
        assert hall.text.count("турнир начался") == 1
        stage.close()
        if not crashed:
            break
    assert at > 15


@pytest.mark.mediawiki
def test_a_round_starts_once_though_the_reply_to_every_edit_is_lost(ru_wiki, tmp_path):
    ru_wiki.account("Mod")
    with Proxy(ru_wiki.api) as proxy:
        club = Club(ru_wiki, tmp_path)
        hall = Hall(club, referee={"notify": "off"})
        referee, lobby = {"moderators": ["Mod"], "notify": "off"}, {"page": hall.title}
        club.configure(wiki={"api": proxy.api}, referee=referee, lobby=lobby)
        hall.open_tournament("chess, knockout", FOUR)
        rule = proxy.on(edit, lose_reply, times=None)
        assert any(
            club.run(code=None).exit_code == 0 and club.run(code=None).exit_code == 0
            for _ in range(30)
        )
    assert rule.fired >= 8
    games = [f"{hall.title}/Турнир 1/Тур 1, партия {number}" for number in (1, 2)]
    assert hall.games == hall.tournament["games"] == games
    assert all(game in ru_wiki.text(hall.tournament["page"]) for game in games)


def test_entries_can_be_taken_back_and_a_moderator_starts_with_those_who_came(hall):
    assert "номер 1" in hall.post("Турнир: шахматы, на выбывание, игроков=8", "Mod")
    assert "хотя бы два" in hall.post("Начать: 1", "Mod")
    for player in FOUR[:3]:
        hall.write("Принимаю: 1", player)
    assert "выходит из турнира 1" in hall.post("Отзываю: 1", "Ann")
    assert "только модератор" in hall.post("Начать: 1", "Bob")
    assert "турнир начался" in hall.post("Начать: 1", "Mod")
    assert list(under_way(hall)) == [("Bob", "Vera")]
    assert "нет игрока Ann" in hall.post("Отзываю: 1", "Ann")
    assert "Укажите номер" in hall.post("Отзываю", "Bob")
    assert "только модератор" in hall.post("Withdraw: 1, Bob", "Vera")
    assert "нет игрока Bbo" in hall.post("Withdraw: 1, Bbo", "Mod")
    assert "турнир окончен" in hall.post("Withdraw: 1, Bob", "Mod")
    assert hall.tournament["winners"] == ["Vera"]


def test_a_tournament_of_no_stated_size_begins_when_entries_close(hall):
    hall.write("Tournament: chess round robin", "Mod")
    for player in FOUR[:3]:
        hall.write("Accept: 1", player)
    hall.club.run()
    assert hall.standings["tournaments"] == []
    hall.club.wait(days=8)
    assert list(under_way(hall)) == [("Bob", "Vera")]


@pytest.mark.parametrize(
    ("line", "user", "reason"),
    [
        ("chess, knockout", "Ann", "только модератор"),
        ("chess, players=4", "Mod", "круговой или на выбывание"),
        ("chess, round-robin, players=40", "Mod", "от 2 до 16"),
        ("mafia, knockout", "Mod", "игра на двоих"),
        ("chess, knockout, on_timeout=moderator", "Mod", "всегда засчитывается поражение"),
    ],
)
def test_a_bad_tournament_is_answered_with_its_cause(hall, line, user, reason):
    assert reason in hall.post(f"Tournament: {line}", user)


@pytest.fixture
def final(hall):
    """A tournament of one game, which Ann has won."""
    hall.open_tournament("chess, round-robin", FOUR[:2])
    hall.club.run()
    resign(under_way(hall)["Ann", "Bob"], "Bob")
    hall.club.run()
    return hall.tournament["page"]


def test_an_undo_reopens_a_finished_tournament(hall, final):
    game = Match(hall.club, hall.tournament["games"][0])
    hall.say(game, "Referee: undo", "Mod")
    assert (hall.tournament["state"], points(hall)) == ("playing", [("Ann", 0), ("Bob", 0)])
    hall.say(game, "Referee: resign", "Ann")
    assert "Победа: [[:User:Bob|Bob]]" in hall.stage.text(final)


def test_club_pages_are_put_right_and_keep_what_people_add_below(hall, final):
    stage = hall.stage
    for title in final, f"{hall.title}/Рейтинг (Шахматы)", f"{hall.title}/Итоги 2027-01":
        sound = stage.text(title)
        stage.edit(title, sound.replace("Ann", "Vandal") + "\n\nВаш отзыв", "Vandal")
        hall.club.run()
        assert stage.text(title) == sound + "\n\nВаш отзыв"
        stage.delete(title)
        hall.club.run()
        assert stage.text(title) == sound
    stage.move(final, "Кубок")
    hall.club.run()
    assert hall.tournament["page"] == "Кубок"


def test_verify_finds_a_false_table_and_a_false_result(hall, final):
    stage, sound = hall.stage, hall.stage.text(final)
    summary = stage.history(final)[-1].summary
    assert "Won by Ann" in hall.verify(final).stdout
    stage.edit(final, sound.replace('score">0<', 'score">2<'), "Vandal")
    assert "Somebody has changed the table" in hall.verify(final).stdout
    stage.edit(
        final, sound.replace("Победа: [[:User:Ann|Ann", "Победа: [[:User:Bob|Bob"), "Prof", summary
    )
    assert "not what the games give" in hall.verify(final, code=1).stderr

    ((_, record),) = records_in(sound)
    (game,) = record.games
    record.games = [replace(game, result=replace(game.result, winners=(1,)))]
    text, summary = tournament_page(words_in("ru"), record)
    stage.edit(final, region("tournament", text), "Prof", summary)
    assert "a result that" in hall.verify(final, code=1).stderr


def test_a_knockout_ends_when_both_players_of_a_game_leave_or_never_come(hall):
    hall.open_tournament("chess, knockout, per_move=1d", FOUR[:3])
    hall.club.run()
    assert "has no final result yet" in hall.verify(hall.tournament["page"]).stdout
    hall.write("Withdraw: 1", "Bob")
    hall.write("Withdraw: 1", "Vera")
    hall.club.run()
    assert (hall.tournament["winners"], len(hall.tournament["games"])) == (["Ann"], 1)
    hall.write("Tournament: civil-war, knockout, players=2, per_move=1d", "Mod")
    hall.write("Accept: 2", "Ann")
    hall.write("Accept: 2", "Bob")
    for hours in 0, 25, 13, 7 * 24 + 1:
        hall.club.wait(hours=hours)
    assert (hall.tournament["state"], hall.tournament["winners"]) == ("finished", [])
    assert "Over, with no winner" in hall.verify(hall.tournament["page"]).stdout
    assert "civil-war" not in hall.standings["ratings"]


def test_a_round_that_cannot_start_is_listed_and_holds_up_nothing_else(hall):
    hall.open_tournament("chess, knockout", FOUR[:2])
    with hall.stage.cascade(f"{hall.title}/Турнир 1/Тур 1, партия 1"):
        hall.write("Challenge: chess", "Vera")
        hall.club.run(code=1)
        assert "не удаётся начать" in hall.needs
        assert "Ваш вызов получил номер 2" in hall.text
    hall.club.run()
    assert (list(under_way(hall)), hall.needs) == ([("Ann", "Bob")], "")


def test_an_old_backup_starts_no_tournament_again(hall):
    journal = hall.club.folder / "pbp-data" / "journal.sqlite"
    old = journal.read_bytes()
    hall.open_tournament("chess, knockout", FOUR[:2])
    hall.club.run()
    journal.write_bytes(old)
    hall.club.run()
    assert hall.stage.text(f"{hall.title}/Турнир 1 (2)") is None
    assert hall.text.count("турнир начался") == 1


def test_nobody_but_its_two_entrants_plays_a_game_of_a_tournament(hall):
    hall.open_tournament("chess, knockout", FOUR[:2])
    hall.club.run()
    game = under_way(hall)["Ann", "Bob"]
    assert "только те двое" in hall.say(game, "Referee: vacate", "Ann")
    assert "только те двое" in hall.say(game, "Referee: vacate Ann", "Mod")
    assert "теперь ходит" not in hall.say(game, "Referee: take Ann", "Vera")


@pytest.mark.parametrize(("first", "second"), [("Bob", "Vera"), ("Vera", "Bob")])
def test_of_two_who_leave_between_runs_the_earlier_loses_their_game(hall, first, second):
    hall.open_tournament("chess, round-robin", FOUR[:3])
    hall.club.run()
    hall.write("Withdraw: 1", first)
    hall.write("Withdraw: 1", second)
    hall.club.run()
    assert points(hall) == [("Ann", 2), (second, 1), (first, 0)]


@pytest.mark.parametrize("cure", ["end", "withdraw"])
def test_a_moderator_need_not_let_a_round_wait_for_an_absent_players_forfeit(hall, cure):
    hall.open_tournament("chess, knockout, per_move=1d", ["Ann", "Борис", "Vera"])
    for hours in 0, 25:
        hall.club.wait(hours=hours)
    assert "Судья: поражение" in hall.needs
    assert "освободить" not in hall.needs
    hall.club.wait(hours=13)
    assert "Судья: завершить" in hall.needs
    if cure == "end":
        hall.say(Match(hall.club, hall.games[0]), "Судья: завершить", "Mod")
    else:
        hall.post("Отзываю: 1, Бориса", "Mod")
    assert ([set(one) for one in under_way(hall)], hall.needs) == ([{"Ann", "Vera"}], "")
    assert "No false ruling" in hall.verify(hall.tournament["page"]).stdout


def test_a_blocked_player_is_listed_with_the_line_that_lets_the_round_go_on(hall):
    hall.open_tournament("chess, knockout, per_move=1d", FOUR[:2])
    hall.club.run()
    hall.stage.block("Ann")
    hall.club.wait(hours=25)
    assert "Судья: поражение Ann" in hall.needs


def test_a_game_that_cannot_start_leaves_the_rest_of_its_round_to_begin(hall):
    hall.open_tournament("chess, knockout", FOUR)
    with hall.stage.cascade(f"{hall.title}/Турнир 1/Тур 1, партия 1"):
        hall.club.run(code=1)
        assert list(under_way(hall)) == [("Bob", "Vera")]


def test_a_shared_place_is_shown_as_shared(hall):
    hall.open_tournament("chess, round-robin", FOUR[:2])
    hall.club.run()
    draw(under_way(hall)["Ann", "Bob"], FOUR[:2])
    hall.club.run()
    assert hall.stage.text(hall.tournament["page"]).count("| 1–2.&nbsp;") == 2


def test_a_renamed_entrant_is_taken_out_by_their_new_name(hall):
    hall.open_tournament("chess, knockout", FOUR[:2])
    hall.club.run()
    hall.stage.rename("Bob", "Robert")
    hall.post("Withdraw: 1, Robert", "Mod")
    assert hall.tournament["winners"] == ["Ann"]


def test_a_taken_title_gets_a_number_though_its_reworded_message_has_none(club):
    titles = {"page": "Game", "tournament_page": "Cup", "round_page": "Final"}
    (folder := club.folder / "templates" / "lobby").mkdir(parents=True)
    texts = (f'[{key}]\nen = "{title}"\nru = "{title}"\n' for key, title in titles.items())
    (folder / "messages.toml").write_text("".join(texts), "utf-8")
    hall = Hall(club, referee={"templates": str(folder.parent)})
    for title in titles.values():
        hall.stage.edit(title, "Taken.", "Ann")
    hall.open_tournament("chess, knockout", ["Ann", "Bob"])
    hall.write("Start: chess, players Ann, Vera", "Mod")
    club.run()
    assert (hall.tournament["page"], hall.tournament["games"]) == ("Cup (2)", ["Final (2)"])
    assert Match(club, "Game (2)").status["waiting_for"] == ["Ann"]


@pytest.mark.parametrize("format", ["round-robin", "knockout"])
def test_a_cancelled_tournament_starts_no_more_games_and_those_begun_count(hall, format):
    hall.open_tournament(f"chess, {format}", FOUR[:3])
    hall.club.run()
    game, page = under_way(hall)["Bob", "Vera"], hall.tournament["page"]
    assert "нет игрока Gleb" in hall.post("Withdraw: 1", "Gleb")
    hall.post("Withdraw: 1", "Mod")
    assert "Турнир 1 отменён" in hall.text
    assert "модератором [[:User:Mod|Mod]]" in hall.stage.text(page)
    assert all("Победителя нет" in told(hall.club, name)[-1] for name in FOUR[:3])
    hall.say(game, "Referee: resign", "Bob")
    assert (hall.tournament["state"], hall.tournament["winners"]) == ("finished", [])
    assert hall.games == [game.title]
    assert [row["account"] for row in hall.standings["ratings"]["chess"]] == ["Vera", "Bob"]
    checked = hall.verify(page).stdout
    assert "cancelled, on a post by Mod" in checked
    assert "Over, with no winner" in checked


def test_a_cancelled_tournament_waits_for_no_forfeit(hall):
    hall.open_tournament("chess, knockout, per_move=1d", FOUR[:2])
    for hours in 0, 25, 13:
        hall.club.wait(hours=hours)
    assert "турнир ждёт" in hall.needs
    hall.post("Отзываю: 1", "Mod")
    assert hall.needs == ""


def test_a_moderator_who_plays_only_leaves_and_cannot_cancel(hall):
    hall.open_tournament("chess, round-robin", ["Mod", "Ann", "Bob"])
    hall.club.run()
    assert "выходит из турнира" in hall.post("Withdraw: 1", "Mod")
    assert "нет игрока Mod" in hall.post("Withdraw: 1", "Mod")
    assert hall.tournament["state"] == "playing"


def test_verify_finds_a_cancellation_that_its_author_never_posted(hall, final):
    ((_, record),) = records_in(hall.stage.text(final))
    post = hall.stage.edit("Elsewhere", "Hello.", "Ann")
    record.tournament.cancelled = Source(post, 0, record.tournament.players[1], "talk")
    text, summary = tournament_page(words_in("ru"), record)
    hall.stage.edit(final, region("tournament", text), "Prof", summary)
    assert "an edit by somebody else, Ann" in hall.verify(final, code=1).stderr
