"""The maths font, which is large, and so is published only by a site that has a formula."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.core import compat, ledger
from benchpost.graphics.maths.page import Cited, Maths
from benchpost.graphics.maths.settings import is_renderer

if TYPE_CHECKING:
    from sphinx.application import Sphinx

_FILE_NAME = "STIXTwoMath-Regular.ttf"


class Publisher:
    def __init__(self) -> None:
        self.has_late_formula = False

    def note_page(self, app: Sphinx, doctree: nodes.document, docname: str) -> None:
        """An extension may add a formula after reading, which no later build would know of."""
        if doctree.next_node(lambda node: isinstance(node, Maths) and "mathml" not in node):
            self.has_late_formula = True
            ledger.rewrite_next_time(app, docname)

    def publish(self, app: Sphinx) -> tuple[()]:
        is_needed = bool(Cited.of(app.env)) or self.has_late_formula
        self.has_late_formula = False
        if is_needed and is_renderer(app.config):
            ledger.write_output(app, f"_static/{_FILE_NAME}", compat.maths_font().read_bytes())
        return ()
