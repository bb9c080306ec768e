"""Mend the MathML that math-core writes and that browsers draw wrongly."""

from __future__ import annotations

import re
from xml.etree import ElementTree

# Chromium leaves these short of their argument, so the stylesheet draws them there.
_WIDE_MARKS = {
    "\u0332": "bar",
    "→": "right",
    "←": "left",
    "↔": "both",
    "~": "tilde",
    "ˇ": "check",
    "\u030c": "check",
}
_RULE_ABOVE = re.compile(r"border-top:([^;]*);")


def repaired(mathml: str) -> str:
    """The same formula, with its wide marks named and the bottom rules of its tables whole."""
    if " accent" not in mathml and "border-top" not in mathml:
        return mathml
    root = ElementTree.fromstring(mathml)
    for element in root.iter():
        if element.tag == "mtable":
            _close(element)
        elif "true" in (element.get("accent"), element.get("accentunder")) and len(element) == 2:
            mark = element[1]
            if mark.text in _WIDE_MARKS and mark.get("stretchy") != "false":
                element.set("data-bp-mark", _WIDE_MARKS[mark.text])
    return ElementTree.tostring(root, "unicode", short_empty_elements=False)


def _close(table: ElementTree.Element) -> None:
    r"""A closing ``\hline`` comes as one more row, of a single empty cell."""
    if len(table) < 2 or len(table[-1]) != 1 or len(cell := table[-1][0]):
        return
    if rule := _RULE_ABOVE.search(cell.get("style", "")):
        del table[-1]
        table.set("style", f"{table.get('style', '')}border-bottom:{rule[1]};")
