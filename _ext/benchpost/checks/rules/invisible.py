"""Invisible characters that make what a reader copies or follows differ from what is shown."""

from __future__ import annotations

from typing import TYPE_CHECKING
from urllib.parse import unquote

from docutils import nodes

from benchpost.checks import characters
from benchpost.checks.places import first_line_of_code
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.environment import BuildEnvironment


def check(env: BuildEnvironment, doctree: nodes.document) -> Iterator[tuple[Problem, nodes.Node]]:
    for node in doctree.findall(nodes.Element):
        if isinstance(node, nodes.literal_block):
            yield from _check_block(node)
        elif found := _hidden_in(node):
            yield _problem(*found), node


def _check_block(block: nodes.literal_block) -> Iterator[tuple[Problem, nodes.Node]]:
    """Each character once, on the first line that has it."""
    seen: set[str] = set()
    for offset, line in enumerate(block.astext().split("\n")):
        if hidden := [c for c in characters.hidden_in_code(line) if c not in seen]:
            seen.update(hidden)
            yield _problem("code", hidden, first_line_of_code(block) + offset), block


def _hidden_in(node: nodes.Element) -> tuple[str, list[str]] | None:
    if target := node.get("refuri") or node.get("reftarget"):
        # A "#:~:text=" fragment quotes prose, with whatever spaces that has.
        hidden = characters.hidden_in_code(unquote(str(target).partition(":~:")[0]))
        if not hidden and "://" in node.astext():
            hidden = characters.hidden_in_code(node.astext())
        if hidden := hidden or characters.hidden_in_prose(node.astext()):
            return "a link", hidden
    elif isinstance(node, nodes.literal):
        if hidden := characters.hidden_in_code(node.astext()):
            return "code", hidden
    elif isinstance(node, nodes.paragraph | nodes.title):
        own_text = "".join(child for child in node.children if isinstance(child, nodes.Text))
        if hidden := characters.hidden_in_prose(own_text):
            return ("text", hidden) if characters.hidden_in_prose(node.astext()) else None
    return None


def _problem(where: str, hidden: list[str], line: int | None = None) -> Problem:
    message = f"{where} holds the invisible {' and '.join(map(characters.name, hidden))}"
    remedy = "type a plain space instead" if "".join(hidden).isspace() else "delete it"
    return Problem(Kind.INVISIBLE, message, remedy, line)
