"""Pictures: their files, their metadata, and smaller copies for the website and the PDF."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA, pipeline
from benchpost.pictures import cache, copies

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    pipeline.WRITE_FILES.connect(app, cache.prune)
    copies.register(app)
    return METADATA
