"""Liquid that is left from Jekyll, and that readers now see."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.checks.places import line_with
from benchpost.checks.prose import passages, prose
from benchpost.markdown.rules.leftovers import LIQUID_REMEDY
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from docutils import nodes
    from sphinx.environment import BuildEnvironment

_LIQUID = re.compile(
    r"\{%-?\s*(?!end|els|when)\w+|\{\{[^{}|\n]{1,200}\|\s*\w+"
    # The build knows plain site and page variables, and reports those that are not defined.
    r"|(?<!\$)\{\{(?!\s*(?:site|page)\.[\w.-]+\s*\}\})(?: +\w+|\w+(?=[.\[]))(?=[^{}\s]*+ *\}\})"
)


def check(env: BuildEnvironment, doctree: nodes.document) -> Iterator[tuple[Problem, nodes.Node]]:
    for passage in passages(doctree):
        # Braces that are escaped in the source are meant to be shown.
        if (found := _LIQUID.search(prose(passage))) and (line := line_with(passage, found[0])):
            message = f'the Liquid "{found[0]} …" is shown as text'
            yield Problem(Kind.LIQUID, message, LIQUID_REMEDY, line), passage
