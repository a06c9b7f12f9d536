"""Moves as people type them."""

from random import Random
from types import SimpleNamespace

import chess
import pytest

from pbp import Ambiguous, Channel, Illegal, OutOfTurn, Sighting, Unreadable
from pbp.games.chess import GAME

START = chess.STARTING_FEN
OPEN = "rnbqkbnr/pppp2pp/8/4p3/4P3/5p2/PPPP2PP/RNBQKBNR w KQkq - 0 3"
CASTLES = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"
PASSANT = "4k3/8/8/3pP3/8/8/8/4K3 w - d6 0 1"
PROMOTES = "1r2k3/2P5/8/8/8/8/8/4K3 w - - 0 1"
KING_OR_KNIGHT = "k7/8/4K2N/8/8/8/7P/8 w - - 0 1"
PAWN_OR_BISHOP = "4k3/8/2p5/1P6/4B3/8/8/4K3 w - - 0 1"
TWO_KNIGHTS = "4k3/8/8/8/8/5N2/8/1N2K3 w - - 0 1"
PINNED = "4r1k1/8/2p5/1P6/4B3/8/8/4K3 w - - 0 1"
CHECKED = "4k3/8/8/8/8/8/8/r3K1N1 w - - 0 1"


def game(fen=START, **settings):
    rules = GAME.rules[-1](["Ann", "Bob"], GAME.prepare({"fen": fen, **settings}, None))
    return rules, rules.set_up(SimpleNamespace(below=Random(1).randrange))


def read(fen, text, **settings):
    rules, state = game(fen, **settings)
    seat = rules.on_turn(state)
    order = rules.parse(state, seat, text)
    rules.check(state, seat, order, Channel.OPEN)
    return str(order)


MEANINGS = [
    (
        START,
        "Nf3",
        "Nf3|Кf3|кf3|nf3|NF3|Ng1-f3|g1f3|g1 f3|G1-F3|Кg1—f3|♘f3|N f3|К f3|Kf3|Кф3|Nf3!?",
    ),
    (START, "Nf3", "knight to f3|конь на f3|конём с g1 на f3|1.Nf3|1) Nf3|Nf3 (Réti)|I play Nf3."),
    (START, "Nf3", "Nf3, good luck|Кf3, удачи!|Nf3 (next comes Ne5)|Nf3, not bad"),
    (START, "e4", "e4|E4|е4|1. е2-е4|е2 – е4|e2→e4|Е2-Е4|пешка e4|pawn to e4|с е2 на е4|Pe4|e4?"),
    (START, "e4", "e4, no fear|e4, wait for it|e4, sorry if I am slow|e4, take that bishop"),
    (START, "d4", "d4 (queen's gambit)|Queen's gambit! d4|d4!? No more e5"),
    (START, "e4", "Good luck! e4|Привет, е4|e2:e4|Пойду е4"),
    (CASTLES.replace("KQkq", "K"), "O-O", "Рокировка!|делаю рокировку|I castle."),
    (PROMOTES, "c8=R+", "c8 (R)"),
    (PASSANT, "Ke2", "Кe2"),
    (START, "b4", "b4|1 b4|I play b4|Белые: b4|B4|B2-b4|B2-B4|б4|b2b4"),
    (START, "c4", "c4|ᲃ4|с4|С4|С2-с4|C2-c4"),
    (OPEN.replace("5p2/PPPP2PP", "8/PPPP1PPP"), "Qh5+", "d1h5|Фh5|Фd1-h5|фh5|Qh5+|queen h5"),
    (OPEN, "Qxf3", "Ф:f3|Фxf3|Фхf3|Фf3:|Qf3|Q x f3|Ф×f3|queen takes f3|ферзь бьёт f3|d1:f3"),
    (OPEN, "gxf3", "gxf3|gf3|gf|g:f|gxf|g2:f3|Gxf3|pawn takes f3"),
    (OPEN, "Bc4", "Bc4|bc4|Сc4|Сс4|Cc4|сс4|Сf1-c4|BC4|слон c4"),
    (CASTLES, "O-O-O", "0-0-0|O-O-O|о-о-о|o–o–o|000|e1c1|e1a1|Kc1|long castling|длинная рокировка"),
    (CASTLES, "O-O", "0-0|O-O!|О-О|oo|1. 0-0|1.0-0|e1-g1|e1h1|castle kingside|короткая рокировка"),
    (CASTLES.replace("KQkq", "K"), "O-O", "castles|Рокировка"),
    (KING_OR_KNIGHT, "Kf7", "Крf7|Kf7|Kpf7|крf7|KРf7|король f7|e6f7"),
    (KING_OR_KNIGHT, "Nf7", "Кf7|Nf7|h6f7"),
    (PASSANT, "exd6", "exd6 e.p.|exd6e.p.|exd6ep|e:d6 на проходе|ed|ed6|e5d6|exd6 (e.p.)"),
    (PROMOTES, "cxb8=N", "cxb8N|cxb8=N|c7b8n|c:b8К|cb8=К|cxb8(N)|cxb8/N|cxb8 N|cxb8 конь"),
    (PROMOTES, "c8=Q+", "c8Q|c8Ф+|с7-с8 = Ф|c8=q|c8 queen|c7c8q"),
    ("4k3/8/8/8/8/8/1Q6/4K3 w - - 0 1", "Qb8+", "Qb8+!!|Qb8|Фb8+ шах|Qb8 check!|Qb8#"),
    (PAWN_OR_BISHOP, "bxc6", "bxc6|bc6|B5xc6|б:c6"),
    (PAWN_OR_BISHOP, "Bxc6+", "Bxc6|Bc6|С:c6|Be4xc6"),
    (TWO_KNIGHTS, "Nbd2", "Nbd2|Кbd2|N1d2|Nb1d2|Nb-d2"),
]


@pytest.mark.parametrize(("fen", "move", "texts"), MEANINGS, ids=[one[1] for one in MEANINGS])
def test_each_way_of_writing_a_move_plays_it(fen, move, texts):
    assert {text: read(fen, text) for text in texts.split("|")} == dict.fromkeys(
        texts.split("|"), move
    )


@pytest.mark.parametrize(
    ("fen", "text", "kind", "key"),
    [
        (TWO_KNIGHTS, "Nd2", Ambiguous, "which"),
        (PROMOTES, "c8", Ambiguous, "which"),
        (PROMOTES, "c7c8", Ambiguous, "which"),
        (PAWN_OR_BISHOP, "BXC6", Ambiguous, "which"),
        (CASTLES, "castle", Ambiguous, "which"),
        (PINNED, "Bxc6", Ambiguous, "did_you_mean"),
        ("4k3/8/8/8/8/8/r7/4K1N1 w - - 0 1", "Ke2", Ambiguous, "did_you_mean"),
        (CHECKED.replace("r3K1N1", "N3K2R"), "Кe2", Ambiguous, "did_you_mean"),
        (START, "Nxf3", Ambiguous, "no_capture"),
        (PASSANT, "e6 e.p.", Ambiguous, "no_capture"),
        (START, "e4, шучу", Ambiguous, "one_move"),
        (START, "e4 or d4", Ambiguous, "one_move"),
        (START, "e4, d4", Ambiguous, "one_move"),
        (START, "не e4", Ambiguous, "one_move"),
        (START, "maybe Nf3", Ambiguous, "one_move"),
        (START, "e4, no wait, d4", Ambiguous, "one_move"),
        (START, "horse f3", Ambiguous, "one_move"),
        (START, "f3 конём", Ambiguous, "one_move"),
        (START, "e2e4 e7e5", Ambiguous, "one_move"),
        (START, "2. e4", Ambiguous, "other_number"),
        (START, "e5", Illegal, "cannot_go"),
        (START, "Nd4", Illegal, "cannot_go"),
        (START, "Qe4", Illegal, "cannot_go"),
        (START, "Крf3", Illegal, "cannot_go"),
        (START, "e7-e5", Illegal, "cannot_go"),
        (START, "0-0", Illegal, "no_castling"),
        (PASSANT, "d6", Illegal, "cannot_go"),
        (PINNED, "Bd5", Illegal, "king_in_check"),
        (CHECKED, "Nf3", Illegal, "king_in_check"),
        (PROMOTES, "c8=K", Illegal, "bad_promotion"),
        (START, "claim draw", Illegal, "no_claim"),
        (START, "e4, требую ничью", Illegal, "no_claim"),
        (START, "ничья", Illegal, "how_to_offer"),
        (START, "e9", Unreadable, "unreadable"),
        (START, "--", Unreadable, "unreadable"),
        (START, "0000", Unreadable, "unreadable"),
        (START, "Zf3", Unreadable, "unreadable"),
        (START, "e4 " * 1000, Unreadable, "unreadable"),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else None,
)
def test_what_is_illegal_and_what_is_unclear_get_different_answers(fen, text, kind, key):
    with pytest.raises(kind) as refusal:
        read(fen, text)
    assert refusal.value.message.key == f"chess.{key}"


@pytest.mark.parametrize(
    "text",
    [
        "1... e5",
        "1…e5",
        "1. ... e5",
        "1. e4 e5",
        "e4 e5",
        "1. e7 e5",
        "1. e4 e5, good luck",
        "е2-е4 e5 :)",
    ],
)
def test_black_may_number_the_move_and_repeat_whites(text):
    assert read(START, text, moves="1. e4") == "e5"


def test_a_recapture_is_not_taken_for_a_repeated_move():
    with pytest.raises(Ambiguous):
        read(START, "3... exd5 Nf6 comes next", moves="1. e4 e6 2. d4 d5 3. exd5")


THRICE = "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8"


@pytest.mark.parametrize(
    "texts",
    [
        "e4, no wait|e4... нет|e4, scratch that|e4 (if h6)|e4!? если h6|e4, but only if",
        "e4 is tempting, but I pass|e4 выглядит хорошо, но я подумаю",
        "К. f3|ход конём: f3|Knight! f3|f3, конём|f3, with the knight",
        "no draw|не хочу ничью|draw?|can I claim a draw?|claim draw, no wait",
        "e4, не требую ничью|e4, I don't claim a draw",
        "e4, before you claim a draw|e4. If you repeat, I claim a draw",
    ],
)
def test_a_hedged_move_gets_a_question(texts):
    for text in texts.split("|"):
        with pytest.raises(Ambiguous):
            read(START, text, moves=THRICE)


def test_castling_that_names_both_sides_gets_a_question():
    free = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq - 0 1"
    for text in "0-0 long", "O-O (queenside)", "0-0-0 в короткую", "длинная 0-0":
        with pytest.raises(Ambiguous):
            read(free, text)
    for text, move in ("0-0-0 long", "O-O-O"), ("long 0-0-0", "O-O-O"), ("0-0, short", "O-O"):
        assert read(free, text) == read(free, move)


@pytest.mark.parametrize(
    "text",
    ["draw", "Ничья!", "Threefold, so I claim a draw", "Nf3 claim draw", "Кf3 и требую ничью"],
)
def test_a_plain_claim_stands(text):
    assert read(START, text, moves=THRICE).endswith("claim draw")


def test_a_verdict_on_the_last_move_is_not_played_as_a_recapture():
    rules, state = game(moves="1. e4 e6 2. d4 d5 3. exd5")
    seen = [rules.sight(state, "Bob", text) for text in ("exd5??", "e:d5!", "exd5", "Qxd5!")]
    assert seen == [Sighting.MENTION, Sighting.MENTION, Sighting.ORDER, Sighting.ORDER]


def test_a_move_out_of_turn_is_not_judged_by_the_wrong_position():
    rules, state = game()
    with pytest.raises(OutOfTurn):
        rules.parse(state, "Bob", "e4")


def test_in_chess960_the_king_castles_onto_its_rook_and_a_step_is_a_step():
    fen = "4k3/8/8/8/8/8/8/R4K1R w HA - 0 1"
    moves = [read(fen, text, chess960=True) for text in ("f1h1", "0-0", "f1g1", "f1a1", "f1c1")]
    assert moves == ["O-O", "O-O", "Kg1", "O-O-O", "O-O-O"]


@pytest.mark.parametrize(
    ("sighting", "texts"),
    [
        (Sighting.ORDER, "e4|1. е2-е4|Кf3!|0-0|Qh5 мат|e5|claim draw|Рокировка"),
        (Sighting.MENTION, "what about e4|e4?|Наверное, Кf3|e4, and good luck"),
        (Sighting.MENTION, "Ооо|ooo!|I claim a draw by repetition"),
        (
            Sighting.CHAT,
            "Good luck!|ed|be|ha|Удачи|> e4|my e8 is weak|a draw, then?|2:0|I claim so",
        ),
    ],
)
def test_a_line_with_no_keyword(sighting, texts):
    rules, state = game()
    seen = {text: rules.sight(state, "Ann", text) for text in texts.split("|")}
    assert seen == dict.fromkeys(seen, sighting)


def in_russian(san):
    letters = {"K": "Кр", "Q": "Ф", "R": "Л", "B": "С", "N": "К", "x": ":", "O": "0", "=": ""}
    return san.translate(str.maketrans(letters | {"a": "а", "c": "с", "e": "е"}))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_every_notation_of_a_random_game_is_read_as_python_chess_means_it(seed):
    random = Random(seed)
    board = chess.Board.from_chess960_pos(random.randrange(960)) if seed % 2 else chess.Board()
    rules, state = game(board.fen(), chess960=board.chess960)
    while not board.is_game_over() and board.ply() < 100:
        seat, moves = rules.on_turn(state), list(board.legal_moves)
        for move in random.sample(moves, min(2, len(moves))):
            san, long = board.san(move), board.lan(move)
            for text in f"{san}!", long, move.uci(), in_russian(san), in_russian(long):
                assert str(rules.parse(state, seat, text)) == san, (board.fen(), text)
        state = rules.apply(state, seat, rules.parse(state, seat, san), Channel.OPEN, None)
        board.push(move)
