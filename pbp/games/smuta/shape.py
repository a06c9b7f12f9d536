"""Fits a file's values to a model, and goes on past each that does not fit, to name them all."""

import re
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cache
from typing import Any

from msgspec import inspect

from pbp.core.message import Message


@cache
def _model(model: type) -> inspect.Type:
    return inspect.type_info(model)


UNREAD = "?"  # stands in for text that could not be read


class Mistakes(list[Message]):
    def __init__(self) -> None:
        super().__init__()
        self._spoilt: list[str] = []

    def add(self, where: str, key: str, /, **values: Any) -> None:
        """A value that could not be read is named once, not again for what follows from it."""
        if not any(re.match(rf"{re.escape(spot)}($|[.\[])", where) for spot in self._spoilt):
            what = Message(f"smuta.mistake_{key}", **values)
            self.append(Message("smuta.mistake", where=where, what=what))

    def spoil(self, where: str, key: str, /, **values: Any) -> None:
        self.add(where, key, **values)
        self._spoilt.append(where)

    def is_spoilt(self, start: str) -> bool:
        return any(spot.startswith(start) for spot in self._spoilt)


def near(word: str, known: Iterable[str]) -> list[str]:
    return get_close_matches(word, list(known), 1)


def fit(data: Any, model: type, mistakes: Mistakes) -> Any:
    """The model's value, with a stand-in wherever there is a mistake."""
    return _fit(data, _model(model), "", mistakes)


def _fit(value: Any, kind: inspect.Type, where: str, mistakes: Mistakes) -> Any:
    match kind:
        case inspect.StructType() if isinstance(value, dict):
            return _fit_struct(value, kind, where, mistakes)
        case inspect.DictType() if isinstance(value, dict):
            return {k: _fit(v, kind.value_type, f"{where}.{k}", mistakes) for k, v in value.items()}
        case inspect.VarTupleType() if isinstance(value, list):
            items = enumerate(value, 1)
            return tuple(_fit(v, kind.item_type, f"{where}[{n}]", mistakes) for n, v in items)
        case inspect.UnionType() if isinstance(kind.types[-1], inspect.NoneType):
            return _fit(value, kind.types[0], where, mistakes)
        case inspect.UnionType():  # a cell of a combat table, where any dash will do
            cell = "-" if value in ("–", "—") else value
            if any(_is(cell, each) for each in kind.types):
                return cell
        case _ if _is(value, kind):
            return value
    key, values = _wanted(kind)
    mistakes.spoil(where, key, **values)
    return _stand_in(kind)


def _fit_struct(
    data: dict[str, Any], kind: inspect.StructType, where: str, mistakes: Mistakes
) -> Any:
    fields, values = {field.name: field for field in kind.fields}, {}
    start = f"{where}." if where else ""
    for name in data:
        if name not in fields:
            mistakes.add(start + name, "unknown", near=near(name, fields))
    for name, field in fields.items():
        if name in data:
            values[name] = _fit(data[name], field.type, start + name, mistakes)
        elif field.required:
            mistakes.spoil(start + name, "missing")
            values[name] = _stand_in(field.type)
    return kind.cls(**values)


def _is(value: Any, kind: inspect.Type) -> bool:
    match kind:
        case inspect.IntType() | inspect.FloatType():
            whole = type(value) is int or (type(value) is float and type(kind) is inspect.FloatType)
            return whole and kind.ge <= value <= kind.le
        case inspect.LiteralType():
            return value in kind.values
        case inspect.BoolType():
            return isinstance(value, bool)
    return isinstance(kind, inspect.StrType) and isinstance(value, str)


def _wanted(kind: inspect.Type) -> tuple[str, dict[str, Any]]:
    match kind:
        case inspect.IntType() | inspect.FloatType():
            return "number", {
                "least": kind.ge,
                "most": kind.le,
                "whole": type(kind) is inspect.IntType,
            }
        case inspect.LiteralType():
            return "choice", {"allowed": kind.values}
    names = {
        inspect.StrType: "text",
        inspect.BoolType: "flag",
        inspect.VarTupleType: "list",
        inspect.UnionType: "cell",
    }
    return "type", {"kind": names.get(type(kind), "table")}


def _stand_in(kind: inspect.Type) -> Any:
    match kind:
        case inspect.StructType():
            return kind.cls(**{f.name: _stand_in(f.type) for f in kind.fields if f.required})
        case inspect.IntType() | inspect.FloatType():
            return kind.ge
        case inspect.LiteralType():
            return kind.values[0]
        case inspect.UnionType():
            return _stand_in(kind.types[0])
    return {inspect.DictType: {}, inspect.VarTupleType: (), inspect.BoolType: False}.get(
        type(kind), UNREAD
    )
