"""Tell Sphinx's builders apart."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeGuard

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.builders.html import StandaloneHTMLBuilder


def is_website(builder: Builder) -> TypeGuard[StandaloneHTMLBuilder]:
    """Whether it writes the site. EPUB, JSON and single-page builders write HTML too."""
    return builder.name in ("html", "dirhtml")


def website_builder(app: Sphinx) -> StandaloneHTMLBuilder | None:
    """The builder, if it writes the site."""
    return app.builder if is_website(app.builder) else None


def has_site_urls(builder: Builder) -> bool:
    """Whether links resolve to the website's URLs. The PDF builder converts those afterwards."""
    return builder.name == "pdf" or is_website(builder)
