"""Tell Sphinx's builders apart."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeGuard

if TYPE_CHECKING:
    from sphinx.builders import Builder
    from sphinx.builders.html import StandaloneHTMLBuilder


def is_website(builder: Builder) -> TypeGuard[StandaloneHTMLBuilder]:
    """Whether it writes the site. EPUB, JSON and single-page builders write HTML too."""
    return builder.name in ("html", "dirhtml")
