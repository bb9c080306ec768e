"""Readers of one's own: the functions that ``benchpost_readers`` names."""

from __future__ import annotations

import importlib.util
import inspect
import math
import sys
import sysconfig
import traceback
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import error
from benchpost.benchmarks.read import records
from benchpost.benchmarks.read.source import check_rows, check_size
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Callable

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.read.source import Source

SETTING = "benchpost_readers"


@dataclass(frozen=True)
class CustomReader:
    """A function that takes a ``Path``, and returns dicts or a data frame."""

    name: str
    target: object
    """``module:function``."""
    folder: Path
    """That of ``conf.py``, which is searched first for the module."""
    note_dependency: Callable[[Path], None]

    def read(self, source: Source) -> Table:
        """The table of one file. Whatever the function raises becomes an ``InputError``."""
        source.refuse_records()
        sys.path.insert(0, str(self.folder))
        try:
            rows = _plain_rows(self._function(source.path))
        except InputError:
            raise
        except (Exception, SystemExit) as failure:
            raise self._failure(failure, source.path) from failure
        finally:
            sys.path.remove(str(self.folder))
        check_rows(len(rows), source.max_rows)
        if not any(rows):
            message = f'the reader "{self.name}" finds no results in "{source.path.name}"'
            raise error(message, "check the file and the reader")
        flat = list(map(records.flattened, rows))
        return replace(records.table_of_records(flat, source.path), reader=self.name)

    @cached_property
    def _function(self) -> Callable[[Path], object]:
        """The module runs anew from its source, as one process may build the site many times."""
        module_name, _, name = str(self.target).partition(":")
        if not all(part.isidentifier() for part in (*module_name.split("."), name)):
            message = f'{SETTING} gives "{self.name}" as {self.target!r}'
            raise error(message, 'write it like "module:function" in conf.py')
        importlib.invalidate_caches()
        spec = importlib.util.find_spec(module_name)
        if not spec or not spec.has_location or not spec.origin:
            self.note_dependency(self.folder / f"{module_name}.py")
            raise error(
                f'there is no module "{module_name}"', "put it beside conf.py, or on sys.path"
            )
        self.note_dependency(path := Path(spec.origin))
        module, earlier = importlib.util.module_from_spec(spec), sys.modules.get(module_name)
        sys.modules[module_name] = module  # Dataclasses look their module up.
        try:
            exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
        finally:
            del sys.modules[module_name]
            sys.modules.update({module_name: earlier} if earlier else {})
        for value in list(vars(module).values()):
            file = getattr(inspect.getmodule(value), "__file__", None)
            if file and _is_own(file):
                self.note_dependency(Path(file))
        if not callable(function := getattr(module, name, None)):
            raise error(f'{path.name} has no function "{name}"', f"correct {SETTING} in conf.py")
        return function  # type: ignore[no-any-return]

    def _failure(self, failure: BaseException, path: Path) -> InputError:
        frames = [(f.filename, f.lineno) for f in traceback.extract_tb(failure.__traceback__)]
        frames += [(failure.filename or "", failure.lineno)] if type(failure) is SyntaxError else []
        own = [f"{file}:{line}" for file, line in frames if _is_own(file) and file != __file__]
        what = f"{type(failure).__name__}: {failure}" + (f", at {own[-1]}" if own else "")
        message = f'the reader "{self.name}" fails on "{path.name}" with {what}'
        return error(message, "correct the reader or the file")


def _is_own(file: str) -> bool:
    """Whether a file of code is the project's, and not Python's or an installed package's."""
    libraries = (sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
    return Path(file).is_file() and not any(map(Path(file).is_relative_to, libraries))


def _plain_rows(result: Any) -> list[dict[str, Any]]:
    """What a reader returned, as ``records.load`` would give it."""
    if hasattr(result, "to_dicts"):  # polars
        result = result.to_dicts()
    elif hasattr(result, "reset_index"):  # pandas
        has_index = any(result.index.names) or result.index.dtype.kind != "i"
        result = result.reset_index(drop=not has_index).to_dict("records")
    if isinstance(result, str | Mapping) or not isinstance(result, Iterable):
        raise TypeError(f"it returns a {type(result).__name__}, and not dicts or a data frame")
    rows, size = [], 0
    for row in result:
        if not isinstance(row, Mapping):
            raise TypeError(f"a row is a {type(row).__name__}, and not a dict")
        check_size(size := size + max(len(row), 1))
        rows.append(_plain(row))
    return rows


def _plain(value: Any) -> Any:
    value = value.tolist() if hasattr(value, "tolist") else value  # NumPy
    if isinstance(value, Mapping):
        return {records.joined_name(key): _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    return value if isinstance(value, bool) else str(value)
