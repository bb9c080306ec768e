"""A post, or anything like one, as a card of standard nodes that every builder can show."""

from __future__ import annotations

from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from docutils import nodes
from markupsafe import Markup

from benchpost.core.builders import is_website
from benchpost.core.inline import badges, place_formulas, to_node
from benchpost.core.nodes import html_block, html_inline
from benchpost.core.pages import generated, language_of
from benchpost.core.templates import fill
from benchpost.pictures.sources import (
    THUMBNAIL,
    picture_inputs,
)
from benchpost.site.layout import layout
from benchpost.site.links.targets import External, Page, locate, uri_if_any
from benchpost.site.posts import slug, status_label
from benchpost.site.survey import page_status
from benchpost.util.inline import Span
from benchpost.util.labels import translate
from benchpost.util.languages import direction, own_name, primary
from benchpost.util.urls import host_name, is_web_address

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment
    from sphinx.writers.html5 import HTML5Translator

    from benchpost.site.links.targets import Target
    from benchpost.site.posts import Author, Post, Run, Translation
    from benchpost.util.dates import PostDate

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


MAX_NAMES = 3


def target_of(env: BuildEnvironment, post: Post | Translation) -> Target | None:
    """Where a post's title leads."""
    if post.link:
        return locate(env, post.docname, post.link)
    return Page(post.docname) if post.docname in env.all_docs else None


def card_inputs(env: BuildEnvironment, post: Post) -> object:
    """All that a card depends on, for ``PAGE_INPUTS``."""
    hrefs = [run.href for runs in post.excerpt for run in runs if run.href]
    return (
        post.digest,
        picture_inputs(env, post.image),
        target_of(env, post),
        [
            (other.lang, target_of(env, other), page_status(env, other.docname))
            for other in post.translations
        ],
        [locate(env, post.docname, href) for href in hrefs],
    )


def short_names(authors: Sequence[Author], lang: str) -> str:
    """The names, or the first of many."""
    if len(authors) > MAX_NAMES:
        return translate("{author} et al.", lang, author=authors[0].name)
    return ", ".join(author.name for author in authors)


class Cards:
    """Makes the nodes for one page. Use it once all pages are read, as in a post-transform."""

    def __init__(self, builder: Builder, page: str) -> None:
        self.builder = builder
        self.env = builder.env
        self.page = page
        self.lang = language_of(self.env, page)

    def grid(self, posts: Iterable[Post]) -> nodes.container:
        return nodes.container("", *map(self.card, posts), classes=["bp-cards"])

    def card(self, post: Post, *, heading: str = "") -> nodes.container:
        """Picture, title, date, authors and summary. ``heading`` is a tag such as ``h2``."""
        title: nodes.Element = nodes.paragraph("", "", nodes.strong("", "", self.title(post)))
        if heading:
            title = html_block("", nodes.inline("", "", self.title(post)), tag=heading)
        title["classes"].append("bp-card-title")
        return self.assemble(post, target_of(self.env, post), [title], self.summary(post))

    def assemble(
        self,
        post: Post,
        target: Target | None,
        title: Sequence[nodes.Element],
        summary: Sequence[nodes.Element],
    ) -> nodes.container:
        """A card with this title and summary, whose other parts come from ``post``."""
        picture = self.picture(post)
        text: dict[str, Sequence[nodes.Element]] = {
            "title": title,
            "details": self.details(post, target),
            "summary": summary,
            "languages": self.languages(post),
            "tags": self.tags(post),
        }
        for part, blocks in {"picture": picture, **text}.items():
            for block in blocks:
                block["card_part"] = part
        body = nodes.container("", *chain(*text.values()), classes=["bp-card-text"])
        result = card("", *picture, body, classes=["bp-card"])
        if self.builder.format == "html":
            result["lang"] = self.lang
            result["values"] = {"post": post, "url": uri_if_any(self.builder, self.page, target)}
        return result

    def list_item(self, post: Post) -> nodes.list_item:
        """The date and the title on one line."""
        date = [self.date(post.date), nodes.Text(" ")] if post.date else []
        return nodes.list_item(
            "", nodes.paragraph("", "", *date, self.title(post), *self.marks(post))
        )

    def title(self, post: Post) -> nodes.Node:
        return self.link(
            target_of(self.env, post), self.in_language(post.lang, nodes.Text(post.title))
        )

    def date(self, date: PostDate) -> nodes.Element:
        attributes = {"datetime": date.isoformat()}
        text = date.format(self.lang)
        return html_inline("", text, tag="time", html_attributes=attributes, classes=["bp-date"])

    def marks(self, post: Post) -> list[nodes.Node]:
        """That the post is pinned, or is seen only in a preview."""
        pinned = translate("Pinned", self.lang) if post.pinned else None
        return badges(status_label(post.status, self.lang), pinned)

    def details(self, post: Post, target: Target | None) -> list[nodes.paragraph]:
        """The date, the authors, and the host of a link that leaves the site."""
        parts: list[nodes.Node] = [self.date(post.date)] if post.date else []
        host = host_name(target.url) if isinstance(target, External) else ""
        for fact in filter(None, (short_names(post.authors, self.lang), host)):
            parts.append(nodes.Text((" · " if parts else "") + fact))
        parts += self.marks(post)
        return [nodes.paragraph("", "", *parts, classes=["bp-card-details"])] if parts else []

    def summary(self, post: Post) -> list[nodes.paragraph]:
        lines = ([self._run(post, run) for run in runs] for runs in post.excerpt)
        return [
            nodes.paragraph("", "", self.in_language(post.lang, *line), classes=["bp-card-summary"])
            for line in lines
        ]

    def languages(self, post: Post) -> list[nodes.paragraph]:
        before, _, after = translate("Also in {languages}", self.lang).partition("{languages}")
        line = nodes.paragraph(classes=["bp-card-details"])
        for other in post.translations:
            name = self.in_language(other.lang, nodes.Text(own_name(other.lang)))
            line += nodes.Text(" · " if line.children else before)
            line += self.link(target_of(self.env, other), name)
            if (status := page_status(self.env, other.docname)) != post.status:
                line += badges(status_label(status, self.lang))
        line += nodes.Text(after)
        return [line] if post.translations else []

    def tags(self, post: Post) -> list[nodes.paragraph]:
        """Each leads to its page, where the website has one."""
        if not post.tags or not is_website(self.builder):
            return []
        line = nodes.paragraph(classes=["bp-tags"])
        for tag in post.tags:
            page = layout(self.env).tag(slug(tag))
            has_page = page in self._generated or page in self.env.all_docs
            line += [self.link(Page(page) if has_page else None, nodes.Text(tag)), nodes.Text(" ")]
        return [line]

    @cached_property
    def _generated(self) -> frozenset[str]:
        return generated(self.env)

    def picture(self, post: Post) -> list[nodes.Element]:
        is_remote = is_web_address(post.image)
        # Other builders would have to fetch or convert it, for the sake of a thumbnail.
        can_show = self.builder.name in ("html", "dirhtml", "singlehtml") or (
            self.builder.name == "pdf" and not is_remote
        )
        if not post.image or not can_show:
            return []
        candidates = {"?" if is_remote else "*": post.image}
        image = nodes.image("", uri=post.image, candidates=candidates, alt="", loading="lazy")
        image["classes"].append(THUMBNAIL)
        return [nodes.container("", image, classes=["bp-card-picture"])]

    def link(self, target: Target | None, *content: nodes.Node) -> nodes.Element:
        """A reference, or its bare text where this output has nothing to refer to."""
        if url := uri_if_any(self.builder, self.page, target):
            return nodes.reference("", "", *content, refuri=url, internal="//" not in url)
        return nodes.inline("", "", *content)

    def in_language(self, lang: str, *content: nodes.Node) -> nodes.Element:
        """Text that names its language, if that is not the page's."""
        if primary(lang) in ("", primary(self.lang)):
            return nodes.inline("", "", *content)
        attributes = {"lang": lang}
        if direction(lang) != direction(self.lang):
            attributes["dir"] = direction(lang)
        return html_inline("", "", *content, tag="span", html_attributes=attributes)

    def _run(self, post: Post, run: Run) -> nodes.Node:
        part: str | Span = run.text
        for style in reversed(run.styles):
            part = Span(style, (part,))
        node = to_node(part)
        if "math" in run.styles:
            place_formulas(node, self.env.doc2path(post.docname), 1)
        return self.link(locate(self.env, post.docname, run.href), node) if run.href else node
