"""Blocks of code."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx.highlighting import PygmentsBridge
from sphinx.util.logging import suppress_logging

from benchpost.pdf import highlighting, wrapping
from benchpost.pdf.render.writer import Writer, render
from benchpost.pdf.syntax import Code, array, call, join

if TYPE_CHECKING:
    from pygments.lexer import Lexer

    from benchpost.pdf.syntax import Argument

_TAB_SIZE = 4
_LONGEST_UNBROKEN = 600
_MOST_UNBROKEN_LINES = 10


def _block(text: str, lines: list[Code], **options: Argument) -> Code:
    widest = max(map(wrapping.columns, text.split("\n")))
    is_short = len(lines) <= _MOST_UNBROKEN_LINES and len(text) <= _LONGEST_UNBROKEN
    return call("code-block", *lines, widest=widest, is_short=is_short, **options)


def plain(text: str) -> Code:
    return _block(text, highlighting.lines(text, None))


def marked_up(parts: list[nodes.Node], writer: Writer) -> Code:
    """A block with links or emphasis in it."""
    lines: list[list[Code]] = [[]]
    with writer.text_as("verbatim"):
        for part in parts:
            if not isinstance(part, nodes.Text):
                lines[-1].append(writer.node(part))
                continue
            first, *others = (writer.node(nodes.Text(text)) for text in part.astext().split("\n"))
            lines[-1].append(first)
            lines += [[other] for other in others]
    text = "".join(part.astext() for part in parts)
    lines = lines[:-1] if text.endswith("\n") else lines
    return _block(text, [join([*line, '" "']) for line in lines])


@render.register
def _code(node: nodes.literal_block | nodes.doctest_block, writer: Writer) -> Code:
    if any(isinstance(child, nodes.Element) for child in node.children):
        return marked_up(node.children, writer)
    text = node.astext().expandtabs(_TAB_SIZE).rstrip("\n")
    arguments: dict[str, Any] = node.get("highlight_args", {})
    return _block(
        text,
        highlighting.lines(text, _lexer(node, text, writer)),
        first_number=int(arguments.get("linenostart", 1)) if node.get("linenos") else None,
        marked=array(arguments["hl_lines"]) if arguments.get("hl_lines") else None,
    )


def _lexer(node: nodes.Element, text: str, writer: Writer) -> Lexer:
    language = node.get("language", "default")
    options = writer.env.config.highlight_options.get(language, {})
    with suppress_logging():  # An unknown language is plain text, which loses nothing.
        return PygmentsBridge().get_lexer(text, language, options, force=True)
