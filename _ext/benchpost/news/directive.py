"""The ``{news}`` directive. It leaves a placeholder, which is filled once all pages are read."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective

from benchpost.blog import cards
from benchpost.blog.cards import Cards
from benchpost.core import pipeline
from benchpost.core.compat import builder_of
from benchpost.core.inline import place_formulas, to_node
from benchpost.core.nodes import details, summary
from benchpost.core.pages import language_of
from benchpost.core.reporting import report, source_of
from benchpost.core.state import PageStore
from benchpost.news.gather import news, news_file
from benchpost.news.query import OPTIONS, Query, parse_query
from benchpost.pictures.sources import picture_inputs
from benchpost.site.links.targets import uri_if_any
from benchpost.site.posts import Post
from benchpost.util.inline import plain_text
from benchpost.util.labels import translate
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path

    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

    from benchpost.news.items import Item
    from benchpost.news.query import Selection
    from benchpost.util.inline import Inline

_STYLES = ("list", "cards")


@dataclass(frozen=True)
class Request:
    """What one ``{news}`` directive asks for, and where it is."""

    page: str
    query: Query
    style: str
    path: Path | None
    line: int | None


class Requests(PageStore[list[Request]]):
    """Each page's ``{news}`` directives."""

    name = "benchpost-news"


class pending_news(nodes.General, nodes.Element):  # noqa: N801  (as docutils names nodes)
    """Holds a ``request``."""


class NewsDirective(SphinxDirective):
    """Checks its options, and leaves a ``pending_news`` node."""

    option_spec = dict.fromkeys((*OPTIONS, "style"), directives.unchanged)

    def run(self) -> list[nodes.Node]:
        node = pending_news()
        self.set_source_info(node)
        query, problems = parse_query(self.options, Kind.NEWS)
        style = self.options.get("style", "list").strip()
        if style not in _STYLES:
            problems.append(Problem(Kind.NEWS, f'style is "{style}"', "make it list or cards"))
        for problem in problems:
            report(self.env, problem, node)
        node["request"] = Request(self.env.docname, query, style, *source_of(node))
        Requests.of(self.env).setdefault(self.env.docname, []).append(node["request"])
        return [node]


class FillNews(SphinxPostTransform):
    """Replace each ``pending_news`` node with its list or cards."""

    default_priority = pipeline.FILL_NEWS

    def run(self, **kwargs: object) -> None:
        if not Requests.of(self.env):
            return
        for node in list(self.document.findall(pending_news)):
            request, found = node["request"], news(self.env)
            lang = request.query.lang or language_of(self.env, request.page)
            renderer = Renderer(builder_of(self.env), request.page, lang)
            node.replace_self(renderer.news(found.select(request.query), request.style))


def news_by_page(app: Sphinx) -> dict[str, list[object]]:
    """The news that each page shows, so that it is rewritten when that changes."""
    env = app.env
    inputs: dict[str, list[object]] = {}
    for page, requests in sorted(Requests.of(env).items()):
        for request in requests:
            for typo in news(env).likely_typos(request.query, Kind.NEWS):
                report(env, replace(typo, path=request.path, line=request.line))
            selection = news(env).select(request.query)
            items = (*selection.shown, *selection.folded)
            inputs.setdefault(page, []).append([_displayed_values(env, item) for item in items])
    return inputs


def _displayed_values(env: BuildEnvironment, item: Item) -> object:
    return (
        replace(item, post=None, items=()),
        picture_inputs(env, item.image),
        item.post and cards.card_inputs(env, item.post),
        [_displayed_values(env, nested) for nested in item.items],
    )


class Renderer:
    """Makes the nodes for one page, with dates and labels in the given language."""

    def __init__(self, builder: Builder, page: str, lang: str) -> None:
        self.cards = Cards(builder, page)
        self.cards.lang = lang
        self._url = partial(uri_if_any, builder, page)

    def news(self, selection: Selection, style: str) -> nodes.container:
        """The selection as a list or as cards."""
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
    """An item as a ``Post``, which is what the card builder takes."""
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
