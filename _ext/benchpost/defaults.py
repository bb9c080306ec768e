"""The defaults that make ``extensions = ["benchpost"]`` a complete set-up."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA, pipeline
from benchpost.core.pages import NEVER_PAGES
from benchpost.core.settings import set_default, site_url

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.util.typing import ExtensionMetadata


def _apply(app: Sphinx, config: Config) -> None:
    set_default(config, "html_theme", "furo")
    if not config.html_baseurl:
        config.html_baseurl = site_url(config)
    config.exclude_patterns = [*config.exclude_patterns, *NEVER_PAGES]


def setup(app: Sphinx) -> ExtensionMetadata:
    for extension in ("benchpost.core", "myst_parser", "sphinx_design", "sphinxcontrib.mermaid"):
        app.setup_extension(extension)
    pipeline.SET_DEFAULTS.connect(app, _apply)
    return METADATA
