"""A formula as rows, each of which may have a number and labels."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from benchpost.graphics.maths.tokens import BLANK_LINE, NEW_ROW, Stream, cut, depths, error, join

MAX_DEPTH = 40

_DISPLAY = re.compile(
    r"\\begin\{(equation|displaymath|multline|gather|align|alignat|flalign|eqnarray)(\*?)\}"
)
_ONE_NUMBER = ("equation", "displaymath", "multline")


@dataclass
class Row:
    tokens: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    wants_number: bool = False
    tag: str | None = None
    r"""The author's ``\tag``, as TeX, or the number that the page gave the row."""
    is_tag_bare: bool = False


def parse(tokens: list[str]) -> list[Row]:
    """One row for the whole formula, unless its lines can each have a number."""
    if any(depth > MAX_DEPTH for _, depth in depths(tokens)):
        raise error(f"it is nested over {MAX_DEPTH} levels deep", "split it")
    if unclosed := tokens.count("{") - tokens.count("}"):
        raise error('a "{" is never closed' if unclosed > 0 else 'a "}" closes nothing')
    name, is_numbered, body = _unwrap(tokens)
    # Sphinx's {math} directive starts a new equation at a blank line.
    lines = cut(body, NEW_ROW) if name else cut(body, NEW_ROW, BLANK_LINE)
    lines = [line for line in lines if join(line).strip()]
    if name == "eqnarray":
        lines = [_as_two_columns(line) for line in lines]
    if (name and name not in _ONE_NUMBER) or body.count(r"\tag") > 1:
        return [_row(line, is_numbered) for line in lines] or [Row()]
    return [_row([token for line in lines for token in (NEW_ROW, " ", *line)][2:], is_numbered)]


def _unwrap(tokens: list[str]) -> tuple[str, bool, list[str]]:
    """The amsmath environment that is the whole formula, whether it is numbered, and its body."""
    outermost = [token for token, depth in depths(tokens) if depth <= 0 and not token.isspace()]
    opening = _DISPLAY.fullmatch(outermost[0]) if len(outermost) == 2 else None
    if not opening or outermost[1] != opening[0].replace("begin", "end"):
        return "", False, tokens
    end = len(tokens) - 1 - tokens[::-1].index(outermost[1])
    body = Stream(tokens[tokens.index(opening[0]) + 1 : end])
    if opening[1] == "alignat":
        body.argument(opening[0])
    return opening[1], not opening[2] and opening[1] != "displaymath", list(body)


def _as_two_columns(line: list[str]) -> list[str]:
    first, *others = cut(line, "&")
    return [*first, "&", *(token for cell in others for token in cell)]


def _row(tokens: list[str], is_numbered: bool) -> Row:
    row, stream = Row(wants_number=is_numbered), Stream(tokens)
    for token in stream:
        if token == r"\tag":
            if row.tag is not None:
                raise error(r'one equation has a second "\tag"', r"use \begin{align} for rows")
            row.is_tag_bare = stream.skip("*")
            row.tag = join(stream.argument(token))
        elif token == r"\label":
            row.labels.append(join(stream.argument(token)).strip())
        elif token in (r"\nonumber", r"\notag"):
            row.wants_number = False
        else:
            row.tokens.append(token)
    return row
