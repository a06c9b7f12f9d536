"""Checks settings against a model, and says what is wrong in a moderator's words."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, TypeVar

import msgspec

from pbp.core.errors import BadSettings
from pbp.core.message import Message

Model = TypeVar("Model")


def read_settings(given: Mapping[str, Any], model: type[Model]) -> Model:
    """Names may be in any letter case, with - for _, and numbers may be given as text."""
    tidy = _tidy(given, model, "")
    try:
        return msgspec.convert(tidy, model, strict=False)
    except msgspec.ValidationError as error:
        raise BadSettings(_explain(str(error))) from None


def check_settings(given: Mapping[str, Any], model: type) -> dict[str, Any]:
    """The same, as JSON with every default filled in."""
    whole: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(read_settings(given, model)))
    return whole


def _fields(model: Any) -> Iterator[tuple[str, Any]]:
    for base in getattr(model, "__mro__", ()):
        yield from getattr(base, "__annotations__", {}).items()


def _tidy(given: Mapping[str, Any], model: type, path: str) -> dict[str, Any]:
    fields = dict(_fields(model))
    tidy: dict[str, Any] = {}
    for key, value in given.items():
        name = key.strip().lower().replace("-", "_")
        if name not in fields:
            from difflib import get_close_matches

            near = get_close_matches(name, fields, 1)
            raise BadSettings(
                Message("core.unknown_setting", name=path + key, near=near, known=list(fields))
            )
        if name in tidy:
            raise BadSettings(Message("core.setting_twice", name=path + name))
        nested = isinstance(value, Mapping) and any(_fields(fields[name]))
        tidy[name] = _tidy(value, fields[name], f"{path}{name}.") if nested else value
    return tidy


def _explain(error: str) -> Message:
    reason, _, place = error.partition(" - at `$")
    name = place.strip(".`")
    if missing := re.fullmatch(r"Object missing required field `(.+)`", reason):
        return Message("core.missing_setting", name=f"{name}.{missing[1]}".lstrip("."))
    if wrong := re.fullmatch(r"Expected `(\w+)[^`]*`, got .*", reason):
        return Message("core.setting_type", name=name, kind=wrong[1])
    if bound := re.fullmatch(r"Expected `\w+` ([<>])= (\S+)", reason):
        return Message("core.setting_bound", name=name, least=bound[1] == ">", bound=bound[2])
    return Message("core.bad_setting", name=name, reason=reason)
