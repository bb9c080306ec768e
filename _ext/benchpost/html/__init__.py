"""The website's look, metadata, pictures and search."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    for part in (
        "look",
        "language",
        "project",
        "previews",
        "metadata",
        "llms",
        "notfound",
        "pictures",
        "readthedocs",
        "search",
    ):
        app.setup_extension(f"{__name__}.{part}")
    return METADATA
