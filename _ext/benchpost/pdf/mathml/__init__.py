"""MathML as native Typst maths, so that a formula means the same on the site and on paper."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from html import unescape
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from benchpost.pdf.mathml import tables, tokens
from benchpost.pdf.syntax import Code, call, join, string

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from xml.etree.ElementTree import Element

MAX_DEPTH = 60

_NAMED_ENTITY = re.compile(r"&(?!amp;|lt;|gt;|quot;|apos;)[A-Za-z]+;")
_COLOUR = re.compile(r"(?:^|;)\s*color:\s*(#(?:[0-9A-Fa-f]{3}){1,2})\b")
_FENCES = frozenset("()[]{}⟨⟩⌊⌋⌈⌉⟦⟧|‖∣∥/\\↑↓↕⇑⇓⇕⟮⟯⎰⎱")
_PRIMES = {"′": 1, "″": 2, "‴": 3, "⁗": 4}
_BRACES = {
    "⏞": "overbrace",
    "⏟": "underbrace",
    "⎴": "overbracket",
    "⎵": "underbracket",
    "⏜": "overparen",
    "⏝": "underparen",
}
_LINES = frozenset("\u0332\u0305_‾")
_COMBINING_ACCENTS = dict(
    zip(
        "ˆ^˜~¯ˉ˘˙¨˚ˇ´ˊ`ˋ→←↔",
        "\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030c\u0301\u0301\u0300\u0300"
        "\u20d7\u20d6\u20e1",
        strict=True,
    )
)
_TEXT_STYLES = {"b": "math.bold", "i": "math.italic", "em": "math.italic", "code": "math.mono"}


class UnsupportedError(Exception):
    """Its text is a clause that says why the MathML cannot be printed."""


@dataclass(frozen=True)
class Formula:
    code: Code
    has_row_numbers: bool
    """Whether ``code`` uses the variable ``gap``, for the space before those numbers."""


def to_typst(mathml: str) -> Formula:
    """Raises ``UnsupportedError``."""
    try:
        root = ElementTree.fromstring(_NAMED_ENTITY.sub(lambda name: unescape(name[0]), mathml))
    except ElementTree.ParseError as error:
        raise UnsupportedError(f"its MathML is not well formed ({error})") from error
    level = [root]
    for _ in range(MAX_DEPTH):
        for element in level:
            element.tag = element.tag.rpartition("}")[2]
        level = [child for element in level for child in element]
    if level:
        raise UnsupportedError(f"it is nested more than {MAX_DEPTH} levels deep")
    return Formula(_convert(root), any(map(tables.has_row_numbers, root.iter("mtable"))))


def _convert(element: Element) -> Code:
    if element.tag not in _ELEMENTS:
        raise UnsupportedError(f"the PDF has no form for MathML's <{element.tag}>")
    code = _ELEMENTS[element.tag](element) or "[]"
    if element.tag != "mtable":
        code = _sized(element, code)
    if colour := _COLOUR.search(element.get("style", "")):
        code = call("text", code, fill=call("rgb", string(colour[1])))
    return code


def _sized(element: Element, code: Code) -> Code:
    size = {"1": "script", "2": "sscript"}.get(element.get("scriptlevel", ""))
    size = size or {"true": "display", "false": "inline"}.get(element.get("displaystyle", ""))
    return call(f"math.{size}", code) if size else code


def _words(element: Element) -> Code:
    parts = [tokens.verbatim(element.text)]
    for child in element:
        is_maths = child.tag in _ELEMENTS
        code = _convert(child) if is_maths else _words(child)
        parts += [call(_TEXT_STYLES[child.tag], code) if child.tag in _TEXT_STYLES else code]
        parts += [tokens.verbatim(child.tail)]
    return join(parts)


def _padded(element: Element) -> Code:
    widths = (tokens.length(tables.style(element, f"padding-{side}")) for side in ("left", "right"))
    left, right = (call("h", width) if width else "" for width in widths)
    return join([left, _row(element), right])


def _is_fence(element: Element) -> bool:
    is_fixed = element.get("stretchy") == "false" or "minsize" in element.attrib
    return element.tag == "mo" and not is_fixed and tokens.text_of(element) in {*_FENCES, ""}


def _row(children: Iterable[Element]) -> Code:
    items = _with_joined_relations(children)
    if len(items) < 2 or not (_is_fence(items[0]) and _is_fence(items[-1])):
        return join(map(_convert, items))
    opening, *inside, closing = items
    parts = [_fence(opening, "opening")]
    for item in inside:
        is_middle = _is_fence(item) and item.get("stretchy") == "true"
        parts.append(
            call("math.mid", tokens.symbol(tokens.text_of(item))) if is_middle else _convert(item)
        )
    return call("math.lr", join([*parts, _fence(closing, "closing")]))


def _with_joined_relations(children: Iterable[Element]) -> list[Element]:
    """Signs with no space between them, as in ``:=``, are one relation."""
    items: list[Element] = []
    for child in children:
        pair = (items[-1], child) if items else ()
        is_signs = all(one.tag == "mo" and set(one.text or " ") <= set(":=<>∼≈≡−") for one in pair)
        if pair and is_signs and pair[0].get("rspace") == child.get("lspace") == "0":
            items[-1] = ElementTree.Element("relation")
            items[-1].text = "".join(one.text or "" for one in pair)
        else:
            items.append(child)
    return items


def _fence(element: Element, side: str) -> Code:
    return (
        call("math.class", string(side), tokens.symbol(text))
        if (text := tokens.text_of(element))
        else ""
    )


def _fraction(element: Element) -> Code:
    above, below = map(_convert, element)
    if re.fullmatch(r"0[a-z]*", element.get("linethickness", "")):
        return call("math.vec", above, below, delim="none")
    return call("math.frac", above, below)


def _scripts(*corners: str) -> Callable[[Element], Code]:
    def convert(element: Element) -> Code:
        base, *scripts = element
        attached = dict(zip(corners, map(_script, scripts), strict=False))
        return call("math.attach", call("math.scripts", _convert(base)), **attached)

    return convert


def _script(element: Element) -> Code:
    count = _PRIMES.get(tokens.text_of(element)) if element.tag == "mo" else None
    return call("math.primes", count) if count else _convert(element)


def _multiscripts(element: Element) -> Code:
    base, *rest = element
    corners, attached = ["br", "tr"], {}
    for child in rest:
        if child.tag == "mprescripts":
            corners = ["bl", "tl"]
        elif not corners:
            raise UnsupportedError("it has more than one pair of scripts on a side")
        else:
            attached[corners.pop(0)] = _convert(child)
    return call("math.attach", _convert(base), **attached)


def _stacked(*sides: str) -> Callable[[Element], Code]:
    def convert(element: Element) -> Code:
        base, *scripts = element
        code = _convert(base)
        if len(scripts) == 1 and (marked := _marked(element, code, sides[0])):
            return marked
        name = unicodedata.name(tokens.text_of(base)[:1] or " ", "")
        if base.tag == "mo" and "ARROW" in name and base.get("stretchy") != "false":
            code = call("math.stretch", code)
        # Beside a sum in running text, as in TeX; anything else keeps them above and below.
        is_movable = base.tag == "mo" and "N-ARY" in name and base.get("movablelimits") != "false"
        attached = dict(zip(sides, map(_convert, scripts), strict=False))
        return call("math.attach", code if is_movable else call("math.limits", code), **attached)

    return convert


def _marked(element: Element, base: Code, side: str) -> Code | None:
    """The base with its brace, line or accent, if that is what the element gives it."""
    mark = tokens.text_of(element[1]) if element[1].tag == "mo" else ""
    if mark in _BRACES:
        return call(f"math.{_BRACES[mark]}", base)
    if mark in _LINES:
        return call("math.overline" if side == "t" else "math.underline", base)
    if side == "t" and element.get("accent") == "true" and len(mark) == 1:
        return call("math.accent", base, string(_COMBINING_ACCENTS.get(mark, mark)))
    return None


def _enclosed(element: Element) -> Code:
    code = _row(element)
    for notation in element.get("notation", "box").split():
        if notation.endswith(("strike", "arrow")):
            angle = "90deg" if notation == "horizontalstrike" else None
            code = call("math.cancel", code, inverted=notation.startswith("down"), angle=angle)
        else:
            code = call("maths.boxed", code)
    return code


_ELEMENTS: dict[str, Callable[[Element], Code]] = {
    **dict.fromkeys(("math", "mrow", "mstyle", "a", "none"), _row),
    "mpadded": _padded,
    "semantics": lambda element: _row(element[:1]),
    "mi": tokens.identifier,
    "mn": lambda element: tokens.verbatim(tokens.text_of(element)),
    "mo": tokens.operator,
    "relation": lambda element: call("math.class", '"relation"', tokens.verbatim(element.text)),
    "mtext": _words,
    "ms": _words,
    "mspace": tokens.space,
    "mfrac": _fraction,
    "msqrt": lambda element: call("math.sqrt", _row(element)),
    "mroot": lambda element: call("math.root", *map(_convert, reversed(element))),
    "msub": _scripts("br"),
    "msup": _scripts("tr"),
    "msubsup": _scripts("br", "tr"),
    "mmultiscripts": _multiscripts,
    "munder": _stacked("b"),
    "mover": _stacked("t"),
    "munderover": _stacked("b", "t"),
    "mphantom": lambda element: call("hide", _row(element)),
    "menclose": _enclosed,
    "mtable": lambda element: tables.convert(element, _row),
}
