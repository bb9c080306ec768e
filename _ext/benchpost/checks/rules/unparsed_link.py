"""Links so mistyped that they stay text, brackets and all."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.checks.prose import prose
from benchpost.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.environment import BuildEnvironment

_ADDRESS = r"https?://[^\s()\[\]]+"
_MISTYPED = re.compile(
    rf"\[[^\[\]]*\]\(+(?:{_ADDRESS}|[^()\n]{{1,200}}\.(?:md|html|pdf|png|jpe?g|gif|svg)\))"
    rf"|\([^()]*\)\[{_ADDRESS}\]"
)


def check(env: BuildEnvironment, doctree: nodes.document) -> Iterator[tuple[Problem, nodes.Node]]:
    for paragraph in doctree.findall(nodes.paragraph):
        for match in _MISTYPED.finditer(prose(paragraph)):
            message = f'"{" ".join(match[0].split())[:100]}" is shown as text, not as a link'
            remedy = "write [text](address), with matching brackets and %20 for a space"
            yield Problem(Kind.LINK_SYNTAX, message, remedy), paragraph
