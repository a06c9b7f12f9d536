"""Has click say its own texts in the reader's language, from templates/cli/click.*.po."""

import gettext
import io
import json
from functools import cache

import click.core
import click.exceptions
import click.parser
import click.types

from pbp.core.shipped import TEMPLATES


def translate_click(language: str) -> None:
    """Call it before click reads the arguments, since it words an error as it raises it."""
    path = TEMPLATES / "cli" / f"click.{language}.po"
    source = path.read_text("utf-8") if path.is_file() else ""

    def texts(text: str) -> gettext.NullTranslations:
        """Babel is slow to load, and a run with no mistake says nothing that is translated."""
        return _compiled(source) if json.dumps(text) in source else gettext.NullTranslations()

    # gettext would find only a compiled file, and by the locale, which PBP_LANGUAGE overrides.
    for module in click.core, click.exceptions, click.parser, click.types:
        vars(module).update(
            _=lambda text: texts(text).gettext(text),
            ngettext=lambda one, many, count: texts(one).ngettext(one, many, count),
        )


@cache
def _compiled(source: str) -> gettext.NullTranslations:
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = io.BytesIO()
    write_mo(compiled, read_po(io.StringIO(source)))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
