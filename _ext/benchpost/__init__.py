"""Markdown tutorials, posts, news and benchmark tables as a Sphinx site and a PDF."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

__version__ = "0.2.0"

_PARTS = (
    "core",
    "defaults",
    "markdown",
    "captions",
    "blog",
    "news",
    "benchmarks",
    "graphics",
    "html",
    "pdf",
    "core.speed",
)


def setup(app: Sphinx) -> ExtensionMetadata:
    """Load every part."""
    for part in _PARTS:
        app.setup_extension(f"benchpost.{part}")
    return {"version": __version__, "parallel_read_safe": True, "parallel_write_safe": True}
