"""Save raw results, with where they come from, in a form that ``{benchmark}`` reads."""

from __future__ import annotations

import json
import os
import platform
import re
import subprocess
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from benchmarks.tools import ROOT

if TYPE_CHECKING:
    from benchmarks.measures import Result


def describe_machine() -> str:
    processor = platform.processor() or platform.machine()
    with suppress(OSError):
        if named := re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.M):
            processor = named[1]
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    gigabytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    load = f"load average {os.getloadavg()[1]:.1f}"
    return f"{processor}, {cores} cores, {gigabytes:.0f} GB, {platform.system()}, {load}"


def _commit() -> str:
    with suppress(OSError):
        command = ["git", "rev-parse", "--short", "HEAD"]
        return subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stdout.strip()
    return ""


def save(folder: Path, measure: str, result: Result, *, is_own_generator: bool) -> None:
    packages = [package for tool in result.tools for package in tool.version.split(", ")]
    content = {
        "model": result.site,
        "hardware": describe_machine(),
        "software": ", ".join([f"Python {platform.python_version()}", *dict.fromkeys(packages)]),
        "commit": _commit(),
        "date": datetime.now(UTC).date().isoformat(),
        "generator": "built-in" if is_own_generator else "external",
        "results": result.rows,
    }
    folder.mkdir(parents=True, exist_ok=True)
    text = json.dumps(content, indent=2)
    # The runs of one measurement share a line.
    text = re.sub(r"\[[\d.,\s]+\]", lambda runs: json.dumps(json.loads(runs[0])), text)
    (folder / f"{measure}.json").write_text(f"{text}\n", "utf-8")
