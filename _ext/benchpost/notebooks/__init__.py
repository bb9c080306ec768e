"""Work with MyST-NB, if the site loads it: notebooks as posts, and their outputs in the PDF."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import METADATA, ledger
from benchpost.core.builders import is_website

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.config import Config
    from sphinx.util.typing import ExtensionMetadata

_STYLES = Path(__file__).parent / "static/benchpost-notebooks.css"


def _configure(app: Sphinx, config: Config) -> None:
    if "myst_nb" not in app.extensions:
        return
    from benchpost.notebooks.appearance import TidyOutputs
    from benchpost.notebooks.outputs import PRINT_PRIORITIES
    from benchpost.notebooks.parser import Parser, ParserWithMarkdown

    has_markdown = "benchpost.markdown" in app.extensions
    app.add_source_parser(ParserWithMarkdown if has_markdown else Parser, override=True)
    config.nb_mime_priority_overrides = [*PRINT_PRIORITIES, *config.nb_mime_priority_overrides]
    app.add_post_transform(TidyOutputs)
    app.add_css_file(_STYLES.name)
    app.connect("write-started", _copy_style_sheets)


def _copy_style_sheets(app: Sphinx, builder: Builder) -> None:
    """MyST-NB copies its own after the pages, so only later builds would link its checksum."""
    from myst_nb.sphinx_ext import add_global_html_resources

    if is_website(builder):
        (app.outdir / "_static").mkdir(exist_ok=True)
        add_global_html_resources(app, None)
        ledger.write_output(app, f"_static/{_STYLES.name}", _STYLES.read_bytes())


def setup(app: Sphinx) -> ExtensionMetadata:
    """Replace MyST-NB's parser, if the site loads that extension."""
    app.setup_extension("benchpost.core")
    app.connect("config-inited", _configure)
    return METADATA
