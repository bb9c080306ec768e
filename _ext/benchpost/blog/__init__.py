"""Posts, their dates, authors and translations, and the pages that list them."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import METADATA

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.blog import byline, gallery, navigation, pages, written_links
    from benchpost.core.assets import add_static_folder

    app.setup_extension("benchpost.links")
    app.setup_extension("benchpost.blog.posts")
    for module in (pages, byline, navigation, gallery, written_links):
        module.register(app)
    add_static_folder(app, Path(__file__).parent / "static")
    return METADATA
