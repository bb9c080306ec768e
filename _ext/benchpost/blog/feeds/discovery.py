"""Tell browsers and feed readers where the feeds are."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from benchpost.blog.feeds.channels import main_channels, tag_channel
from benchpost.core import pipeline
from benchpost.core.builders import is_website
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.settings import site_url
from benchpost.site.posts import catalogue, layout

if TYPE_CHECKING:
    from collections.abc import Iterable

    from sphinx.application import Sphinx

    from benchpost.blog.feeds.channels import Channel


def announce(app: Sphinx, context: dict[str, Any], channels: Iterable[Channel]) -> None:
    """Add to a page's head by ``metatags``."""
    context["metatags"] = context.get("metatags", "") + "".join(
        f'\n<link rel="alternate" type="{channel.media_type}" title="{escape(channel.title)}"'
        f' href="{escape(site_url(app.config) + quote(channel.path))}">'
        for channel in channels
    )


def _add_links(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    channels = main_channels(app.env) if is_website(app.builder) else []
    slug = page.rpartition("/")[2]
    if channels and slug in catalogue(app.env).tags and page == layout(app.env).tag(slug):
        channels.insert(0, tag_channel(app.env, slug))
    announce(app, context, channels)


def _links_by_page(app: Sphinx) -> dict[str, object]:
    env = app.env
    if not main_channels(env):
        return {}
    tags = {layout(env).tag(slug): group.name for slug, group in catalogue(env).tags.items()}
    site = site_url(app.config)
    return {page: (site, tags.get(page)) for page in env.all_docs}


def register(app: Sphinx) -> None:
    pipeline.ANNOUNCE_FEEDS.connect(app, _add_links)
    app.connect(PAGE_INPUTS, _links_by_page)
