"""Make the doctree folder safe to rely on: one build at a time, and none that was cut short.

Sphinx trusts whatever it finds there, even after a kill or an upgrade of the code that wrote it.
"""

from __future__ import annotations

import json
import shutil
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout
from jinja2 import FileSystemBytecodeCache
from sphinx.application import ENV_PICKLE_FILENAME
from sphinx.util.logging import getLogger

from benchpost.core import pipeline
from benchpost.core.toolchain import site_code, toolchain
from benchpost.util.files import content_digest, write_atomically

if TYPE_CHECKING:
    from filelock import BaseFileLock
    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

logger = getLogger(__name__)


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


class _Guard:
    """Holds the cache's lock, and the note that the last build finished."""

    def __init__(self, app: Sphinx) -> None:
        self.note = folder(app) / "finished-by"
        self.code: dict[str, str] = {}
        self.held: BaseFileLock | None = None

    def lock(self) -> None:
        if self.held:
            return
        # One lock for the process, so that a program can hold two applications for one site.
        lock = FileLock(self.note.with_name("lock"), is_singleton=True, thread_local=False)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            logger.info("Waiting for another build of this site to finish...")
            lock.acquire()
        self.held = lock

    def discard_if_unsound(self, app: Sphinx, *_: object) -> None:
        """Without its environment, Sphinx reads and writes every page."""
        self.lock()
        with suppress(OSError, ValueError):
            tools, code = json.loads(self.note.read_bytes())
            if tools == toolchain() and all(content_digest(file) == code[file] for file in code):
                self.code = code  # A module that only some pages need may not be imported now.
                return
        Path(app.doctreedir, ENV_PICKLE_FILENAME).unlink(missing_ok=True)
        shutil.rmtree(records(app), ignore_errors=True)

    def start(self, *_: object) -> list[str]:
        self.lock()
        self.note.unlink(missing_ok=True)
        return []

    def finish(self, app: Sphinx, error: Exception | None) -> None:
        if error is None:
            self.code |= {f: content_digest(f) for f in site_code(app) if f not in self.code}
            write_atomically(self.note, json.dumps([toolchain(), self.code]).encode())
        if self.held:
            self.held.release()
        self.held = None


def register(app: Sphinx) -> None:
    guard = _Guard(app)
    pipeline.OPEN_CACHE.connect(app, guard.discard_if_unsound)
    pipeline.LOCK_CACHE.connect(app, guard.start)
    pipeline.RELEASE_CACHE.connect(app, guard.finish)
