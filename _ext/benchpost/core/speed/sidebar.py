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

from furo.navigation import get_navigation_tree
from sphinx.environment.adapters.toctree import global_toctree_for_doc
from sphinx.util.osutil import relative_uri

from benchpost.core import pipeline
from benchpost.core.builders import is_website

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.builders.html import StandaloneHTMLBuilder

_TAG = re.compile(r"(</?(?:ul|li|a|input)\b[^>]*>)")
_LOCAL_HREF = re.compile(r'(?<=^<a class="reference internal" href=")[^"]*')
_LINK = '<a class="reference internal" href="{}">'
_NOWHERE = "_"
"""A page that is in no toctree."""


class Tree:
    """The sidebar of the page at ``uri``, which has no entry of its own."""

    def __init__(self, html: str, uri: str) -> None:
        self.parts = _TAG.split(html)
        self.links: dict[str, list[int]] = defaultdict(list)
        self.fragments: dict[int, str] = {}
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
                path, mark, anchor = href[0].partition("#")
                self.links[urljoin(f"/{uri}", unescape(path))[1:]].append(index)
                self.fragments[index] = mark + anchor
                self.ancestors[index] = open_tags.copy()
        self.parts_for_folder = cache(self._parts_for_folder)

    def _parts_for_folder(self, folder: str) -> list[str]:
        parts = self.parts.copy()
        for target, places in self.links.items():
            href = escape(relative_uri(f"{folder}/{_NOWHERE}".lstrip("/"), target), quote=False)
            for index in places:
                parts[index] = _LINK.format(href + self.fragments[index])
        return parts

    def for_page(self, uri: str) -> str:
        parts = self.parts_for_folder(uri.rpartition("/")[0]).copy()
        places = []
        for index in self.links.get(uri, []):
            if fragment := self.fragments[index]:  # A second title on the page is never current.
                parts[index] = _LINK.format(fragment)
            else:
                places.append(index)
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

    def __init__(self, builder: StandaloneHTMLBuilder) -> None:
        self.builder = builder
        self.tree: Tree | None = None
        self.is_hidden = False

    def forget(self, *_: object) -> None:
        self.tree = None

    def hide(
        self, app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
    ) -> None:
        builder = self.builder
        if "toctree" in context:
            self.tree = self.tree or Tree(_render(builder), builder.get_target_uri(_NOWHERE))
            self.is_hidden, real = True, context["toctree"]
            context["toctree"] = lambda **options: "" if self.is_hidden else real(**options)

    def show(
        self, app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
    ) -> None:
        if self.is_hidden and self.tree:
            self.is_hidden = False
            context["furo_navigation_tree"] += self.tree.for_page(app.builder.get_target_uri(page))


def render_once(app: Sphinx) -> None:
    """Give each page an adjusted copy of one sidebar, if the theme is Furo."""
    if not (is_website(app.builder) and app.config.html_theme == "furo"):
        return
    sidebar = _Sidebar(app.builder)
    app.connect("write-started", sidebar.forget)
    pipeline.HIDE_SIDEBAR.connect(app, sidebar.hide)
    pipeline.SHOW_SIDEBAR.connect(app, sidebar.show)
