"""Read a Sphinx ``conf.py`` without running it: where it sets what, and to which values."""

from __future__ import annotations

import ast
import warnings
from typing import TYPE_CHECKING, Any, TypeAlias

from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

_Values: TypeAlias = dict[str, Any]

_MAX_LENGTH = 100_000  # Of a string or list, since each statement can double one.
_ADDITIONS = ("append", "extend", "update")
_CHANGES = (*_ADDITIONS, "insert", "remove", "pop", "setdefault")


def assignments(conf: Path) -> dict[str, ast.stmt]:
    """The last statement that assigns each global name. Empty if the file cannot be read."""
    try:
        tree = _parse(conf)
    except (OSError, InputError):
        return {}
    return {
        node.id: statement
        for statement in _simple_statements(tree)
        for node in ast.walk(statement)
        if isinstance(node, ast.Name)
        and isinstance(node.ctx, ast.Store)
        and not isinstance(statement, ast.Expr)
    }


def read_settings(conf: Path) -> tuple[_Values, dict[str, int]]:
    """The values that can be worked out, and the line of each setting that code sets or changes.

    Raises ``InputError`` if the file is not valid Python.
    """
    values: _Values = {}
    unknown: dict[str, int] = {}
    for statement in _parse(conf).body:
        try:
            for name in _apply(statement, values):
                unknown.pop(name, None)
        except (ValueError, TypeError, LookupError, RecursionError):
            for name, line in _changed_names(statement):
                unknown.setdefault(name, line)
    return values, unknown


def strings_for(conf: Path, name: str) -> list[str]:
    """Every string in the statements that set or change a setting, whether or not they run."""
    return [
        node.value
        for statement in _simple_statements(_parse(conf))
        if name in dict(_changed_names(statement))
        for node in ast.walk(statement)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]


def _parse(path: Path) -> ast.Module:
    try:
        with warnings.catch_warnings(action="ignore"):  # Sphinx gives them when it runs it.
            return ast.parse(path.read_bytes())
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        line, reason = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        problem = Problem(Kind.SETTING, f"invalid Python: {reason}", "correct it", line, path)
        raise InputError(problem) from error


def _simple_statements(parent: ast.AST) -> Iterator[ast.stmt]:
    """The assignments and calls outside functions and classes, in order."""
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign | ast.Expr):
            yield node
        elif not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.expr):
            yield from _simple_statements(node)


def _changed_names(node: ast.AST) -> Iterator[tuple[str, int]]:
    """The global names that a statement may set or change, each with the line."""
    match node:
        case (
            ast.Name(id=name, ctx=ast.Store())
            | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
        ):
            yield name, node.lineno
        case ast.Attribute(value=ast.Name(id=name), attr=method) if method in _CHANGES:
            yield name, node.lineno
        case ast.FunctionDef() | ast.ClassDef():
            pass
        case ast.stmt() | ast.ExceptHandler() | ast.Call() | ast.Tuple():
            for child in ast.iter_child_nodes(node):
                yield from _changed_names(child)


def _apply(statement: ast.stmt, values: _Values) -> list[str]:
    """Carry out a plain assignment or addition. Returns the names that it sets afresh."""
    match statement:
        case ast.Assign(targets=[ast.Subscript(value=ast.Name(id=name), slice=key)], value=node):
            values[name] = values[name] | {_evaluate(key, values): _evaluate(node, values)}
        case ast.Assign(targets=targets, value=node):
            names = [target.id for target in targets if isinstance(target, ast.Name)]
            if len(names) < len(targets):
                raise ValueError(statement)
            values |= dict.fromkeys(names, _evaluate(node, values))
            return names
        case ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as node):
            values[name] = _evaluate(node, values)
            return [name]
        case ast.AugAssign(target=ast.Name(id=name) as target, op=operator, value=node):
            values[name] = _evaluate(ast.BinOp(target, operator, node), values)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(id=name), method), [node], [])) if (
            method in _ADDITIONS
        ):
            new = [_evaluate(node, values)] if method == "append" else _evaluate(node, values)
            values[name] = (
                values[name] | new if method == "update" else (values[name] + new)[:_MAX_LENGTH]
            )
        case _:
            raise ValueError(statement)
    return []


def _evaluate(node: ast.expr, names: _Values) -> object:
    match node:
        case ast.Name(id=name) if name in names and len(repr(names[name])) <= _MAX_LENGTH:
            return names[name]
        case ast.List(elts=items):
            return [_evaluate(item, names) for item in items]
        case ast.Dict(keys=keys, values=items):
            return {
                _evaluate(key, names): _evaluate(item, names)
                for key, item in zip(keys, items, strict=True)
                if key
            }
        case ast.JoinedStr(values=parts):
            return "".join(str(_evaluate(part, names)) for part in parts)[:_MAX_LENGTH]
        case ast.FormattedValue(value=inner):
            # Sphinx fills this in, in a copyright notice.
            return "%Y" if ast.unparse(inner).endswith("year") else _evaluate(inner, names)
        case ast.BinOp(left=left, op=ast.Add(), right=right):
            return (_evaluate(left, names) + _evaluate(right, names))[:_MAX_LENGTH]  # type: ignore[operator]
    return ast.literal_eval(node)
