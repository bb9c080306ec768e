"""The ``{news}`` directive, which leaves a placeholder to fill once all pages are read."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from docutils import nodes
from docutils.parsers.rst import directives
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective

from benchpost.core import pipeline
from benchpost.core.compat import builder_of
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.pages import language_of
from benchpost.core.reporting import report, source_of
from benchpost.core.state import PageStore
from benchpost.news.gather import news
from benchpost.news.query import OPTIONS, Query, parse_query
from benchpost.news.rendering import Renderer
from benchpost.site import cards, pictures
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from pathlib import Path

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    from benchpost.news.model import Item

_STYLES = ("list", "cards")


@dataclass(frozen=True)
class Request:
    page: str
    query: Query
    style: str
    path: Path | None
    line: int | None


class Requests(PageStore[list[Request]]):
    name = "benchpost-news"


class pending_news(nodes.General, nodes.Element):  # noqa: N801  (as docutils names nodes)
    """Holds a ``request``."""


class NewsDirective(SphinxDirective):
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
    default_priority = pipeline.FILL_NEWS

    def run(self, **kwargs: object) -> None:
        if not Requests.of(self.env):
            return
        for node in list(self.document.findall(pending_news)):
            request, found = node["request"], news(self.env)
            lang = request.query.lang or language_of(self.env, request.page)
            renderer = Renderer(builder_of(self.env), request.page, lang)
            node.replace_self(renderer.news(found.select(request.query), request.style))


def _news_by_page(app: Sphinx) -> dict[str, list[object]]:
    env = app.env
    inputs: dict[str, list[object]] = {}
    for page, requests in sorted(Requests.of(env).items()):
        for request in requests:
            for typo in news(env).likely_typos(request.query, Kind.NEWS):
                report(env, replace(typo, path=request.path, line=request.line))
            selection = news(env).select(request.query)
            items = (*selection.shown, *selection.folded)
            inputs.setdefault(page, []).append([_shown(env, item) for item in items])
    return inputs


def _shown(env: BuildEnvironment, item: Item) -> object:
    return (
        replace(item, post=None, items=()),
        pictures.shown(env, item.image),
        item.post and cards.shown(env, item.post),
        [_shown(env, nested) for nested in item.items],
    )


def register(app: Sphinx) -> None:
    app.add_domain(Requests)
    app.add_node(pending_news)
    app.add_directive("news", NewsDirective)
    app.add_post_transform(FillNews)
    app.connect(PAGE_INPUTS, _news_by_page)
