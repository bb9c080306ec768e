"""Where ``conf.py`` sets what."""

from __future__ import annotations

import ast
import warnings
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path


def assignments(conf: Path) -> dict[str, ast.stmt]:
    """The last statement that assigns each global name."""
    try:
        with warnings.catch_warnings(action="ignore"):  # Python gave them when Sphinx ran it.
            return dict(_assignments(ast.parse(conf.read_bytes())))
    except (OSError, SyntaxError, ValueError):
        return {}


def _assignments(parent: ast.AST) -> Iterator[tuple[str, ast.stmt]]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            for name in ast.walk(node):
                if isinstance(name, ast.Name) and isinstance(name.ctx, ast.Store):
                    yield name.id, node
        elif not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.expr):
            yield from _assignments(node)
