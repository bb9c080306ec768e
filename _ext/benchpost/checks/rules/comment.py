"""Lines that GitHub shows and MyST hides, on a page whose author may not know that."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.checks.places import source_lines
from benchpost.core.reporting import source_of
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.environment import BuildEnvironment

# A notebook's cells are parted by "+++", alone or with JSON.
_HIDDEN = re.compile(r"[ \t>]*(?P<line>(?P<mark>%|\+\+\+(?![+ ]*\{)).*\w.*)")
_MYST = re.compile(r"(?:```|:::)\{[\w:-]+\}|\{[\w:-]+\}`|^\([\w-]+\)=$")
# A line that wrapped before a sign, an IPython magic, a format, or a diff.
_NO_REMARK = re.compile(r"%{1,2}[a-z]|%[),.;]|\+\+\+")


def check(env: BuildEnvironment, doctree: nodes.document) -> Iterator[tuple[Problem, nodes.Node]]:
    for comment in doctree.findall(nodes.comment):
        path, number = source_of(comment)
        lines = source_lines(path) if path and path.suffix != ".rst" else []
        found = _HIDDEN.fullmatch(lines[number - 1]) if number and number <= len(lines) else None
        if found and (_NO_REMARK.match(found["line"]) or not any(map(_MYST.search, lines))):
            message = f'"{found["line"][:40].strip()}" is a comment, which readers do not see'
            remedy = f"write \\{found['mark']} to show it, or <!-- … --> to hide it on GitHub too"
            yield Problem(Kind.COMMENT, message, remedy), comment
