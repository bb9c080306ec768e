"""Passes over the parsed tokens: exact line numbers, a nesting limit and joined lines."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from benchpost.markdown.tokens import MAX_NESTING, line_of, report
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token

_HOLD_BLOCKS = {f"{name}_open" for name in ("alert", "blockquote", "box", "list_item", "tab")}


def number_inline_lines(state: StateCore) -> None:
    """Give each inline token its own line. MyST would use the paragraph's first."""
    for token in state.tokens:
        line = line_of(token)
        for child in token.children or ():
            if child.type == "html_inline":
                child.meta["line"] = line
                line += child.content.count("\n")
            elif child.type in {"softbreak", "hardbreak"}:
                line += 1
            elif child.type != "text":
                child.meta["line"] = line


def limit_nesting(state: StateCore) -> None:
    """Report blocks that markdown-it dropped as too deep, and flatten too-deep emphasis."""
    for token in state.tokens:
        if token.children and len(token.children) > MAX_NESTING and _flatten(token):
            message = f"emphasis is nested more than {MAX_NESTING} deep, and is left out"
        elif token.level == MAX_NESTING - 1 and token.type in _HOLD_BLOCKS:
            message = (
                f"blocks are nested more than {MAX_NESTING} deep, and the deepest are left out"
            )
        else:
            continue
        report(state, Problem(Kind.MARKUP, message, "flatten the text"), line_of(token))


def _flatten(token: Token) -> bool:
    kept, depth = [], 0
    children = token.children or []
    for child in children:
        depth += child.nesting == 1
        if depth <= MAX_NESTING or not child.nesting:
            kept.append(child)
        depth -= child.nesting == -1
    token.children = kept
    return len(kept) < len(children)


def join_wrapped_text(state: StateCore) -> None:
    """Merge text tokens across soft line breaks, as docutils does.

    "Table 2" is then found even where a line wraps inside it, and a page has far fewer nodes.
    """
    for opening, inline in pairwise(state.tokens):
        if opening.type == "paragraph_open" and inline.children and "\n" in inline.content:
            joined: list[Token] = []
            for token in inline.children:
                runs_on = len(joined) > 1 and joined[-1].type == "softbreak"
                if runs_on and _has_words(token) and _has_words(joined[-2]):
                    joined.pop()
                    joined[-1].content += f"\n{token.content}"
                else:
                    joined.append(token)
            inline.children = joined


def _has_words(token: Token) -> bool:
    return token.type == "text" and bool(token.content.strip())
