"""Lock the build cache, and discard it if a build was killed or the code has changed.

Sphinx itself trusts whatever it finds in the doctree folder.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout
from jinja2 import FileSystemBytecodeCache
from sphinx.application import ENV_PICKLE_FILENAME
from sphinx.util.logging import getLogger

from benchpost.core import pipeline
from benchpost.util.files import content_digest, digest_of, write_atomically

if TYPE_CHECKING:
    from collections.abc import Iterator

    from filelock import BaseFileLock
    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

logger = getLogger(__name__)

_PACKAGE = Path(__file__).parents[1]


@cache
def toolchain() -> str:
    """A digest of the installed versions, and of Benchpost's files, since it comes from git."""
    packages: set[str] = set()
    for entry in filter(None, sys.path):
        with suppress(OSError), os.scandir(entry) as found:
            packages.update(item.name for item in found if item.name.endswith(".dist-info"))
    own = (
        f"{parent}/{name}"
        for parent, _, names in os.walk(_PACKAGE)
        if not parent.endswith("__pycache__")
        for name in names
    )
    return digest_of((sys.version, sorted(packages), list(map(content_digest, sorted(own)))))


def site_code(app: Sphinx) -> Iterator[str]:
    """The site's own Python files: its extensions, what they import, and ``conf.py`` if it is one.

    Sphinx sees a change to a setting, and to a module that a page documents, but not to these.
    """
    if app.config.setup:
        yield str(app.confdir / "conf.py")
    packages = {name.partition(".")[0] for name in app.extensions}
    documented = {os.fspath(path) for paths in app.env.dependencies.values() for path in paths}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if (
            not isinstance(file, str)
            or "-packages" in file
            or file.startswith(f"{_PACKAGE}{os.sep}")
        ):
            continue
        is_beside = file.startswith(f"{app.confdir}{os.sep}") and file not in documented
        if is_beside or name.partition(".")[0] in packages:
            yield file


def folder(owner: Sphinx | Builder | BuildEnvironment) -> Path:
    """Where Benchpost keeps what it remembers between builds."""
    return Path(owner.doctreedir, "benchpost")


def records(owner: Sphinx | Builder) -> Path:
    """Where the ledger is kept. It is discarded along with Sphinx's environment."""
    return folder(owner) / "ledger"


def compiled_templates(owner: Builder, name: str) -> FileSystemBytecodeCache:
    """Where a Jinja environment keeps its compiled templates between builds."""
    (compiled := records(owner) / name).mkdir(parents=True, exist_ok=True)
    return FileSystemBytecodeCache(str(compiled))


class _CacheLock:
    """Holds the cache's lock, and writes the stamp that says the last build finished."""

    def __init__(self, app: Sphinx) -> None:
        self.stamp = folder(app) / "finished-by"
        self.code: dict[str, str] = {}
        self.held: BaseFileLock | None = None

    def lock(self) -> None:
        if self.held:
            return
        # One lock for the process, so that a program can hold two applications for one site.
        lock = FileLock(self.stamp.with_name("lock"), is_singleton=True, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            logger.info("Waiting for another build of this site to finish...")
            lock.acquire()
        self.held = lock

    def discard_if_invalid(self, app: Sphinx, *_: object) -> None:
        """Delete Sphinx's environment and the ledger, unless the stamp matches the code."""
        self.lock()
        with suppress(OSError, ValueError):
            tools, code = json.loads(self.stamp.read_bytes())
            if tools == toolchain() and all(content_digest(file) == code[file] for file in code):
                self.code = code  # A module that only some pages need may not be imported now.
                return
        Path(app.doctreedir, ENV_PICKLE_FILENAME).unlink(missing_ok=True)
        shutil.rmtree(records(app), ignore_errors=True)

    def start(self, *_: object) -> list[str]:
        self.lock()
        self.stamp.unlink(missing_ok=True)
        return []

    def finish(self, app: Sphinx, error: Exception | None) -> None:
        if error is None:
            self.code |= {f: content_digest(f) for f in site_code(app) if f not in self.code}
            write_atomically(self.stamp, json.dumps([toolchain(), self.code]).encode())
        if self.held:
            self.held.release()
        self.held = None


def register(app: Sphinx) -> None:
    cache_lock = _CacheLock(app)
    pipeline.OPEN_CACHE.connect(app, cache_lock.discard_if_invalid)
    pipeline.LOCK_CACHE.connect(app, cache_lock.start)
    pipeline.RELEASE_CACHE.connect(app, cache_lock.finish)
