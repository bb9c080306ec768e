"""Read the text files that people write, write files atomically, and hash their content."""

from __future__ import annotations

import codecs
import hashlib
import os
import shutil
from contextlib import suppress
from pathlib import Path

from benchpost.util.problems import InputError, Kind, Problem

MEGABYTE = 1_000_000


def decode(data: bytes) -> tuple[str, Problem | None]:
    """UTF-8 or marked UTF-16 as text with LF line ends. Undecodable bytes become U+FFFD."""
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    encoding = "utf-16" if is_utf16 else "utf-8-sig"
    problem = None
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        text = data.decode(encoding, "replace")
        message = (
            f"byte 0x{error.object[error.start]:02X} is not {'UTF-16' if is_utf16 else 'UTF-8'}"
        )
        line = error.object.count(b"\n", 0, error.start) + 1
        problem = Problem(Kind.ENCODING, message, "save the file as UTF-8", line)
    return text.replace("\r\n", "\n").replace("\r", "\n"), problem


def read_bytes(path: Path, max_megabytes: int) -> bytes:
    """A file's content; raises ``InputError`` if it is unreadable or too large."""
    try:
        if path.stat().st_size > max_megabytes * MEGABYTE:
            message = f"the file is over the limit of {max_megabytes} MB"
            raise InputError(Problem(Kind.ENCODING, message, "split or shorten it", 1, path))
        return path.read_bytes()
    except OSError as error:
        message = f"cannot read the file ({error.strerror})"
        remedy = "check its name and permissions"
        raise InputError(Problem(Kind.ENCODING, message, remedy, 1, path)) from error


def read_text(path: Path, max_megabytes: int) -> str:
    """A file's text; raises ``InputError`` if it is unreadable, too large or not text."""
    text, problem = decode(read_bytes(path, max_megabytes))
    if problem:
        raise InputError(Problem(problem.kind, problem.message, problem.remedy, problem.line, path))
    return text


def write_atomically(path: str | Path, data: bytes) -> bool:
    """Replace the file in one step, unless it already holds ``data``. Say whether it changed."""
    name = os.path.realpath(path) if os.path.islink(path) else os.fspath(path)  # Keep the link.
    folder, last = os.path.split(name)
    if exists := os.path.isfile(name):
        if os.path.getsize(name) == len(data) and Path(name).read_bytes() == data:
            return False
    elif not os.path.isdir(folder or "."):
        os.makedirs(folder, exist_ok=True)
    partial = os.path.join(folder, f".{last}.{os.getpid()}.partial")
    try:
        with open(partial, "wb") as file:
            file.write(data)
        if exists:
            shutil.copymode(name, partial)
        os.replace(partial, name)
    except BaseException:
        Path(partial).unlink(missing_ok=True)
        raise
    return True


def is_file(path: Path) -> bool:
    """Like ``Path.is_file``, but false, not an error, for a name that is too long."""
    return os.path.isfile(path)


def is_undecodable(name: str) -> bool:
    """Whether a file name holds bytes that are not UTF-8."""
    return not name.isascii() and any("\udc80" <= character <= "\udcff" for character in name)


def undecodable_name(path: Path) -> Problem:
    """The problem of such a file."""
    shown = Path(os.fsencode(path).decode(errors="backslashreplace"))
    message = "the file is not published, as its name is not UTF-8"
    return Problem(Kind.ENCODING, message, "rename it", path=shown)


def digest_of(value: object) -> str:
    """A short hash of a value's ``repr``, to tell whether it has changed."""
    return hashlib.blake2b(repr(value).encode(errors="replace"), digest_size=8).hexdigest()


def bytes_digest(data: bytes) -> str:
    """What ``content_digest`` gives for a file that holds ``data``."""
    return hashlib.sha256(data).hexdigest()[:24]


def content_digest(path: str | Path) -> str:
    """A short hash of a file's content, or "" for what is not a readable file."""
    with suppress(OSError):
        if os.path.isfile(path):  # A pipe would block.
            with open(path, "rb", buffering=0) as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:24]
    return ""
