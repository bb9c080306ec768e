"""Shortcuts for the usual case in the docutils methods that run for every node."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from docutils import nodes
from docutils.writers._html_base import HTMLTranslator

from benchpost.core.speed.patching import patch

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx


def _astext(stock: Callable[[nodes.Text], str]) -> Callable[[nodes.Text], str]:
    """Most text has no null, with which docutils marks an escape."""
    return lambda text: stock(text) if "\0" in text else text[:]


def _encode(stock: Callable[[HTMLTranslator, str], str]) -> Callable[[HTMLTranslator, str], str]:
    """Most text has nothing to escape, and a search says so sooner than ``str.translate``."""
    table = HTMLTranslator.special_characters
    is_special = re.compile(f"[{re.escape(''.join(map(chr, table)))}]").search

    def encode(translator: HTMLTranslator, text: str) -> str:
        is_usual = type(text) is str and translator.special_characters is table
        return text if is_usual and not is_special(text) else stock(translator, text)

    return encode


def _starttag(stock: Callable[..., str]) -> Callable[..., str]:
    """Most tags have no attribute."""

    def starttag(
        translator: HTMLTranslator, node: Any, tagname: str, *args: Any, **options: Any
    ) -> str:
        own = getattr(node, "attributes", None)
        if options or len(args) > 1 or not own or own.get("classes") or own.get("ids"):
            return stock(translator, node, tagname, *args, **options)
        suffix: str = args[0] if args else "\n"
        return f"<{tagname.lower()}>{suffix}"

    return starttag


def _setup_child(parent: nodes.Node, child: nodes.Node) -> None:
    """docutils climbs the tree to the document up to four times."""
    child.parent = parent
    if (document := parent.document) is not None:
        child.document = document
        child.source = document.current_source if child.source is None else child.source
        child.line = document.current_line if child.line is None else child.line


def register(app: Sphinx) -> None:
    patch(app, nodes.Node, "setup_child", lambda _: _setup_child)
    patch(app, nodes.Text, "astext", _astext)
    patch(app, HTMLTranslator, "encode", _encode)
    patch(app, HTMLTranslator, "starttag", _starttag)
