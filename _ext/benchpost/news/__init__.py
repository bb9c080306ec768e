"""One list of news, from posts and ``news.yml``, for pages, the README and a feed."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import METADATA, pipeline
from benchpost.core.assets import add_static_folder

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    """Add the ``{news}`` directive and ``news.xml``."""
    from benchpost.core.ledger import PAGE_INPUTS
    from benchpost.core.pages import GENERATED, OUTSIDE_LINKS
    from benchpost.news import directive, feed, gather

    for extension in ("benchpost.core.metatags", "benchpost.blog.catalogue"):
        app.setup_extension(extension)

    app.connect(OUTSIDE_LINKS, gather.outside_links)
    pipeline.READ_NEWS.connect(app, gather.add_pictures)
    pipeline.CHECK_LINKS_OUTSIDE_PAGES.connect(app, gather.check_news)
    app.connect("write-started", gather.add_to_linkcheck)

    app.add_domain(directive.Requests)
    app.add_node(directive.pending_news)
    app.add_directive("news", directive.NewsDirective)
    app.add_post_transform(directive.FillNews)
    app.connect(PAGE_INPUTS, directive.news_by_page)
    add_static_folder(app, Path(__file__).parent / "static")

    app.connect(GENERATED, lambda app: [channel.path for channel in feed.channels(app)])
    app.connect(PAGE_INPUTS, feed.channels_by_page)
    pipeline.ANNOUNCE_NEWS_FEED.connect(app, feed.add_feed_link)
    pipeline.WRITE_FILES.connect(app, feed.write_feed)
    return METADATA
