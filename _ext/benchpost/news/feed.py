"""``news.xml``: the merged list as an Atom feed, for a site that has a ``news.yml``."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from html import escape
from typing import TYPE_CHECKING, Any

from benchpost.blog.feeds import formats
from benchpost.blog.feeds.channels import Channel, absolute_url, announce, feed_of, page_url, people
from benchpost.blog.feeds.formats import FeedEntry, stable_id
from benchpost.core import ledger
from benchpost.core.builders import is_website
from benchpost.core.settings import site_url
from benchpost.graphics.maths import to_mathml
from benchpost.news.directive import Requests
from benchpost.news.gather import news, news_file
from benchpost.news.query import Query
from benchpost.util.inline import plain_text
from benchpost.util.labels import translate
from benchpost.util.problems import InputError
from benchpost.util.values import one_line

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx

    from benchpost.news.items import Item
    from benchpost.site.links.targets import Target
    from benchpost.util.inline import Inline


def channels(app: Sphinx) -> list[Channel]:
    """The news feed, in a list that is empty if the site has no address or no ``news.yml``."""
    if not site_url(app.config) or not news_file(app.env).exists():
        return []
    title = translate("{project}: news", app.config.language, project=app.config.project)
    return [Channel("news.xml", title, app.config.root_doc)]


def channels_by_page(app: Sphinx) -> dict[str, list[Channel]]:
    """The feeds that each page announces, so that it is rewritten when they change."""
    return dict.fromkeys(Requests.of(app.env), channels(app))


def write_feed(app: Sphinx) -> None:
    """Write ``news.xml``."""
    if not is_website(app.builder):
        return
    for channel in channels(app):
        items = [item for item in news(app.env).select(Query(), pins=False).shown if item.date]
        entries: dict[str, FeedEntry] = {}
        for item in items[: app.config.benchpost_feed_length]:
            entry = _entry(app, item)
            while entry.id in entries:
                entry = replace(entry, id=stable_id(site_url(app.config), entry.id))
            entries[entry.id] = entry
        feed = feed_of(app.builder, channel, entries.values())
        ledger.write_output(app, channel.path, formats.atom(feed))


def _entry(app: Sphinx, item: Item) -> FeedEntry:
    assert item.date
    url_of = partial(absolute_url, app.builder)
    words = item.label or item.text
    name = item.post.docname if item.post else f"{item.date.isoformat()} {plain_text(words)}"
    summary = item.post.summary if item.post and not item.text else ""
    paragraphs = "".join(
        f"<p>{_html(app, text)}</p>" for text in (item.line(url_of), (summary,)) if any(text)
    )
    return FeedEntry(
        id=stable_id(site_url(app.config), f"news.xml#{name}"),
        title=one_line(plain_text(words, struck=False)) or item.date.isoformat(),
        url=url_of(item.target) or page_url(app.builder, app.config.root_doc),
        published=item.date.instant,
        updated=item.date.instant,
        content=paragraphs + _nested(app, item, url_of),
        authors=people(item.authors),
        tags=item.tags,
        language=item.lang,
    )


def _nested(app: Sphinx, item: Item, url_of: Callable[[Target], str]) -> str:
    lines = (_html(app, each.line(url_of)) + _nested(app, each, url_of) for each in item.items)
    return f"<ul><li>{'</li><li>'.join(lines)}</li></ul>" if item.items else ""


def _html(app: Sphinx, inline: Inline) -> str:
    parts = []
    for part in inline:
        if isinstance(part, str):
            parts.append(escape(part, quote=False))
        elif part.tag == "math":
            try:
                parts.append(to_mathml(app.env, plain_text(part.children), display=False))
            except InputError:  # The pages that show it report it.
                parts.append(f"<code>{_html(app, part.children)}</code>")
        else:
            href = f' href="{escape(part.href)}"' if part.href else ""
            end = "" if part.tag == "br" else f"</{part.tag}>"
            parts.append(f"<{part.tag}{href}>{_html(app, part.children)}{end}")
    return "".join(parts)


def add_feed_link(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
) -> None:
    """Announce the feed in the ``<head>`` of each page that has ``{news}``."""
    if page in Requests.of(app.env) and is_website(app.builder):
        announce(app, context, channels(app))
