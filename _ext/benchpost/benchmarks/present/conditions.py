"""Read the condition of a ``{claim}``, which is only ever parsed and never run."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from benchpost.benchmarks.model import error
from benchpost.benchmarks.options import cut, mask, split
from benchpost.benchmarks.present.quotes import parse_quote

if TYPE_CHECKING:
    from collections.abc import Iterator

MAX_LENGTH = 1000
MAX_DEPTH = 10

_MIRRORED = str.maketrans("<>", "><")
_SIGN = re.compile(r"[<>=!]=|[<>=≤≥≠]")
_SPELLINGS = {"==": "=", "≤": "<=", "≥": ">=", "≠": "!="}
_EXAMPLE = "name[row][column] > 1"


class Test(NamedTuple):
    """A quote, a sign, and a number, a name or another quote."""

    left: str
    sign: str
    right: str


class Junction(NamedTuple):
    word: str
    parts: tuple[Condition, ...]


Condition: TypeAlias = "Test | Junction"


def split_claim(text: str) -> tuple[str, str]:
    """The words that readers see, and the condition, which may be missing."""
    return cut(" ".join(text.split()), " if ", last=True)


def parse_condition(text: str, depth: int = 0) -> Condition:
    """``and`` binds more tightly than ``or``, and ``1 < x < 2`` is two tests."""
    if not text:
        raise error("the claim has no condition", f'end it like "… if {_EXAMPLE}"')
    if len(text) > MAX_LENGTH or depth > MAX_DEPTH:
        message = f"the condition is over {MAX_LENGTH:,} characters or {MAX_DEPTH} brackets deep"
        raise error(message, "split the claim into several")
    for word in ("or", "and"):
        if len(parts := split(text, f" {word} ")) > 1:
            return Junction(word, tuple(parse_condition(part, depth) for part in parts))
    signs = list(_SIGN.finditer(mask(text)))
    if not signs and text[0] + text[-1] == "()":
        return parse_condition(text[1:-1].strip(), depth + 1)
    ends = [0, *(at for sign in signs for at in sign.span()), len(text)]
    terms = [text[start:end].strip() for start, end in zip(ends[::2], ends[1::2], strict=True)]
    if not signs or not all(terms):
        raise error(f'"{text}" is not a comparison', f'write it like "{_EXAMPLE}"')
    tests = (
        _test(left, _SPELLINGS.get(sign[0], sign[0]), right)
        for sign, (left, right) in zip(signs, pairwise(terms), strict=True)
    )
    return Junction("and", tuple(tests))


def _test(left: str, sign: str, right: str) -> Test:
    if left == right:
        raise error(f'"{left}" is compared with itself', "correct one side")
    if is_quote(left) and is_quote(right) and any(parse_quote(x).is_name for x in (left, right)):
        remedy = 'type the name, in "quotes" if it ends in a bracket'
        raise error("a name cannot be compared with a quote", remedy)
    if is_quote(left):
        return Test(left, sign, right)
    if is_quote(right):
        return Test(right, mirrored(sign), left)
    raise error(f'"{left} {sign} {right}" quotes no table', f'write it like "{_EXAMPLE}"')


def mirrored(sign: str) -> str:
    """The sign for the same comparison with its sides swapped."""
    return sign.translate(_MIRRORED)


def is_quote(term: str) -> bool:
    return term.endswith("]")


def quotes_in(condition: Condition) -> Iterator[str]:
    if isinstance(condition, Test):
        yield from filter(is_quote, (condition.left, condition.right))
    else:
        for part in condition.parts:
            yield from quotes_in(part)
