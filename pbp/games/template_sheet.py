"""The sheet of a game that brings only a template.

<game>/page.wiki gets `view`, `seats`, `settings`, `files` and `file_namespace`. The referee keeps
up to date what stands in

    {% call region("name") %} ... {% endcall %}

and the rest is written once. Every view must give the same regions, so an `if` goes inside a
region, never around one. Only a region whose name starts with "picture" may depend on `files`.
{{ board(...) }} draws a board. On a line of its own outside the regions, {{ move_table(moves,
on_turn) }} is the table of moves, and {{ order_box }} is one that holds only this turn's orders.
"""

import html
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property, partial
from itertools import pairwise, zip_longest
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from msgspec.structs import replace

from pbp.boards.drawn.board import draw_board, false_cells
from pbp.boards.drawn.own_table import REGION as _MOVES
from pbp.boards.drawn.own_table import Asked, OwnTable
from pbp.boards.drawn.seats import SeatTable
from pbp.core.errors import BadSettings, PageUnrecognised
from pbp.core.message import Message, Raw
from pbp.core.rules import View
from pbp.core.sheet import Reading, Sheet, Span, fingerprint
from pbp.wikitext.escape import as_saved
from pbp.wikitext.plain import plain
from pbp.wikitext.regions import find_regions, region, set_region, whole_regions
from pbp.wikitext.tables import find_tables

if TYPE_CHECKING:
    from pbp.games.statements.judging import Judge

_BOX = "order-box"
_PICTURE = "picture"
_NEW = "new"  # holds the page until the game is first drawn
_REFEREE = "referee-"  # the banner above the sheet


class _Rendering(NamedTuple):
    text: str  # with the tables for orders still empty
    regions: dict[str, str]
    has_box: bool
    moves: OwnTable | None


class TemplateSheet(Sheet[View]):
    # One view is read against many revisions.
    _last: tuple[View, _Rendering] | None = None

    def values(self, view: View) -> Mapping[str, Any]:
        """Override this to hand the templates more."""
        return {}

    def create(self, view: View, files: Collection[str]) -> str:
        page = self._render(view, files)
        text, box = page.text, self._box(view)
        if page.moves:
            text = page.moves.draw(set_region(text, _MOVES, page.moves.table()))
        return (set_region(text, _BOX, box.table()) if box else text).rstrip()

    def read(self, text: str, view: View) -> Reading:
        if self._is_undrawn(text):
            return Reading()
        page, box = self._bare(view), self._box(view)
        spans = _find(text, page)
        if page.moves:
            return page.moves.read(text)
        return box.read(text, spans[_BOX]) if box else Reading()

    def draw(self, text: str, view: View, files: Collection[str]) -> str:
        if self._is_undrawn(text):
            return f"{self.create(view, files)}\n\n{text}"
        page = self._render(view, files, self._bare(view).regions)
        differing = _differing(text, page)
        for name in differing:
            text = set_region(text, name, page.regions[name])
        if box := self._box(view):
            text = box.refresh(text, _find(text, page)[_BOX], empty_too=bool(differing))
        return page.moves.draw(text) if page.moves else text

    def faults(self, text: str, view: View) -> Mapping[str, Message]:
        if self._is_undrawn(text):
            return {}
        page = self._bare(view)
        differing = (name for name in _differing(text, page) if not name.startswith(_PICTURE))
        faults = {name: Message("sheet.region_differs", name=name) for name in differing}
        return {**faults, **(page.moves.faults(text) if page.moves else {})}

    def misstatements(self, text: str, view: View) -> Mapping[str, Message]:
        if fingerprint(text) == self.paper.look.get("adopted"):
            return {}
        moves = self._moves_as_drawn(text, view)
        return {**self._misstated_regions(text, view), **(moves.faults(text) if moves else {})}

    def _misstated_regions(self, text: str, view: View) -> Mapping[str, Message]:
        ours = self._bare(view).regions
        unjudged = {_BOX, _MOVES, *(name for name in ours if name.startswith(_PICTURE))}
        spans = self._find_any(text, view).items()
        shown = {name: as_saved(text[slice(*span)]) for name, span in spans if name not in unjudged}
        agreed = {name for name in shown if shown[name] == ours.get(name)}
        if agreed == shown.keys() == ours.keys() - unjudged:
            return {}
        marked, judge = self._judge
        true = {name: it for name, it in marked._bare(view).regions.items() if name not in unjudged}
        # The judge of prose does not see in which cell of a board a mark stands.
        signs = "".join(self.paper.words.sources(self.paper.game))
        cells = false_cells("\n".join(ours.values()), "\n".join(shown.values()), signs)
        spots = {f"cell {one.values['board']} {one.values['cell']}": one for one in cells}
        return {**judge.misstatements(true, shown, agreed), **spots}

    def read_any(self, text: str, view: View) -> Reading:
        if self._is_undrawn(text):
            return Reading()
        if moves := self._moves_as_drawn(text, view):
            return moves.read(text)
        box = self._find_any(text, view).get(_BOX)
        shown = "\n".join(self._bare(view).regions.values())
        return SeatTable(self.paper, shown).read(text, box) if box else Reading()

    def areas(self, text: str) -> Sequence[Span]:
        return [span for name, span in whole_regions(text).items() if not name.startswith(_REFEREE)]

    def summary(self, view: View) -> Message:
        return self._own_message(f"{self.paper.game}.summary", view) or Message("sheet.summary")

    def latest(self, view: View) -> Message | None:
        return self._own_message(f"{self.paper.game}.latest", view)

    def show(self, view: View) -> str:
        if self.paper.words.has(f"{self.paper.game}/show.txt"):
            return self._run("show.txt", view, ())
        page = self._bare(view)
        parts = [part for name, part in page.regions.items() if not name.startswith(_PICTURE)]
        return "\n\n".join(filter(None, map(_readable, parts or [page.text])))

    def html(self, view: View) -> str:
        if self.paper.words.has(f"{self.paper.game}/replay.html"):
            return self._run("replay.html", view, ())
        return f'<pre style="white-space:pre-wrap">{html.escape(self.show(view))}</pre>'

    @cached_property
    def _judge(self) -> tuple["TemplateSheet[View]", "Judge"]:
        """This sheet with its facts marked, and their judge. A ruling never needs to load them."""
        from pbp.games.statements.judging import Judge
        from pbp.games.statements.marking import Marker

        words = self.paper.words
        marker = Marker(words.sources(self.paper.game))
        marked = type(self)(replace(self.paper, words=words.watched(marker)))
        return marked, Judge(marker, self.paper.seats)

    def _find_any(self, text: str, view: View) -> dict[str, Span]:
        """The game's regions, which another layout may have named otherwise."""
        own = _own_regions(text)
        if not own:
            _find(text, self._bare(view))  # raises, unless the template has no region either
        return own

    def _is_undrawn(self, text: str) -> bool:
        """An adopted page has nothing of ours until the game is drawn above what stands there."""
        return "adopted" in self.paper.look and not _own_regions(text)

    def _moves_as_drawn(self, text: str, view: View) -> OwnTable | None:
        moves = self._bare(view).moves
        return moves.as_drawn(text) if moves and _MOVES in find_regions(text) else None

    def _own_message(self, key: str, view: View) -> Message | None:
        return Message(key, view=view) if self.paper.words.has(key) else None

    def _run(self, file: str, view: View, files: Collection[str], **more: Any) -> str:
        paper = self.paper
        board = partial(draw_board, paper.words, medium="html" if ".html" in file else "wiki")
        values = {"view": view, "seats": paper.seats, "settings": paper.settings, "files": files}
        values |= {"file_namespace": paper.file_namespaces[0], "board": board}
        values |= {**self.values(view), **more}
        return paper.words.render(f"{paper.game}/{file}", **values)

    def _bare(self, view: View) -> _Rendering:
        if self._last is None or self._last[0] != view:
            self._last = view, self._render(view, ())
        return self._last[1]

    def _box(self, view: View) -> SeatTable | None:
        page = self._bare(view)
        return SeatTable(self.paper, "\n".join(page.regions.values())) if page.has_box else None

    def _render(
        self, view: View, files: Collection[str], known: Mapping[str, str] | None = None
    ) -> _Rendering:
        """`known` are this view's regions with other files, on which only pictures depend."""
        names: list[str] = []
        tables: list[OwnTable] = []

        def call_region(name: str, caller: Callable[[], str]) -> Raw:
            name = str(name)
            if not re.fullmatch(rf"(?!{_BOX}$|{_MOVES}$|{_REFEREE})[\w.-]{{1,100}}", name):
                self._refuse("bad_region_name", name)
            names.append(name)
            text = known[name] if known and not name.startswith(_PICTURE) else str(caller())
            # Jinja drops the line break after {% endcall %}.
            return Raw(region(name, text.strip("\n")) + "\n")

        def call_move_table(*given: Any, **named: Any) -> Raw:
            tables.append(OwnTable(self.paper, Asked(*given, **named)))
            how = self.paper.words.say(Message("boards.how_to_move"))
            return Raw(f"{how}\n{region(_MOVES, '')}")

        hint = self.paper.words.say(Message("sheet.hint"))
        box = Raw(f"{hint}\n{region(_BOX, '')}")
        calls = {"region": call_region, "order_box": box, "move_table": call_move_table}
        text = as_saved(self._run("page.wiki", view, files, **calls))
        has_box = region(_BOX, "") in text
        if has_box and tables:
            self._refuse("two_tables", _BOX)
        self._check(text, names + [_BOX] * has_box + [_MOVES] * len(tables))
        spans = find_regions(text)
        regions = {name: text[slice(*spans[name])] for name in names}
        return _Rendering(text, regions, has_box, tables[0] if tables else None)

    def _check(self, text: str, names: Sequence[str]) -> None:
        spans = whole_regions(text)
        for name in names:
            if name not in spans:
                self._refuse("region_twice", name)
        for (_, first), (name, second) in pairwise(spans.items()):
            if second.start < first.end:
                self._refuse("region_nested", name)

    def _refuse(self, key: str, name: str) -> NoReturn:
        reason = Message(f"sheet.{key}", name=name)
        template = f"{self.paper.game}/page.wiki"
        raise BadSettings(Message("core.bad_template", name=template, reason=reason))


def _own_regions(text: str) -> dict[str, Span]:
    spans = find_regions(text).items()
    return {name: it for name, it in spans if name != _NEW and not name.startswith(_REFEREE)}


def _find(text: str, page: _Rendering) -> dict[str, Span]:
    spans = find_regions(text)
    for name in [*page.regions, *[_BOX] * page.has_box, *[_MOVES] * bool(page.moves)]:
        if name not in spans:
            raise PageUnrecognised(Message("sheet.no_region", name=name))
    return spans


def _differing(text: str, page: _Rendering) -> list[str]:
    spans = _find(text, page)
    return [
        name
        for name, contents in page.regions.items()
        if as_saved(text[slice(*spans[name])]) != contents
    ]


def _readable(wikitext: str) -> str:
    """The words of a piece of a page, with its tables in columns."""
    pieces, at = [], 0
    for table in find_tables(wikitext):
        if table.depth == 0:
            rows = [
                [" ".join(plain(wikitext[slice(*cell.span)]).split()) for cell in row.cells]
                for row in table.rows
            ]
            pieces += [plain(wikitext[at : table.span.start]), _in_columns(rows)]
            at = table.span.end
    return "\n".join(filter(None, [*pieces, plain(wikitext[at:])]))


def _in_columns(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip_longest(*rows, fillvalue="")]
    return "\n".join(" | ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
