"""A post, or anything like one, as standard nodes that every builder can show."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.base.inline import Span
from benchpost.base.languages import own_name, primary
from benchpost.base.urls import is_web_address
from benchpost.core.nodes import html_block, html_inline
from benchpost.site import pictures
from benchpost.site.links.targets import Page, locate, uri_if_any
from benchpost.site.phrases import place_formulas, to_node
from benchpost.site.survey import survey

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

    from benchpost.base.dates import PostDate
    from benchpost.site.links.targets import Target
    from benchpost.site.model import Author, Post, Run, Status, Translation

MAX_NAMES = 3
STATUS_LABELS = {"draft": "Draft", "scheduled": "Scheduled"}


def page_status(env: BuildEnvironment, docname: str) -> Status:
    """Whether a page of any kind is published, or is shown only because this is a preview."""
    found = survey(env)
    if post := found.posts.get(docname):
        return post.status
    return "draft" if docname in found.drafts else "published"


def badges(*labels: str | None) -> list[nodes.Node]:
    """A space and a small boxed label, for each label that is not empty."""
    boxes = (nodes.inline("", label, classes=["bp-badge"]) for label in labels if label)
    return [node for box in boxes for node in (nodes.Text(" "), box)]


def target_of(env: BuildEnvironment, post: Post | Translation) -> Target | None:
    """Where a post's title leads."""
    if post.link:
        return locate(env, post.docname, post.link)
    return Page(post.docname) if post.docname in env.all_docs else None


def shown(env: BuildEnvironment, post: Post) -> object:
    """All that a card depends on, for ``PAGE_INPUTS``."""
    hrefs = [run.href for runs in post.excerpt for run in runs if run.href]
    return (
        (post.title, post.date, post.authors, post.excerpt, post.lang, post.pinned, post.status),
        pictures.site_path(env, post.image),
        target_of(env, post),
        [
            (other.lang, target_of(env, other), page_status(env, other.docname))
            for other in post.translations
        ],
        [locate(env, post.docname, href) for href in hrefs],
    )


def short_names(authors: Sequence[Author]) -> str:
    names = [author.name for author in authors]
    return f"{names[0]} et al." if len(names) > MAX_NAMES else ", ".join(names)


class Cards:
    """Makes the nodes for one page. Use it once all pages are read, as in a post-transform."""

    def __init__(self, builder: Builder, page: str) -> None:
        self.builder = builder
        self.env = builder.env
        self.page = page
        self.lang: str = builder.config.language

    def grid(self, posts: Iterable[Post]) -> nodes.container:
        return nodes.container("", *map(self.card, posts), classes=["bp-cards"])

    def card(self, post: Post, *, heading: str = "") -> nodes.container:
        """Picture, title, date, authors and summary. ``heading`` is a tag such as ``h2``."""
        title: nodes.Element = nodes.paragraph("", "", nodes.strong("", "", self.title(post)))
        if heading:
            title = html_block("", nodes.inline("", "", self.title(post)), tag=heading)
        title["classes"].append("bp-card-title")
        text = [title, *self.details(post), *self.summary(post), *self.languages(post)]
        body = nodes.container("", *text, classes=["bp-card-text"])
        return nodes.container("", *self.picture(post), body, classes=["bp-card"])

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
        return badges(STATUS_LABELS.get(post.status), "Pinned" if post.pinned else None)

    def details(self, post: Post) -> list[nodes.paragraph]:
        parts: list[nodes.Node] = [self.date(post.date)] if post.date else []
        if post.authors:
            parts.append(nodes.Text((" · " if parts else "") + short_names(post.authors)))
        parts += self.marks(post)
        return [nodes.paragraph("", "", *parts, classes=["bp-card-details"])] if parts else []

    def summary(self, post: Post) -> list[nodes.paragraph]:
        lines = ([self._run(post, run) for run in runs] for runs in post.excerpt)
        return [
            nodes.paragraph("", "", self.in_language(post.lang, *line), classes=["bp-card-summary"])
            for line in lines
        ]

    def languages(self, post: Post) -> list[nodes.paragraph]:
        line = nodes.paragraph(classes=["bp-card-details"])
        for other in post.translations:
            name = self.in_language(other.lang, nodes.Text(own_name(other.lang)))
            line += nodes.Text(" · " if line.children else "Also in ")
            line += self.link(target_of(self.env, other), name)
            if (status := page_status(self.env, other.docname)) != post.status:
                line += badges(STATUS_LABELS.get(status))
        return [line] if line.children else []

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
        return html_inline("", "", *content, tag="span", html_attributes={"lang": lang})

    def _run(self, post: Post, run: Run) -> nodes.Node:
        part: str | Span = run.text
        for style in reversed(run.styles):
            part = Span(style, (part,))
        node = to_node(part)
        if "math" in run.styles:
            place_formulas(node, self.env.doc2path(post.docname), 1)
        return self.link(locate(self.env, post.docname, run.href), node) if run.href else node
