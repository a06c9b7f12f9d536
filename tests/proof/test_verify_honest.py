"""An honest referee always passes."""

from tests.proof.outsider import FIRST, LAST, SECOND, play, sealed_game, verify


def test_a_game_of_sealed_placements_is_proved_whole(both):
    game = play(sealed_game(both), FIRST)
    game.post(f"Ход: {SECOND} ~~~~", "Bob")
    both.run()
    report = verify(play(game, LAST))
    print(report)
    assert "Trusting the account Prof as the referee: it created the page" in report
    assert "Result of the replay: Ann wins." in report
    assert "Verified: 5 journal entries" in report
    assert "moderator" not in report
