"""Benchmark tables, and the charts and prose that draw on them.

A table goes through four stages, which ``pipeline`` joins: ``read`` a file with all that its format
declares, ``describe`` what each column is, ``compute``, and ``present`` or draw ``charts``. None of
those knows Sphinx; ``extension`` does.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    # Not at the top: ``benchpost results`` starts without Sphinx.
    from benchpost.benchmarks.extension import (
        borrowed_charts,
        directives,
        markup,
        roles,
        store,
        website,
    )
    from benchpost.core import METADATA
    from benchpost.core.assets import add_static_folder

    for part in ("core", "captions", "graphics.svg"):
        app.setup_extension(f"benchpost.{part}")
    for module in (store, directives, markup, roles, borrowed_charts, website):
        module.register(app)
    add_static_folder(app, Path(__file__).parent / "static")
    return METADATA
