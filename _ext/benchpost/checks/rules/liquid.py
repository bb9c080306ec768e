"""Liquid that is left from Jekyll, and that readers now see."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.checks.places import source_lines
from benchpost.checks.prose import prose
from benchpost.core.reporting import source_of
from benchpost.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.environment import BuildEnvironment

_LIQUID = re.compile(r"\{%-?\s*(?!end|els|when)\w+|\{\{[^{}|\n]{1,200}\|\s*\w+")


def check(env: BuildEnvironment, doctree: nodes.document) -> Iterator[tuple[Problem, nodes.Node]]:
    for paragraph in doctree.findall(nodes.paragraph):
        if not (found := _LIQUID.search(prose(paragraph))):
            continue
        path, start = source_of(paragraph)
        start = start or 1
        nearby = source_lines(path)[start - 1 : start + paragraph.astext().count("\n") + 1]
        # Braces that are escaped in the source are meant to be shown.
        written = re.compile(rf"(?<!\\){re.escape(found[0])}")
        if line := next((n for n, text in enumerate(nearby, start) if written.search(text)), None):
            message = f'the Liquid "{found[0]} …" is shown as text'
            remedy = "write it in Markdown, or put it in `backticks` if it is meant to be shown"
            yield Problem(Kind.LIQUID, message, remedy, line), paragraph
