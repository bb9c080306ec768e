"""Work with MyST-NB, if the site loads it: notebooks as posts, and their outputs in the PDF."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.util.typing import ExtensionMetadata


def _configure(app: Sphinx, config: Config) -> None:
    if "myst_nb" not in app.extensions:
        return
    from benchpost.notebooks.outputs import PRINT_PRIORITIES
    from benchpost.notebooks.parser import Parser, ParserWithMarkdown

    has_markdown = "benchpost.markdown" in app.extensions
    app.add_source_parser(ParserWithMarkdown if has_markdown else Parser, override=True)
    config.nb_mime_priority_overrides = [*PRINT_PRIORITIES, *config.nb_mime_priority_overrides]


def setup(app: Sphinx) -> ExtensionMetadata:
    """Replace MyST-NB's parser, if the site loads that extension."""
    app.setup_extension("benchpost.core")
    app.connect("config-inited", _configure)
    return METADATA
