"""Choose the branch of an ``if`` or ``unless`` whose condition has one value for good."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.importer.jekyll.expressions import TERM, UnconvertibleError, evaluate

if TYPE_CHECKING:
    from benchpost.importer.model import Data

_COMPARISON = re.compile(rf"({TERM})(?:\s*(==|!=|contains)\s*({TERM}))?")
_EDGE = re.compile(r"\{%-?\s*((?:end)?(?:if|unless|for|case)|elsif|else)\b([^%]*?)-?%\}")


def chosen_branch(tag: str, condition: str, content: str, names: Data) -> str:
    """``content`` is all between the tag and its end. Raises ``UnconvertibleError``."""
    is_chosen = _holds(condition, names) == (tag == "if")
    start = level = 0
    for edge in _EDGE.finditer(content):
        if not edge[1].startswith("els"):
            level += -1 if edge[1].startswith("end") else 1
        elif not level:
            if is_chosen:
                return content[start : edge.start()]
            is_chosen, start = edge[1] == "else" or _holds(edge[2].strip(), names), edge.end()
    return content[start:] if is_chosen else ""


def _holds(condition: str, names: Data) -> bool:
    match = _COMPARISON.fullmatch(condition)
    if not match:
        raise UnconvertibleError("the condition is not understood")
    left = _value(match[1], names)
    if not match[2]:
        return left not in ("", "false")
    right = _value(match[3], names)
    return right in left if match[2] == "contains" else (left == right) == (match[2] == "==")


def _value(term: str, names: Data) -> str:
    if term in ("nil", "null", "blank", "empty"):
        return ""
    # Only of an include's parameters is it certain that Jekyll knew no more than we do.
    return evaluate(f"{term} | default: ''" if term.startswith("include.") else term, names)
