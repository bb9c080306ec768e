"""The website's look, metadata and search."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    for part in ("look", "language", "project", "previews", "metadata", "llms", "notfound"):
        app.setup_extension(f"{__name__}.{part}")
    for part in ("pictures.markup", "html.readthedocs", "html.search"):
        app.setup_extension(f"benchpost.{part}")
    return METADATA
