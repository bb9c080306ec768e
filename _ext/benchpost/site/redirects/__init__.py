"""``redirect_from``: keep a page's old addresses working."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA, pipeline

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.site.redirects.publish import publish

    app.setup_extension("benchpost.core")
    pipeline.WRITE_REDIRECTS.connect(app, publish)
    return METADATA
