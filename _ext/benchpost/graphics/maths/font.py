"""The maths font, which is large, and so is published only by a site that has a formula."""

from __future__ import annotations

import re
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.core import compat, ledger
from benchpost.graphics.fonts import woff
from benchpost.graphics.maths.page import Cited, formulas_in
from benchpost.graphics.maths.settings import is_renderer

if TYPE_CHECKING:
    from sphinx.application import Sphinx

_FILE_NAME = "STIXTwoMath-Regular.ttf"
_COMMON_FILE_NAME = "benchpost-maths.woff"
_FEATURES = "dtls flac kern mark ss04 ssty"
_STYLESHEET = Path(__file__).parent / "static" / "benchpost-maths.css"


def _common_characters() -> str:
    """The stylesheet says which characters need not wait for the whole font."""
    return " ".join(re.findall(r"U\+[0-9A-F-]+", _STYLESHEET.read_text("utf-8")))


@cache
def _common_code_points() -> frozenset[int]:
    ranges = [text[2:].split("-") for text in _common_characters().split()]
    return frozenset(n for ends in ranges for n in range(int(ends[0], 16), int(ends[-1], 16) + 1))


def needs_whole_font(mathml: str) -> bool:
    """Whether a formula has a rare character. Browsers stretch only those of its first font."""
    return not _common_code_points().issuperset(map(ord, mathml.replace("\n", "")))


class Publisher:
    def __init__(self) -> None:
        self.has_late_formula = False

    def note_page(self, app: Sphinx, doctree: nodes.document, docname: str) -> None:
        """An extension may add a formula after reading, which no later build would know of."""
        if any("mathml" not in node for node in formulas_in(doctree)):
            self.has_late_formula = True
            ledger.rewrite_next_time(app, docname)

    def publish(self, app: Sphinx) -> tuple[()]:
        is_needed = bool(Cited.of(app.env)) or self.has_late_formula
        self.has_late_formula = False
        if is_needed and is_renderer(app.config):
            whole = compat.maths_font()
            ledger.write_output(app, f"_static/{_FILE_NAME}", whole.read_bytes())
            common = woff(app.env, "ziamath", str(whole), _common_characters(), _FEATURES)
            ledger.write_output(app, f"_static/{_COMMON_FILE_NAME}", common)
        return ()
