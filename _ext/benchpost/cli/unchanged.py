"""Answer ``benchpost build`` without starting Sphinx when nothing at all has changed.

This is only done where every input is known: ``conf.py`` is plain values, no other extension runs
and nothing is waiting for its date.
"""

from __future__ import annotations

import ast
import json
import os
import posixpath
import subprocess
import sys
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import date
from pathlib import Path, PurePath
from typing import TYPE_CHECKING, Any

from benchpost.files import digest_of, stamp, stamps, write_atomically
from benchpost.toolchain import toolchain

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx

_NAMES_OF_PATHS = ("_path", "_dirs", "_files", "_logo", "_favicon", "_scorer", "_config")
_VARIABLES = ("SOURCE_DATE_EPOCH", "READTHEDOCS", "LANG", "LC_", "TZ", "GIT_", "DOCUTILS")


@dataclass(frozen=True)
class _Record:
    inputs: str
    other_files: list[str]
    others_and_outputs: str
    warnings: str


class LastBuild:
    """Make it before building, so that an edit during the build counts as a change."""

    def __init__(self, source: Path) -> None:
        self.source = source
        self.path = source / "_build/doctrees/benchpost/last-build.json"
        self.inputs = _inputs(source) if _is_plain(source / "conf.py") else ""

    def warnings_if_unchanged(self) -> str | None:
        with suppress(OSError, ValueError, TypeError):
            record = _Record(**json.loads(self.path.read_bytes()))
            now = (self.inputs, self._rest(record.other_files))
            if now == (record.inputs, record.others_and_outputs):
                return record.warnings
        return None

    def remember(self, app: Sphinx, warnings: str) -> None:
        from benchpost.blog.posts import survey

        if self.inputs and not survey(app.env).is_waiting:
            others = sorted({os.path.normpath(self.source / path) for path in _named_files(app)})
            record = _Record(self.inputs, others, self._rest(others), warnings)
            write_atomically(self.path, json.dumps(asdict(record)).encode())
        else:
            self.path.unlink(missing_ok=True)

    def _rest(self, other_files: list[str]) -> str:
        return digest_of((list(map(stamp, other_files)), stamps(self.source / "_build/html")))


def _is_plain(conf: Path) -> bool:
    """Whether it only gives values to names, and reaches for nothing outside the site."""
    try:
        values = dict(map(_assignment, ast.parse(conf.read_bytes()).body))
        extensions = set(values.get("extensions", ()))
    except (OSError, SyntaxError, ValueError, TypeError):
        return False
    if extensions - {"sphinx.ext.githubpages"} != {"benchpost"}:
        return False
    if values.get("benchpost_pdf_per_post"):  # It draws on the system's fonts.
        return False
    paths = [value for name, value in values.items() if name.endswith(_NAMES_OF_PATHS)]
    paths = [
        path for value in paths for path in (value if isinstance(value, list | tuple) else [value])
    ]
    return not any(_is_out_of_sight(str(path)) for path in paths if path)


def _assignment(statement: ast.stmt) -> tuple[str, Any]:
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=value):
            return name, ast.literal_eval(value)
        case ast.Expr(value=ast.Constant()):
            return "__doc__", ""
    raise ValueError("not a plain value")


def _is_skipped(folder: str) -> bool:
    return folder.startswith(".") or folder in {"_build", "node_modules", "venv"}


def _is_out_of_sight(path: str) -> bool:
    path = posixpath.normpath(path)
    return PurePath(path).is_absolute() or any(map(_is_skipped, path.split("/")))


def _inputs(source: Path) -> str:
    variables = sorted(item for item in os.environ.items() if item[0].startswith(_VARIABLES))
    history = b""
    with suppress(OSError):  # Posts may be dated by git.
        command = ("git", "rev-parse", "--is-shallow-repository", "HEAD")
        history = subprocess.run(command, cwd=source, capture_output=True, check=False).stdout
    surroundings = (toolchain(), variables, history, date.today(), sys.stderr.isatty())
    return digest_of((surroundings, stamps(source, _is_skipped)))


def _named_files(app: Sphinx) -> Iterator[str]:
    """Pages can name files that are hidden, outside the source folder, or not there yet."""
    from benchpost.links.index import LinkIndex

    env = app.env
    yield from (*env.images, *env.dlfiles)
    yield from (os.fspath(path) for paths in env.dependencies.values() for path in paths)
    for docname, page in LinkIndex.of(env).items():
        for link in page.links:
            path = posixpath.join(posixpath.dirname(docname), link.href.partition("#")[0])
            if _is_out_of_sight(path := path.lstrip("/")):
                yield path
