"""The language of a code fence."""

from __future__ import annotations

import re
from functools import cache

from pygments.lexers import find_lexer_class_by_name
from pygments.util import ClassNotFound
from sphinx.highlighting import lexer_classes, lexers

# GitHub's names that Pygments lacks.
_ALIASES = {"jsonc": "json", "json5": "json", "yml": "yaml", "txt": "text", "cmd": "batch"}


def written_language(info: str) -> str:
    """The name in an info string such as ``Python title="x"``, ``js{1,3}`` or ``c++:main.cc``."""
    return re.split(r"[\s{}:,]", info.strip().lstrip("{."), maxsplit=1)[0]


def lexer_name(language: str) -> str:
    """A name that Sphinx can highlight; "none" for an unknown language, as on GitHub."""
    if language in lexers or language in lexer_classes or language == "default":
        return language
    return _pygments_name(language.lower())


@cache
def _pygments_name(language: str) -> str:
    name = _ALIASES.get(language, language)
    try:
        find_lexer_class_by_name(name)
    except ClassNotFound:
        return "none"
    return name
