"""Checks settings against a model, and says what is wrong in a moderator's words."""

import dataclasses
import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from pbp.core.errors import BadSettings
from pbp.core.message import Message

Model = TypeVar("Model")

_describe: Callable[[Any], inspect.Type] = cache(inspect.type_info)


def setting_name(written: str) -> str:
    return written.strip().lower().replace("-", "_")


def read_settings(given: Mapping[str, Any], model: type[Model]) -> Model:
    """Names may be in any letter case, with - for _, and numbers may be given as text."""
    tidy = _tidy(given, _describe(model), "")
    try:
        return msgspec.convert(tidy, model, strict=False)
    except msgspec.ValidationError as error:
        raise BadSettings(_explain(str(error))) from None


def check_settings(given: Mapping[str, Any], model: type) -> dict[str, Any]:
    """The same, as JSON with every default filled in."""
    filled = _with_defaults(read_settings(given, model))
    whole: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(filled))
    return whole


def _with_defaults(value: Any) -> Any:
    """msgspec leaves out a dataclass's plain defaults, and a game must keep those it began with."""
    if isinstance(value, msgspec.Struct):
        return {
            field.encode_name: _with_defaults(getattr(value, field.name))
            for field in msgspec.structs.fields(value)
        }
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {key: _with_defaults(item) for key, item in value.items()}
    return list(map(_with_defaults, value)) if isinstance(value, list | tuple) else value


def _tidy(value: Any, kind: inspect.Type, path: str) -> Any:
    """Spells names as the model does. msgspec would pass over an unknown one in silence."""
    if isinstance(kind, inspect.Metadata):
        return _tidy(value, kind.type, path)
    if isinstance(kind, inspect.UnionType):
        # Of several models, only msgspec can tell which is meant.
        if sum(hasattr(one, "fields") for one in kind.types) < 2:
            for one in kind.types:
                value = _tidy(value, one, path)
    elif isinstance(value, Mapping) and hasattr(kind, "fields"):
        return _tidy_section(value, {one.encode_name: one.type for one in kind.fields}, path)
    elif isinstance(value, Mapping) and isinstance(kind, inspect.DictType):
        return {key: _tidy(item, kind.value_type, f"{path}{key}.") for key, item in value.items()}
    elif isinstance(value, list | tuple) and isinstance(kind, inspect.CollectionType):
        return [_tidy(item, kind.item_type, path) for item in value]
    return value


def _tidy_section(
    given: Mapping[str, Any], fields: Mapping[str, inspect.Type], path: str
) -> dict[str, Any]:
    tidy: dict[str, Any] = {}
    for key, value in given.items():
        name = key if key in fields else setting_name(key)
        if name not in fields:
            from difflib import get_close_matches

            near = get_close_matches(name, fields, 1)
            raise BadSettings(
                Message("core.unknown_setting", name=path + key, near=near, known=list(fields))
            )
        if name in tidy:
            raise BadSettings(Message("core.setting_twice", name=path + name))
        tidy[name] = _tidy(value, fields[name], f"{path}{name}.")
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
