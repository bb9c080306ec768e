"""Most text has nothing to escape or unescape. Seeing that is quicker than docutils' trying."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docutils import nodes
from docutils.writers._html_base import HTMLTranslator

from benchpost.speed.patching import patch

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx


def _astext(stock: Callable[[nodes.Text], str]) -> Callable[[nodes.Text], str]:
    return lambda text: stock(text) if "\0" in text else text[:]


def _encode(stock: Callable[[HTMLTranslator, str], str]) -> Callable[[HTMLTranslator, str], str]:
    table = dict(HTMLTranslator.special_characters)
    is_special = re.compile(f"[{re.escape(''.join(map(chr, table)))}]").search

    def encode(translator: HTMLTranslator, text: str) -> str:
        is_usual = type(text) is str and translator.special_characters == table
        return text if is_usual and not is_special(text) else stock(translator, text)

    return encode


def register(app: Sphinx) -> None:
    patch(app, nodes.Text, "astext", _astext)
    patch(app, HTMLTranslator, "encode", _encode)
