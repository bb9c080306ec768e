"""The smallest parts of a formula: letters, numbers, operators and spaces."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING

from benchpost.pdf.syntax import Code, call, join, string

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_LENGTH = re.compile(r"(-?(?:\d+\.?\d*|\.\d+))(em|pt|mm|cm|in|ex|px)")
_OTHER_UNITS = {"ex": 0.43, "px": 0.0625}
_INVISIBLE = dict.fromkeys(range(0x2061, 0x2065))


def text_of(element: Element) -> str:
    return "".join(element.itertext()).translate(_INVISIBLE)


def _is_one_character(text: str) -> bool:
    return bool(text) and all(unicodedata.category(mark) == "Mn" for mark in text[1:])


def symbol(text: str) -> Code:
    return call("maths.s", string(text)) if _is_one_character(text) else f"[#{string(text)}]"


def length(value: str | None) -> Code | None:
    if not (match := _LENGTH.search(value or "")):
        return None
    number, unit = float(match[1]), match[2]
    return f"{number * _OTHER_UNITS[unit]:f}em" if unit in _OTHER_UNITS else f"{number:f}{unit}"


def identifier(element: Element) -> Code:
    text = text_of(element)
    if text and not _is_one_character(text):
        return call("math.class", '"normal"', call("math.op", string(text)))
    is_upright = element.get("mathvariant") == "normal"
    return call("math.upright", symbol(text)) if is_upright else symbol(text)


def operator(element: Element) -> Code:
    text = text_of(element)
    code = symbol(text) if text else ""
    if text and (size := length(element.get("minsize"))):
        code = call("math.stretch", code, size=size)
    spaces = element.get("lspace"), element.get("rspace")
    if text and unicodedata.category(text[0]) in ("Ps", "Pe"):
        return code
    is_tight = spaces == ("0", "0") or (text in (",", ";") and spaces[1] == "0")
    if text and is_tight and not _is_large(text):
        return call("math.class", '"normal"', code)
    if text and (None in spaces or _is_large(text)):
        return code  # Typst spaces operators by TeX's rules, as the converter does.
    left, right = (call("h", width) if (width := length(gap)) else "" for gap in spaces)
    return join([left, call("math.class", '"normal"', code) if text else "", right])


def _is_large(text: str) -> bool:
    return any(word in unicodedata.name(text[0], "") for word in ("N-ARY", "INTEGRAL"))


def verbatim(text: str | None) -> Code:
    return f"[#{string(text.replace(chr(10), ' '))}]" if text else ""


def space(element: Element) -> Code:
    width = length(element.get("width")) or length(element.get("style"))
    return call("h", width) if width else ""
