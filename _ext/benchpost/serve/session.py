"""Decide, as files change and builds end, what to render and when to build."""

from __future__ import annotations

import time
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING

from benchpost.serve.model import Outcome
from benchpost.serve.watcher import Watcher
from benchpost.serve.worker import Worker

if TYPE_CHECKING:
    from collections.abc import Callable
    from pathlib import Path

    from benchpost.serve.state import PreviewState


@dataclass
class _Build:
    worker: Worker
    changed: frozenset[Path]
    started: float = field(default_factory=time.monotonic)
    newer_files: set[str] = field(default_factory=set)
    """What was rendered early while it ran, and so is ahead of its output."""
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
            self._drop_old_code()
        files = self._warm.render(changed) if self._warm else {}
        if self._build:
            self._build.newer_files.update(files)
        self._state.show_early(files)

    def _drop_old_code(self) -> None:
        """Everything will be built again, so the running build is of no use. It may even hang."""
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
