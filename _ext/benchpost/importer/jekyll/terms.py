"""The literals and names of which Liquid's expressions and conditions are made."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.importer.jekyll.values import UNKNOWN, UnconvertibleError, as_text, member

if TYPE_CHECKING:
    from benchpost.importer.model import Data

TERM = r"""(?:"[^"]*"|'[^']*'|[\w.-]++(?:\[[^\[\]]+\][\w.-]*+)*+)"""

_STEP = re.compile(r"([\w-]+)|\[([^\[\]]+)\]")


def look_up(term: str, names: Data) -> object:
    """The value of a literal, or of a name such as ``site.data.team["lead"].name``."""
    if term.startswith(("'", '"')):
        return term[1:-1]
    if re.fullmatch(r"-?[\d.]+|true|false", term):
        return term
    value: object = names
    for name, index in _STEP.findall(term):
        key = name or as_text(look_up(index.strip(), names))
        value = names.get(key) if value is names else member(value, key)
    if value is UNKNOWN or value is names:
        raise UnconvertibleError(f"{term} has no fixed value")
    return value
