"""Make each Pygments formatter once. Sphinx makes one, with its style sheet, for every block."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sphinx.highlighting import PygmentsBridge

from benchpost.core import pipeline
from benchpost.core.builders import is_website

if TYPE_CHECKING:
    from pygments.formatter import Formatter
    from sphinx.application import Sphinx


class _Highlighter(PygmentsBridge):
    def __init__(self, stock: PygmentsBridge) -> None:
        vars(self).update(vars(stock))
        self.formatters: dict[str, Formatter[str]] = {}

    def get_formatter(self, **kwargs: Any) -> Formatter[str]:
        if (key := repr((kwargs, self.formatter_args))) not in self.formatters:
            self.formatters[key] = super().get_formatter(**kwargs)
        return self.formatters[key]


def _install(app: Sphinx) -> None:
    builder = app.builder
    if is_website(builder) and type(builder.highlighter) is PygmentsBridge:
        builder.highlighter = _Highlighter(builder.highlighter)


def register(app: Sphinx) -> None:
    pipeline.PATCH_BUILDER.connect(app, _install)
