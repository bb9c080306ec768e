r"""Operators that are any formula, such as ``\mathop{\arg\min}\limits_x``.

math-core puts limits only on an operator that is a plain name. So each of the others is converted
by itself, and a name holds its place.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.graphics.maths.tokens import Stream, join

if TYPE_CHECKING:
    from collections.abc import Callable

_PLACE = "benchpostoperator"
_HELD = re.compile(rf"<m[io]\b[^>]*>{_PLACE}(\d+)</m[io]>")
_ROOT = re.compile(r"</?math\b[^>]*>")
_NOT_IN_A_NAME = re.compile(r"[_^]|\\(?!text$)[A-Za-z]+")


def convert(tokens: list[str], run: Callable[[str], str]) -> str:
    """``run`` converts TeX to one ``<math>`` element."""
    stream, result, operators = Stream(tokens), [], list[str]()
    for token in stream:
        if token not in (r"\mathop", r"\operatorname"):
            result.append(token)
            continue
        star = "*" if token == r"\mathop" or stream.skip("*") else ""
        body = stream.operand(token)
        if token == r"\mathop" or any(map(_NOT_IN_A_NAME.fullmatch, body)):
            body = body if token == r"\mathop" else [r"\mathrm", "{", *body, "}"]
            operators.append(_ROOT.sub("", convert(body, run)))
            body = [f"{_PLACE}{len(operators) - 1}"]
        result += [r"\operatorname", *star, "{", *body, "}"]
    return _HELD.sub(lambda held: _operator(operators, int(held[1])), run(join(result)))


def _operator(operators: list[str], index: int) -> str:
    return f"<mrow>{''.join(operators[index : index + 1])}</mrow>"
