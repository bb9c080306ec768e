"""Make each Pygments formatter once, and quicken the lexers of much-used languages.

Sphinx makes a formatter, with its style sheet, for every block.
"""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

from pygments.lexer import RegexLexer
from sphinx.highlighting import PygmentsBridge, lexers

from benchpost.core import pipeline
from benchpost.core.builders import is_website
from benchpost.core.speed.lexing import States

if TYPE_CHECKING:
    from pygments.formatter import Formatter
    from pygments.lexer import Lexer
    from sphinx.application import Sphinx

CHARACTERS_WORTH_SIFTING = 10_000
"""A language's rules are sifted once this much is highlighted, as preparing them takes time."""


class Highlighter(PygmentsBridge):
    """Takes the place of a builder's highlighter."""

    def __init__(self, stock: PygmentsBridge) -> None:
        vars(self).update(vars(stock))
        self.formatters: dict[str, Formatter[str]] = {}
        self.characters: Counter[type] = Counter()
        self.states: dict[type, States] = {}

    def get_formatter(self, **kwargs: Any) -> Formatter[str]:
        if (key := repr((kwargs, self.formatter_args))) not in self.formatters:
            self.formatters[key] = super().get_formatter(**kwargs)
        return self.formatters[key]

    def get_lexer(self, source: str, *args: Any, **kwargs: Any) -> Lexer:
        lexer: Any = super().get_lexer(source, *args, **kwargs)
        kind: Any = type(lexer)
        is_own = "_tokens" not in vars(lexer) and lexer not in lexers.values()
        if isinstance(lexer, RegexLexer) and is_own:
            self.characters[kind] += len(source)
            if self.characters[kind] > CHARACTERS_WORTH_SIFTING:
                vars(lexer)["_tokens"] = self.states.setdefault(kind, States(kind._tokens))
        return lexer  # type: ignore[no-any-return]


def _install(app: Sphinx) -> None:
    builder = app.builder
    if is_website(builder) and type(builder.highlighter) is PygmentsBridge:
        builder.highlighter = Highlighter(builder.highlighter)


def register(app: Sphinx) -> None:
    pipeline.PATCH_BUILDER.connect(app, _install)
