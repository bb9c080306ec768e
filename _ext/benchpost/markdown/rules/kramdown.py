"""kramdown's attribute lists: ``{: .notice--warning}``, ``{: width="300"}``, ``{:toc}``."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.markdown.tokens import leaf, line_of, partner, wrap

if TYPE_CHECKING:
    from markdown_it.rules_block import StateBlock
    from markdown_it.rules_core import StateCore
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_ITEM = re.compile(r"""([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"'}]+))|([.#])([^\W\d][\w:-]*)""")
# Python's re can fail with a SystemError on groups that capture inside a possessive repeat.
_UNCAPTURED_ITEM = re.sub(r"\((?!\?)", "(?:", _ITEM.pattern)
_LIST = re.compile(rf"\{{:(?:\s*+(?:(?>{_UNCAPTURED_ITEM})|toc\b|no_toc\b))++\s*\}}")
_OPTIONS = re.compile(r"\{::options [^}]*/\}")
_HEADING_ID = re.compile(rf"(?<=\s)(?:\{{#([\w:-]+)\}}|{_LIST.pattern})$")

# The boxes of the Minimal Mistakes, Chirpy and Just the Docs themes.
_BOX = re.compile(r"(?:notice--|prompt-)?(\w+)")
_ALERTS = dict.fromkeys(("notice", "note", "info", "primary", "highlight"), "NOTE")
_ALERTS |= {"tip": "TIP", "success": "TIP", "important": "IMPORTANT"}
_ALERTS |= {"warning": "WARNING", "danger": "CAUTION", "caution": "CAUTION"}


def attribute_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Block rule: an attribute list on a line of its own."""
    first = state.bMarks[start] + state.tShift[start]
    if not state.src.startswith("{:", first) or state.is_code_block(start):
        return False
    text = state.src[first : state.eMarks[start]].rstrip()
    if not (_LIST.fullmatch(text) or _OPTIONS.fullmatch(text)):
        return False
    if not silent:
        token = state.push("kramdown", "", 0)
        token.content, token.map = text, [start, start + 1]
        token.meta["follows_block"] = start > 0 and not state.isEmpty(start - 1)
        state.line = start + 1
    return True


def attribute_span(state: StateInline, silent: bool) -> bool:
    """Inline rule: an attribute list right after a link, picture or other span."""
    match = state.src[state.pos] == "{" and _LIST.match(state.src, state.pos, state.posMax)
    if not match:
        return False
    if not silent and not state.pending.strip() and state.tokens:
        last = len(state.tokens) - 1
        is_closing = state.tokens[last].nesting == -1
        _apply(match[0], state.tokens[partner(state.tokens, last) if is_closing else last])
    state.pos = match.end()
    return True


def apply_to_blocks(state: StateCore) -> None:
    """Apply each attribute line to the block that it follows, or else to the next block."""
    done: list[Token] = []
    for_next = ""
    for token in state.tokens:
        if token.type != "kramdown":
            done.append(token)
            if for_next and token.nesting >= 0:
                _apply(for_next, token)
            for_next = ""
            _take_heading_id(done)
        elif _OPTIONS.match(token.content):
            continue
        elif token.meta["follows_block"] and done and done[-1].nesting <= 0:
            start = partner(done, len(done) - 1)
            done[start:] = _restyled(token.content, done[start:])
        else:
            for_next += token.content
    state.tokens = _boxed(done) if len(done) < len(state.tokens) else done


def _take_heading_id(tokens: list[Token]) -> None:
    if tokens[-1].type == "heading_close" and (match := _HEADING_ID.search(tokens[-2].content)):
        tokens[-2].content = tokens[-2].content[: match.start()].rstrip()
        if match[1]:
            tokens[-3].meta["permalink"] = match[1]
        else:
            _apply(match[0], tokens[-3])


def _restyled(text: str, block: list[Token]) -> list[Token]:
    if re.match(r"\{:\s*toc\b", text) and block[0].tag in {"ul", "ol"}:
        return []  # The list is a placeholder, and the theme shows the contents.
    _apply(text, block[0])
    return block


def _apply(text: str, token: Token) -> None:
    for key, double, single, bare, sign, name in _ITEM.findall(text):
        key, value = {".": "class", "#": "id"}.get(sign, key), name or double or single or bare
        if key == "class":
            token.attrJoin("class", value)
        elif key == "id":  # Not a MyST label: those must be unique in the whole site.
            token.meta["permalink"] = value
        elif key == "style":
            token.meta["style"] = value
        elif key not in {"href", "src"}:
            token.attrs[key] = value
    token.meta["is_kramdown"] = True


def _boxed(tokens: list[Token]) -> list[Token]:
    """Turn paragraphs and quotations that a theme would draw as a box into alerts."""
    for index in reversed(range(len(tokens))):
        token = tokens[index]
        if not token.meta.get("is_kramdown") or token.tag not in {"p", "blockquote"}:
            continue
        names = (_BOX.fullmatch(name) for name in str(token.attrs.get("class", "")).split())
        if kind := next((_ALERTS[n[1]] for n in names if n and n[1] in _ALERTS), None):
            end = partner(tokens, index)
            del token.attrs["class"]
            inner = tokens[index : end + 1] if token.tag == "p" else tokens[index + 1 : end]
            if token.tag != "p" and "permalink" in token.meta:
                inner.insert(0, leaf("anchor", line_of(token), token.meta["permalink"]))
            tokens[index : end + 1] = wrap("alert", line_of(token), inner)
            tokens[index].info = kind
    return tokens
