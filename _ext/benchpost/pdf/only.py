"""Print what a page offers to LaTeX, where it has nothing for this builder."""

from __future__ import annotations

import re
from contextlib import suppress

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.tags import Tags

from benchpost.core import pipeline
from benchpost.core.compat import builder_of

LATEX_TAGS = ("latex", "builder_latex", "format_latex")


class StandInForLatex(SphinxPostTransform):
    """A page with an ``only:: html`` and an ``only:: latex`` form would lose both."""

    default_priority = pipeline.CHOOSE_PRINTED_FORM
    builders = ("pdf",)

    def run(self, **kwargs: object) -> None:
        choices = list(self.document.findall(addnodes.only))
        if any(re.search(r"pdf\b", node["expr"]) for node in choices):
            return
        own = builder_of(self.env).tags
        as_latex = Tags([*own, *LATEX_TAGS])
        with suppress(Exception):  # Sphinx reports a condition that it cannot read.
            verdicts = [(node, as_latex.eval_condition(node["expr"])) for node in choices]
            gained = [n for n, holds in verdicts if holds and not own.eval_condition(n["expr"])]
            if any(not isinstance(child, nodes.raw) for node in gained for child in node):
                for node, holds in verdicts:
                    node["expr"] = "pdf" if holds else "not pdf"
