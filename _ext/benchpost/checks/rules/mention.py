"""Text that sends the reader to a table or figure which is not there."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.captions.mentions import unmatched
from benchpost.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from docutils import nodes
    from sphinx.environment import BuildEnvironment


def check(env: BuildEnvironment, doctree: nodes.document) -> Iterator[tuple[Problem, nodes.Node]]:
    first = {(one.series, one.number): one for one in reversed(unmatched(doctree))}
    for (series, number), mention in first.items():
        message = f"the text mentions {series} {number}, which the page does not have"
        remedy = f"correct the number, or give that {series} a caption"
        yield Problem(Kind.MENTION, message, remedy), mention.node
