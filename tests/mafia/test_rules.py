import ast
import base64
import re
import zlib
from pathlib import Path

import pytest

import pbp
import pbp.boards
from pbp import BadSettings, Channel, Outcome, Sighting
from pbp.boards.taps import as_json
from pbp.fairness.dice import FairDice
from pbp.fairness.envelope import find_envelopes
from pbp.fairness.sealing import new_key, public_key
from pbp.games import mafia
from pbp.games.mafia import GAME
from pbp.games.mafia.rules import Mafia
from pbp.games.mafia.settings import cast, prepare
from pbp.testing import Table, check_game
from pbp.testing.faults import words_of
from tests.games.test_misstatements import changed, every_word, swap
from tests.proof.outsider import verify
from tests.proof.seats import envelope, peek
from tests.support.club import Match

TOWN = ["Ann", "Bob", "Vera", "Gleb", "Dina", "Egor", "Zoya"]


def swap_roles(rules, state, spared, random):
    known = [spared]
    if spared and (letter := rules.letter(state, spared)):
        known += [name for part in ("partners", "guilty", "clear") for name in letter.values[part]]
    hidden = [seat for seat in state.alive if seat not in known]
    roles = random.sample([state.roles[seat] for seat in hidden], len(hidden))
    state.roles.update(zip(hidden, roles, strict=True))
    return state


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        {"roles": "godfather, blocker, detective, doctor", "tie": "runoff"},
        {"roles": "escort, maniac, detective", "tie": "lot", "reveal": False},
    ],
)
def test_the_game_is_sound_and_leaks_nothing(settings):
    check_game(GAME, players=[5], settings=settings, games=1, positions=4, swap_secrets=swap_roles)


def test_it_imports_only_public_names():
    public = {"pbp": pbp.__all__, "pbp.boards": pbp.boards.__all__}
    for file in Path(mafia.__file__).parent.glob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and re.match(r"pbp(?!\.games\.mafia)", node.module):
                assert {one.name for one in node.names} <= set(public[node.module])


class Town:
    """The rules alone, with the roles dealt in the order of the seats."""

    def __init__(self, roles="mafia mafia detective doctor citizen citizen citizen", **settings):
        roles = roles.split()
        self.rules = Mafia(TOWN[: len(roles)], prepare({"roles": roles, **settings}, None))
        self.dice = FairDice("seed", 1, 0, "", 0)
        self.state = self.rules.set_up(self.dice)
        self.state.roles = dict(zip(TOWN, roles, strict=False))

    def say(self, **texts):
        for seat, text in texts.items():
            channel = Channel.SEALED if self.state.phase.night else Channel.OPEN
            order = self.rules.parse(self.state, seat, text)
            self.rules.check(self.state, seat, order, channel)
            self.rules.apply(self.state, seat, order, channel, self.dice)
        return self

    def deadline(self):
        for duty in self.rules.owed(self.state):
            order = self.rules.default_order(self.state, duty.seat, self.dice)
            self.rules.apply(self.state, duty.seat, order, Channel.OPEN, self.dice)
        return self

    def night(self, **texts):
        self.deadline().say(**texts)
        while self.state.phase.night:
            self.deadline()
        return self

    @property
    def out(self):
        return [seat for seat in self.rules.seats if seat not in self.state.alive]

    def letter(self, seat):
        return self.rules.letter(self.state, seat).values


def test_a_name_with_no_keyword_gets_an_answer_and_a_signature_gets_none():
    def seen(texts):
        return {town.rules.sight(town.state, "Ann", text) for text in texts.split("|")}

    town = Town()
    assert seen("Bob|Lynch Bob|Votes: Bob|За Веру|Переголосовываю: Вера") == {Sighting.MENTION}
    assert seen("Ann|Thanks Bob|Bob?|Bob is quiet") == {Sighting.CHAT}
    town.deadline()
    assert seen("Bob|nobody|Kill Bob|Protect: Bob|Лечу себя") == {Sighting.ORDER}
    assert seen("Ann|Good night, Bob|Check Bob's votes") == {Sighting.CHAT}


def test_a_name_in_the_open_at_night_never_becomes_a_vote():
    with Table(GAME, TOWN[:4]) as table:
        for seat in TOWN[:3]:
            table.post(seat, "Vote: no lynch")
        table.run()
        table.post("Ann", "Kill Bob")
        assert "must be sealed" in " ".join(table.run())
        for seat in TOWN[:4]:
            table.seal(seat, "nobody")
        table.post("Ann", "Bob")
        table.run()
        assert (table.state.phase.day, table.state.phase.count.votes) == (2, ())


def test_a_majority_ends_the_day_unless_the_setting_says_not():
    votes = dict.fromkeys(TOWN[:4], "Zoya")
    assert Town().say(**votes).out == ["Zoya"]
    assert (town := Town(majority=False).say(**votes)).out == []
    assert town.deadline().out == ["Zoya"]


def test_no_lynch_can_win_the_vote():
    assert Town().say(Ann="Zoya", Bob="no lynch", Vera="nobody").deadline().out == []


@pytest.mark.parametrize(
    ("tie", "out"), [("nobody", [[]]), ("first", [["Zoya"]]), ("lot", [["Zoya"], ["Egor"]])]
)
def test_a_tie_goes_by_the_setting(tie, out):
    assert Town(tie=tie).say(Ann="Zoya", Bob="Egor").deadline().out in out


def test_a_runoff_is_between_the_tied_and_is_held_once():
    town = Town(tie="runoff").say(Ann="Zoya", Bob="Egor").deadline()
    with pytest.raises(pbp.Illegal):
        town.say(Ann="Dina")
    assert town.say(Ann="Zoya", Bob="Egor").deadline().state.phase.night
    assert town.out == []


def test_votes_for_and_by_a_player_who_leaves_are_struck():
    town = Town().say(Ann="Zoya", Zoya="Bob", Vera="Egor")
    town.rules.forfeit(town.state, "Zoya", town.dice)
    assert town.state.phase.count.leaders == ("Egor",)


@pytest.mark.parametrize(
    ("roles", "orders", "out"),
    [
        ("mafia doctor citizen citizen citizen", {"Ann": "Vera", "Bob": "Vera"}, []),
        ("mafia doctor citizen citizen citizen", {"Ann": "Vera", "Gleb": "Ann"}, ["Vera"]),
        ("mafia escort citizen citizen citizen", {"Ann": "Vera", "Bob": "Ann"}, []),
        (
            "mafia blocker doctor citizen citizen",
            {"Ann": "Gleb", "Bob": "Vera", "Vera": "Gleb"},
            ["Gleb"],
        ),
        ("blocker citizen citizen citizen citizen", {"Ann": "Vera"}, ["Vera"]),
        ("mafia vigilante citizen citizen citizen", {"Ann": "Bob", "Bob": "Ann"}, ["Ann", "Bob"]),
        (
            "mafia mafia mafia citizen citizen citizen citizen",
            {"Ann": "Gleb", "Bob": "Dina", "Vera": "Dina"},
            ["Dina"],
        ),
    ],
)
def test_the_night_is_resolved(roles, orders, out):
    assert Town(roles, missed=0).night(**orders).out == out


@pytest.mark.parametrize(
    ("role", "guilty"), [("mafia", True), ("godfather", False), ("miller", True), ("maniac", False)]
)
def test_what_an_investigation_finds(role, guilty):
    town = Town(f"mafia {role} detective citizen citizen citizen citizen").night(Vera="Bob")
    assert town.letter("Vera")["guilty" if guilty else "clear"] == ["Bob"]
    assert town.letter("Gleb")["guilty"] == town.letter("Gleb")["clear"] == []


def test_a_maniac_keeps_the_game_going_and_wins_alone():
    town = Town("mafia maniac citizen citizen", missed=0).night(Bob="Ann")
    assert town.rules.outcome(town.state) is None
    assert town.rules.outcome(town.night(Bob="Vera").state) == Outcome(("Bob",), "alone")


def test_a_role_can_be_added_as_data():
    witch = {"witch": {"en": "witch", "ru": "ведьма", "side": "mafia", "action": "investigate"}}
    town = Town("mafia witch citizen citizen citizen", new_roles=witch)
    assert town.night(Bob="Vera").letter("Bob")["clear"] == ["Vera"]
    assert prepare({"roles": "ведьма", "new_roles": witch}, None)["roles"] == ["witch"]


@pytest.mark.parametrize(
    "given",
    [
        {"roles": "2 mafia, doctor, cop"},
        {"roles": "mafia x2 + Doctor + detective"},
        {"роли": "2 мафии, доктор, комиссар"},
        {"roles": ["mafia 2", "doctor", "detective"]},
        {"роли": "мафия: 2, врач, шериф, 3 мирных"},
        {"roles": "doctor, sheriff, 3 villagers"},
        {"roles": "doctor, detective"},
        {"roles": "doctor, detective", "players_per_mafia": "3"},
    ],
)
def test_roles_are_a_setting(given):
    assert (
        cast(prepare(given, None), 7) == ["mafia"] * 2 + ["doctor", "detective"] + ["citizen"] * 3
    )


@pytest.mark.parametrize(
    ("given", "key"),
    [
        ({"roles": "wizard"}, "no_role"),
        ({"roles": "4 mafia"}, "many_mafia"),
        ({"roles": "6 doctors"}, "many_roles"),
        ({"night_rounds": 0}, "bad_number"),
        ({"players_per_mafia": 2}, "bad_share"),
    ],
)
def test_settings_that_make_no_game_are_refused(given, key):
    with pytest.raises(BadSettings) as error:
        cast(prepare(given, None), 7)
    assert error.value.message.key == f"mafia.{key}"


def test_every_number_of_players_has_a_cast():
    for players in Mafia.players:
        cards = cast(prepare({}, None), players)
        assert len(cards) == players and "detective" in cards
        assert 1 <= cards.count("mafia") <= players / 3


@pytest.fixture
def table():
    with Table(GAME, TOWN, hosts=["Hal"]) as table:
        yield table


def holders(table, role):
    return [seat for seat, held in table.state.roles.items() if held == role]


def to_night(table):
    for player in TOWN[:4]:
        table.post(player, "Vote: no lynch")
    table.run()


def test_the_count_links_each_vote_and_a_link_cannot_be_forged(table):
    table.post("Ann", "Vote: Bob")
    table.post("Vera", "Move: vote Bob #1")
    table.post("Gleb", "'''##VOTE: Bob''', he is quiet")
    table.post("Gleb", "Unvote")
    table.run()
    first, second = map(int, re.findall(r"Special:Diff/(\d+)\|(?:Ann|Vera)", table.wikitext))
    assert second == first + 1
    assert "Not voting: Bob, Gleb, Dina" in table.page


def test_the_banner_gives_the_deadline_once(table):
    table.post("Ann", "Vote: Bob")
    table.run()
    assert table.page.count("Deadline:") == 1


def test_taking_a_vote_back_buys_no_time(table):
    table.post("Ann", "Vote: Bob")
    table.wait(days=1)
    table.post("Ann", "Unvote")
    table.run()
    table.wait(days=1, minutes=5)
    assert "Day 1: nobody is banished" in table.page


def test_a_host_has_no_role_and_no_vote(table):
    table.post("Hal", "Vote: Bob")
    assert table.run() == []
    assert "Hal" not in table.page and table.letter("Hal") is None
    table.post("Hal", "Referee: pause")
    table.run()
    assert "paused" in table.page


def test_a_vote_after_the_majority_is_refused_and_is_no_exposed_secret(table):
    for player in TOWN[:5]:
        table.post(player, f"Vote: {holders(table, 'citizen')[0]}")
    assert any("the vote is closed" in reply for reply in table.run())
    assert "secret in the open" not in table.talk


def test_talk_of_tomorrows_vote_gets_no_question_at_night(table):
    for player in table.waiting_for[:-1]:
        table.post(player, "Vote: no lynch")
    table.run()
    table.post(table.waiting_for[0], "I vote Bob tomorrow")
    assert (table.state.phase.night, table.run()) == (True, [])


def test_the_mafia_agree_in_private(table):
    (one, two), (victim, other, _) = holders(table, "mafia"), holders(table, "citizen")
    to_night(table)
    for player in TOWN:
        table.seal(player, {one: f"{victim}, trust me", two: other}.get(player, "nobody, hello"))
    table.run()
    assert f"{one} named {victim}: “trust me”" in table.letter(two)
    assert table.letter(victim) == "Night 1, after round 1. Your role: citizen."
    assert table.waiting_for == TOWN
    table.seal(two, victim)
    table.wait(days=3)
    assert f"Night 1: {victim} (citizen) is killed" in table.page


def public_record(folder, seed):
    """All that the wiki shows of a day and a night in which the same things happen."""
    seats = [*TOWN[:-1], "Игрок с очень длинным именем"]
    with Table(GAME, seats, seed=seed, folder=folder, language="ru") as table:
        table.wait(days=3)
        mafia = holders(table, "mafia")
        for player in seats:
            table.seal(player, f"{seats[-1]}, {'ю' * 80}" if player in mafia else seats[seed])
        table.wait(hours=1)
        for player in seats:
            table.seal(player, f"nobody, {'ю' * 80}" if player in mafia else seats[seed])
        for _ in range(3):
            table.wait(hours=20)
        assert table.state.phase.day == 2
        sizes = {len(one.ciphertext) for one in find_envelopes(table.talk) if one.to_player}
        assert len(sizes) == 1 and sizes.pop() < table._match().rules.letter_size + 100
        titles = ["Game", table._page.talk_title, *(f"User talk:{seat}" for seat in seats)]
        pages = (table._wiki.page(title) for title in titles)
        edits = [one for page in pages if page.id for one in table._wiki.history(page.id)]
        return mafia, [(one.id, one.time, masked(one.summary), masked(one.text)) for one in edits]


def unpacked(comment):
    return zlib.decompress(base64.b64decode(comment[1])).decode()


def masked(text):
    """With each hash and ciphertext as its length."""
    text = re.sub(r"<!-- pbp(?::record|-taps) (\S+) -->", unpacked, text)
    text = re.sub(r"PBP1SEAL.*?PBP1END", lambda found: str(len(found[0])), text)
    return re.sub(r"[A-Za-z0-9]{12,}", lambda found: str(len(found[0])), text)


@pytest.mark.slow
def test_two_deals_leave_the_same_edits_at_the_same_times(tmp_path):
    (gang, one), (other_gang, two) = (public_record(tmp_path / str(n), n) for n in (1, 2))
    assert gang != other_gang
    for edit, twin in zip(one, two, strict=True):
        assert edit == twin


def fall_silent(table, silent):
    for player in TOWN:
        if player != silent:
            table.post(player, f"Vote: {player}")
    table.wait(days=3)
    for _ in range(2):
        for player in TOWN:
            if player != silent:
                table.seal(player, "nobody")
        table.run()
        table.wait(days=3)


def test_a_silent_player_is_prodded_and_then_replaced(table):
    silent, partner = holders(table, "mafia")
    fall_silent(table, silent)
    assert "the last deadline was missed" in table._text(f"User talk:{silent}")
    assert f"post Join: {silent}" in table.page
    table.post(partner, f"Join: {silent}")
    assert "cannot take another seat" in table.run()[-1]
    table.post("Kira", f"Join: {silent}")
    table.run()
    assert f"The rest of the mafia: {partner}" in table.letter("Kira")
    assert "substitute is wanted" not in table.page
    table.post(partner, "Vote: Kira")
    table.run()
    assert table.state.phase.count.choice_of(partner) == silent


def test_a_silent_player_who_comes_back_keeps_the_seat(table):
    fall_silent(table, "Bob")
    table.post("Bob", "Unvote")
    table.run()
    table.post("Kira", "Join: Bob")
    table.run()
    assert table.letter("Kira") is None


def test_a_seat_that_nobody_takes_is_put_out():
    town = Town(night_rounds=1)
    for _ in range(4):
        town.say(**dict.fromkeys(TOWN[:-1], "Unvote")).deadline()
    assert town.out == ["Zoya"]


def test_a_town_in_which_nobody_posts_has_no_winner():
    town = Town().night().night()
    assert town.rules.outcome(town.state) == Outcome((), "empty")


def test_reworded_letters_that_outgrow_their_size_are_still_all_alike(club):
    (folder := club.folder / "own" / "mafia").mkdir(parents=True)
    text = "{{ ru }}{% if partners %}" + "я" * 2000 + "{% endif %}"
    (folder / "messages.toml").write_text(f'role_letter.ru = "{text}"', "utf-8")
    club.configure(referee={"templates": "own"})
    game = club.new("--set=roles=2 mafia", placed=False, players=TOWN[:5], game="mafia")
    for player in TOWN[:5]:
        game.post(f"{envelope(game, player, '', public_key(new_key()))} ~~~~", player)
    club.run()
    sizes = [len(one.ciphertext) for one in find_envelopes(game.talk) if one.to_player]
    assert len(sizes) == 5 and len(set(sizes)) == 1


@pytest.mark.parametrize(
    ("change", "code"),
    [(every_word, 0), (swap("row.votes|length }}", "row.votes|length + 1 }}"), 1)],
)
def test_verify_passes_other_words_and_fails_a_false_count(club, change, code):
    changed(club.folder / "own", "mafia", change)
    club.configure(referee={"templates": "own"})
    game = club.new(placed=False, players=TOWN[:5], game="mafia")
    for players in TOWN[:2], TOWN[2:3]:
        for player in players:
            game.post("Vote: no lynch ~~~~", player)
        club.run()
    game.do("end")
    assert ("Verified" in verify(game, code=code)) == (not code)


def test_every_tap_is_a_legal_order_and_no_seat_has_its_own_at_night():
    town, words = Town(tie="runoff").say(Ann="Zoya", Bob="nobody"), words_of(GAME, "ru")
    for _ in range(3):
        rules, state = town.rules, town.state
        view, duties = rules.view(state, pbp.Audience.PUBLIC), rules.owed(state)
        offered = [as_json(rules.taps(view, duty), words.say) for duty in duties]
        assert not view["night"] or offered == offered[:1] * len(TOWN)
        for tap in offered[0]:
            for option in tap.get("options", ()):
                line = f"{tap.get('line', '')} {option['order']}".strip()
                assert view["night"] or rules.sight(state, "Ann", line) is pbp.Sighting.ORDER
                channel = Channel.SEALED if view["night"] else Channel.OPEN
                rules.check(state, "Ann", rules.parse(state, "Ann", line), channel)
        town.deadline()
    assert view["night"]


def test_a_challenge_carries_the_settings_and_a_host(club):
    club.configure(lobby={"page": "Клуб"})
    club.run()
    challenge = "Вызов: мафия, игроков=5, равенство=жребий, роли=дон+доктор, веду"
    club.stage.append("Клуб", f"{challenge} ~~~~", "Hal")
    for player in TOWN[:5]:
        club.stage.append("Клуб", "Принимаю: 1 ~~~~", player)
    club.run()
    rules = peek(Match(club, "Клуб/Партия 1"))[0].rules
    assert (list(rules.seats), rules.settings["tie"]) == (TOWN[:5], "lot")
    assert rules.cast[:2] == ["godfather", "doctor"]


def test_nicknames_and_new_roles_come_from_the_settings_file(club):
    witch = {"en": "witch", "ru": "ведьма", "action": "block"}
    own = {"nicknames": {"Профессор": "Gleb", "Док": "Kira"}, "new_roles": {"witch": witch}}
    club.configure(games={"mafia": own})
    game = club.new("--set=roles=ведьма", placed=False, players=TOWN[:5], game="mafia")
    game.post("Голосую против Профессора ~~~~", "Ann")
    club.run()
    assert "'''ведьма'''" in game.text
    assert peek(game)[0].state.phase.count.leaders == ("Gleb",)
