"""MathML as native Typst maths, so that a formula means the same on the site and on paper."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from html import unescape
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from benchpost.pdf.syntax import Code, array, call, dictionary, join, string

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from xml.etree.ElementTree import Element

_TAB = "maths.tab"

_LENGTH = re.compile(r"(-?(?:\d+\.?\d*|\.\d+))(em|pt|mm|cm|in|ex|px)")
_OTHER_UNITS = {"ex": 0.43, "px": 0.0625}
_INVISIBLE = dict.fromkeys(range(0x2061, 0x2065))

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
    """MathML that cannot be printed. The message is a clause that says why."""


@dataclass(frozen=True)
class Formula:
    """A formula as Typst code."""

    code: Code
    has_row_numbers: bool
    """Whether ``code`` uses the variable ``gap``, for the space before those numbers."""


def to_typst(mathml: str) -> Formula:
    """Convert one ``<math>`` element. Raises ``UnsupportedError``."""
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
    return Formula(_convert(root), any(map(_has_row_numbers, root.iter("mtable"))))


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
    parts = [_verbatim(element.text)]
    for child in element:
        is_maths = child.tag in _ELEMENTS
        code = _convert(child) if is_maths else _words(child)
        parts += [call(_TEXT_STYLES[child.tag], code) if child.tag in _TEXT_STYLES else code]
        parts += [_verbatim(child.tail)]
    return join(parts)


def _padded(element: Element) -> Code:
    widths = (_length(_style(element, f"padding-{side}")) for side in ("left", "right"))
    left, right = (call("h", width) if width else "" for width in widths)
    return join([left, _row(element), right])


def _is_fence(element: Element) -> bool:
    is_fixed = element.get("stretchy") == "false" or "minsize" in element.attrib
    return element.tag == "mo" and not is_fixed and _text_of(element) in {*_FENCES, ""}


def _row(children: Iterable[Element]) -> Code:
    items = _with_joined_relations(children)
    if len(items) < 2 or not (_is_fence(items[0]) and _is_fence(items[-1])):
        return join(map(_convert, items))
    opening, *inside, closing = items
    parts = [_fence(opening, "opening")]
    for item in inside:
        is_middle = _is_fence(item) and item.get("stretchy") == "true"
        parts.append(call("math.mid", _symbol(_text_of(item))) if is_middle else _convert(item))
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
    return call("math.class", string(side), _symbol(text)) if (text := _text_of(element)) else ""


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
    count = _PRIMES.get(_text_of(element)) if element.tag == "mo" else None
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
        name = unicodedata.name(_text_of(base)[:1] or " ", "")
        if base.tag == "mo" and "ARROW" in name and base.get("stretchy") != "false":
            code = call("math.stretch", code)
        # Beside a sum in running text, as in TeX; anything else keeps them above and below.
        is_movable = base.tag == "mo" and "N-ARY" in name and base.get("movablelimits") != "false"
        attached = dict(zip(sides, map(_convert, scripts), strict=False))
        return call("math.attach", code if is_movable else call("math.limits", code), **attached)

    return convert


def _marked(element: Element, base: Code, side: str) -> Code | None:
    """The base with its brace, line or accent, if that is what the element gives it."""
    mark = _text_of(element[1]) if element[1].tag == "mo" else ""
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


def _style(element: Element, name: str) -> str:
    match = re.search(rf"(?:^|;)\s*{name}:\s*([^;]+)", element.get("style", ""))
    return match[1].strip() if match else ""


def _has_row_numbers(table: Element) -> bool:
    """Whether each row starts with a spacer and ends with a cell for its number."""
    return _style(table, "width") == "100%"


def _table(table: Element) -> Code:
    """A matrix, cases or aligned equations, all of which MathML writes as a table."""
    size = "display" if table.get("displaystyle") == "true" else None
    size = "script" if table.get("scriptlevel") == "1" else size

    def content(cell: Element) -> Code:
        code = _row(cell)
        return call(f"math.{size}", code) if size and code else code

    rows = [list(row) for row in table]
    rules = _rules(table, rows)
    if len(rows) > 1 and not any(len(cell) for cell in rows[-1]):
        rows.pop()  # A closing line break leaves it.
    numbers = [""] * len(rows)
    if _has_row_numbers(table):
        numbers = [content(row.pop()) if _is_margin(row[-1]) else "" for row in rows]
        rows = [[cell for cell in row if not _is_margin(cell)] for row in rows]
    cells = [_columns(row, content) for row in rows]
    width = max(map(len, cells), default=0)
    cells = [row + [""] * (width - len(row)) for row in cells]
    if any(numbers):
        for row, number in zip(cells, numbers, strict=True):
            row.append(join(["h(gap)", number, _TAB]))
    return call(
        "math.mat",
        *map(array, cells),
        delim="none",
        augment=rules,
        row_gap="0.5em" if size == "display" else None,
        column_gap="0.9em",
    )


def _is_margin(cell: Element) -> bool:
    return _style(cell, "width").endswith("%")


def _columns(row: list[Element], content: Callable[[Element], Code]) -> list[Code]:
    """The two sides of an ``&`` share a column, so that the sign keeps its usual space."""
    columns: list[Code] = []
    is_open = False
    for cell in row:
        code, side = content(cell), _style(cell, "text-align")
        if is_open and side.endswith("left"):
            columns[-1] = join([columns[-1], code])
        elif side.endswith("right"):
            columns.append(join([code, _TAB]))
        else:
            columns.append(join([_TAB, code]) if side.endswith("left") else code)
        is_open = side.endswith("right") and _style(cell, "padding-right") == "0"
    return columns


def _rules(table: Element, rows: list[list[Element]]) -> Code | None:
    across, down = ({0} if _has_border(table, side) else set() for side in ("top", "left"))
    across |= {len(rows)} if _has_border(table, "bottom") else set()
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            across |= {
                y + at for at, side in enumerate(("top", "bottom")) if _has_border(cell, side)
            }
            down |= {x + at for at, side in enumerate(("left", "right")) if _has_border(cell, side)}
    if not across and not down:
        return None
    return dictionary(hline=array(sorted(across)), vline=array(sorted(down)))


def _has_border(cell: Element, side: str) -> bool:
    return bool(_style(cell, f"border-{side}"))


def _text_of(element: Element) -> str:
    return "".join(element.itertext()).translate(_INVISIBLE)


def _is_one_character(text: str) -> bool:
    return bool(text) and all(unicodedata.category(mark) == "Mn" for mark in text[1:])


def _symbol(text: str) -> Code:
    return call("maths.s", string(text)) if _is_one_character(text) else f"[#{string(text)}]"


def _length(value: str | None) -> Code | None:
    if not (match := _LENGTH.search(value or "")):
        return None
    number, unit = float(match[1]), match[2]
    return f"{number * _OTHER_UNITS[unit]:f}em" if unit in _OTHER_UNITS else f"{number:f}{unit}"


def _identifier(element: Element) -> Code:
    text = _text_of(element)
    if text and not _is_one_character(text):
        return call("math.class", '"normal"', call("math.op", string(text)))
    is_upright = element.get("mathvariant") == "normal"
    return call("math.upright", _symbol(text)) if is_upright else _symbol(text)


def _operator(element: Element) -> Code:
    text = _text_of(element)
    code = _symbol(text) if text else ""
    if text and (size := _length(element.get("minsize"))):
        code = call("math.stretch", code, size=size)
    spaces = element.get("lspace"), element.get("rspace")
    if text and unicodedata.category(text[0]) in ("Ps", "Pe"):
        return code
    is_tight = spaces == ("0", "0") or (text in (",", ";") and spaces[1] == "0")
    if text and is_tight and not _is_large(text):
        return call("math.class", '"normal"', code)
    if text and (None in spaces or _is_large(text)):
        return code  # Typst spaces operators by TeX's rules, as the converter does.
    left, right = (call("h", width) if (width := _length(gap)) else "" for gap in spaces)
    return join([left, call("math.class", '"normal"', code) if text else "", right])


def _is_large(text: str) -> bool:
    return any(word in unicodedata.name(text[0], "") for word in ("N-ARY", "INTEGRAL"))


def _verbatim(text: str | None) -> Code:
    return f"[#{string(text.replace(chr(10), ' '))}]" if text else ""


def _space(element: Element) -> Code:
    width = _length(element.get("width")) or _length(element.get("style"))
    return call("h", width) if width else ""


_ELEMENTS: dict[str, Callable[[Element], Code]] = {
    **dict.fromkeys(("math", "mrow", "mstyle", "a", "none"), _row),
    "mpadded": _padded,
    "semantics": lambda element: _row(element[:1]),
    "mi": _identifier,
    "mn": lambda element: _verbatim(_text_of(element)),
    "mo": _operator,
    "relation": lambda element: call("math.class", '"relation"', _verbatim(element.text)),
    "mtext": _words,
    "ms": _words,
    "mspace": _space,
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
    "mtable": _table,
}
