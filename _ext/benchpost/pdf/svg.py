"""Rewrite SVG that only browsers understand as the plainer SVG that Typst supports.

Typst paints an unknown colour black, and leaves out labels that are HTML.
"""

from __future__ import annotations

import re
import textwrap
from typing import TYPE_CHECKING
from xml.etree.ElementTree import SubElement

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from xml.etree.ElementTree import Element

_NEEDS_BROWSER = re.compile(rb"var\(|light-dark\(|foreignObject|stroke-width: ?-")
# Browsers ignore it, and Typst draws no line. Mermaid writes it for the deep edges of a mind map.
_NEGATIVE_WIDTH = re.compile(r"stroke-width: ?-[\d.]+\w*;?")
_CONDITIONAL_RULES = re.compile(r"@media[^{}]*\{(?:[^{}]*\{[^{}]*\})*[^{}]*\}")
_DEFINITION = re.compile(r"(?<![\w-])(--[\w-]+)\s*:([^;{}]*)")
# With no other such call inside, and at most a colour's own brackets.
_ARGUMENT = r"(?:[^(),]|(?<!var)(?<!dark)\([^()]*\))*"
_CALL = re.compile(rf"\b(var|light-dark)\(({_ARGUMENT})(?:,({_ARGUMENT}(?:,{_ARGUMENT})*))?\)")
_MOST_INDIRECTIONS = 8
_LONGEST_VALUE = 200
_LONGEST_STYLE = 1_000_000

_PIXELS = re.compile(r"(-?\d*\.?\d+)(?:px)?")
_LINE_TAGS = frozenset({"br", "div", "p", "li"})
_TEXT_TAGS = _LINE_TAGS | {"b", "code", "em", "font", "i", "span", "strong", "ul", "a"}
_LINE_HEIGHT = 24  # In pixels, as in Mermaid's labels.
_AVERAGE_LETTER_WIDTH = 0.52  # Of the font's size.
_LINE_LENGTHS = range(16, 200, 2)


def needs_rewriting(data: bytes) -> bool:
    """True if the SVG uses CSS variables, HTML labels or a negative stroke width."""
    return bool(_NEEDS_BROWSER.search(data))


def rewrite(root: Element) -> None:
    """Change a drawing, whose own tags have no namespace, to how it looks in light mode."""
    sheets = [sheet for sheet in root.iter("style") if sheet.text]
    rules = _CONDITIONAL_RULES.sub("", "".join(sheet.text or "" for sheet in sheets))
    for element, variables in _with_variables(root, dict(_DEFINITION.findall(rules))):
        element.attrib = {key: _resolved(value, variables) for key, value in element.items()}
        if element in sheets:
            element.text = _NEGATIVE_WIDTH.sub("", _resolved(element.text or "", variables))
    for switch in list(root.iter("switch")):
        _keep_fallback(switch)
    for label in list(root.iter("foreignObject")):
        _as_text(label)


def _with_variables(
    root: Element, variables: Mapping[str, str]
) -> Iterator[tuple[Element, Mapping[str, str]]]:
    waiting = [(root, variables)]
    while waiting:
        element, variables = waiting.pop()
        if own := _DEFINITION.findall(element.get("style", "")):
            variables = {**variables, **dict(own)}
        yield element, variables
        waiting += ((child, variables) for child in element)


def _resolved(css: str, variables: Mapping[str, str]) -> str:
    def value(call: re.Match[str]) -> str:
        found = variables.get(call[2].strip(), call[3]) if call[1] == "var" else call[2]
        return found.strip() if found and len(found) <= _LONGEST_VALUE else "inherit"

    for _ in range(_MOST_INDIRECTIONS):
        css, count = _CALL.subn(value, css)
        if not count or len(css) > _LONGEST_STYLE:
            break
    return css


def _keep_fallback(switch: Element) -> None:
    """Of a label's HTML and its fallback, keep the fallback."""
    if len(switch) < 2:
        return
    if switch[0].tag == "foreignObject":
        if switch[1].tag == "text" and (switch[1].text or "").endswith("..."):
            _complete_fallback(switch[1], switch[0])
        del switch[0]
    elif not len(switch[0]) and switch[0].get("requiredFeatures", "").endswith("#Extensibility"):
        switch.clear()  # A browser shows nothing, and the fallback only says that HTML is missing.


def _complete_fallback(fallback: Element, label: Element) -> None:
    """draw.io cuts a fallback off after one line. Give it the HTML's words, wrapped to its box."""
    styles = ";".join(part.get("style", "") for part in label.iter())
    css = dict(re.findall(r"([\w-]+)\s*:\s*([^;]*)", styles)[::-1])  # The outermost wins.
    size, width = (_PIXELS.match(n) for n in (fallback.get("font-size", ""), css.get("width", "")))
    if not (size and width and "x" in fallback.attrib):
        return
    lines = _lines(label)
    if "white-space:nowrap" not in styles.replace(" ", ""):
        length = max(1, int(float(width[1]) / float(size[1]) / _AVERAGE_LETTER_WIDTH))
        lines = [part for line in lines for part in textwrap.wrap(line, length)]
    side = css.get("align-items", "center").split("-")[-1].split()[-1]
    above = {"start": 0, "end": 1}.get(side, 0.5) * (len(lines) - 1)
    fallback.text = ""
    for number, line in enumerate(lines):
        step = 1.2 * float(size[1]) * (1 if number else -above)
        SubElement(fallback, "tspan", x=fallback.attrib["x"], dy=f"{step:g}").text = line


def _lines(label: Element) -> list[str]:
    """The words of an HTML label, as its tags break them."""
    for part in label.iter():
        part.text = "\0" * (_name(part) in _LINE_TAGS) + (part.text or "")
    lines = (" ".join(line.split()) for line in "".join(label.itertext()).split("\0"))
    return list(filter(None, lines))


def _as_text(label: Element) -> None:
    """Centre plain words in their box. Anything else stays, and Typst warns of it."""
    box = [_PIXELS.fullmatch(label.get(name, "0")) for name in ("x", "y", "width", "height")]
    inside = [(_name(part), part) for child in label for part in child.iter()]
    if not inside or not all(box) or any(name not in _TEXT_TAGS for name, _ in inside):
        return
    x, y, width, height = (float(length[1]) for length in box if length)
    lines = _wrap_to_height(_lines(label), round(height / _LINE_HEIGHT))
    placement = {name: value for name, value in label.items() if name == "transform"}
    label.clear()
    label.tag, label.attrib = "g", placement
    for number, line in enumerate(lines):
        middle = y + height * (number + 0.5) / len(lines)
        position = {"x": f"{x + width / 2:g}", "y": f"{middle:g}", "dy": "0.35em"}
        SubElement(label, "text", position, style="text-anchor:middle;stroke:none").text = line


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _wrap_to_height(lines: list[str], count: int) -> list[str]:
    """Wrap the lines to at most ``count``, as the browser did when it sized the box."""
    for width in _LINE_LENGTHS if len(lines) < count else ():
        wrapped = [part for line in lines for part in textwrap.wrap(line, width)]
        if len(wrapped) <= count:
            return wrapped
    return lines
