"""Read GitHub and Jekyll Markdown, raw HTML included, into standard nodes."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import METADATA, pipeline

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.util.typing import ExtensionMetadata

# The MyST extensions that do not change how ordinary GitHub Markdown is read.
_MYST_EXTENSIONS = (
    "alert",
    "amsmath",
    "attrs_block",
    "attrs_inline",
    "colon_fence",
    "deflist",
    "dollarmath",
    "gfm_autolink",
    "strikethrough",
    "tasklist",
)


def _configure(app: Sphinx, config: Config) -> None:
    from benchpost.core.settings import set_default
    from benchpost.markdown.parser import Parser
    from benchpost.site.existing import is_existing_site

    config.myst_enable_extensions = sorted({*config.myst_enable_extensions, *_MYST_EXTENSIONS})
    config.myst_fence_as_directive = sorted({*config.myst_fence_as_directive, "mermaid"})
    set_default(config, "myst_heading_anchors", 6)
    set_default(config, "myst_dmath_allow_space", False)
    set_default(config, "myst_dmath_allow_digits", False)
    set_default(config, "myst_update_mathjax", False)
    if not is_existing_site(config, app.srcdir):
        set_default(config, "smartquotes", False)  # They turn --flag into –flag.
    app.add_source_parser(Parser, override=True)


def setup(app: Sphinx) -> ExtensionMetadata:
    """Replace MyST's parser with Benchpost's."""
    from benchpost.captions.mentions import LinkMentions
    from benchpost.core import compat
    from benchpost.core.assets import add_static_folder
    from benchpost.markdown import source, strays
    from benchpost.markdown.typography import LimitSmartQuotes

    if "myst_nb" not in app.extensions:  # MyST-NB sets up MyST and registers ".md" itself.
        app.setup_extension("myst_parser")
    for extension in ("benchpost.pictures.sources", "benchpost.captions", "benchpost.notebooks"):
        app.setup_extension(extension)
    app.add_source_suffix(".markdown", "markdown")
    pipeline.SET_DEFAULTS.connect(app, _configure)
    app.add_transform(LimitSmartQuotes)
    app.add_transform(LinkMentions)
    compat.find_pages_with(app, source.DecomposedProject)
    pipeline.LEAVE_OUT_STRAYS.connect(app, strays.leave_out)
    app.connect("env-before-read-docs", source.read_leniently)
    pipeline.CHECK_SOURCE.connect(app, source.check_source)
    add_static_folder(app, Path(__file__).parent / "static")
    return METADATA
