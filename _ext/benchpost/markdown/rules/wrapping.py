"""Read a paragraph the same wherever its author wrapped its lines."""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it.rules_core import StateCore
    from markdown_it.token import Token


def join_wrapped_text(state: StateCore) -> None:
    """Make text that runs on to the next line one token, and so one node, as docutils does.

    "Table 2" is then found across a line's end, and a page has far fewer nodes.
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
