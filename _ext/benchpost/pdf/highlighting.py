"""Lines of code as Typst text, coloured from Pygments' tokens and free to wrap anywhere needed."""

from __future__ import annotations

import re
from bisect import bisect_right
from functools import cache
from itertools import accumulate, groupby, pairwise
from typing import TYPE_CHECKING

from pygments import token
from pygments.token import is_token_subtype

from benchpost.pdf import wrapping
from benchpost.pdf.syntax import Code, call, join, string

if TYPE_CHECKING:
    from pygments.lexer import Lexer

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

Run = tuple[str, str]
"""Text, and its style or ""."""


@cache
def _style(kind: token._TokenType) -> str:
    return next((style for parent, style in _STYLES.items() if is_token_subtype(kind, parent)), "")


def lines(text: str, lexer: Lexer | None) -> list[Code]:
    """One expression for each line of the text."""
    tokens = lexer.get_tokens_unprocessed(text + "\n") if lexer else ()
    runs = [(value, _style(kind)) for _, kind, value in tokens]
    if "".join(value for value, _ in runs) != text + "\n":  # Some lexers drop or add characters.
        runs = [(text + "\n", "")]
    split: list[list[Run]] = [[]]
    for value, style in runs:
        first, *others = value.split("\n")
        split[-1].append((first, style))
        split += [[(other, style)] for other in others]
    return [_line(line) or '" "' for line in split[:-1]]


def _line(runs: list[Run]) -> Code:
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


def _styled(runs: list[Run]) -> Code:
    parts = []
    for style, group in groupby((run for run in runs if run[0]), key=lambda run: run[1]):
        literal = string("".join(value for value, _ in group))
        parts.append(call(style, literal) if style else literal)
    return join(parts)
