"""The defaults that make ``extensions = ["benchpost"]`` a complete set-up."""

from __future__ import annotations

from configparser import ConfigParser
from pathlib import Path
from typing import TYPE_CHECKING

import alabaster
import sphinx

from benchpost.core import METADATA, pipeline
from benchpost.core.pages import NEVER_PAGES
from benchpost.core.settings import set_default, site_url

if TYPE_CHECKING:
    from collections.abc import Iterable

    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.util.typing import ExtensionMetadata


def _is_set_up_for_alabaster(app: Sphinx, config: Config) -> bool:
    """Whether a site relies on Sphinx's default theme, although it does not name it."""
    theme = Path(alabaster.__file__).parent
    stock = (theme, Path(sphinx.__file__).parent / "themes/basic")
    own = [app.confdir / folder for folder in config.templates_path]

    def is_in(folders: Iterable[Path], template: str) -> bool:
        return any((folder / template).is_file() for folder in folders)

    sidebars = {name for names in config.html_sidebars.values() for name in names}
    settings = ConfigParser(interpolation=None)
    settings.read(theme / "theme.conf", "utf-8")
    return (
        any(is_in(stock, name) and not is_in(own, name) for name in sidebars)
        or any(settings.has_option("options", name) for name in config.html_theme_options)
        or is_in(own, "layout.html")  # Furo has no such template, and would ignore it.
    )


def _apply(app: Sphinx, config: Config) -> None:
    if not _is_set_up_for_alabaster(app, config):
        set_default(config, "html_theme", "furo")
    if not config.html_baseurl:
        config.html_baseurl = site_url(config)
    config.exclude_patterns = [*config.exclude_patterns, *NEVER_PAGES]


def setup(app: Sphinx) -> ExtensionMetadata:
    for extension in ("benchpost.core", "sphinx_design", "sphinxcontrib.mermaid"):
        app.setup_extension(extension)
    pipeline.SET_DEFAULTS.connect(app, _apply)
    return METADATA
