"""Spare the theme what it would work out again for each page, or for each build."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from docutils import nodes
from jinja2 import pass_environment
from sphinx import addnodes
from sphinx.builders.html._assets import _CascadingStyleSheet

from benchpost.core import cache, pipeline
from benchpost.core.speed.patching import patch

if TYPE_CHECKING:
    from collections.abc import Callable

    from jinja2 import Environment
    from sphinx.application import Sphinx
    from sphinx.builders import Builder

# The way from a page's table of contents to its first subheading: each node's class and child.
_FIRST_SUBHEADING = (
    *((nodes.bullet_list, 0), (nodes.list_item, 1)),
    *((nodes.bullet_list, 0), (nodes.list_item, 0)),
)


def _attribute_filter(stock: Callable[..., object]) -> Callable[..., object]:
    """Themes ask each style sheet for its file's name, and Jinja searches its classes for that."""

    @pass_environment
    def attr(templates: Environment, owner: object, name: str) -> object:
        if type(owner) is _CascadingStyleSheet and name == "filename":
            return owner.filename
        return stock(templates, owner, name)

    return attr


def _has_too_few_headings(stock: Callable[[Builder, str], bool]) -> Callable[[Builder, str], bool]:
    """Furo copies a page's table of contents, only to see whether it has a second level."""

    def has_too_few(builder: Builder, docname: str) -> bool:
        entry: Any = builder.env.tocs.get(docname)
        for kind, position in _FIRST_SUBHEADING:
            is_there = type(entry) is kind and len(entry) > position
            entry = entry[position] if is_there else None
        is_shown = type(entry) is addnodes.compact_paragraph
        is_cut = builder.env.metadata[docname].get("tocdepth")
        return stock(builder, docname) if is_cut or not is_shown else False

    return has_too_few


def _adapt_templates(app: Sphinx) -> None:
    if templates := getattr(getattr(app.builder, "templates", None), "environment", None):
        templates.bytecode_cache = cache.compiled_templates(app.builder, "theme-templates")
        templates.auto_reload = False  # Each include would look up its file's date.
        pipeline.PREPARE_WRITING.connect(app, lambda *_: templates.cache.clear())
        templates.filters["attr"] = _attribute_filter(templates.filters["attr"])
    if hasattr(furo := sys.modules.get("furo"), "has_not_enough_items_to_show_toc"):
        patch(app, furo, "has_not_enough_items_to_show_toc", _has_too_few_headings)


def register(app: Sphinx) -> None:
    pipeline.ADAPT_TO_BUILDER.connect(app, _adapt_templates)
