"""Find markup that readers do not see as its author meant: broken links, Liquid and comments."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.checks.source_lines import line_with, source_lines
from benchpost.core.reporting import source_of
from benchpost.markdown.rules.leftovers import LIQUID_REMEDY
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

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


def check_link_syntax(
    env: BuildEnvironment, doctree: nodes.document
) -> Iterator[tuple[Problem, nodes.Node]]:
    """Report mistyped links that are shown as text, brackets and all."""
    for passage in _passages(doctree):
        text = _prose(passage)
        for match in _MISTYPED.finditer(text):
            remedy = "write [text](address), with matching brackets and %20 for a space"
            yield _link_problem(match, remedy, line_with(passage, match[0][-20:])), passage
        for match in _UNDEFINED.finditer(text):
            name, _, label = match[0][1:-1].partition("][")
            if line := line_with(passage, f"][{label}]"):
                remedy = f'add a line "[{label or name}]: address", or correct the label'
                yield _link_problem(match, remedy, line), passage


def _link_problem(match: re.Match[str], remedy: str, line: int | None) -> Problem:
    message = f'"{" ".join(match[0].split())[:100]}" is shown as text, not as a link'
    return Problem(Kind.LINK_SYNTAX, message, remedy, line)


_LIQUID = re.compile(
    r"\{%-?\s*(?!end|els|when)\w+|\{\{[^{}|\n]{1,200}\|\s*\w+"
    # The build knows plain site and page variables, and reports those that are not defined.
    r"|(?<!\$)\{\{(?!\s*(?:site|page)\.[\w.-]+\s*\}\})(?: +\w+|\w+(?=[.\[]))(?=[^{}\s]*+ *\}\})"
)


def check_liquid(
    env: BuildEnvironment, doctree: nodes.document
) -> Iterator[tuple[Problem, nodes.Node]]:
    """Report Liquid left over from Jekyll, which readers see as text."""
    for passage in _passages(doctree):
        # Braces that are escaped in the source are meant to be shown.
        if (found := _LIQUID.search(_prose(passage))) and (line := line_with(passage, found[0])):
            message = f'the Liquid "{found[0]} …" is shown as text'
            yield Problem(Kind.LIQUID, message, LIQUID_REMEDY, line), passage


# A notebook's cells are separated by "+++", alone or with JSON.
_HIDDEN = re.compile(r"[ \t>]*(?P<line>(?P<mark>%|\+\+\+(?![+ ]*\{)).*\w.*)")
_MYST = re.compile(r"(?:```|:::)\{[\w:-]+\}|\{[\w:-]+\}`|^\([\w-]+\)=$")
# Probably not meant as a comment: a wrapped per cent sign, an IPython magic, a format or a diff.
_NO_REMARK = re.compile(r"%{1,2}[a-z]|%[),.;]|\+\+\+")


def check_comments(
    env: BuildEnvironment, doctree: nodes.document
) -> Iterator[tuple[Problem, nodes.Node]]:
    """Report lines that GitHub shows but MyST hides as comments, if that seems unintended."""
    for comment in doctree.findall(nodes.comment):
        path, number = source_of(comment)
        lines = source_lines(path) if path and path.suffix != ".rst" else []
        found = _HIDDEN.fullmatch(lines[number - 1]) if number and number <= len(lines) else None
        if found and (_NO_REMARK.match(found["line"]) or not any(map(_MYST.search, lines))):
            message = f'"{found["line"][:40].strip()}" is a comment, which readers do not see'
            remedy = f"write \\{found['mark']} to show it, or <!-- … --> to hide it on GitHub too"
            yield Problem(Kind.COMMENT, message, remedy), comment


def _prose(node: nodes.Node) -> str:
    """A node's text, with "…" for its code, maths, raw output and comments."""
    if isinstance(node, nodes.literal | nodes.math | nodes.raw | nodes.comment):
        return "…"
    return node if isinstance(node, nodes.Text) else "".join(map(_prose, node.children))


def _passages(doctree: nodes.document) -> Iterator[nodes.Element]:
    """The paragraphs, headings, captions and terms."""
    kinds = (nodes.paragraph, nodes.title, nodes.caption, nodes.term)
    return (node for node in doctree.findall(nodes.Element) if isinstance(node, kinds))
