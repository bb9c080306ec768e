"""Load a Jupyter notebook, whose front matter is its metadata and YAML in its first cell."""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

from benchpost.util import frontmatter
from benchpost.util.frontmatter import FrontMatter
from benchpost.util.problems import InputError, Kind, Problem
from benchpost.util.yamltree import MAX_DEPTH, Fields, Items, Scalar, Value

SUFFIX = ".ipynb"
MAX_MEGABYTES = 100  # It holds its plots.


def load(text: str) -> dict[str, Any]:
    """A notebook's JSON; raises ``InputError``."""
    remedy = "open it in Jupyter and save it again"
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError) as error:
        message, line = "the notebook is not valid JSON", getattr(error, "lineno", 1)
        raise InputError(Problem(Kind.ENCODING, message, remedy, line)) from error
    match notebook:
        case {"nbformat": 4, "cells": list(cells), "metadata": dict()} if all(map(_is_cell, cells)):
            return dict(notebook)
    raise InputError(Problem(Kind.ENCODING, "the file is no notebook of format 4", remedy, 1))


def _is_cell(cell: Any) -> bool:
    match cell:
        case {"cell_type": kind, "metadata": dict(), "source": str() | list() as source}:
            is_code = kind == "code" and isinstance(cell.get("outputs"), list)
            is_known = is_code or kind in ("markdown", "raw")
            return is_known and all(isinstance(part, str) for part in source)
    return False


def prose(notebook: dict[str, Any]) -> str:
    """The notebook as if it were a Markdown page, without its outputs."""
    texts = (("".join(cell["source"]), cell["cell_type"] == "code") for cell in notebook["cells"])
    return "\n\n".join(f"```\n{text}\n```" if is_code else text for text, is_code in texts)


def _opening_text(notebook: dict[str, Any]) -> str:
    """The first cell, unless it is code."""
    first = next(iter(notebook["cells"]), None)
    text = "".join(first["source"]) if first and first["cell_type"] != "code" else ""
    return text.replace("\r\n", "\n")


def front_matter(notebook: dict[str, Any]) -> FrontMatter:
    """Where both give a key, the cell wins. Lines are counted within that cell."""
    matter = frontmatter.parse(_opening_text(notebook))
    known = _tree({k: v for k, v in notebook["metadata"].items() if k != "widgets"}, 0)
    assert isinstance(known, Fields)
    return replace(matter, fields=Fields(known | matter.fields))


def without_front_matter(notebook: dict[str, Any]) -> dict[str, Any]:
    """The notebook as it is shown. Every cell keeps its number."""
    text = _opening_text(notebook)
    if not (count := frontmatter.parse(text).line_count):
        return notebook
    first, *others = notebook["cells"]
    rest = "\n" * count + "\n".join(text.split("\n")[count:])
    return {**notebook, "cells": [{**first, "source": rest}, *others]}


def _tree(value: object, depth: int) -> Value:
    if value is None or depth > MAX_DEPTH:
        return Scalar()
    if isinstance(value, dict):
        return Fields({Scalar(key): _tree(item, depth + 1) for key, item in value.items()})
    if isinstance(value, list):
        return Items(_tree(item, depth + 1) for item in value)
    return Scalar(value if isinstance(value, str) else json.dumps(value))
