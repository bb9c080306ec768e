"""Bold, links and line breaks in Chinese, Japanese and Korean, where no space ends them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from markdown_it.rules_inline import emphasis

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.parser_inline import RuleFuncInlineType
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_HAN_AND_KANA = "\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_PUNCTUATION = "、。\u3008-\u3011\u3014-\u301b！（），．：；？［］｛｝"
# Strings, not patterns: such sets are slow to compile, and most texts do not need them.
LETTER = f"[{_HAN_AND_KANA}\uac00-\ud7af]"
_MARK = re.compile(f"[{_PUNCTUATION}]")
# Korean has spaces between its words.
_UNSPACED = f"[{_HAN_AND_KANA}{_PUNCTUATION}]"
_BREAK = f"(?<={_UNSPACED})\n(?={_UNSPACED})"
_STARS = re.compile(r"\*\*+")
_SCHEME = re.compile(r"(?<![A-Za-z0-9])https?$")
# Brackets and list commas may be part of a title, as in an address at Wikipedia.
_ADDRESS = rf"(?:{LETTER}(?:（[^\s（）]*）|、)?|[^\s<“”{_PUNCTUATION}])*+"
_LETTER_AFTER_ASCII = rf"(?<=[A-Za-z0-9]){LETTER}"


def strong(state: StateInline, silent: bool) -> bool:
    """Let ``**`` stand between punctuation and a letter if either is CJK.

    A single star keeps CommonMark's rules, as it may mean "times".
    """
    stars = _STARS.match(state.src, state.pos, state.posMax)
    if not stars or not emphasis.tokenize(state, silent):
        return False
    before = state.src[stars.start() - 1] if stars.start() else " "
    after = state.src[stars.end()] if stars.end() < state.posMax else " "
    for delimiter in state.delimiters[-len(stars[0]) :]:
        delimiter.open |= _may_enclose(after, before) and not before.isdigit()
        delimiter.close |= _may_enclose(before, after)
    return True


def _may_enclose(inner: str, outer: str) -> bool:
    return not inner.isspace() and bool(re.match(LETTER, outer) or _MARK.match(inner))


def bound_autolinks(md: MarkdownIt) -> None:
    """End a bare address at CJK punctuation, and start one after any mark, as GitHub does."""
    ruler = md.inline.ruler
    rules = dict(zip(ruler.get_active_rules(), ruler.getRules(""), strict=True))
    for name, start in (("gfm_autolink_protocol", "://"), ("gfm_autolink_www", "www.")):
        if name in rules:
            ruler.at(name, _bounded(rules[name], start))


def _bounded(autolink: RuleFuncInlineType, start: str) -> RuleFuncInlineType:
    def rule(state: StateInline, silent: bool) -> bool:
        if silent or not state.src.startswith(start, state.pos):
            return False
        source, limit, pending = state.src, state.posMax, state.pending
        address = re.compile(_ADDRESS).match(source, state.pos, limit)
        assert address
        state.posMax = address.end()
        is_link = autolink(state, silent)
        if not is_link and start == "://" and (scheme := _SCHEME.search(pending[-6:])):
            first = state.pos - len(scheme[0])
            # No space sets it off from the words before it, so none need follow it.
            if words := re.compile(_LETTER_AFTER_ASCII).search(source, state.pos, state.posMax):
                state.posMax = words.start()
            state.src, state.pos = source[first : state.posMax], len(scheme[0])
            state.posMax = len(state.src)
            is_link = autolink(state, silent)
            state.src, state.pos = source, first + state.pos
        state.posMax = limit
        return is_link

    return rule


def join_lines(state: StateCore) -> None:
    """Drop a line end between two Chinese or Japanese characters, where it would be a gap."""
    for token in state.tokens:
        if token.content.isascii() or not token.children:
            continue
        parts = [child for child in token.children if not child.nesting and not _is_empty(child)]
        for before, part, after in zip([None, *parts], parts, [*parts[1:], None], strict=False):
            if part.type == "text":
                part.content = re.sub(_BREAK, "", part.content)
            elif part.type == "softbreak" and before and after:
                is_text = before.type == after.type == "text"
                if is_text and re.search(_BREAK, f"{before.content[-1:]}\n{after.content[:1]}"):
                    part.type = "text"


def _is_empty(token: Token) -> bool:
    return token.type == "text" and not token.content
