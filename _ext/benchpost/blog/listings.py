"""The generated pages: the index, and a page for each tag, author and year."""

from __future__ import annotations

import posixpath
from dataclasses import dataclass, replace
from functools import cache, partial
from html import escape
from typing import TYPE_CHECKING, Any

from docutils.utils import new_document
from sphinx.util.logging import suppress_logging

from benchpost.blog import cards
from benchpost.blog.catalogue import catalogue, other_pages
from benchpost.blog.profiles import portraits
from benchpost.blog.rendering import add_below_title, move_links, to_html
from benchpost.core import pipeline
from benchpost.core.builders import website_builder
from benchpost.core.cache import folder as cache_folder
from benchpost.core.ledger import PAGE_INPUTS, is_current
from benchpost.core.pages import GENERATED, generated, language_of
from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from
from benchpost.core.templates import fill, user_templates_digest
from benchpost.site.layout import introduction, layout
from benchpost.site.links.targets import Output, uri
from benchpost.site.survey import survey
from benchpost.util.files import digest_of
from benchpost.util.labels import translatable, translate

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence
    from pathlib import Path

    from docutils import nodes
    from sphinx.application import Sphinx
    from sphinx.builders.html import StandaloneHTMLBuilder
    from sphinx.environment import BuildEnvironment

    from benchpost.site.layout import Layout
    from benchpost.site.posts import Author, Catalogue, Group, Post

TITLE = translatable("Blog")
MOST_USED = 12
_NEARBY_PAGES = 2


@dataclass(frozen=True)
class Listing:
    name: str
    title: str
    posts: tuple[Post, ...]
    number: int = 0
    """Which page of the index this is, or 0 for the page of a tag, author or year."""
    pages: tuple[str, ...] = ()
    """The names of all pages of the index."""
    author: Author | None = None

    @property
    def pager(self) -> list[int | None]:
        """The page numbers to offer, with None for each gap."""
        last = len(self.pages)
        nearby = range(self.number - _NEARBY_PAGES, self.number + _NEARBY_PAGES + 1)
        result: list[int | None] = []
        before = 0
        for number in sorted({1, last, *(n for n in nearby if 1 <= n <= last)}):
            result += [None, number] if number > before + 1 else [number]
            before = number
        return result


def most_used(groups: Mapping[str, Group]) -> list[str]:
    """The slugs of the largest groups. They are in order of name, which a new post keeps."""
    return sorted(sorted(groups, key=lambda slug: -len(groups[slug].posts))[:MOST_USED])


def _plan(
    catalogue: Catalogue, layout: Layout, per_page: int, lang: str, *, has_own_index: bool
) -> dict[str, Listing]:
    """The listings by name, with their titles in a language."""
    posts = sorted(catalogue.posts, key=lambda post: not post.pinned)
    chunks = [tuple(posts[n : n + per_page]) for n in range(0, len(posts), per_page)] or [()]
    first = layout.page(1) if has_own_index else layout.index
    pages = (first, *map(layout.page, range(2, len(chunks) + 1)))
    listings = [Listing(first, translate(TITLE, lang), chunks[0], 1, pages)]
    for number, chunk in enumerate(chunks[1:], 2):
        title = translate("Blog, page {number}", lang, number=number)
        listings.append(Listing(layout.page(number), title, chunk, number, pages))
    for slug, group in catalogue.tags.items():
        title = translate("Posts tagged “{tag}”", lang, tag=group.name)
        listings.append(Listing(layout.tag(slug), title, group.posts))
    for slug, group in catalogue.authors.items():
        title = translate("Posts by {author}", lang, author=group.name)
        author = catalogue.people[slug]
        listings.append(Listing(layout.author(slug), title, group.posts, author=author))
    for year, group in catalogue.years.items():
        title = translate("Posts from {year}", lang, year=year)
        listings.append(Listing(layout.year(year), title, group.posts))
    return {listing.name: listing for listing in listings}


def has_blog(env: BuildEnvironment) -> bool:
    return bool(survey(env).posts or introduction(env))


def _listings(env: BuildEnvironment) -> dict[str, Listing]:
    if not has_blog(env):
        return {}
    blog, lang = layout(env), env.config.language
    per_page, has_own_index = env.config.benchpost_posts_per_page, _is_written(env, blog.index)
    return _plan(catalogue(env), blog, per_page, lang, has_own_index=has_own_index)


def _is_written(env: BuildEnvironment, name: str) -> bool:
    return name in env.found_docs or name in env.config.html_additional_pages


def planned(env: BuildEnvironment) -> dict[str, Listing]:
    """The listings to generate: those whose names no page of the user's has."""
    return {name: one for name, one in _listings(env).items() if not _is_written(env, name)}


@known_from(Phase.RESOLVE)
def _introduced(env: BuildEnvironment) -> dict[str, Listing]:
    """The listings that follow the text of a page: the blog's README, or an author's own page."""
    found = {n: one for n, one in _listings(env).items() if one.author and n in env.found_docs}
    if (readme := introduction(env)) and (index := planned(env).get(layout(env).index)):
        found[readme] = index
    return found


class _Writer:
    def __init__(self, builder: StandaloneHTMLBuilder, lang: str = "") -> None:
        self.builder = builder
        self.env = builder.env
        self.layout = layout(self.env)
        self.catalogue = catalogue(self.env)
        self.generated = generated(self.env)
        # A post is on many pages, so its card is made once and only its links are changed.
        self.nowhere = f"{self.layout.root}_/_"
        self.cards = cards.Cards(builder, self.nowhere)
        self.cards.lang = self.lang = lang or builder.config.language
        self.card = cache(self._card)
        self.card_in = cache(self._card_in)
        self.card_digest = cache(self._card_digest)

    def inputs(self, listing: Listing) -> object:
        posts = [self.card_digest(post.docname) for post in listing.posts]
        links = self._filters(), self._browse(listing), self._all_posts(), self._feed(listing)
        portrait = listing.author and cards.card_inputs(
            self.env, portraits(self.env)[listing.author.slug]
        )
        return replace(listing, posts=()), posts, links, portrait

    def body(self, listing: Listing, page: str, opening: str = "") -> str:
        here = self.builder.get_target_uri(page)
        html = [self.card_in(posixpath.dirname(here), post.docname) for post in listing.posts]
        feed = self._feed(listing)
        if listing.author and not opening:  # An author's own page has it below its title.
            opening = self.profile(listing.author, page)
        return fill(
            self.env,
            "listing.html",
            self.lang,
            listing=listing,
            opening=opening,
            cards=html,
            filters=self._filters(),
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

    def profile(self, author: Author, page: str) -> str:
        portrait = portraits(self.env)[author.slug]
        picture = self._html(self.cards.picture(portrait))
        bio = self._html(self.cards.summary(portrait))
        html = fill(self.env, "profile.html", self.lang, author=author, picture=picture, bio=bio)
        return move_links(html, *map(self.builder.get_target_uri, (self.nowhere, page)))

    def _filters(self) -> list[tuple[str, list[tuple[str, str]], bool]]:
        """Each row's heading and links, and whether it leaves some out.

        They have no counts, or each new post would change every listing.
        """
        tags, years = self.catalogue.tags, self.catalogue.years
        chosen = [(self.layout.tag(slug), tags[slug].name) for slug in most_used(tags)]
        rows = [
            (translate("Tags", self.lang), chosen, len(chosen) < len(tags)),
            (translate("Years", self.lang), [(self.layout.year(y), y) for y in years][::-1], False),
        ]
        return [row for row in rows if row[1]]

    def _browse(self, listing: Listing) -> dict[str, list[tuple[str, str, int]]]:
        if listing.number != 1:
            return {}
        years = list(reversed(self.catalogue.years.items()))
        kinds = {
            translate("Tags", self.lang): (self.layout.tag, self.catalogue.tags.items()),
            translate("Authors", self.lang): (self.layout.author, self.catalogue.authors.items()),
            translate("Years", self.lang): (
                self.layout.year,
                years,
            ),
        }
        return {
            label: [(page(slug), group.name, len(group.posts)) for slug, group in groups]
            for label, (page, groups) in kinds.items()
            if groups
        }

    def _card_digest(self, docname: str) -> str:
        return digest_of(cards.card_inputs(self.env, self.catalogue.by_docname[docname]))

    def _card(self, docname: str) -> str:
        return self._html([self.cards.card(self.catalogue.by_docname[docname], heading="h2")])

    def _card_in(self, folder: str, docname: str) -> str:
        made_for = self.builder.get_target_uri(self.nowhere)
        return move_links(self.card(docname), made_for, posixpath.join(folder, "_"))

    def _html(self, blocks: Sequence[nodes.Element]) -> str:
        document = new_document(self.nowhere, self.builder.docsettings)
        document += blocks
        with suppress_logging():  # The post's own page reports a broken formula.
            return to_html(self.builder, self.nowhere, document)


def _frame_digest(builder: StandaloneHTMLBuilder, page: str, scratch: Path) -> str:
    """Whatever the theme puts around a page shows in an empty one."""
    builder.handle_page(page, _context("", ""), outfilename=scratch)
    templates = user_templates_digest(builder.env)
    return digest_of((scratch.read_bytes(), builder.build_info.config_hash, templates))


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
        title = other_pages(app.env)[readme].title if "<h1" in opening else listing.title
        read_at = app.env.all_docs.get(readme)  # Its pictures may change under the same names.
        inputs = frame, last_full_read, read_at, opening, title, writer.inputs(listing)
        if not is_current(app, builder.get_output_path(name), inputs):
            yield name, _context(title, writer.body(listing, name, opening)), "page.html"


def _introduction_inputs(app: Sphinx) -> dict[str, object]:
    builder = website_builder(app)
    if not builder or not _introduced(app.env):
        return {}
    writer = _Writer(builder)
    return {page: writer.inputs(listing) for page, listing in _introduced(app.env).items()}


def _add_profile(app: Sphinx, doctree: nodes.document, page: str) -> None:
    builder = website_builder(app)
    if builder and (listing := _introduced(app.env).get(page)) and listing.author:
        writer = _Writer(builder, language_of(app.env, page))
        add_below_title(doctree, writer.profile(listing.author, page))


def _list_below_introduction(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: nodes.document | None
) -> None:
    """Links and search results lead to the README's own page, so it is the index too."""
    builder = website_builder(app)
    if builder and doctree is not None and (listing := _introduced(app.env).get(page)):
        writer = _Writer(builder, language_of(app.env, page))
        context["body"] = writer.body(listing, page, context["body"])
        if context.get("pageurl"):
            address = builder.get_target_uri(listing.name)
            context["pageurl"] = posixpath.join(app.config.html_baseurl, address)


def register(app: Sphinx) -> None:
    app.connect(GENERATED, lambda app: planned(app.env))
    app.connect(PAGE_INPUTS, _introduction_inputs)
    app.connect("html-collect-pages", _collect)
    pipeline.ADD_BELOW_TITLE.connect(app, _add_profile)
    pipeline.DECORATE_PAGE.connect(app, _list_below_introduction)
