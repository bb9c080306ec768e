"""One list of news, from posts and ``news.yml``, for pages, the README and a feed."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import METADATA
from benchpost.core.assets import add_static_folder

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.news import directive, feed, gather, linkcheck

    for extension in ("benchpost.core.metatags", "benchpost.site.links", "benchpost.site.posts"):
        app.setup_extension(extension)
    for module in (gather, directive, feed, linkcheck):
        module.register(app)
    add_static_folder(app, Path(__file__).parent / "static")
    return METADATA
