"""Show a footnote, citation, figure or table beside the link to it that the reader points at."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import METADATA
from benchpost.core.assets import add_static_folder

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    add_static_folder(app, Path(__file__).parent / "static")
    return METADATA
