"""Write the index and the pages of tags, authors and years, but only those that changed."""

from __future__ import annotations

import posixpath
from dataclasses import replace
from functools import cache, partial
from html import escape
from typing import TYPE_CHECKING, Any

from docutils.utils import new_document
from sphinx.util.logging import suppress_logging

from benchpost.base.files import digest_of
from benchpost.blog import listings
from benchpost.blog.rendering import fill, move_links, to_html
from benchpost.core import pipeline
from benchpost.core.builders import website_builder
from benchpost.core.cache import folder as cache_folder
from benchpost.core.ledger import PAGE_INPUTS, is_current
from benchpost.core.pages import GENERATED, generated
from benchpost.site import cards
from benchpost.site.links.targets import Output, uri
from benchpost.site.posts import catalogue, introduction, layout
from benchpost.site.survey import survey

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.builders.html import StandaloneHTMLBuilder
    from sphinx.environment import BuildEnvironment

    from benchpost.blog.listings import Listing


def has_blog(env: BuildEnvironment) -> bool:
    return bool(survey(env).posts or introduction(env))


def planned(env: BuildEnvironment) -> dict[str, Listing]:
    if not has_blog(env):
        return {}
    taken = {*env.found_docs, *env.config.html_additional_pages}
    return listings.plan(catalogue(env), layout(env), env.config.benchpost_posts_per_page, taken)


class _Writer:
    def __init__(self, builder: StandaloneHTMLBuilder) -> None:
        self.builder = builder
        self.env = builder.env
        self.layout = layout(self.env)
        self.catalogue = catalogue(self.env)
        self.generated = generated(self.env)
        # A post is on many pages, so its card is made once and only its links are changed.
        self.nowhere = f"{self.layout.root}_/_"
        self.card = cache(self._card)
        self.card_digest = cache(self._card_digest)

    def inputs(self, listing: Listing) -> object:
        posts = [self.card_digest(post.docname) for post in listing.posts]
        links = self._browse(listing), self._all_posts(), self._feed(listing)
        return replace(listing, posts=()), posts, links

    def body(self, listing: Listing, page: str, opening: str = "") -> str:
        made_for, here = map(self.builder.get_target_uri, (self.nowhere, page))
        html = [move_links(self.card(post.docname), made_for, here) for post in listing.posts]
        feed = self._feed(listing)
        return fill(
            "listing.html",
            listing=listing,
            opening=opening,
            cards=html,
            browse=self._browse(listing),
            all_posts=self._all_posts(),
            feed=feed and uri(self.builder, page, Output(feed)),
            url=partial(self.builder.get_relative_uri, page),
        )

    def opening(self, docname: str) -> str:
        builder = self.builder
        with suppress_logging():  # The README is a page too, and has given its warnings.
            document = self.env.get_and_resolve_doctree(docname, builder, tags=builder.tags)
            html = to_html(builder, docname, document)
        return move_links(html, *map(builder.get_target_uri, (docname, self.layout.index)))

    def _all_posts(self) -> str:
        is_users = self.layout.index in self.env.found_docs
        return self.layout.page(1) if is_users else self.layout.index

    def _feed(self, listing: Listing) -> str:
        path = f"{self.layout.root}atom.xml" if listing.number else f"{listing.name}.xml"
        return path if path in self.generated else ""

    def _browse(self, listing: Listing) -> dict[str, list[tuple[str, str, int]]]:
        if listing.number != 1:
            return {}
        kinds = {
            "Tags": (self.layout.tag, self.catalogue.tags.items()),
            "Authors": (self.layout.author, self.catalogue.authors.items()),
            "Years": (self.layout.year, list(reversed(self.catalogue.years.items()))),
        }
        return {
            label: [(page(slug), group.name, len(group.posts)) for slug, group in groups]
            for label, (page, groups) in kinds.items()
            if groups
        }

    def _card_digest(self, docname: str) -> str:
        return digest_of(cards.shown(self.env, self.catalogue.by_docname[docname]))

    def _card(self, docname: str) -> str:
        post, page = self.catalogue.by_docname[docname], self.nowhere
        document = new_document(page, self.builder.docsettings)
        document += cards.Cards(self.builder, page).card(post, heading="h2")
        with suppress_logging():  # The post's own page reports a broken formula.
            return to_html(self.builder, page, document)


def _frame_digest(builder: StandaloneHTMLBuilder, page: str, scratch: Path) -> str:
    """Whatever the theme puts around a page shows in an empty one."""
    builder.handle_page(page, _context("", ""), outfilename=scratch)
    return digest_of((scratch.read_bytes(), builder.build_info.config_hash))


def _context(title: str, body: str) -> dict[str, Any]:
    return {"title": escape(title), "body": body, "meta": {}, "metatags": "", "parents": []}


def _collect(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    builder = website_builder(app)
    wanted = planned(app.env) if builder else {}
    if not builder or not wanted:
        return
    writer = _Writer(builder)
    frame = _frame_digest(builder, next(iter(wanted)), cache_folder(app) / "frame.html")
    # It changes with the settings for reading, such as those of formulas in summaries.
    last_full_read = app.env.all_docs[app.config.root_doc]
    for name, listing in wanted.items():
        readme = introduction(app.env) if listing.number == 1 else ""
        opening = writer.opening(readme) if readme else ""
        title = app.env.titles[readme].astext() if "<h1" in opening else listing.title
        inputs = frame, last_full_read, opening, title, writer.inputs(listing)
        if not is_current(app, builder.get_output_path(name), inputs):
            yield name, _context(title, writer.body(listing, name, opening)), "page.html"


def _readme_inputs(app: Sphinx) -> dict[str, object]:
    builder, readme = website_builder(app), introduction(app.env)
    index = planned(app.env).get(layout(app.env).index) if builder and readme else None
    return {readme: _Writer(builder).inputs(index)} if builder and index else {}


def _list_on_readme(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Links and search results lead to the README's own page, so it is the index too."""
    builder = website_builder(app)
    if builder and doctree is not None and page == introduction(app.env):
        if not (index := planned(app.env).get(layout(app.env).index)):
            return
        context["body"] = _Writer(builder).body(index, page, context["body"])
        if context.get("pageurl"):
            address = builder.get_target_uri(index.name)
            context["pageurl"] = posixpath.join(app.config.html_baseurl, address)


def register(app: Sphinx) -> None:
    app.connect(GENERATED, lambda app: planned(app.env))
    app.connect(PAGE_INPUTS, _readme_inputs)
    pipeline.WRITE_GENERATED_PAGES.connect(app, _collect)
    pipeline.DECORATE_PAGE.connect(app, _list_on_readme)
