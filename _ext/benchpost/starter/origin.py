"""Where this copy of Benchpost came from. It is on no package index, so a name is not enough."""

from __future__ import annotations

import json
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit


def installed_from() -> str | None:
    """A URL that pip can install, if the installer kept one or this is a checkout."""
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
