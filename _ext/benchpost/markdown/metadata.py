"""Hand a page's front matter to Sphinx and other extensions, in the form that MyST gives it."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import yaml

from benchpost.util.yamltree import plain

if TYPE_CHECKING:
    from benchpost.util.frontmatter import FrontMatter

MYST_KEYS = frozenset({"myst", "substitutions", "html_meta"})
SHOWN_KEYS = ("dedication", "abstract")

_SafeLoader: Any = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


class DatelessLoader(_SafeLoader):  # type: ignore[misc]
    """An impossible date in the front matter must not cost the other values their types."""


DatelessLoader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def as_text(matter: FrontMatter, block: str) -> dict[str, str]:
    """Each value as a string: a list or mapping as JSON, with the types that YAML gives."""
    values = {str(key): plain(value) for key, value in matter.fields.items()}
    with suppress(yaml.YAMLError, ValueError, TypeError):
        typed = yaml.load(block, DatelessLoader) if block.strip() else {}
        values |= {
            key: str(value) if isinstance(value, bool) else json.dumps(value, default=str)
            for key, value in (typed or {}).items()
            if key in values and isinstance(value, bool | list | dict)
        }
    return {
        key: value if isinstance(value, str) else json.dumps(value)
        for key, value in values.items()
        if key not in MYST_KEYS
    }


def for_sphinx(values: dict[str, str]) -> dict[str, object]:
    """The entries of ``env.metadata``, such as ``orphan`` and ``hide-toc``."""
    others = {key: value for key, value in values.items() if key != "tocdepth"}
    depth = values.get("tocdepth", "").strip()
    return {**others, "tocdepth": int(depth[:3])} if depth.isdecimal() else {**others}
