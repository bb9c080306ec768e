"""What a site's Sphinx settings say about maths."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.graphics.maths.macros import Macro, from_mathjax

if TYPE_CHECKING:
    from sphinx.config import Config

RENDERER = "mathml"


def is_renderer(config: Config) -> bool:
    """Whether the website shows our MathML, and not what the user's renderer makes."""
    return bool(config.html_math_renderer == RENDERER)


def site_macros(config: Config) -> dict[str, Macro]:
    """The macros of every page, from where a Sphinx site already keeps them."""
    macros = {}
    for name in ("mathjax3_config", "mathjax4_config"):
        match getattr(config, name, None):
            case {"tex": {"macros": definitions}}:
                macros.update(from_mathjax(definitions))
    return macros
