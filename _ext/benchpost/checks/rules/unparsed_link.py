"""Links so mistyped that they stay text, brackets and all."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.checks.places import line_with
from benchpost.checks.prose import passages, prose
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from docutils import nodes
    from sphinx.environment import BuildEnvironment

_ADDRESS = r"https?://[^\s()\[\]]+"
# The build reports these.
_PICTURE = r"\[[^\[\]]*\]\([^()\n]+\.(?i:png|jpe?g|gif|svg|webp|avif)"
_MISTYPED = re.compile(
    rf"(?!(?<=!){_PICTURE})\[[^\[\]]*\]\(+(?:{_ADDRESS}|[^()\n]{{1,200}}\.(?:md|html|pdf|png|jpe?g|gif|svg)\))"
    rf"|\([^()]*\)\[{_ADDRESS}\]"
    rf"|\[(?!\d+\])[^\[\]]+\](?: ?（| \(){_ADDRESS}[)）]"
)
# Not an index such as "a[i][j]", citations such as "[1][2]", or labels such as "[Bug fix][Core]".
_UNDEFINED = re.compile(
    r"(?<![\w\]])\[(?=[^\[\]]*[^\W\d])"
    r"(?:[^\[\] ]++ [^\[\]]+\]\[(?:[a-z][^\[\]]*)?|[^\[\]]{3,}\]\[\d+)\]"
)


def check(env: BuildEnvironment, doctree: nodes.document) -> Iterator[tuple[Problem, nodes.Node]]:
    for passage in passages(doctree):
        text = prose(passage)
        for match in _MISTYPED.finditer(text):
            remedy = "write [text](address), with matching brackets and %20 for a space"
            yield _problem(match, remedy, line_with(passage, match[0][-20:])), passage
        for match in _UNDEFINED.finditer(text):
            name, _, label = match[0][1:-1].partition("][")
            if line := line_with(passage, f"][{label}]"):
                remedy = f'add a line "[{label or name}]: address", or correct the label'
                yield _problem(match, remedy, line), passage


def _problem(match: re.Match[str], remedy: str, line: int | None) -> Problem:
    message = f'"{" ".join(match[0].split())[:100]}" is shown as text, not as a link'
    return Problem(Kind.LINK_SYNTAX, message, remedy, line)
