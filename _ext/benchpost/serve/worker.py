"""The preview's handle on one ``builds`` process."""

from __future__ import annotations

import pickle
import subprocess
import sys
from contextlib import suppress
from threading import Timer
from typing import TYPE_CHECKING, Any

from benchpost.serve.model import Notice, Outcome

if TYPE_CHECKING:
    from pathlib import Path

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
        """The output files that can be had ahead of the next build, which may be none."""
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
