"""Atom and JSON feeds of the posts, with their full content."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.blog.feeds import discovery, publish

    for extension in ("benchpost.core.metatags", "benchpost.site.links", "benchpost.site.posts"):
        app.setup_extension(extension)
    for module in (publish, discovery):
        module.register(app)
    return METADATA
