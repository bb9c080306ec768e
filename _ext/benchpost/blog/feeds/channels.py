"""Which feeds a site has, what is in each, and the links that announce them."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from html import escape
from itertools import islice
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from benchpost.blog.cards import target_of
from benchpost.blog.catalogue import catalogue
from benchpost.blog.feeds.formats import ATOM_TYPE, JSON_TYPE, Feed, FeedEntry, Person, stable_id
from benchpost.core import pipeline
from benchpost.core.builders import is_website
from benchpost.core.compat import is_set_by_user
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.pages import language_of
from benchpost.core.pipeline import Phase
from benchpost.core.settings import site_url
from benchpost.core.state import known_from
from benchpost.pictures.sources import (
    picture_path_or_url,
)
from benchpost.site.layout import layout
from benchpost.site.links.targets import Page, uri_if_any
from benchpost.site.survey import page_header
from benchpost.util.languages import normalise, own_name
from benchpost.util.urls import absolute

if TYPE_CHECKING:
    from collections.abc import Iterable

    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

    from benchpost.site.links.targets import Target
    from benchpost.site.posts import Author, Post


@dataclass(frozen=True)
class Channel:
    """A feed's file, from the site's root, and the page that lists the same posts."""

    path: str
    title: str
    page: str
    posts: tuple[Post, ...] = ()
    language: str = ""
    """That of all its posts, if it is the feed of one language."""

    @property
    def media_type(self) -> str:
        return JSON_TYPE if self.path.endswith(".json") else ATOM_TYPE


def main_channels(env: BuildEnvironment) -> list[Channel]:
    posts, where = catalogue(env).posts, layout(env)
    if not posts or not site_url(env.config):
        return []
    paths = (f"{where.root}atom.xml", f"{where.root}feed.json")
    return [Channel(path, env.config.project, where.index, _latest(env, posts)) for path in paths]


def tag_channel(env: BuildEnvironment, slug: str) -> Channel:
    group, page = catalogue(env).tags[slug], layout(env).tag(slug)
    title = f"{env.config.project}: {group.name}"
    return Channel(f"{page}.xml", title, page, _latest(env, group.posts))


@known_from(Phase.CATALOGUE)
def language_channels(env: BuildEnvironment) -> dict[str, Channel]:
    """A feed of the posts and translations in each language, if the blog has several."""
    by_language = defaultdict(list)
    for post in catalogue(env).everything:
        by_language[post.lang].append(post)
    where = layout(env)
    return {
        lang: Channel(
            f"{where.root}atom.{lang}.xml",
            f"{env.config.project} ({own_name(lang)})",
            where.index,
            _latest(env, posts),
            lang,
        )
        for lang, posts in sorted(by_language.items())
        if len(by_language) > 1
    }


def all_channels(env: BuildEnvironment) -> list[Channel]:
    if not (main := main_channels(env)):
        return []
    tags = (tag_channel(env, slug) for slug in catalogue(env).tags)
    return [*main, *tags, *language_channels(env).values()]


def _latest(env: BuildEnvironment, posts: Iterable[Post]) -> tuple[Post, ...]:
    # Atom needs a date, and a made-up one would be worse than waiting for the real one.
    dated = (post for post in posts if post.date)
    return tuple(islice(dated, env.config.benchpost_feed_length))


def absolute_url(builder: Builder, target: Target | None) -> str:
    """The URL of a target for use away from the site, or "" if it has none."""
    if isinstance(target, Page):
        return page_url(builder, target.name) + (f"#{target.fragment}" if target.fragment else "")
    url = uri_if_any(builder, "index", target)
    return url and absolute(site_url(builder.config), url)


def feed_of(builder: Builder, channel: Channel, entries: Iterable[FeedEntry]) -> Feed:
    config = builder.config
    site = site_url(config)
    return Feed(
        id=stable_id(site, channel.path),
        title=channel.title,
        url=site + quote(channel.path),
        page_url=page_url(builder, channel.page),
        author=config.author if is_set_by_user(config, "author") else config.project,
        language=channel.language or normalise(config.language),
        entries=tuple(entries),
    )


def page_url(builder: Builder, page: str) -> str:
    return site_url(builder.config) + builder.get_target_uri(page)


def written_id(env: BuildEnvironment, post: Post) -> str:
    """The ``feed_id`` by which subscribers know a post from before it moved, or ""."""
    return page_header(env, post.docname).text("feed_id")


def entry_of(builder: Builder, post: Post) -> FeedEntry:
    """A post's entry, still without content."""
    assert post.date
    env = builder.env
    url = absolute_url(builder, target_of(env, post))
    return FeedEntry(
        id=written_id(env, post) or stable_id(site_url(env.config), post.docname),
        title=post.title,
        url=url or page_url(builder, layout(env).index),
        published=post.date.instant,
        updated=max(post.date.instant, (post.updated or post.date).instant),
        summary=post.summary,
        authors=people(post.authors),
        tags=post.tags,
        image=picture_url(env, post.image),
        language=post.lang,
    )


def people(authors: Iterable[Author]) -> tuple[Person, ...]:
    return tuple(Person(author.name, author.url) for author in authors)


def picture_url(env: BuildEnvironment, image: str) -> str:
    path = picture_path_or_url(env, image)
    return site_url(env.config) + path if image in env.images else path


def announce(app: Sphinx, context: dict[str, Any], channels: Iterable[Channel]) -> None:
    """Add to a page's head by ``metatags``."""
    context["metatags"] = context.get("metatags", "") + "".join(
        f'\n<link rel="alternate" type="{channel.media_type}" title="{escape(channel.title)}"'
        f' href="{escape(site_url(app.config) + quote(channel.path))}">'
        for channel in channels
    )


def _channels_to_offer(env: BuildEnvironment, page: str) -> list[Channel]:
    """The best one comes first, since some feed readers take only that."""
    if not (channels := main_channels(env)):
        return []
    languages, site = language_channels(env), normalise(env.config.language)
    own = normalise(language_of(env, page)) if page in env.all_docs else site
    if page == layout(env).index:
        channels += languages.values()
    elif own != site and own in languages:
        channels.insert(0, languages[own])
    slug = page.rpartition("/")[2]
    if slug in catalogue(env).tags and page == layout(env).tag(slug):
        channels.insert(0, tag_channel(env, slug))
    return channels


def _add_links(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    announce(app, context, _channels_to_offer(app.env, page) if is_website(app.builder) else [])


def _links_by_page(app: Sphinx) -> dict[str, object]:
    env = app.env
    if not main_channels(env):
        return {}
    tags = {layout(env).tag(slug): group.name for slug, group in catalogue(env).tags.items()}
    site, languages = site_url(app.config), list(language_channels(env))
    return {page: (site, tags.get(page), languages) for page in env.all_docs}


def register_discovery(app: Sphinx) -> None:
    """Tell browsers and feed readers where the feeds are."""
    pipeline.ANNOUNCE_FEEDS.connect(app, _add_links)
    app.connect(PAGE_INPUTS, _links_by_page)
