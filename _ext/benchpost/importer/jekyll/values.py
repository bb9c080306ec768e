"""What a Liquid expression can stand for: text, a list, a mapping, or None for nothing.

Numbers and truth values are text, as they are in all YAML that Benchpost reads.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

UNKNOWN = object()
"""What Jekyll or a plugin knew, and the import does not."""


class UnconvertibleError(Exception):
    """Its text says which part of the Liquid has no equivalent."""


class Feed(list[object]):
    """Posts or news. A loop over them stays up to date, as a ``{news}`` list."""

    def __init__(self, items: Iterable[object] = (), tag: str = "", limit: str = "") -> None:
        super().__init__(items)
        self.tag = tag
        self.limit = limit


class Partial(dict[str, object]):
    """A mapping of which only some keys are known."""


def member(value: object, key: str) -> object:
    """What ``value.key`` or ``value[key]`` gives."""
    if isinstance(value, dict) and key in value:
        return value[key]
    if isinstance(value, Partial):
        return UNKNOWN
    if key == "size" and isinstance(value, str | list | dict):
        return str(len(value))
    index = {"first": "0", "last": "-1"}.get(key, key)
    if isinstance(value, list) and re.fullmatch(r"-?[0-9]{1,9}", index):
        return value[int(index)] if -len(value) <= int(index) < len(value) else None
    return UNKNOWN if value is UNKNOWN else None


def as_text(value: object) -> str:
    if isinstance(value, list):
        return "".join(map(as_text, value))
    if value is None or isinstance(value, str):
        return value or ""
    raise UnconvertibleError("the value has no fixed text")


def as_list(value: object) -> list[object]:
    """What a loop goes through."""
    if isinstance(value, dict):
        return [[key, item] for key, item in value.items()]
    return value if isinstance(value, list) else [value] if value else []


def as_number(value: object) -> float | None:
    is_number = isinstance(value, str) and re.fullmatch(r"-?[0-9]{1,15}(?:\.[0-9]+)?", value)
    return float(str(value)) if is_number else None


def is_true(value: object) -> bool:
    """Empty text counts as nothing, since YAML's null is read as that."""
    return value not in (None, "", "false")
