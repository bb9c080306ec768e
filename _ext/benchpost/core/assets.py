"""Ship a part's styles and scripts."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config


def add_static_folder(app: Sphinx, folder: Path) -> None:
    """Copy a folder into ``_static``, and load its top-level CSS and scripts on every page."""

    def add_path(app: Sphinx, config: Config) -> None:
        # First, so that a user's file of the same name wins.
        config.html_static_path = [str(folder), *config.html_static_path]

    app.connect("config-inited", add_path)
    for path in sorted(folder.glob("*.css")):
        app.add_css_file(path.name)
    for path in sorted(folder.glob("*.js")):
        app.add_js_file(path.name, loading_method="defer")
