"""``redirect_from``: keep a page's old addresses working."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA, pipeline
from benchpost.site.redirects.declared import declared

if TYPE_CHECKING:
    from collections.abc import Mapping

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment
    from sphinx.util.typing import ExtensionMetadata


def old_urls(env: BuildEnvironment) -> Mapping[str, str]:
    """Each ``redirect_from`` path, such as ``/2020/09/08/name.html``, with its page's name.

    That may be a link-only post or the blog's index, which are no documents.
    """
    return declared(env).docnames


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.site.redirects.publish import publish

    app.setup_extension("benchpost.core")
    pipeline.WRITE_REDIRECTS.connect(app, publish)
    return METADATA
