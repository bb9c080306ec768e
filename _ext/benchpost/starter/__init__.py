"""The files of a new site. Their templates lie beside this module, with ``@name@`` for values."""

from __future__ import annotations

import json
import re
import shlex
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from datetime import date

_UNKNOWN_ORIGIN = "# benchpost[{}] @ git+https://example.org/benchpost.git"


def _fill(folder: str, **values: str) -> dict[str, str]:
    root = Path(__file__).with_name(folder)
    files = {}
    for path in sorted(root.rglob("*.in")):
        # Templates have other names, or git and the linters would take them for this project's.
        name = path.relative_to(root).with_suffix("").as_posix().replace("dot-", ".")
        files[name] = re.sub(r"@(\w+)@", lambda key: values[key[1]], path.read_text("utf-8"))
    return files


def project_files(folder_in_repository: str = ".", extras: str = "cjk") -> dict[str, str]:
    """The Makefile, requirements, Read the Docs file and ``.gitignore``, by path."""
    origin = installed_from()
    prefix = "" if folder_in_repository == "." else f"{folder_in_repository}/"
    return _fill(
        "project",
        requirement=f"benchpost[{extras}] @ {origin}" if origin else _UNKNOWN_ORIGIN.format(extras),
        conf=_yaml(f"{prefix}conf.py"),
        requirements=_yaml(f"{prefix}requirements.txt"),
        source=shlex.quote(folder_in_repository),
        build=shlex.quote(f"{prefix}_build"),
    )


def github_files(folder_in_repository: str) -> dict[str, str]:
    """The workflow for GitHub Pages, by its path from the top of the repository."""
    prefix = "" if folder_in_repository == "." else f"{folder_in_repository}/"
    paths = {
        "source": folder_in_repository,
        "requirements": f"{prefix}requirements.txt",
        "build": f"{prefix}_build",
        "html": f"{prefix}_build/html",
    }
    # Always quoted, or YAML would take a folder named 1.10 for a number.
    return _fill("github", **{k: json.dumps(path, ensure_ascii=False) for k, path in paths.items()})


def settings(project: str) -> dict[str, str]:
    """``conf.py``, by path."""
    return _fill("settings", project=json.dumps(project, ensure_ascii=False))


def pages(project: str, today: date) -> dict[str, str]:
    """A home page, a post, a tutorial and news, by path."""
    title = re.sub(r"([!-,/:-@\[-`{-~])", r"\\\1", project)
    return _fill("pages", title=title, today=today.isoformat(), month=f"{today:%Y-%m}")


def _yaml(path: str) -> str:
    return path if re.fullmatch(r"[\w./-]+", path) else json.dumps(path, ensure_ascii=False)


def installed_from() -> str | None:
    """A URL from which pip can install this copy of Benchpost, if one is known.

    Benchpost is on no package index, so its name alone is not enough.
    """
    try:
        record = distribution("benchpost").read_text("direct_url.json")
    except PackageNotFoundError:
        record = None
    if record:
        return pip_url(json.loads(record))
    folder = Path(__file__).resolve().parents[2]
    is_checkout = folder.name == "_ext" and (folder.parent / "pyproject.toml").is_file()
    return folder.parent.as_uri() if is_checkout else None


def pip_url(record: dict[str, Any]) -> str:
    """The URL in a ``direct_url.json`` (PEP 610), at the very commit that was installed."""
    url: str = record["url"]
    parts = urlsplit(url)
    # The file will be committed, so it gets no password or token. "${NAME}" is pip's placeholder.
    login, at, _ = parts.netloc.rpartition("@")
    if at and "${" not in login and (parts.password or parts.scheme != "ssh"):
        url = url.replace(f"{login}@", "", 1)
    if vcs := record.get("vcs_info"):
        # The pip that comes with Python 3.11 and early 3.12 refuses "git+file:" with no host.
        url = url.replace("file:///", "file://localhost/", 1)
        url = f"{vcs['vcs']}+{url}@{vcs['commit_id']}"
    return f"{url}#subdirectory={record['subdirectory']}" if record.get("subdirectory") else url
