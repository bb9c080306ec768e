"""Record a site's existing problems, so that only new ones fail the check.

An entry has no line number. It matches by message or by the text of its line, so it survives both
edits elsewhere on the page and a reworded message.
"""

from __future__ import annotations

import hashlib
import json
import os
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from benchpost.checks.source_lines import source_lines
from benchpost.util import files
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Sequence

    from benchpost.checks.findings import Finding

VERSION = 1
MAX_MEGABYTES = 50


class KnownProblem(NamedTuple):
    """One entry of the baseline. The field names are the keys of the stored file."""

    path: str
    kind: str
    message: str
    line_digest: str


def _entries(findings: Sequence[Finding], source: Path) -> list[KnownProblem]:
    lines_of = cache(source_lines)
    entries = []
    for finding in findings:
        line = "".join(lines_of(finding.path)[finding.line - 1 : finding.line]).strip()
        entries.append(
            KnownProblem(
                Path(os.path.relpath(finding.path, source)).as_posix(),
                finding.kind,
                re.sub(r"\bline \d+", "line N", finding.message),
                hashlib.sha256(line.encode()).hexdigest()[:12],
            )
        )
    return entries


def write(path: Path, findings: Sequence[Finding], source: Path) -> None:
    """Save the findings as the baseline."""
    problems = [entry._asdict() for entry in sorted(_entries(findings, source))]
    text = json.dumps({"version": VERSION, "problems": problems}, indent=2)
    files.write_atomically(path, f"{text}\n".encode())


def read(path: Path) -> list[KnownProblem]:
    """Load a baseline. Raises ``InputError`` if it is invalid or from a later version."""

    def error(message: str, line: int = 1) -> InputError:
        remedy = "restore it, or write it anew with 'benchpost check --update-baseline'"
        return InputError(Problem(Kind.SETTING, message, remedy, line, path))

    try:
        content = json.loads(files.read_text(path, MAX_MEGABYTES))
        if content["version"] > VERSION:
            message = f"the baseline has format version {content['version']}"
            raise InputError(Problem(Kind.SETTING, message, "upgrade Benchpost", 1, path))
        return [
            KnownProblem(*(str(item[key]) for key in KnownProblem._fields))
            for item in content["problems"]
        ]
    except json.JSONDecodeError as cause:
        raise error(f"the baseline is not JSON ({cause.msg})", cause.lineno) from cause
    except (KeyError, TypeError, ValueError, RecursionError) as cause:
        raise error("the file is not a baseline") from cause


def subtract(
    findings: Sequence[Finding], known: Sequence[KnownProblem], source: Path
) -> tuple[list[Finding], int]:
    """The new findings, and the number of entries now fixed. Each entry matches one finding."""
    new = list(zip(findings, _entries(findings, source), strict=True))
    unused = list(known)
    # Exact matches go first, so that the newer of two alike is the one reported.
    for ignored in ({}, {"line_digest": ""}, {"message": ""}):
        waiting = defaultdict(list)
        for entry in unused:
            waiting[entry._replace(**ignored)].append(entry)
        unmatched = []
        for finding, entry in new:
            if matches := waiting[entry._replace(**ignored)]:
                matches.pop()
            else:
                unmatched.append((finding, entry))
        new, unused = unmatched, [entry for entries in waiting.values() for entry in entries]
    return [finding for finding, _ in new], len(unused)
