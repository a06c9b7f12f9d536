"""A placement sealed with pbp seal and posted on the talk page."""

import pytest

from pbp.fairness.envelope import find_envelopes
from tests.proof.outsider import play, post_sealed, seal, sealed_game, verify, where
from tests.proof.seats import envelope, peek
from tests.support.club import ANN, BOB, pbp

OTHER = "Б7, В7, Г7, Д7, Е7"


def placements(game):
    state = peek(game)[0].state
    return {seat: ", ".join(map(str, cells)) for seat, cells in state.placements.items()}


def test_each_bad_post_is_refused_and_a_broken_up_one_is_accepted(both):
    game, other = both.new(placed=False), both.new(placed=False)
    text = seal(game, "Ann", OTHER).stdout.strip()
    game.post(f"{text} ~~~~", "Bob")
    game.post(f"Моя расстановка: {text} ~~~~", None)
    game.post(f"{text[:-60]} ~~~~", "Ann")
    game.post(f"{envelope(game, 'Ann', 'Б7, В7, Б7')} ~~~~", "Ann")
    other.post(f"{text} ~~~~", "Ann")
    both.run()
    reasons = ["не открывается", "войдите", "обрезан", "Клеток в расстановке: 3"]
    answers = game.notices("не принят")
    assert all(reason in answer for reason, answer in zip(reasons, answers, strict=True))
    assert "не открывается" in other.notices()[-1]
    assert placements(game) == placements(other) == {}

    game.post("\n:".join(text[n : n + 70] for n in range(0, len(text), 70)) + " ~~~~", "Ann")
    game.post(f"Ещё раз: {text} ~~~~", "Ann")
    both.run()
    assert placements(game) == {"Ann": OTHER}
    assert find_envelopes(text)[0].commitment in game.notices()[-2]
    assert "второй раз не считается" in game.notices()[-1]
    history = game.stage.history(game.title) + game.stage.history(game.stage.talk(game.title))
    assert not any("Б7" in revision.text + revision.summary for revision in history)


def test_the_first_placement_binds_until_its_player_exposes_it(both):
    game = both.new(placed=False)
    post_sealed(game, "Ann", ANN)
    post_sealed(game, "Ann", OTHER)
    both.run()
    assert placements(game) == {"Ann": ANN}
    assert "в силе остаётся первая" in game.notices()[-1]
    game.post(f"Ход: {ANN} ~~~~", "Ann")
    post_sealed(game, "Ann", OTHER)
    both.run()
    assert placements(game) == {"Ann": OTHER}


def test_a_late_mistyped_placement_is_not_quoted(club):
    game = sealed_game(club)
    game.post(f"{envelope(game, 'Bob', 'Б7, В7, Я77')} ~~~~", "Bob")
    club.run()
    assert "Тайных приказов сейчас не ждут" in game.notices()[-1]
    assert "Я77" not in game.talk


def test_two_sealed_texts_in_one_post_get_a_question(club):
    game = club.new(placed=False)
    game.post(f"{envelope(game, 'Ann', ANN)} {envelope(game, 'Ann', OTHER)} ~~~~", "Ann")
    club.run()
    assert placements(game) == {}
    assert "несколько запечатанных" in game.notices()[-1]


def test_seal_prints_only_the_text_and_its_length_tells_nothing(club):
    game = club.new(placed=False)
    short, long = seal(game, "ann", "а1", "а2 а3;а4,  а5"), seal(game, "Ann", "М10 М11 М12 Л10 Л11")
    assert short.stdout == f"{find_envelopes(short.stdout)[0]}\n"
    assert len(short.stdout) == len(long.stdout)
    assert "Trusting the account Prof" in short.stderr


def test_seal_reads_the_cells_from_standard_input_when_they_are_left_out(club):
    game = club.new(placed=False)
    game.post(seal(game, "Ann", stdin=OTHER + "\r\n").stdout, "Ann")
    club.run()
    assert placements(game) == {"Ann": OTHER}


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("Ann", "Б7, В7"), "must name exactly 5"),
        (("Ann", "Б7, Б7, Г7, Д7, Е7"), "are the same"),
        ((OTHER,), "Ann"),
        (("Ann",), "nothing to seal"),
        (("Ann", OTHER, "--referee=Bob"), "Bob has not opened a game"),
    ],
)
def test_seal_refuses_before_anything_is_posted_and_repeats_no_cell(club, arguments, reason):
    result = seal(club.new(placed=False), *arguments, code=1, stdin="")
    assert result.stdout == ""
    assert reason in result.stderr
    assert "Б7" not in result.stderr


def test_a_key_that_a_stranger_puts_on_the_talk_page_is_not_used(club, tmp_path):
    game = club.new(placed=False)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    stranger = type(club)(club.stage, elsewhere).new(placed=False)
    club.stage.edit(club.stage.talk(game.title), stranger.talk, "Bob", "pbp: opening")
    post_sealed(game, "Ann", ANN)
    post_sealed(game, "Bob", BOB)
    club.run()
    assert "Verified" in verify(play(game, BOB))


def test_the_wiki_must_be_named_once_and_a_folder_is_not_made_into_one(club, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    assert "--api URL or --folder DIR" in pbp("verify", "Game", code=2).stderr
    assert "no wiki in the folder" in pbp("verify", "Game", "--folder", empty, code=1).stderr
    assert not any(empty.iterdir())
    assert "Nothing" in pbp("verify", "Nothing", *where(club.stage), code=1).stderr


def test_an_unfinished_game_cannot_be_verified_yet(club):
    assert "is not over" in verify(club.new(), code=1, env={"PBP_LANGUAGE": "en"})
