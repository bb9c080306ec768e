"""Hand a page's front matter to Sphinx and other extensions, in the form that MyST gives it."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from benchpost.util import yamltree

if TYPE_CHECKING:
    from benchpost.util.frontmatter import FrontMatter

MYST_KEYS = frozenset({"myst", "substitutions", "html_meta"})
SHOWN_KEYS = ("dedication", "abstract")


def as_text(matter: FrontMatter) -> dict[str, str]:
    """Each value as a string: a list or mapping as JSON, with the types that YAML gives."""
    fields = matter.fields.items()
    return {str(key): _as_text(value) for key, value in fields if key not in MYST_KEYS}


def _as_text(value: yamltree.Value) -> str:
    typed = yamltree.typed(value)
    if isinstance(typed, list | dict):
        return json.dumps(typed)
    return str(typed if isinstance(typed, bool) else value)


def for_sphinx(values: dict[str, str]) -> dict[str, object]:
    """The entries of ``env.metadata``, such as ``orphan`` and ``hide-toc``."""
    others = {key: value for key, value in values.items() if key != "tocdepth"}
    depth = values.get("tocdepth", "").strip()
    return {**others, "tocdepth": int(depth[:3])} if depth.isdecimal() else {**others}
