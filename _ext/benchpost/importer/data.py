"""Look things up in settings and front matter, which may have any shape."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from collections.abc import Mapping

Data: TypeAlias = dict[str, Any]
"""YAML as its author wrote it, so of any shape, with every scalar a string."""


def text_at(data: object, *keys: str) -> str:
    """The text under a chain of keys, or "" if there is anything else."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data.strip() if isinstance(data, str) else ""


def first_text(data: object, *places: str) -> str:
    """The first text under any of these keys, each of which may be a chain such as ``a.b``."""
    return next(filter(None, (text_at(data, *place.split(".")) for place in places)), "")


def list_at(data: Mapping[str, Any], key: str) -> list[Any]:
    """The value as a list, even if one item was written without the dash."""
    value = data.get(key)
    return value if isinstance(value, list) else [value] if value else []


def mapping_at(data: Mapping[str, Any], key: str) -> Data:
    """The mapping under a key, or an empty one if there is anything else."""
    value = data.get(key)
    return value if isinstance(value, dict) else {}


def flag_at(data: object, key: str, default: bool = False) -> bool:
    """Whether the text under a key is anything but "false", "no" or "off"."""
    text = text_at(data, key).lower()
    return text not in ("false", "no", "off") if text else default


def deep_merge(base: Data, over: Data) -> Data:
    """Merge two mappings at every depth. ``over`` wins."""
    nested = (key for key in over if mapping_at(base, key) and mapping_at(over, key))
    return base | over | {key: deep_merge(base[key], over[key]) for key in nested}


def as_data(value: object) -> object:
    """TOML or JSON as YAML is read: with every scalar a string."""
    if isinstance(value, dict):
        return {str(key): as_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_data(item) for item in value]
    if isinstance(value, date):
        return value.isoformat()
    return str(value).lower() if isinstance(value, bool) else "" if value is None else str(value)
