"""Patches that make Sphinx, docutils and Furo quicker, and leave every output byte as it is.

``benchpost_speedups = False`` turns them all off.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA, pipeline
from benchpost.core.speed import (
    asset_tags,
    collector,
    debugging,
    document,
    highlighting,
    idle,
    nodes,
    parser_settings,
    paths,
    sidebar,
    theme,
    visitors,
)

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.util.typing import ExtensionMetadata

_PATCHES = (
    *(asset_tags, collector, debugging, document, highlighting, idle),
    *(nodes, parser_settings, paths, sidebar, theme, visitors),
)


def _install(app: Sphinx, config: Config) -> None:
    if config.benchpost_speedups:
        for patch in _PATCHES:
            patch.register(app)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    pipeline.CONFIGURE.connect(app, _install)
    return METADATA
