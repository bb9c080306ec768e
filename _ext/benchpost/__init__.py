"""Markdown tutorials, posts, news and benchmark tables as a Sphinx site and a PDF."""

from __future__ import annotations

import sys
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

__version__ = "0.1.0"

_PARTS = (
    "core",
    "defaults",
    "markdown",
    "site.links",
    "captions",
    "blog",
    "news",
    "benchmarks",
    "graphics",
    "web",
    "pdf",
    "speed",
)
# Extensions that have moved, and that a conf.py may still name.
_MOVED = {
    "blog.feeds": "feeds",
    "blog.posts": "site.posts",
    "links": "site.links",
    "links.redirects": "site.redirects",
    "web.asset_tags": "speed",
    "web.highlighting": "speed",
    "web.sidebar": "speed",
}


def setup(app: Sphinx) -> ExtensionMetadata:
    """Load every part."""
    return _load(app, *_PARTS)


def _load(app: Sphinx, *parts: str) -> ExtensionMetadata:
    from benchpost.core import METADATA  # Not at the top: the command line starts without Sphinx.

    for part in parts:
        app.setup_extension(f"benchpost.{part}")
    return METADATA


for _old, _new in _MOVED.items():
    sys.modules[f"benchpost.{_old}"] = _alias = ModuleType(f"benchpost.{_old}")
    vars(_alias)["setup"] = lambda app, part=_new: _load(app, part)
