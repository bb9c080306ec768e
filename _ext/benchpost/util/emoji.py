"""Emoji shortcodes such as ``:rocket:``."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from markdown_it.token import Token

if TYPE_CHECKING:
    from collections.abc import Iterator

    from markdown_it.rules_core import StateCore

_NAME = re.compile(r":[a-z0-9_+-]+:")
# One or more, but no part of a name such as std::thread::spawn.
_SHORTCODE = re.compile(
    rf"(?<![A-Za-z0-9])(?!(?<=[\w>]:)(?:{_NAME.pattern})++:)(?:{_NAME.pattern})++(?!:?[A-Za-z0-9])"
)
_CODE_TAG = re.compile(r"<(/?)(?:code|kbd|pre|samp|tt)\b", re.IGNORECASE)
_NOT_PROSE_OR_SHORTCODE = re.compile(
    rf"(?is:<(code|kbd|pre|samp|script|style|tt)\b.*?(?:</\1>|\Z))|<[^<>]*>|{_SHORTCODE.pattern}"
)


def replace_shortcodes(state: StateCore) -> None:
    """Turn the shortcodes outside code and addresses into ``emoji`` tokens."""
    for token in state.tokens:
        if ":" not in token.content:
            continue
        if token.children and _SHORTCODE.search(token.content):
            token.children = list(_replaced(token.children))
        elif token.type == "html_block" and _SHORTCODE.search(token.content):
            token.content = _NOT_PROSE_OR_SHORTCODE.sub(_in_html, token.content)


def _in_html(match: re.Match[str]) -> str:
    return match[0] if match[0].startswith("<") else "".join(t.content for t in _split(match[0]))


def _replaced(children: list[Token]) -> Iterator[Token]:
    is_literal = False
    for child in children:
        if child.info == "auto":  # The text of an autolink is its address.
            is_literal = child.nesting == 1
        elif child.type == "html_inline" and (tag := _CODE_TAG.match(child.content)):
            is_literal = not tag[1]
        yield from _split(child.content) if child.type == "text" and not is_literal else [child]


def _split(text: str) -> Iterator[Token]:
    from emoji import emojize

    done = 0
    runs = _SHORTCODE.finditer(text)
    for match in (name for run in runs for name in _NAME.finditer(text, *run.span())):
        if (symbol := emojize(match[0], language="alias")) != match[0]:
            yield Token("text", "", 0, content=text[done : match.start()])
            yield Token("emoji", "", 0, content=symbol, markup=match[0])
            done = match.end()
    yield Token("text", "", 0, content=text[done:])
