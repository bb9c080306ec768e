"""The files of a new site. Their templates lie beside this module, with ``@name@`` for values."""

from __future__ import annotations

import json
import re
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.starter.origin import installed_from

if TYPE_CHECKING:
    from datetime import date

_UNKNOWN_ORIGIN = "# benchpost[cjk] @ git+https://example.org/benchpost.git"


def _fill(folder: str, **values: str) -> dict[str, str]:
    root = Path(__file__).with_name(folder)
    files = {}
    for path in sorted(root.rglob("*.in")):
        # Templates have other names, or git and the linters would take them for this project's.
        name = path.relative_to(root).with_suffix("").as_posix().replace("dot-", ".")
        files[name] = re.sub(r"@(\w+)@", lambda key: values[key[1]], path.read_text("utf-8"))
    return files


def project_files(folder_in_repository: str = ".") -> dict[str, str]:
    """The Makefile, requirements, Read the Docs file and ``.gitignore``, by path."""
    origin = installed_from()
    prefix = "" if folder_in_repository == "." else f"{folder_in_repository}/"
    return _fill(
        "project",
        requirement=f"benchpost[cjk] @ {origin}" if origin else _UNKNOWN_ORIGIN,
        conf=_yaml(f"{prefix}conf.py"),
        requirements=_yaml(f"{prefix}requirements.txt"),
        source=shlex.quote(folder_in_repository),
        build=shlex.quote(f"{prefix}_build"),
    )


def settings(project: str) -> dict[str, str]:
    """``conf.py``, by path."""
    return _fill("settings", project=json.dumps(project, ensure_ascii=False))


def pages(project: str, today: date) -> dict[str, str]:
    """A home page, a post, a tutorial and news, by path."""
    title = re.sub(r"([!-,/:-@\[-`{-~])", r"\\\1", project)
    return _fill("pages", title=title, today=today.isoformat(), month=f"{today:%Y-%m}")


def _yaml(path: str) -> str:
    return path if re.fullmatch(r"[\w./-]+", path) else json.dumps(path, ensure_ascii=False)
