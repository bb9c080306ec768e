"""The node of a card, which HTML lays out with a template."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes
from markupsafe import Markup

from benchpost.site.templating import fill

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.writers.html5 import HTML5Translator

PARTS = ("picture", "title", "details", "summary", "languages", "tags")


class card(nodes.container):  # noqa: N801  (as docutils names nodes)
    """A picture, if any, and a container of text. Each block names its ``card_part``.

    ``node["values"]`` holds what else the template is given, and ``node["lang"]`` its language.
    """


def _visit(translator: HTML5Translator, node: card) -> None:
    *picture, text = node.children
    parts, body = dict.fromkeys(PARTS, Markup()), translator.body
    for block in (*picture, *text.children):
        assert isinstance(block, nodes.Element)
        start = len(body)
        block.walkabout(translator)
        parts[block.get("card_part", "summary")] += Markup("".join(body[start:]))
        del body[start:]
    body.append(fill(translator.builder.env, "card.html", node["lang"], **node["values"], **parts))
    raise nodes.SkipNode


def register(app: Sphinx) -> None:
    app.add_node(card, html=(_visit, None))
