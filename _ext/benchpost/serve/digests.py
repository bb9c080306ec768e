"""Tell whether content has changed. Dates cannot: builds and editors rewrite equal files."""

from __future__ import annotations

import hashlib
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathlib import Path


def digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()


def content_digest(path: Path) -> bytes | None:
    """``None`` for what is not a readable file."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").digest()
    return None
