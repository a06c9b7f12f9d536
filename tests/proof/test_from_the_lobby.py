"""Two people who can only edit a wiki start, play and check a game while the moderator sleeps."""

from tests.proof.outsider import FIRST, LAST, SECOND, play, post_sealed, verify
from tests.support.club import ANN, BOB, Club, Match


def test_a_game_goes_from_challenge_to_verify_with_nothing_but_runs(ru_wiki, tmp_path):
    lobby = ru_wiki.title("Клуб")
    club = Club(ru_wiki, tmp_path, lobby={"page": lobby})
    club.run()
    ru_wiki.append(lobby, "Вызов: гражданская война ~~~~", "Ann")
    club.run()
    ru_wiki.append(lobby, "Принимаю: 1 ~~~~", "Bob")
    club.run()
    game = Match(club, f"{lobby}/Партия 1")
    post_sealed(game, "Ann", ANN)
    post_sealed(game, "Bob", BOB)
    club.run()
    play(game, FIRST, SECOND, LAST)
    assert "Побеждает Ann" in game.text
    assert game.title in ru_wiki.text(lobby).partition("Результаты")[2].partition("|}")[0]
    assert "Verified" in verify(game)
