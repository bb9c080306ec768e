"""What is published, and where each link leads."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.site import conditional, public_files, publishing, redirect_pages, sources
    from benchpost.site.links import index, resolve

    app.setup_extension("benchpost.core")
    for module in (sources, index, resolve, public_files, conditional, publishing, redirect_pages):
        module.register(app)
    return METADATA
