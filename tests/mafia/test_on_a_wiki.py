"""Mafia through nothing but the commands and the wiki."""

import re

import pytest

from tests.proof.outsider import verify
from tests.support.club import Club, Match, pbp

PLAYERS = ["Ann", "Bob", "Vera", "Gleb", "Dina", "Egor", "Zoya"]
WORDS = {
    "ru": {
        "challenge": "Вызов: мафия, игроков=7",
        "accept": "Принимаю: 1",
        "vote": "Голосую против {}, и вот почему",
        "unvote": "Снимаю голос",
        "no lynch": "Голос: без казни",
        "role": r"Ваша роль: (.+?)\.",
        "roles": ["мафия", "комиссар", "доктор", "мирный житель"],
        "found": "По проверке мафия: {}",
        "end": "Город избавился от мафии",
    },
    "en": {
        "challenge": "Challenge: mafia, players=7",
        "accept": "Accept: 1",
        "vote": "'''##VOTE: {}''', and here is why",
        "unvote": "Unvote",
        "no lynch": "Vote: no lynch",
        "role": r"Your role: (.+?)\.",
        "roles": ["mafia", "detective", "doctor", "citizen"],
        "found": "Found to be mafia: {}",
        "end": "The town is rid of the mafia",
    },
}


@pytest.mark.mediawiki
@pytest.mark.parametrize("language", WORDS)
def test_it_goes_from_the_lobby_to_a_verified_end(language, request, tmp_path):
    wiki, words = request.getfixturevalue(f"{language}_wiki"), WORDS[language]
    club, lobby = Club(wiki, tmp_path), wiki.title("Club")
    club.configure(lobby={"page": lobby})
    club.run()
    wiki.append(lobby, f"{words['challenge']} ~~~~", "Ann")
    for player in PLAYERS[1:]:
        wiki.append(lobby, f"{words['accept']} ~~~~", player)
    club.run()
    game = Match(club, f"{lobby}/{'Партия' if language == 'ru' else 'Game'} 1")
    assert sorted(game.status["waiting_for"]) == sorted(PLAYERS)

    def seal(player, *arguments):
        key = tmp_path / f"{player}.key"
        where = "--key", key, "--api", wiki.api, "--referee", "Prof"
        return pbp("seal", game.title, player, *arguments, *where).stdout

    def say(players, line):
        revisions = [game.post(f"{line} ~~~~", player) for player in players]
        club.run()
        return revisions

    def night(orders):
        for player in game.status["waiting_for"]:
            game.post(f"{seal(player, orders.get(player, 'nobody')).strip()} ~~~~", player)
        club.run()

    roles = {one: re.search(words["role"], wiki.mail(one)[-1].text)[1] for one in PLAYERS}
    cast = sorted(PLAYERS, key=lambda one: words["roles"].index(roles[one]))
    boss, partner, detective, doctor, victim, *citizens = cast
    town = [detective, doctor, *citizens]

    (revision,) = say([victim], words["vote"].format(doctor))
    assert f"Special:Diff/{revision}|{victim}" in game.text
    say([victim], words["unvote"])
    assert f"Special:Diff/{revision}|" not in game.text
    say(town, words["no lynch"])

    night({boss: f"{victim}, trust me", partner: doctor})
    assert "trust me" in seal(partner, "--read")
    assert "trust me" not in seal(doctor, "--read") + game.talk + game.text
    night({boss: victim, partner: victim, detective: boss, doctor: doctor})
    assert f"<s>{victim}</s> — {words['roles'][-1]}" in game.text
    assert words["found"].format(boss) in seal(detective, "--read")

    say(town, words["vote"].format(boss))
    night({partner: doctor, doctor: doctor})
    say(town[:3], words["vote"].format(partner))
    assert set(game.status["winner"].split(", ")) == {victim, *town}
    assert words["end"] in game.text
    assert "Verified" in verify(game, "--referee", "Prof")


def test_a_substitute_takes_a_silent_seat_in_a_hosted_game_that_verifies(later):
    later.stage.account("Hal")
    options = "--host=Hal", "--set=missed=1", "--set=roles=mafia"
    game = later.new(*options, placed=False, players=PLAYERS[:5], game="mafia")
    role = WORDS["ru"]["role"]
    roles = {one: re.search(role, later.stage.mail(one)[-1].text)[1] for one in PLAYERS[:5]}
    mafia, silent, *rest = sorted(roles, key=roles.get)
    for player in mafia, *rest:
        game.post(f"Голос: {player} ~~~~", player)
    later.run()
    later.wait(days=2, minutes=5)
    assert f"Играю: {silent}" in game.text
    newcomer = later.stage.new_account("Substitute").name
    game.post(f"Играю: {silent} ~~~~", newcomer)
    later.run()
    assert "мирный житель" in later.stage.mail(newcomer)[-1].text
    later.wait(days=2, minutes=5)
    for player in newcomer, *rest[:2]:
        game.post(f"Голос: {mafia} ~~~~", player)
    later.run()
    assert newcomer in game.status["winner"]
    assert "Verified" in verify(game)


def test_a_ping_is_a_vote_only_where_the_name_belongs(later):
    game = later.new(placed=False, players=PLAYERS, game="mafia")
    game.post("Голос: {{ping|Bob}} ~~~~", "Ann")
    game.post("Голос: Gleb {{ping|Bob}} ~~~~", "Vera")
    game.post("{{ping|Bob}} Голос: Dina ~~~~", "Egor")
    later.run()
    assert re.findall(r"Принято: Голос: (\w+)", game.talk) == ["Bob", "Gleb", "Dina"]
