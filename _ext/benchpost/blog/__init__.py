"""Posts, their dates, authors and translations, and the pages that list them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.blog import (
        byline,
        gallery,
        navigation,
        pages,
        profiles,
        sidebar,
        single_file,
        unpublished,
        written_links,
    )

    app.setup_extension("benchpost.site.links")
    app.setup_extension("benchpost.site.posts")
    app.setup_extension("benchpost.blog.feeds")
    app.setup_extension("benchpost.notebooks")
    app.setup_extension("benchpost.references")
    for module in (
        pages,
        profiles,
        byline,
        navigation,
        sidebar,
        single_file,
        gallery,
        unpublished,
        written_links,
    ):
        module.register(app)
    return METADATA
