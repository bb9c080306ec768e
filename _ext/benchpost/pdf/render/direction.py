"""Which way a block's text runs, where that is not the way of its page's language."""

from __future__ import annotations

from collections import Counter
from unicodedata import bidirectional

from docutils import nodes

from benchpost.pdf.syntax import Code, call

_GUESSED = (nodes.paragraph, nodes.bullet_list, nodes.enumerated_list, nodes.block_quote)


def has_right_to_left(text: str) -> bool:
    return any(bidirectional(character) in ("R", "AL") for character in set(text))


def directed(node: nodes.Element, code: Code) -> Code:
    """Follow HTML's ``dir``, or else the letters of a block that is mostly Arabic or Hebrew."""
    attributes: dict[str, str] = node.get("html_attributes", {})
    direction = attributes.get("dir", "").lower()
    if direction not in ("ltr", "rtl"):
        is_guessed = isinstance(node, _GUESSED) and _is_mostly_right_to_left(node.astext())
        direction = "rtl" if is_guessed else ""
    return call("text", code, dir=direction) if direction and code else code


def _is_mostly_right_to_left(text: str) -> bool:
    kinds = Counter(map(bidirectional, text))
    return kinds["R"] + kinds["AL"] > kinds["L"]
