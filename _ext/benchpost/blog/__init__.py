"""Posts, with their bylines, listings and feeds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA, pipeline

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.blog import (
        byline,
        catalogue,
        draft_labels,
        gallery,
        listings,
        profiles,
        rendering,
        sidebar,
        single_file,
        toctrees,
    )

    for extension in ("blog.catalogue", "blog.feeds.publish", "notebooks", "references"):
        app.setup_extension(f"benchpost.{extension}")
    pipeline.CHECK_LINKS_OUTSIDE_PAGES.connect(app, catalogue.check_front_matter_links)
    for module in (listings, profiles, byline, toctrees, sidebar, single_file, gallery):
        module.register(app)
    draft_labels.register(app)
    rendering.register(app)
    return METADATA
