"""Benchmark tables, and the charts and prose that draw on them.

``readers`` make a ``model.Table``, ``steps`` apply the options to it, ``display`` rounds and
describes it, and ``charts`` draws it. None of those knows Sphinx; the directives and the role do.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import METADATA
from benchpost.core.assets import add_static_folder

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.benchmarks import (
        borrowed,
        caption,
        chart_node,
        directive,
        figure,
        role,
        store,
        website,
    )

    for part in ("core", "captions", "graphics.svg"):
        app.setup_extension(f"benchpost.{part}")
    for module in (store, directive, figure, chart_node, borrowed, caption, role, website):
        module.register(app)
    add_static_folder(app, Path(__file__).parent / "static")
    return METADATA
