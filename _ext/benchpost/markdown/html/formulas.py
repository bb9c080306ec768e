"""Formulas in the text of raw HTML, as in ``<center>$x^2$</center>``."""

from __future__ import annotations

import re
from html import unescape
from typing import TYPE_CHECKING

from benchpost.util.backslashes import is_plainly_math
from benchpost.util.dollars import MATH

if TYPE_CHECKING:
    from collections.abc import Iterator

_FORMULA = re.compile(
    MATH.pattern
    + r"| \\\((?P<round>(?:(?!\\[()]).)++)\\\) | \\\[(?P<square>(?:(?!\\[\[\]]).)++)\\\]",
    MATH.flags,
)


def formulas(html: str) -> Iterator[tuple[int, int, str, str]]:
    """The start, end, token type and TeX of each that is plainly maths, or a single letter."""
    if "$" not in html and "\\" not in html:
        return
    for match in _FORMULA.finditer(html):
        form = str(match.lastgroup)
        tex = unescape(match[form]).strip()
        if is_plainly_math(tex) or re.fullmatch("[A-Za-z]", tex):
            type_ = "math_inline_double" if form in {"double", "square"} else "math_inline"
            yield *match.span(), type_, tex
