"""The example, as an installed package, through nothing but the commands and the wiki."""

import re

from tests.support.club import Club, Match, pbp

PLAYERS = ["Ann", "Bob", "Vera", "Gleb"]


def test_mafia_goes_from_the_lobby_to_a_verified_end(ru_wiki, tmp_path):
    club, lobby = Club(ru_wiki, tmp_path), ru_wiki.title("Клуб")
    club.configure(lobby={"page": lobby})
    club.run()
    ru_wiki.append(lobby, "Вызов: мафия, игроков=4 ~~~~", "Ann")
    club.run()
    for player in PLAYERS[1:]:
        ru_wiki.append(lobby, "Принимаю: 1 ~~~~", player)
    club.run()
    game = Match(club, f"{lobby}/Партия 1")
    assert sorted(game.status["waiting_for"]) == sorted(PLAYERS)

    def seal(player, *arguments):
        key = tmp_path / f"{player}.key"
        return pbp(
            "seal", game.title, player, *arguments, "--key", key, "--api", ru_wiki.api
        ).stdout

    def vote(player, text):
        game.post(f"голос: {text} ~~~~", player)

    roles = {
        one: re.search(r"Ваша роль: (.+?)\.", ru_wiki.mail(one)[-1].text)[1] for one in PLAYERS
    }
    doctor, detective, mafia, victim = sorted(PLAYERS, key=roles.get)
    assert [roles[one] for one in (doctor, detective, mafia)] == ["доктор", "комиссар", "мафия"]

    vote(mafia, doctor)
    vote(victim, doctor)
    club.run()
    assert f"'''{doctor}''': 2 ({mafia}, {victim})" in game.text
    vote(victim, mafia)
    club.run()
    assert f"'''{doctor}''': 1 ({mafia})" in game.text
    for player in PLAYERS:
        vote(player, "никто, окончательно")
    club.run()
    assert "== Ночь 1 ==" in game.text

    night = {mafia: victim, detective: mafia, doctor: doctor, victim: "никто"}
    for player, name in night.items():
        game.post(f"{seal(player, name).strip()} ~~~~", player)
    club.run()
    assert f"<s>{victim}</s> — мирный житель" in game.text
    assert f"{mafia} — мафия" in seal(detective, "--read")
    assert "мафия" not in seal(doctor, "--read") + game.talk
    assert f"# '''{mafia}'''\n" in game.text

    for player in doctor, detective, mafia:
        vote(player, f"{mafia}, окончательно")
    club.run()
    assert set(game.status["winner"].split(", ")) == {doctor, detective, victim}
    assert "Город избавился от мафии" in game.text
    pbp("verify", game.title, "--api", ru_wiki.api, code=0)
