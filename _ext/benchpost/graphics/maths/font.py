"""Publish the maths font. It is large, so only a site with a formula gets it."""

from __future__ import annotations

import re
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.core import ledger
from benchpost.graphics.fonts import write_woff
from benchpost.graphics.maths.page import Cited, formulas_in, is_renderer

if TYPE_CHECKING:
    from sphinx.application import Sphinx

_FILE_NAME = "STIXTwoMath-Regular.ttf"
_COMMON_FILE_NAME = "benchpost-maths.woff"
_FEATURES = "dtls flac kern mark ss04 ssty"
_STYLESHEET = Path(__file__).parent / "static" / "benchpost-maths.css"


def font_path() -> Path:
    """STIX Two Math. ziamath offers no name for its copy, and is slow to import."""
    return Path(str(distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")))


def _common_characters() -> str:
    """The characters of the small subset, from the stylesheet's ``unicode-range``."""
    return " ".join(re.findall(r"U\+[0-9A-F-]+", _STYLESHEET.read_text("utf-8")))


@cache
def _common_code_points() -> frozenset[int]:
    ranges = [text[2:].split("-") for text in _common_characters().split()]
    return frozenset(n for ends in ranges for n in range(int(ends[0], 16), int(ends[-1], 16) + 1))


def needs_whole_font(mathml: str) -> bool:
    """True if a character is outside the subset. Browsers stretch only from the first font."""
    return not _common_code_points().issuperset(map(ord, mathml.replace("\n", "")))


class Publisher:
    """Writes the font and its subset if any page has a formula."""

    def __init__(self) -> None:
        self.has_late_formula = False

    def note_page(self, app: Sphinx, doctree: nodes.document, docname: str) -> None:
        """Notice a formula that an extension added after reading, which is not in the cache."""
        if any("mathml" not in node for node in formulas_in(doctree)):
            self.has_late_formula = True
            ledger.rewrite_next_time(app, docname)

    def publish(self, app: Sphinx) -> tuple[()]:
        """Write the font files. This handles ``html-collect-pages``, and adds no page."""
        is_needed = bool(Cited.of(app.env)) or self.has_late_formula
        self.has_late_formula = False
        if is_needed and is_renderer(app.config):
            whole = font_path()
            ledger.write_output(app, f"_static/{_FILE_NAME}", whole.read_bytes())
            characters = _common_characters()
            write_woff(app, _COMMON_FILE_NAME, "ziamath", str(whole), characters, _FEATURES)
        return ()
