"""Helpers that build and search markdown-it's token streams."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from markdown_it.token import Token

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_core import StateCore

    from benchpost.util.problems import Problem

MAX_NESTING = 60

REPORT = "benchpost_report"
"""The key, in the parser's environment, of a function that takes a problem and its line."""

SOURCE = "benchpost_source"
"""The key of the text of the whole page, or of None if only a piece of it is parsed."""


def report(state: StateCore | StateBlock, problem: Problem, line: int) -> None:
    """Report a problem on a line, counted from 0, of the text being parsed."""
    state.env[REPORT](problem, line)


def leaf(type_: str, line: int, content: str = "", **meta: Any) -> Token:
    """A token with no children."""
    return Token(type_, "", 0, map=[line, line + 1], content=content, meta={"line": line, **meta})


def wrap(type_: str, line: int, inner: Iterable[Token], tag: str = "", **meta: Any) -> list[Token]:
    """``inner`` between a new pair of opening and closing tokens."""
    opening = Token(f"{type_}_open", tag, 1, map=[line, line + 1], meta={"line": line, **meta})
    return rewrap(opening, inner)


def rewrap(opening: Token, inner: Iterable[Token]) -> list[Token]:
    """``inner`` between a copy of ``opening`` and its closing token."""
    closing = Token(opening.type.removesuffix("_open") + "_close", opening.tag, -1)
    return [opening.copy(), *inner, closing]


def inline(line: int, children: list[Token]) -> Token:
    """An ``inline`` token that holds ``children``."""
    content = "".join(child.content for child in children)
    return Token("inline", "", 0, map=[line, line + 1], children=children, content=content)


def partner(tokens: Sequence[Token], index: int) -> int:
    """The index of the token that closes, or opens, the one at ``index``."""
    step = tokens[index].nesting
    depth: int = step
    while depth:
        index += step
        depth += tokens[index].nesting
    return index


def line_of(token: Token) -> int:
    """A token's line in the text being parsed, counted from 0."""
    return int(token.meta.get("line", token.map[0] if token.map else 0))
