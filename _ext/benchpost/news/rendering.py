"""News as standard nodes, which every builder can show."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.core.nodes import details, summary
from benchpost.news.gather import news_file
from benchpost.site.cards import Cards
from benchpost.site.links.targets import uri_if_any
from benchpost.site.model import Post
from benchpost.site.phrases import place_formulas, to_node
from benchpost.util.inline import plain_text
from benchpost.util.labels import translate

if TYPE_CHECKING:
    from collections.abc import Iterable

    from sphinx.builders import Builder

    from benchpost.news.model import Item
    from benchpost.news.query import Selection
    from benchpost.util.inline import Inline


class Renderer:
    """Makes the nodes for one page, with dates and labels in the given language."""

    def __init__(self, builder: Builder, page: str, lang: str) -> None:
        self.cards = Cards(builder, page)
        self.cards.lang = lang
        self._url = partial(uri_if_any, builder, page)

    def news(self, selection: Selection, style: str) -> nodes.container:
        group = self._grid if style == "cards" else self._list
        result = nodes.container(classes=["bp-news"])
        if selection.shown:
            result += group(selection.shown)
        if selection.folded:
            result += details(
                "", summary("", translate("More news", self.cards.lang)), group(selection.folded)
            )
        if not result.children:
            result += nodes.paragraph("", translate("No news yet.", self.cards.lang))
        return result

    def _list(self, items: Iterable[Item]) -> nodes.Element:
        return nodes.bullet_list("", *map(self._list_item, items), bullet="-")

    def _list_item(self, item: Item) -> nodes.list_item:
        if item.is_post and item.post:
            return self.cards.list_item(item.post)
        date = [self.cards.date(item.date), nodes.Text(" ")] if item.date else []
        words = self._words(item, item.line(self._url))
        line = nodes.paragraph("", "", *date, words, *self.cards.marks(_as_post(item)))
        return nodes.list_item("", line, *self._nested(item))

    def _grid(self, items: Iterable[Item]) -> nodes.Element:
        return nodes.container("", *map(self._card, items), classes=["bp-cards"])

    def _card(self, item: Item) -> nodes.container:
        if item.is_post and item.post:
            return self.cards.card(item.post)
        title: list[nodes.Element] = []
        text: list[nodes.Element] = []
        if item.label:
            label = nodes.strong("", "", self._words(item, item.linked_label(self._url)))
            title.append(nodes.paragraph("", "", label, classes=["bp-card-title"]))
        if item.text:
            words = self._words(item, item.linked_text(self._url))
            text.append(nodes.paragraph("", "", words, classes=["bp-card-summary"]))
        elif item.post:
            text += self.cards.summary(item.post)
        return self.cards.assemble(_as_post(item), item.target, title, text + self._nested(item))

    def _nested(self, item: Item) -> list[nodes.Element]:
        return [self._list(item.items)] if item.items else []

    def _words(self, item: Item, inline: Inline) -> nodes.Element:
        words = self.cards.in_language(item.lang, *map(to_node, inline))
        place_formulas(words, news_file(self.cards.env), item.line_number)
        return words


def _as_post(item: Item) -> Post:
    """An entry in the form that the parts of a card take."""
    return Post(
        "",
        plain_text(item.label),
        item.date,
        authors=item.authors,
        tags=item.tags,
        image=item.image,
        pinned=item.pinned,
        status=item.status,
    )
