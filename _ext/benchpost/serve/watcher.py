"""Watch a site's files for changes."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path
from threading import Event, Lock, Thread
from typing import TYPE_CHECKING

import watchfiles

from benchpost.util.files import content_digest

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

_UNWATCHED_FOLDER = re.compile(r"\..*|_build|_readthedocs|__pycache__|node_modules|venv")
# What editors keep beside a file, and where the preview's own messages may be going.
_UNWATCHED_FILE = re.compile(
    r"\.(?!authors\.yml$).*|#.*#|.*~|4913|nohup\.out"
    r"|.*(?:\.sw[a-p]|\.kate-swp|\.crswap|\.tmp|\.log|___jb_\w+___)"
)
# An editor saves in several steps. They count as one if they are this close.
_QUIET_MILLISECONDS = 15
_LONGEST_WAIT_MILLISECONDS = 300


def is_watched(path: Path, source: Path) -> bool:
    """True if a path is in the source folder and is not hidden, output or an editor's backup."""
    if not path.is_relative_to(source):
        return False
    *folders, name = path.relative_to(source).parts or ("",)
    if any(map(_UNWATCHED_FOLDER.fullmatch, folders)) or _UNWATCHED_FILE.fullmatch(name):
        return False
    return name.startswith(".") or not _UNWATCHED_FOLDER.fullmatch(name)


def _is_real_change(kind: watchfiles.Change, name: str) -> bool:
    """False for a modified folder, which some systems report when a file in it is replaced."""
    return kind is not watchfiles.Change.modified or not Path(name).is_dir()


class _Watch:
    """A thread that follows a fixed set of folders. It is listening by the time it is made."""

    def __init__(
        self, folders: frozenset[Path], report: Callable[[set[Path]], None], *, recursive: bool
    ) -> None:
        self.folders = folders
        self._is_listening, self._is_stopped = Event(), Event()
        self._thread = Thread(target=self._run, args=(report, recursive), daemon=True)
        self._thread.start()
        self._is_listening.wait()

    def _run(self, report: Callable[[set[Path]], None], recursive: bool) -> None:
        # Fall back on polling if the system has no watches left.
        for force_polling in (None, True):
            with suppress(OSError, RuntimeError):
                for changes in watchfiles.watch(
                    *filter(Path.is_dir, self.folders),
                    watch_filter=None,
                    debounce=_LONGEST_WAIT_MILLISECONDS,
                    step=_QUIET_MILLISECONDS,
                    rust_timeout=50,
                    yield_on_timeout=True,
                    force_polling=force_polling,
                    recursive=recursive,
                    ignore_permission_denied=True,
                ):
                    self._is_listening.set()
                    report({Path(name) for kind, name in changes if _is_real_change(kind, name)})
                    if self._is_stopped.is_set():  # Checked last, so that no change is lost.
                        return
        self._is_listening.set()

    def stop(self) -> None:
        """Stop the thread, once it has reported what it saw."""
        self._is_stopped.set()
        self._thread.join()


class Watcher:
    """Calls ``report``, on threads of its own, with the real paths of what has changed.

    The source folder is often a repository, so it is not watched as one tree: ``.venv``, ``.git``
    and ``_build`` would use up the system's watches and drown an edit in noise.
    """

    def __init__(self, source: Path, report: Callable[[frozenset[Path]], None]) -> None:
        self._source, self._report = source, report
        self._watches: dict[bool, _Watch] = {}
        self._known_files: frozenset[Path] = frozenset()
        self._known_folders: frozenset[Path] = frozenset()
        self._log_folders: frozenset[Path] = frozenset()
        self._digests: dict[Path, str] = {}
        self._touched: set[Path] = set()
        self._lock = Lock()

    def follow(self, inputs: Iterable[Path]) -> None:
        """Watch the source folder as it is now, and these files and folders wherever they are."""
        source, inputs = self._source, set(inputs)
        # A new log in a folder that a page lists may be a benchmark's. At the top, it may be ours.
        has_logs = any(path.parent == source and path.suffix == ".log" for path in inputs)
        self._log_folders = frozenset(inputs if has_logs else inputs - {source})
        others = {path for path in inputs if not is_watched(path, source)}
        others = {path for path in others if not path.is_relative_to(source / "_build")}
        self._known_folders = frozenset(p for p in others if p.is_dir() and not p.is_symlink())
        # A folder that goes, comes back or is replaced can only be seen to do so from its parent.
        on_the_way = {folder for path in others for folder in path.parents}
        on_the_way -= {source, *source.parents}
        self._known_files = frozenset(others | on_the_way)
        trees = {path for path in source.iterdir() if path.is_dir() and is_watched(path, source)}
        with self._lock:
            touched, self._touched = self._touched, set()
        flat = {source, *(path.parent for path in self._known_files if path.parent.is_dir())}
        for recursive, folders in ((True, trees | self._known_folders), (False, flat)):
            earlier = self._watches.get(recursive)
            # A folder that was replaced needs a new watch, although its name is the same.
            if not earlier or earlier.folders != folders or not folders.isdisjoint(touched):
                watch = _Watch(frozenset(folders), self._report_changes, recursive=recursive)
                self._watches[recursive] = watch
                if earlier:
                    earlier.stop()

    def stop(self) -> None:
        """Stop watching."""
        for watch in self._watches.values():
            watch.stop()

    def _report_changes(self, paths: set[Path]) -> None:
        with self._lock:
            changed = {path for path in paths if self._matters(path) and self._differs(path)}
            self._touched |= paths
        if changed:
            self._report(frozenset(Path(os.path.realpath(path)) for path in changed))

    def _matters(self, path: Path) -> bool:
        if _is_own_output(path):
            return False
        if path == self._source / "_build":
            return not path.exists()  # After "make clean", the site has to be built again.
        return (
            path in self._known_files
            or (path.suffix == ".log" and path.parent in self._log_folders)
            or is_watched(path, self._source)
            or any(is_watched(path, folder) for folder in self._known_folders)
        )

    def _differs(self, path: Path) -> bool:
        """True if the content changed. A file that each build rewrites must not start another."""
        earlier, digest = self._digests.pop(path, None), content_digest(path)
        if digest:
            self._digests[path] = digest
        elif not earlier:  # It may be a folder, which came or went with its files.
            self._digests.clear()
        return not digest or digest != earlier


def _is_own_output(path: Path) -> bool:
    """True if stdout or stderr goes to this file, so that each build would trigger another."""
    with suppress(OSError):
        return any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2))
    return False
