"""Start the build processes, and decide what to render and when to build as files change."""

from __future__ import annotations

import pickle
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from threading import Thread, Timer
from typing import TYPE_CHECKING, Any

from benchpost.serve.model import Notice, Outcome
from benchpost.serve.watcher import Watcher

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    from benchpost.serve.state import PreviewState


_RENDER_SECONDS = 10


class Worker:
    """A build process. It starts at once, so that its imports are done when it is needed."""

    def __init__(self, source: Path) -> None:
        self._process = subprocess.Popen(
            # -P: a folder of the site must not be taken for a package of the same name.
            [sys.executable, "-P", "-m", "benchpost.serve.builds", str(source)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Ctrl-C is for the preview alone, which then stops its workers.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )

    def build(self, *, is_fresh: bool) -> Outcome:
        """Build the site, without the cache if ``is_fresh``. Call it once, before ``render``."""
        outcome: Outcome | None = self._ask(is_fresh)
        if outcome:
            return outcome
        self._process.kill()
        text = f"the build ended suddenly with status {self._process.wait()}; save a file to retry"
        return Outcome((Notice(text),), has_failed=True)

    def render(self, changed: frozenset[Path]) -> dict[str, bytes]:
        """Render the pages made from the changed files, if that can be done before a build."""
        deadline = Timer(_RENDER_SECONDS, self._process.kill)
        deadline.start()
        try:
            return self._ask(changed) or {}
        finally:
            deadline.cancel()

    def stop(self) -> None:
        """End the process."""
        self._process.kill()
        self._process.wait()
        for stream in filter(None, (self._process.stdin, self._process.stdout)):
            with suppress(OSError):
                stream.close()

    def _ask(self, request: object) -> Any:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests
        assert replies
        try:
            pickle.dump(request, requests)
            requests.flush()
            return pickle.load(replies)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError):
            return None  # The process has ended.


@dataclass
class _Build:
    worker: Worker
    changed: frozenset[Path]
    started: float = field(default_factory=time.monotonic)
    newer_files: set[str] = field(default_factory=set)
    """The files rendered early during this build, which are newer than its output."""
    outcome: Outcome = field(default_factory=Outcome)


class Session:
    """Runs one build at a time. Changes that come meanwhile are rendered early, and queued."""

    def __init__(
        self, source: Path, state: PreviewState, report: Callable[[Outcome, float], None]
    ) -> None:
        self._source, self._state, self._report = source, state, report
        self._events: SimpleQueue[frozenset[Path] | _Build] = SimpleQueue()
        self._watcher = Watcher(source, self._events.put)
        self._build: _Build | None = None
        self._warm: Worker | None = None
        self._spare: Worker | None = None
        self._unbuilt: set[Path] = set()
        """Changes that no successful or running build has taken in."""
        self._is_due = True
        self._inputs: frozenset[Path] = frozenset()
        self._code = frozenset({(source / "conf.py").resolve()})

    def run(self) -> None:
        """Rebuild on each change, until an exception such as ``KeyboardInterrupt``."""
        try:
            while True:
                if self._is_due and not self._build and self._events.empty():
                    self._start()
                self._handle_next_event()
        finally:
            for worker in (self._build and self._build.worker, self._warm, self._spare):
                if worker:
                    worker.stop()
            self._watcher.stop()

    def _handle_next_event(self) -> None:
        try:
            event = self._events.get(timeout=0.5)  # Windows holds Ctrl-C back while this waits.
        except Empty:
            return
        if isinstance(event, frozenset):
            self._note_change(event)
        elif event is self._build:
            self._finish(event)

    def _note_change(self, changed: frozenset[Path]) -> None:
        self._unbuilt |= changed
        self._is_due = True
        if changed & self._code:
            self._stop_outdated_workers()
        files = self._warm.render(changed) if self._warm else {}
        if self._build:
            self._build.newer_files.update(files)
        self._state.show_early(files)

    def _stop_outdated_workers(self) -> None:
        """Stop the processes that loaded the old Python code. A running build may even hang."""
        if self._build:
            self._build.worker.stop()
            self._unbuilt |= self._build.changed
        if self._spare:
            self._spare.stop()
        self._build = self._spare = None

    def _start(self) -> None:
        worker, self._spare = self._spare or Worker(self._source), None
        is_fresh = bool(self._unbuilt & self._code)  # New code may change any page.
        build = self._build = _Build(worker, frozenset(self._unbuilt))
        self._unbuilt, self._is_due = set(), False
        # First, so that a file in a new folder is either seen by this build or reported.
        self._watcher.follow(self._inputs | self._code)

        def wait() -> None:
            build.outcome = worker.build(is_fresh=is_fresh)
            self._events.put(build)

        Thread(target=wait, daemon=True).start()

    def _finish(self, build: _Build) -> None:
        outcome, retired = build.outcome, self._warm
        if outcome.has_failed:
            retired = build.worker
            self._unbuilt |= build.changed
        else:
            self._warm, self._inputs = build.worker, outcome.inputs
        self._build = None
        self._code |= outcome.code
        self._watcher.follow(self._inputs | self._code)
        self._state.show_outcome(outcome, build.newer_files, is_last=not self._is_due)
        self._report(outcome, time.monotonic() - build.started)
        if retired:
            retired.stop()
        self._spare = Worker(self._source)
