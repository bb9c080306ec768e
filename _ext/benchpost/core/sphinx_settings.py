"""Check Sphinx's own settings. Sphinx does so only after using them, and gives no line."""

from __future__ import annotations

import os
import re
from copy import copy
from typing import TYPE_CHECKING, Any

from sphinx.config import ENUM, Config

from benchpost.core.compat import is_set_by_user

if TYPE_CHECKING:
    from collections.abc import Iterator

_LISTS = (list, tuple, set, frozenset)
_LIST_OF_STRINGS = re.compile(r"\w+_(?:path|patterns|dirs)|suppress_warnings")
_ADDRESS = re.compile(
    r"(?:https?://(?:[^\s/\[\]?#]+|\[[\da-f:]+\](?::\d+)?)|file://)(?:/.*)?", re.I
)
_WORDS = {bool: "True or False", int: "a whole number", list: "a list", dict: "a dict"}


def repair(config: Config) -> Iterator[tuple[str, object, str]]:
    """Replace each unusable value, and give its name, the value, and what it should have been."""
    for name in list(config.values):
        # An extension may accept more types than it declares, so its settings are left to it.
        is_sphinxs = name in Config.config_values or name.startswith("html_")
        if is_sphinxs and is_set_by_user(config, name):
            value = config[name]
            if fault := _fault(config, name, value):
                expected, config[name] = fault
                yield name, value, expected


def _fault(config: Config, name: str, value: Any) -> tuple[str, object] | None:
    """What the value should have been, and the nearest one that can be used."""
    option = config.values[name]
    default = option.default(config) if callable(option.default) else copy(option.default)
    types: Any = option.valid_types
    if name in ("copyright", "root_doc"):  # Their defaults are aliases, which hold the same value.
        default = "index" if name == "root_doc" else ""
    if name == "html_baseurl":
        if value == "" or (isinstance(value, str) and _ADDRESS.fullmatch(value)):
            return None
        return 'a full address, such as "https://example.org/"', default
    if isinstance(default, list) and _LIST_OF_STRINGS.fullmatch(name):
        items = value if isinstance(value, _LISTS) else [value]
        strings = [item for item in items if isinstance(item, str | os.PathLike)]
        is_sound = items is value and len(strings) == len(items)
        return None if is_sound else ("a list of strings", strings or default)
    if isinstance(types, ENUM):
        is_choice = isinstance(value, str | bool | None) and types.match(value)
        return None if is_choice else (f"one of {repr(types).removeprefix('ENUM')}", default)
    if types is Any or Any in types or (default is None and not types):
        return None
    if isinstance(value, (type(default), *types)):
        return None
    if isinstance(default, bool):
        return None if isinstance(value, int) else (_WORDS[bool], bool(value))
    if isinstance(default, list) and isinstance(value, _LISTS):
        return None
    if str in {type(default), *types}:
        is_number = type(value) in (int, float) and default is not None  # As in `version = 1.0`.
        return "a string", str(value) if is_number or isinstance(value, os.PathLike) else default
    nearest = [value] if isinstance(default, list) and isinstance(value, str) else default
    return _WORDS.get(type(default), f"like {default!r}"), nearest
