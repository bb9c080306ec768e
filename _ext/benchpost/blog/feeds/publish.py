"""Write the feeds whose posts have changed."""

from __future__ import annotations

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sphinx.util.logging import getLogger

from benchpost.blog.catalogue import catalogue
from benchpost.blog.feeds import formats
from benchpost.blog.feeds.channels import (
    all_channels,
    entry_of,
    feed_of,
    register_discovery,
    written_id,
)
from benchpost.blog.feeds.content import BodyCache, feed_html, pointer_html
from benchpost.core import METADATA, ledger, pipeline
from benchpost.core.builders import is_website
from benchpost.core.pages import GENERATED
from benchpost.core.reporting import report
from benchpost.core.settings import site_url
from benchpost.site.survey import page_header
from benchpost.util.files import bytes_digest
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment
    from sphinx.util.typing import ExtensionMetadata

    from benchpost.blog.feeds.formats import FeedEntry

logger = getLogger(__name__)


def _keep_body(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    post = catalogue(app.env).by_docname.get(page)
    if post and is_website(app.builder) and site_url(app.config):
        BodyCache(app).put(page, context.get("body", ""))


def _posts_without_body(app: Sphinx, env: BuildEnvironment) -> list[str]:
    if not (is_website(app.builder) and site_url(app.config)):
        return []
    posts = catalogue(env).everything
    return BodyCache(app).missing(post.docname for post in posts if not post.link)


def _report_shared_ids(env: BuildEnvironment) -> None:
    """A new post often starts as a copy of an old one, and feed readers would then hide it."""
    owners: dict[tuple[str, str], str] = {}
    for post in reversed(catalogue(env).everything):
        name, written = post.docname, written_id(env, post)
        feeds = [post.lang] if post.original else [post.lang, "all languages"]
        others = {owners.setdefault((feed, written), name) for feed in feeds} - {name}
        if written and others:
            message = f"{min(others)} has the same feed_id, so feed readers show only one"
            line = page_header(env, name).fields.line_of("feed_id")
            problem = Problem(Kind.FRONT_MATTER, message, "remove it from the newer post", line)
            report(env, problem, Path(env.doc2path(name)))


def _write_feeds(app: Sphinx) -> None:
    posts = catalogue(app.env).everything
    if not is_website(app.builder):
        return
    if posts and not site_url(app.config):
        logger.info("Feeds and the sitemap need the site's address: set html_baseurl in conf.py.")
    _report_shared_ids(app.env)
    bodies, channels = BodyCache(app), all_channels(app.env)
    body = cache(bodies.get)
    version = cache(lambda docname: bytes_digest(body(docname).encode()))
    entry = cache(lambda docname: entry_of(app.builder, catalogue(app.env).by_docname[docname]))

    @cache
    def full_entry(docname: str) -> FeedEntry:
        bare = entry(docname)
        return replace(bare, content=feed_html(body(docname), bare.url) or pointer_html(bare))

    bodies.keep_only([post.docname for post in posts if not post.link])
    for channel in channels:
        names = [post.docname for post in channel.posts]
        feed = feed_of(app.builder, channel, map(entry, names))
        if ledger.is_current(app, channel.path, (feed, list(map(version, names)))):
            continue
        write = formats.atom if channel.media_type == formats.ATOM_TYPE else formats.json_feed
        full = replace(feed, entries=tuple(map(full_entry, names)))
        ledger.write_output(app, channel.path, write(full))


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core.metatags")
    app.setup_extension("benchpost.blog.catalogue")
    app.connect(GENERATED, lambda app: [channel.path for channel in all_channels(app.env)])
    app.connect("env-get-updated", _posts_without_body)
    pipeline.KEEP_FEED_BODY.connect(app, _keep_body)
    pipeline.WRITE_FILES.connect(app, _write_feeds)
    register_discovery(app)
    return METADATA
