"""Diagrams and maths, drawn while the site is built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA, pipeline
from benchpost.core.compat import is_set_by_user
from benchpost.graphics.maths.page import site_macros

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.util.typing import ExtensionMetadata

# We use these while reading, but their own extensions do not re-read pages when they change.
_USED_IN_READING = (
    "html_math_renderer",
    "mermaid_output_format",
    "mermaid_light_theme",
    "mermaid_dark_theme",
)
_DERIVED_SETTING = "graphics_reading_settings"


def _derive_setting(app: Sphinx, config: Config) -> None:
    values = [(config[name], is_set_by_user(config, name)) for name in _USED_IN_READING]
    config[_DERIVED_SETTING] = repr((values, site_macros(config)))


def setup(app: Sphinx) -> ExtensionMetadata:
    """Load the extensions for SVG drawings, diagrams and maths."""
    for part in ("svg", "diagrams", "maths"):
        app.setup_extension(f"{__name__}.{part}")
    app.add_config_value(_DERIVED_SETTING, "", "env", str)
    pipeline.DERIVE_SETTINGS.connect(app, _derive_setting)
    return METADATA
