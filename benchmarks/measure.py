"""What one command costs, with every process that it starts. For Linux and macOS."""

from __future__ import annotations

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event, Thread
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence


@dataclass(frozen=True)
class Usage:
    cpu_seconds: float
    """User and system."""
    wall_seconds: float
    peak_megabytes: float


def measure(command: Sequence[str | Path], cwd: Path) -> Usage:
    """Run a command to its end. If it fails, exit with what it printed."""
    with TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        family = _FamilyMemory(process.pid)
        family.start()
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.perf_counter() - started
        family.is_done.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{log.read()[-3000:]}\n{' '.join(map(str, command))} failed in {cwd}")
    largest = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Usage(usage.ru_utime + usage.ru_stime, wall_seconds, max(largest, family.peak) / 1e6)


class _FamilyMemory(Thread):
    """The system reports only the largest process, which would flatter a parallel build.

    So on Linux the proportional sizes, which count shared memory once, are sampled and summed.
    """

    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self.pid, self.peak, self.is_done = pid, 0, Event()

    def run(self) -> None:
        while not self.is_done.wait(0.2):
            if len(family := list(_family(self.pid))) > 1:
                self.peak = max(self.peak, sum(map(_proportional_bytes, family)))


def _family(pid: int) -> Iterator[int]:
    yield pid
    with suppress(OSError):
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in children.read_text().split():
                yield from _family(int(child))


def _proportional_bytes(pid: int) -> int:
    with suppress(OSError):
        if match := re.search(r"^Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.M):
            return int(match[1]) * 1024
    return 0
