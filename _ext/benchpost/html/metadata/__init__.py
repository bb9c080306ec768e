"""Open Graph, JSON-LD and the sitemap."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.html import share
    from benchpost.html.metadata import head, sitemap

    app.setup_extension("benchpost.core.metatags")
    app.setup_extension("benchpost.site.posts")
    for module in (head, share, sitemap):
        module.register(app)
    return METADATA
