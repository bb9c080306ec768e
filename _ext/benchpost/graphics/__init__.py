"""Diagrams and maths, drawn while the site is built."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA, pipeline
from benchpost.graphics.maths.settings import site_macros

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.util.typing import ExtensionMetadata

# Their owners use these only in writing, so a change would not have the pages read again.
_USED_IN_READING = (
    "html_math_renderer",
    "mermaid_output_format",
    "mermaid_light_theme",
    "mermaid_dark_theme",
)
_DERIVED_SETTING = "graphics_reading_settings"


def _reading_settings(config: Config) -> str:
    return repr(([config[name] for name in _USED_IN_READING], site_macros(config)))


def _derive_setting(app: Sphinx, config: Config) -> None:
    config[_DERIVED_SETTING] = _reading_settings(config)


def setup(app: Sphinx) -> ExtensionMetadata:
    for part in ("svg", "diagrams", "maths"):
        app.setup_extension(f"{__name__}.{part}")
    app.add_config_value(_DERIVED_SETTING, "", "env", str)
    pipeline.DERIVE_SETTINGS.connect(app, _derive_setting)
    return METADATA
