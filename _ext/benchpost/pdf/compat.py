"""Private names of Sphinx that the PDF needs. ``tests/pdf/test_compat.py`` fails if one moves."""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING

from sphinx.util.tags import Tags

from benchpost.pdf.builder import PdfBuilder

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx


@contextmanager
def building_pdf(app: Sphinx) -> Iterator[PdfBuilder]:
    """Let pages resolve as they do for the ``pdf`` builder, in the middle of another's build.

    Post-transforms ask ``env._builder_cls`` which builder is running; nothing public changes it.
    """
    website, tags, env = app.builder, app.tags, app.env
    own = {website.name, website.format, f"builder_{website.name}", f"format_{website.format}"}
    try:
        app.tags = Tags([tag for tag in tags if tag not in own])
        app.builder = builder = PdfBuilder(app, env)
        builder.website, env._builder_cls = website, PdfBuilder
        yield builder
    finally:
        app.builder, app.tags, env._builder_cls = website, tags, type(website)
