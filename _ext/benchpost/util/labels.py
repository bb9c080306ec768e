"""Translate Benchpost's labels into a page's language, with the catalogues in ``locale/``.

Write a label as an English literal in a call to one of these functions, with ``{names}`` for what
varies, and add it to each ``.po`` file. A language with no catalogue gets the English.
"""

from __future__ import annotations

from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from benchpost.util.languages import normalise, primary

FOLDER = Path(__file__).parent / "locale"


def translate(label: str, lang: str, /, **values: object) -> str:
    """The label in a language such as ``zh-CN``, with any ``values`` filled in."""
    text = _catalogue(lang).gettext(label)
    return text.format_map(values) if values else text


def translate_plural(one: str, many: str, count: int, lang: str) -> str:
    """The form of a label that suits ``count``, which it may show as ``{count}``."""
    return _catalogue(lang).ngettext(one, many, count).format(count=count)


def translatable(label: str) -> str:
    """Mark a literal as a label where its language is not known yet."""
    return label


@cache
def _catalogue(lang: str) -> NullTranslations:
    """A language's catalogue. It is compiled in memory, so there is no ``.mo`` file to go stale."""
    wanted = primary(normalise(lang))
    path = next((path for path in FOLDER.glob("*.po") if path.stem == wanted), None)
    if not path:
        return NullTranslations()
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    compiled = BytesIO()
    write_mo(compiled, read_po(BytesIO(path.read_bytes())))
    return GNUTranslations(BytesIO(compiled.getvalue()))
