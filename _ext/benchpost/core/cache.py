"""Make the doctree folder safe to rely on: one build at a time, and none that was cut short.

Sphinx trusts whatever it finds there, even after a kill or an upgrade of the code that wrote it.
"""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from filelock import FileLock, Timeout
from jinja2 import FileSystemBytecodeCache
from sphinx.application import ENV_PICKLE_FILENAME
from sphinx.util.logging import getLogger

from benchpost import compat
from benchpost.files import write_atomically
from benchpost.toolchain import toolchain

if TYPE_CHECKING:
    from filelock import BaseFileLock
    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

logger = getLogger(__name__)

_DOCTREES_KEPT_IN_MEMORY = 100
_LOCKS: WeakKeyDictionary[Sphinx, BaseFileLock] = WeakKeyDictionary()


def folder(owner: Sphinx | Builder | BuildEnvironment) -> Path:
    """Where Benchpost keeps what it remembers between builds."""
    return Path(owner.doctreedir, "benchpost")


def _lock(app: Sphinx) -> None:
    if app in _LOCKS:
        return
    # One lock for the process, so that a program can hold two applications for one site.
    lock = FileLock(folder(app) / "lock", is_singleton=True, thread_local=False)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logger.info("Waiting for another build of this site to finish...")
        lock.acquire()
    _LOCKS[app] = lock


def _discard_if_unsound(app: Sphinx, *_: object) -> None:
    """Runs before Sphinx loads its environment. Without one it reads and writes every page."""
    _lock(app)
    with suppress(OSError):
        if (folder(app) / "finished-by").read_text() == toolchain():
            return
    Path(app.doctreedir, ENV_PICKLE_FILENAME).unlink(missing_ok=True)


def _start(app: Sphinx, *_: object) -> list[str]:
    _lock(app)
    (folder(app) / "finished-by").unlink(missing_ok=True)
    return []


def _finish(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        write_atomically(folder(app) / "finished-by", toolchain().encode())
    if lock := _LOCKS.pop(app, None):
        lock.release()


def _spare_memory(app: Sphinx, *_: object) -> None:
    """Sphinx holds each doctree from reading to writing, most of a large build's memory."""
    compat.limit_doctree_caches(app.env, _DOCTREES_KEPT_IN_MEMORY)


def _keep_compiled_templates(app: Sphinx) -> None:
    if templates := getattr(getattr(app.builder, "templates", None), "environment", None):
        (compiled := folder(app) / "templates").mkdir(exist_ok=True)
        templates.bytecode_cache = FileSystemBytecodeCache(str(compiled))


def register(app: Sphinx) -> None:
    app.connect("builder-inited", _keep_compiled_templates)
    app.connect("config-inited", _discard_if_unsound, priority=990)
    app.connect("env-get-outdated", _start, priority=0)
    app.connect("source-read", _spare_memory)
    app.connect("doctree-resolved", _spare_memory)
    app.connect("build-finished", _finish, priority=2000)
