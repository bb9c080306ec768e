"""Matrices, cases and aligned equations, which MathML all writes as tables."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.pdf.syntax import Code, array, call, dictionary, join

if TYPE_CHECKING:
    from collections.abc import Callable
    from xml.etree.ElementTree import Element

_TAB = "maths.tab"


def style(element: Element, name: str) -> str:
    match = re.search(rf"(?:^|;)\s*{name}:\s*([^;]+)", element.get("style", ""))
    return match[1].strip() if match else ""


def has_row_numbers(table: Element) -> bool:
    """Whether each row starts with a spacer and ends with a cell for its number."""
    return style(table, "width") == "100%"


def convert(table: Element, convert_row: Callable[[Element], Code]) -> Code:
    size = "display" if table.get("displaystyle") == "true" else None
    size = "script" if table.get("scriptlevel") == "1" else size

    def content(cell: Element) -> Code:
        code = convert_row(cell)
        return call(f"math.{size}", code) if size and code else code

    rows = [list(row) for row in table]
    rules = _rules(table, rows)
    if len(rows) > 1 and not any(len(cell) for cell in rows[-1]):
        rows.pop()  # A closing line break leaves it.
    numbers = [""] * len(rows)
    if has_row_numbers(table):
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
    return style(cell, "width").endswith("%")


def _columns(row: list[Element], content: Callable[[Element], Code]) -> list[Code]:
    """The two sides of an ``&`` share a column, so that the sign keeps its usual space."""
    columns: list[Code] = []
    is_open = False
    for cell in row:
        code, side = content(cell), style(cell, "text-align")
        if is_open and side.endswith("left"):
            columns[-1] = join([columns[-1], code])
        elif side.endswith("right"):
            columns.append(join([code, _TAB]))
        else:
            columns.append(join([_TAB, code]) if side.endswith("left") else code)
        is_open = side.endswith("right") and style(cell, "padding-right") == "0"
    return columns


def _rules(table: Element, rows: list[list[Element]]) -> Code | None:
    across, down = ({0} if _has(table, side) else set() for side in ("top", "left"))
    across |= {len(rows)} if _has(table, "bottom") else set()
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            across |= {y + at for at, side in enumerate(("top", "bottom")) if _has(cell, side)}
            down |= {x + at for at, side in enumerate(("left", "right")) if _has(cell, side)}
    if not across and not down:
        return None
    return dictionary(hline=array(sorted(across)), vline=array(sorted(down)))


def _has(cell: Element, side: str) -> bool:
    return bool(style(cell, f"border-{side}"))
