"""Renders messages and template files with Jinja2.

Every value is escaped for its medium unless it is Raw or a Message. Filters:

    join(separator=", ")    series: "a, b and c"  quote    bold    code
    link(label)             a page                 user     diff(label): a revision, by its id
    plural("shot", "shots") or plural("выстрел", "выстрела", "выстрелов"): the word alone
    when(zone)              seconds since 1970, as a date and time
"""

from collections.abc import Callable, Iterable, Mapping, MutableMapping
from functools import cache, lru_cache, partial
from pathlib import Path, PurePosixPath
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup

from pbp.core.cache import kept
from pbp.core.errors import BadSettings, PbpError
from pbp.core.files import read_text, toml_tables
from pbp.core.message import Medium, Message, Watcher
from pbp.core.shipped import TEMPLATES
from pbp.wikitext.escape import escape

LANGUAGES = ("en", "ru")
_MEDIUM_OF: dict[str, Medium] = {".wiki": "wiki", ".html": "html"}
_BOLD = {"wiki": "'''{}'''", "html": "<b>{}</b>"}
_CODE = {"wiki": "<code>{}</code>", "html": "<code>{}</code>"}
# A hash must wrap, or a phone scrolls the whole page sideways.
_LONG_CODE = dict.fromkeys(_CODE, '<code style="overflow-wrap:anywhere">{}</code>')
_WIDEST_CODE = 30


class _Compiler(CodeGenerator):
    """Jinja's own ~ and + escape what they join to markup for HTML, whatever the medium."""

    def visit_Concat(self, node: nodes.Concat, frame: Frame) -> None:
        self._call("concat", node.nodes, frame)

    def visit_Add(self, node: nodes.BinExpr, frame: Frame) -> None:
        self._call("add", [node.left, node.right], frame)

    def _call(self, name: str, pieces: list[nodes.Expr], frame: Frame) -> None:
        self.write(f"environment.filters[{name!r}](")
        for piece in pieces:
            self.visit(piece, frame)
            self.write(", ")
        self.write(")")


class _Loader(jinja2.BaseLoader):
    def __init__(self, source: Callable[[str], str | None], watcher: Watcher | None) -> None:
        self._source = source
        self._watcher = watcher

    def load(
        self,
        environment: jinja2.Environment,
        name: str,
        globals: MutableMapping[str, Any] | None = None,
    ) -> jinja2.Template:
        if (source := self._source(name)) is None:
            raise jinja2.TemplateNotFound(name)
        if self._watcher:
            tree = self._watcher.rewrite(environment.parse(source, name))
            code = environment.compile(tree.set_environment(environment), name)
            return environment.template_class.from_code(environment, code, globals or {})
        # Jinja works out filters of constants as it compiles, and they depend on these.
        setting = (str(environment.globals[one]) for one in ("language", "medium"))
        code = kept(
            lambda: environment.compile(source, name), name, source, jinja2.__version__, *setting
        )
        return environment.template_class.from_code(environment, code, globals or {})


class Templates:
    """The Words of one language. `folders` gives those of games from other packages."""

    def __init__(
        self,
        language: str,
        folders: Mapping[str, Path] | None = None,
        overrides: Path | None = None,
    ) -> None:
        base = language.lower().replace("_", "-").partition("-")[0]
        self.language = base if base in LANGUAGES else "en"
        self._folders = folders or {}
        self._overrides = overrides
        self._watcher: Watcher | None = None
        self._environment = cache(self._make_environment)
        self._messages = cache(self._read_messages)
        self._said = lru_cache(4096)(self._say_texts)

    def say(self, message: Message, medium: Medium = "wiki") -> str:
        # A page names the same things thousands of times. A watcher must see each time.
        if not self._watcher and all(type(one) is str for one in message.values.values()):
            return self._said(message.key, medium, *message.values.items())
        return self._run(message.key, medium, message.values).strip()

    def _say_texts(self, key: str, medium: Medium, *values: tuple[str, str]) -> str:
        return self._run(key, medium, dict(values)).strip()

    def render(self, template: str, /, **values: Any) -> str:
        return self._run(template, _MEDIUM_OF.get(PurePosixPath(template).suffix, "text"), values)

    def has(self, name: str) -> bool:
        return self._source(name) is not None

    def sources(self, folder: str) -> list[str]:
        each = (Templates(language, self._folders, self._overrides) for language in LANGUAGES)
        return [source for words in each for source in words._messages(folder).values()]

    def watched(self, watcher: Watcher) -> "Templates":
        words = Templates(self.language, self._folders, self._overrides)
        words._watcher = watcher
        return words

    def _run(self, name: str, medium: Medium, values: Mapping[str, Any]) -> str:
        try:
            return self._environment(medium).get_template(name).render(values)
        except PbpError:
            raise
        except Exception as error:  # a template is a program, and a moderator may have written it
            line = f" (line {error.lineno})" if hasattr(error, "lineno") else ""
            reason = f"{type(error).__name__}: {error}{line}"
            raise BadSettings(Message("core.bad_template", name=name, reason=reason)) from error

    def _places(self, folder: str) -> list[Path]:
        own = self._folders.get(folder, TEMPLATES / folder)
        return [self._overrides / folder, own] if self._overrides else [own]

    def _source(self, name: str) -> str | None:
        if "/" not in name:
            folder, _, key = name.partition(".")
            return self._messages(folder).get(key)
        folder, _, file = name.partition("/")
        stem, _, suffix = file.rpartition(".")
        for place in self._places(folder):
            for candidate in (f"{stem}.{self.language}.{suffix}", file):
                if (place / candidate).is_file():
                    return read_text(place / candidate, often=True)
        english = self._places(folder)[-1] / f"{stem}.en.{suffix}"
        return read_text(english, often=True) if english.is_file() else None

    def _read_messages(self, folder: str) -> dict[str, str]:
        messages: dict[str, str] = {}
        for place in reversed(self._places(folder)):
            for file in sorted(place.glob("messages*.toml")):
                text = read_text(file, often=True)
                for key, texts in kept(partial(toml_tables, text, file), text).items():
                    if not isinstance(texts, dict) or {*map(type, texts.values())} - {str}:
                        reason = f"{key} is not a [table] of texts"
                        raise BadSettings(
                            Message("core.bad_template", name=str(file), reason=reason)
                        )
                    if self.language in texts or ("en" in texts and key not in messages):
                        messages[key] = texts[self.language if self.language in texts else "en"]
        return messages

    def _make_environment(self, medium: Medium) -> jinja2.Environment:
        watcher = self._watcher

        def write(value: Any) -> Markup:
            if isinstance(value, Message):
                text = self.say(value, medium)
                return Markup(watcher.message(text) if watcher else text)
            if hasattr(value, "__html__"):
                return Markup(value)
            text = "" if value is None else escape(str(value), medium)
            return Markup(watcher.value(text) if watcher else text)

        environment = jinja2.Environment(
            loader=_Loader(self._source, watcher),
            autoescape=True,
            # With a context, Jinja does not call it early, on constants.
            finalize=jinja2.pass_context(lambda _, value: write(value)),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            cache_size=-1,
        )
        environment.code_generator_class = _Compiler
        environment.globals.update(language=self.language, medium=medium, message=Message)
        environment.filters.update(_filters(write, medium, self.language))
        if watcher:
            environment.filters["place"] = lambda value, *where: Markup(
                watcher.place(str(write(value)), *where)
            )
        return environment


@cache
def _grammar(language: str) -> tuple[list[str], dict[int, str]]:
    """The plural form of each number below 200, and the months. Babel is slow to load them."""

    def ask_babel() -> tuple[list[str], dict[int, str]]:
        from babel import Locale

        locale = Locale(language)
        return list(map(locale.plural_form, range(200))), dict(locale.months["format"]["wide"])

    return kept(ask_babel, "grammar", language)


def _is_markup(value: Any) -> bool:
    return isinstance(value, Message) or hasattr(value, "__html__")


def _filters(
    write: Callable[[Any], Markup], medium: Medium, language: str
) -> dict[str, Callable[..., Any]]:
    def join(items: Iterable[Any], separator: str = ", ") -> Markup:
        return Markup(separator).join(map(write, items))

    def concat(*pieces: Any) -> str:
        return join(pieces, "") if any(map(_is_markup, pieces)) else "".join(map(str, pieces))

    def add(left: Any, right: Any) -> Any:
        return concat(left, right) if _is_markup(left) or _is_markup(right) else left + right

    def series(items: Iterable[Any]) -> Markup:
        *most, last = list(items) or [""]
        return (
            join([join(most), last], " и " if language == "ru" else " and ")
            if most
            else write(last)
        )

    def wrap(form: str) -> Callable[[Any], Markup]:
        return lambda value: Markup(form).format(write(value))

    def code(value: Any) -> Markup:
        forms = _LONG_CODE if len(str(value)) > _WIDEST_CODE else _CODE
        return wrap(forms.get(medium, "{}"))(value)

    def link(title: str, label: Any = None) -> Markup:
        shown = write(title if label is None else label)
        if medium not in ("wiki", "summary"):
            return shown
        return Markup("[[:{}|{}]]").format(join(title.split(":"), ":"), shown)

    def user(name: str) -> Markup:
        return link(f"User:{name}", name)

    def diff(revision: int, label: Any) -> Markup:
        return link(f"Special:Diff/{revision}", label)

    def plural(count: int, *forms: str) -> str:
        # Past 99, only the last two digits matter.
        whole = abs(int(count))
        kind = _grammar(language)[0][min(whole, 100 + whole % 100)]
        return forms[min({"one": 0, "few": 1}.get(kind, 2), len(forms) - 1)]

    def when(time: int, zone: str = "UTC") -> str:
        from datetime import datetime
        from zoneinfo import ZoneInfo

        moment = datetime.fromtimestamp(time, ZoneInfo(zone))
        month = _grammar(language)[1][moment.month]
        return f"{moment.day} {month} {moment.year}, {moment:%H:%M} ({zone})"

    return {
        "join": join,
        "concat": concat,
        "add": add,
        "series": series,
        "quote": wrap("«{}»" if language == "ru" else "“{}”"),
        "bold": wrap(_BOLD.get(medium, "{}")),
        "code": code,
        "link": link,
        "user": user,
        "diff": diff,
        "plural": plural,
        "when": when,
    }
