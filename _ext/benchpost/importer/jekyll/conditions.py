"""Choose the branch of an ``if``, ``unless`` or ``case``."""

from __future__ import annotations

import operator
import re
from typing import TYPE_CHECKING

from benchpost.importer.jekyll.terms import TERM, look_up
from benchpost.importer.jekyll.values import UnconvertibleError, as_number, as_text, is_true

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.model import Data

_COMPARISON = re.compile(rf"({TERM})(?:\s*([=!<>]=|<|>|contains\b)\s*({TERM}))?(?:\s+(and|or)\s+)?")
_EDGE = re.compile(r"\{%-?\s*((?:end)?(?:if|unless|for|case)|elsif|else|when)\b([^%]*?)-?%\}")
_ORDERS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}


def branches(tag: str, arguments: str, content: str) -> Iterator[tuple[str, str, str]]:
    """Each tag that divides a block's ``content``, with its arguments and the text under it."""
    start = level = 0
    for edge in _EDGE.finditer(content):
        if edge[1] not in ("elsif", "else", "when"):
            level += -1 if edge[1].startswith("end") else 1
        elif not level:
            yield tag, arguments, content[start : edge.start()]
            tag, arguments, start = edge[1], edge[2].strip(), edge.end()
    yield tag, arguments, content[start:]


def chosen_branch(tag: str, subject: str, content: str, names: Data) -> str:
    """``content`` is all between the tag and its end. Raises ``UnconvertibleError``."""
    for name, arguments, text in branches(tag, subject, content):
        if name == "when":
            choices = (look_up(term, names) for term in re.findall(TERM, arguments) if term != "or")
            is_chosen = look_up(subject, names) in choices
        elif name in ("case", "else"):
            is_chosen = name == "else"
        else:
            is_chosen = holds(arguments, names) != (name == "unless")
        if is_chosen:
            return text
    return ""


def holds(condition: str, names: Data) -> bool:
    """Liquid has no precedence: ``a and b or c`` is ``a and (b or c)``."""
    position = 0
    while match := _COMPARISON.match(condition, position):
        position = match.end()
        if not match[4] and position < len(condition):
            break
        left = look_up(match[1], names)
        result = _compare(left, match[2], look_up(match[3], names)) if match[2] else is_true(left)
        if not match[4] or result == (match[4] == "or"):
            return result
    raise UnconvertibleError("the condition is not understood")


def _compare(left: object, relation: str, right: object) -> bool:
    if relation == "contains":
        return isinstance(left, str | list | dict) and bool(right) and as_text(right) in left
    if relation in _ORDERS:
        one, other = as_number(left), as_number(right)
        if one is None or other is None:
            return bool(left and right and _ORDERS[relation](as_text(left), as_text(right)))
        return bool(_ORDERS[relation](one, other))
    # `nil`, `blank` and `empty` are names that nothing defines.
    return ((left or None) == (right or None)) == (relation == "==")
