"""Furo's sidebar, made once for the site in place of once for each page.

Sphinx copies the whole tree for every page and Furo parses it again, so the time grows with the
square of the number of pages. Yet two pages' sidebars differ only in how deep their links start
and in which entry is current.
"""

from __future__ import annotations

import re
from collections import defaultdict
from functools import cache
from html import escape, unescape
from typing import TYPE_CHECKING, Any
from urllib.parse import urljoin

from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.environment.adapters.toctree import global_toctree_for_doc
from sphinx.util.osutil import relative_uri

from benchpost.core import pipeline
from benchpost.core.builders import is_website

if TYPE_CHECKING:
    from sphinx.application import Sphinx

_TAG = re.compile(r"(</?(?:ul|li|a|input)\b[^>]*>)")
_LOCAL_HREF = re.compile(r'(?<=^<a class="reference internal" href=")[^"]*')
_NOWHERE = "_"
"""A page that is in no toctree."""


class Tree:
    """The sidebar of the page at ``uri``, which has no entry of its own."""

    def __init__(self, html: str, uri: str) -> None:
        self.parts = _TAG.split(html)
        self.links: dict[str, list[int]] = defaultdict(list)
        self.ancestors: dict[int, list[int]] = {}
        self.checkboxes: dict[int, int] = {}
        open_tags: list[int] = []
        for index, part in enumerate(self.parts):
            if part.startswith(("<ul", "<li")):
                open_tags.append(index)
            elif part.startswith(("</ul", "</li")):
                open_tags.pop()
            elif part.startswith("<input"):
                self.checkboxes[open_tags[-1]] = index
            elif href := _LOCAL_HREF.search(part):
                self.links[urljoin(f"/{uri}", unescape(href[0]))[1:]].append(index)
                self.ancestors[index] = open_tags.copy()
        self.seen_from = cache(self._seen_from)

    def _seen_from(self, folder: str) -> list[str]:
        parts = self.parts.copy()
        for target, places in self.links.items():
            href = escape(relative_uri(f"{folder}/{_NOWHERE}".lstrip("/"), target), quote=False)
            for index in places:
                parts[index] = f'<a class="reference internal" href="{href}">'
        return parts

    def for_page(self, uri: str) -> str:
        parts = self.seen_from(uri.rpartition("/")[0]).copy()
        places = self.links.get(uri, [])
        for index in {ancestor for place in places for ancestor in self.ancestors[place]}:
            parts[index] = _with_class(parts[index], "current")
            if box := self.checkboxes.get(index):
                parts[box] = parts[box].replace(" class=", ' checked="" class=', 1)
        for index in places:
            parts[index] = '<a class="current reference internal" href="#">'
        if places:
            item = self.ancestors[places[-1]][-1]
            parts[item] = parts[item].replace('">', ' current-page">')
        return "".join(parts)


def _render(builder: StandaloneHTMLBuilder) -> str:
    from furo.navigation import get_navigation_tree

    tree = global_toctree_for_doc(
        builder.env,
        _NOWHERE,
        builder,
        tags=builder.tags,
        includehidden=True,
        maxdepth=-1,
        titles_only=True,
    )
    html: str = get_navigation_tree(builder.render_partial(tree)["fragment"])
    return html


def _with_class(tag: str, name: str) -> str:
    if "class=" not in tag:
        return f'{tag[:-1]} class="{name}">'
    return re.sub(r'( has-children)?">', rf' {name}\1">', tag, count=1)


class _Sidebar:
    """Hides the tree from Furo's handler, and then adds it to whatever that has made."""

    def __init__(self) -> None:
        self.tree: Tree | None = None
        self.is_hidden = False

    def forget(self, *_: object) -> None:
        self.tree = None

    def hide(
        self, app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
    ) -> None:
        builder = app.builder
        if is_website(builder) and app.config.html_theme == "furo" and "toctree" in context:
            self.tree = self.tree or Tree(_render(builder), builder.get_target_uri(_NOWHERE))
            self.is_hidden, real = True, context["toctree"]
            context["toctree"] = lambda **options: "" if self.is_hidden else real(**options)

    def show(
        self, app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
    ) -> None:
        if self.is_hidden and self.tree:
            self.is_hidden = False
            context["furo_navigation_tree"] += self.tree.for_page(app.builder.get_target_uri(page))


def register(app: Sphinx) -> None:
    sidebar = _Sidebar()
    pipeline.PREPARE_WRITING.connect(app, sidebar.forget)
    pipeline.HIDE_SIDEBAR.connect(app, sidebar.hide)
    pipeline.SHOW_SIDEBAR.connect(app, sidebar.show)
