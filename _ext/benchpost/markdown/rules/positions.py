"""Where inline tokens are, and how deep."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.markdown.tokens import MAX_NESTING, line_of, report
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token

_HOLD_BLOCKS = {f"{name}_open" for name in ("alert", "blockquote", "box", "list_item", "tab")}


def number_inline_lines(state: StateCore) -> None:
    """MyST puts everything in a paragraph on its first line; warnings should be exact."""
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


def refuse_deep_nesting(state: StateCore) -> None:
    """markdown-it drops deep blocks silently, and puts no limit on nested emphasis."""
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
