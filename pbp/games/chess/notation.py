"""Moves as people type them, in English or Russian. Nothing here knows the position."""

import re
from typing import NamedTuple

from pbp.boards import is_hedged

# A letter that is typed for a file, by its look or by its sound.
_FILES = dict(zip("abcdefghабвсцдефгн", "abcdefghabbccdefgh", strict=True))
# Latin K is the king and Cyrillic К the knight, but each is also typed for the other.
_PIECES = {
    "k": "KN", "к": "NK", "кр": "K", "kp": "K", "kр": "K", "кp": "K", "q": "Q", "ф": "Q",
    "r": "R", "л": "R", "b": "B", "в": "B", "с": "B", "c": "B", "n": "N", "kt": "N", "p": "P",
    "п": "P",
} | dict(zip("♔♕♖♗♘♙♚♛♜♝♞♟", "KQRBNP" * 2, strict=True))  # fmt: skip
# No notation has these as they stand, so a piece and a file are as likely.
_EITHER = ("C", "ф", "с")
_WORDS = {
    "♔": "king|корол(?:ь|я|[её]м)",
    "♕": "queen|ферз(?:ь|я|[её]м)|королев(?:а|у|ой)",
    "♖": "rook|ладь(?:я|ю|[её]й)",
    "♗": "bishop|слон(?:а|ом)?",
    "♘": "knight|кон(?:ь|я|[её]м)",
    "♙": "pawn|пешк(?:а|у|ой)",
}

_FILE = f"[{''.join(_FILES)}]"
_PIECE = f"(?:{'|'.join(sorted(_PIECES, key=len, reverse=True))})"
_SQUARE = f"{_FILE}[1-8]"
_CASTLES = r"castl(?:es?|ing)|рокировк[ау]|рокируюсь"
_LONG = r"long|queen-? ?side|длинная|(?:в )?длинную(?: сторону)?"
_SHORT = r"short|king-? ?side|короткая|(?:в )?короткую(?: сторону)?"
_PASSANT = r"\(?(?:(?<![^\W\d])e\. ?p\b\.?|(?<=[36])ep\b|\b(?:ep|en passant|на проходе)\b)\)?"
_NUMBER = r"(?<![\w-])(\d{1,4}) ?[.)][. ]*"
# These hold in a list of moves too.
_IN_SIGNS = [
    ("…", "..."),
    (rf" ?{_PASSANT}", ""),
    (rf"\b(?:(?:{_LONG}) (?:{_CASTLES})|(?:{_CASTLES}) (?:{_LONG}))\b", "O-O-O"),
    (rf"\b(?:(?:{_SHORT}) (?:{_CASTLES})|(?:{_CASTLES}) (?:{_SHORT}))\b", "O-O"),
    *((rf"\b(?:{words})\b", figure) for figure, words in _WORDS.items()),
]
_RESPELLINGS = [
    (r"[\u2010-\u2015\u2212→]|->", "-"),
    (r"\ufe0e|\ufe0f", ""),
    (r"^([1-9]\d{0,2}) ", r"\1. "),
    *_IN_SIGNS,
    (rf"^(?:i |я )?(?:делаю )?({_CASTLES})[.!+]*$", r"\1"),
    (r"\b[0oо](?: ?- ?[0oо] ?- ?|[0oо])[0oо]\b", "O-O-O"),
    (r"\b[0oо] ?- ?[0oо]\b|^[0oо]{2}$", "O-O"),
    (rf"\b(?:с|from) (?={_SQUARE} (?:на|to) )", ""),
    (rf" (?:takes|captures|бь[её]т|бер[её]т)(?: on| на)? (?={_SQUARE})", "x"),
    (rf"(?<=[1-8♔-♟]) (?:to|на) (?={_SQUARE})", "-"),
    (rf"(?<=[\w♔-♟])(?:[×:*]| [×:xх] )(?={_SQUARE})", "x"),
    (rf"(?<={_SQUARE})(?: ?- ?| )(?={_SQUARE})", "-"),
    (rf"((?:^|(?<=\.)|(?<=\. )){_PIECE}|[♔-♟]) (?={_SQUARE})", r"\1"),
    (rf"(?<={_FILE}[18]) ?(?:= ?|(?:в )?(?=[♔-♟])|(?=(?:{_PIECE}|\({_PIECE}\))$))", ""),
]
_MOVE = re.compile(
    rf"(?:{_NUMBER}|(?<![\w♔-♟]))(?:(?P<castling>O-O(?:-O)?|^(?:{_CASTLES})$)"
    rf"|(?P<lead>{_PIECE}?{_FILE}?[1-8]?)(?P<sign>[-xх]?)(?P<to>{_SQUARE})"
    rf"(?:(?<=[18])[/(]?(?P<promotion>{_PIECE})\)?)?"
    rf"|(?P<pawn>{_FILE})(?P<takes>[xх:]?)(?P<file>{_FILE})(?=[+!?#]*$)(?<!\w\w\w\w))"
    r"[+#:xх×†‡]{0,2}(?![\w♔-♟])",
    re.IGNORECASE,
)
_ORIGIN = re.compile(rf"({_FILE}?)([1-8]?)")
_NO_REMARK = re.compile(r"(?:[!?]{2}|[\s.,!+#=()-]|check(?:mate)?|mate|шах|и|мат)*+", re.IGNORECASE)
# Any other word before a bare square could name a piece, as in "horse f3".
_BEFORE_A_PAWN = re.compile(
    r"(?:.*[.!] )?(?:\W|\b(?:i|ll|will|play|go|my|move|is|white|black|then|ok|hi|hello|я|мой|ход"
    r"|хожу|пойду|играю|сыграю|тогда|белые|ч[её]рные|привет|удачи)\b)*+",
    re.IGNORECASE,
)
_FIGURE = r"[♔-♘♚-♞](?!['’]s)"  # "the queen's gambit" moves no queen
_PIECE_AFTER = re.compile(rf"(?: \w+){{0,2}} \(?{_FIGURE}")
# Matches the remarks with a line break for the square: "К. f3" and "f3, knight" move no pawn.
_PIECE_APART = re.compile(
    rf"(?:.*{_FIGURE}.*|{_PIECE}\W+)\n|.*\n\W*?(?:with \w+ )?{_FIGURE}", re.IGNORECASE
)
_BOTH_SIDES = re.compile(
    rf"O-O-O\W+(?:{_SHORT})\b|(?<!O-)O-O\W+(?:{_LONG})\b"
    rf"|\b(?:{_SHORT})\W+O-O-O|\b(?:{_LONG})\W+O-O(?!-)",
    re.IGNORECASE,
)
_MID_SENTENCE = re.compile(r"(?<![\w=-])(?!(?:and|so|и|я) )[^\W\d_]+ $", re.IGNORECASE)
_CLAIM = re.compile(
    r"\b(?:(?:i )?claim(?:ing)?(?: (?:a |the )?draw|(?=[.!]*$))"
    r"|draw claim|(?:требую|заявляю) ничь[юе]й?)\b",
    re.IGNORECASE,
)
_DRAW = re.compile(r"\b(?:draw|ничь[яю])\b|\(=\)", re.IGNORECASE)
_DOUBT = re.compile(
    r"\b(?:not|no|or|if|unless|instead|maybe|perhaps|не|нет|или|либо|если|вместо|может|наверное?)\b"
    r"|n't\b",
    re.IGNORECASE,
)
_TAKEN_BACK = re.compile(
    r"\b(?:or|или|либо|draft|cancel|never mind|not final|not (?:a|my) move|kidding"
    r"|черновик|отмена|отменяю|передумала?|не ход|шучу|шутка)\b",
    re.IGNORECASE,
)


class Shape(NamedTuple):
    """A move, or as much of one as was written: an empty part fits anything."""

    piece: str = ""  # K, Q, R, B, N or P
    from_file: str = ""
    from_rank: str = ""
    file: str = ""
    rank: str = ""
    promotion: str = ""
    castling: str = ""  # O-O or O-O-O; as written, also "either"

    def fits(self, move: "Shape") -> bool:
        if self.castling == "either":
            return bool(move.castling)
        return all(part in ("", its) for part, its in zip(self, move, strict=True))


class Written(NamedTuple):
    """One move in a text."""

    # A letter may have two meanings: b is a file and B the bishop. The likelier comes first.
    readings: tuple[Shape, ...]
    even: bool = False  # neither is the likelier, as when all is in capitals
    number: int | None = None
    takes: bool = False  # it is written as a capture


class Line(NamedTuple):
    """What a text says."""

    moves: tuple[Written, ...]
    claim: bool  # of a draw
    draw: bool  # a draw is spoken of
    en_passant: bool
    doubtful: bool  # the words around the move may deny it
    hedged: bool  # they take it back, put a condition on it, or only speak of a draw
    leads: bool  # it begins with a move
    bare: bool  # it has no words besides


def scan(text: str) -> Line:
    text = " ".join(text.split())
    en_passant = bool(re.search(_PASSANT, text, re.IGNORECASE))
    claim, draw = _CLAIM.search(text), _DRAW.search(text)
    text = _CLAIM.sub("", text)
    text = _respelled(text, _RESPELLINGS)
    text = text.strip(" ,;") if claim else text.strip()
    found = [(one, move) for one in _MOVE.finditer(text) if (move := _written(one)).readings]
    # A word such as "be" is a pawn's capture only where there is nothing else.
    found = [(one, move) for one, move in found if not one["pawn"] or one.start() == 0]
    before = text[: found[0][0].start()] if found else ""
    after = text[found[0][0].end() :] if found else text
    rest = _MOVE.sub("", after) if found else after
    square_alone = bool(found and found[0][0]["to"] and not found[0][0]["lead"])
    other_piece = square_alone and (
        _PIECE_AFTER.match(after) or not _BEFORE_A_PAWN.fullmatch(before)
    )
    hedged = bool(found) and (is_hedged(after.lstrip("!?")) or bool(_BOTH_SIDES.search(text)))
    hedged |= square_alone and bool(_PIECE_APART.match(f"{before}\n{after}"))
    return Line(
        tuple(move for _, move in found),
        claim=bool(claim),
        draw=bool(_DRAW.search(text)),
        en_passant=en_passant,
        doubtful=bool(other_piece or _DOUBT.search(before) or _TAKEN_BACK.search(after)),
        hedged=hedged or _only_speaks_of(claim or (None if found else draw)),
        leads=not before.strip(" ."),
        bare=bool(_NO_REMARK.fullmatch(before + rest)),
    )


def _only_speaks_of(draw: re.Match[str] | None) -> bool:
    """A claim ends the game, so it must be no question, no denial and no part of other words."""
    if not draw:
        return False
    before, after = draw.string[: draw.start()], draw.string[draw.end() :]
    inside = draw.re is _CLAIM and _MID_SENTENCE.search(before)
    return bool(inside or "?" in after or _DOUBT.search(before) or is_hedged(after))


def words_of(text: str) -> list[str]:
    """A list of moves, cut at its spaces. A move's number stays with it."""
    text = _respelled(text, _IN_SIGNS)
    text = re.sub(rf"([♔-♟]|(?<![^\s.])(?:[KQRBNКФЛ]|Кр)) (?:на |to )?(?={_SQUARE})", r"\1", text)
    text = re.sub(r" ?([\u2010-\u2015:-]) ?(?=\w\d)", r"\1", text)
    return re.sub(_NUMBER, r" \1.", text).split()


def _respelled(text: str, respellings: list[tuple[str, str]]) -> str:
    for old, new in respellings:
        text = re.sub(old, new, text, flags=re.IGNORECASE)
    return text


def _written(found: re.Match[str]) -> Written:
    number = int(found[1]) if found[1] else None
    if castling := found["castling"]:
        side = castling.upper() if "-" in castling else "either"
        return Written((Shape(castling=side),), number=number)
    if found["pawn"]:
        start, end = (_FILES[found[part].casefold()] for part in ("pawn", "file"))
        beside = abs(ord(start) - ord(end)) == 1
        return Written((Shape("P", start, file=end),) * beside, number=number)
    lead, to = found["lead"], found["to"]
    letters = _PIECES.get((found["promotion"] or "").casefold(), "")
    target = Shape(file=_FILES[to[0].casefold()], rank=to[1], promotion=letters[:1])
    readings = (
        _from_square(lead.casefold(), found["sign"], target),
        _by_piece(lead.casefold(), target),
    )
    # "B2-b4" is a pawn's move that a phone has begun with a capital.
    piece_first = lead[:1].isupper() and not lead[1:].isdigit()
    even = all(readings) and (to[0].isupper() or lead in _EITHER)
    first, second = reversed(readings) if piece_first else readings
    # Between two whole squares a colon may only be a separator.
    takes = found["sign"] not in ("", "-") and not re.fullmatch(_SQUARE, lead, re.IGNORECASE)
    return Written((*first, *second), even, number, takes)


def _from_square(lead: str, sign: str, target: Shape) -> list[Shape]:
    """With no piece named it is a pawn's move, unless the whole square is given."""
    origin = _ORIGIN.fullmatch(lead)
    if not origin or (origin[2] and not origin[1]) or _FILES.get(lead) == target.file:
        return []
    straight = "" if sign and sign != "-" else target.file
    start = _FILES.get(origin[1], straight)
    return [target._replace(piece="" if origin[2] else "P", from_file=start, from_rank=origin[2])]


def _by_piece(lead: str, target: Shape) -> list[Shape]:
    return [
        target._replace(piece=piece, from_file=_FILES.get(origin[1], ""), from_rank=origin[2])
        for length in (2, 1)
        if len(lead) >= length and (origin := _ORIGIN.fullmatch(lead[length:]))
        for piece in _PIECES.get(lead[:length], "")
    ]
