"""Code blocks, highlighted from Pygments' tokens."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cache
from itertools import accumulate, groupby, pairwise
from typing import TYPE_CHECKING, Any

from docutils import nodes
from pygments import token
from pygments.token import is_token_subtype
from sphinx.highlighting import PygmentsBridge
from sphinx.util.logging import suppress_logging

from benchpost.pdf import wrapping
from benchpost.pdf.render.writer import Writer, render
from benchpost.pdf.syntax import Code, array, call, join, string
from benchpost.util.console import terminal_width

if TYPE_CHECKING:
    from pygments.lexer import Lexer

    from benchpost.pdf.syntax import Argument

_TAB_SIZE = 4
_LONGEST_UNBROKEN = 600
_MOST_UNBROKEN_LINES = 10

# Each value is a function in code.typ. The first type that contains a token's type decides.
_STYLES = {
    token.Comment: "comment",
    token.Generic.Prompt: "comment",
    token.Generic.Output: "comment",
    token.Keyword.Constant: "constant",
    token.Keyword: "keyword",
    token.Operator.Word: "keyword",
    token.Generic.Deleted: "keyword",
    token.Generic.Error: "keyword",
    token.String: "literal",
    token.Generic.Inserted: "literal",
    token.Number: "constant",
    token.Name.Builtin: "constant",
    token.Name.Tag: "constant",
    token.Name.Variable: "constant",
    token.Name.Attribute: "constant",
    token.Generic.Heading: "constant",
    token.Generic.Subheading: "constant",
    token.Name.Function: "name",
    token.Name.Class: "name",
    token.Name.Decorator: "name",
}
_WORD_OR_SPACE = re.compile(r"\S+|\s+")

_Run = tuple[str, str]
"""Text, and its style or ""."""


def _block(text: str, lines: list[Code], **options: Argument) -> Code:
    widest = max(map(terminal_width, text.split("\n")))
    is_short = len(lines) <= _MOST_UNBROKEN_LINES and len(text) <= _LONGEST_UNBROKEN
    return call("code-block", *lines, widest=widest, is_short=is_short, **options)


def plain(text: str) -> Code:
    """A code block with no highlighting."""
    return _block(text, _highlighted_lines(text, None))


def marked_up(parts: list[nodes.Node], writer: Writer, **options: Argument) -> Code:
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
    return _block(text, [join([*line, '" "']) for line in lines], **options)


@render.register
def _code(node: nodes.literal_block | nodes.doctest_block, writer: Writer) -> Code:
    is_output = "output" in node["classes"] or None  # MyST-NB's class.
    if any(isinstance(child, nodes.Element) for child in node.children):
        return marked_up(node.children, writer, is_output=is_output)
    text = node.astext().expandtabs(_TAB_SIZE).rstrip("\n")
    arguments: dict[str, Any] = node.get("highlight_args", {})
    return _block(
        text,
        _highlighted_lines(text, _lexer(node, text, writer)),
        is_output=is_output,
        first_number=int(arguments.get("linenostart", 1)) if node.get("linenos") else None,
        marked=array(arguments["hl_lines"]) if arguments.get("hl_lines") else None,
    )


def _lexer(node: nodes.Element, text: str, writer: Writer) -> Lexer:
    language = node.get("language", "default")
    options = writer.env.config.highlight_options.get(language, {})
    with suppress_logging():  # An unknown language is plain text, which loses nothing.
        return PygmentsBridge().get_lexer(text, language, options, force=True)


@cache
def _style(kind: token._TokenType) -> str:
    return next((style for parent, style in _STYLES.items() if is_token_subtype(kind, parent)), "")


def _highlighted_lines(text: str, lexer: Lexer | None) -> list[Code]:
    """One Typst expression for each line, coloured by ``lexer`` and able to wrap."""
    tokens = lexer.get_tokens_unprocessed(text + "\n") if lexer else ()
    runs = [(value, _style(kind)) for _, kind, value in tokens]
    if "".join(value for value, _ in runs) != text + "\n":  # Some lexers drop or add characters.
        runs = [(text + "\n", "")]
    split: list[list[_Run]] = [[]]
    for value, style in runs:
        first, *others = value.split("\n")
        split[-1].append((first, style))
        split += [[(other, style)] for other in others]
    return [_line(line) or '" "' for line in split[:-1]]


def _line(runs: list[_Run]) -> Code:
    text = "".join(value for value, _ in runs)
    if len(text) <= wrapping.LONGEST_WHOLE_WORD:
        return _styled(runs)
    starts = [0, *accumulate(len(value) for value, _ in runs)]

    def between(start: int, end: int) -> Code:
        indices = range(bisect_right(starts, start) - 1, min(bisect_right(starts, end), len(runs)))
        return _styled(
            [(text[max(start, starts[i]) : min(end, starts[i + 1])], runs[i][1]) for i in indices]
        )

    parts = []
    for start, end in pairwise([0, *wrapping.break_offsets(text), len(text)]):
        # A line must not end at a hyphen, which PDF readers would drop from copied text.
        for word in _WORD_OR_SPACE.finditer(text, start, end):
            if "-" in word[0] and len(word[0]) <= 2 * wrapping.LONGEST_WHOLE_WORD:
                parts += [between(start, word.start()), call("box", between(*word.span()))]
                start = word.end()
        parts += [between(start, end), "wbr"]
    return join(parts[:-1])


def _styled(runs: list[_Run]) -> Code:
    parts = []
    for style, group in groupby((run for run in runs if run[0]), key=lambda run: run[1]):
        literal = string("".join(value for value, _ in group))
        parts.append(call(style, literal) if style else literal)
    return join(parts)
