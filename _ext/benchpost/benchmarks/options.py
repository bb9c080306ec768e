"""The options of ``{benchmark}``, each knowing where it was set."""

from __future__ import annotations

from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, TypeAlias

from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from pathlib import Path

PROVENANCE = ("model", "hardware", "software", "commit", "command", "date", "source")
CHART = ("chart", "series", "panels", "rule", "range")
NAMES = (
    *("name", "class", "data", "records"),
    *("numbers", "filter", "labels", "runs", "pivot", "rows", "sort", "columns"),
    *("mean", "median", "geomean", "compute", "better", "baseline", "compare"),
    *("percentiles", "spread", "test", "summary", "unit", "decimals"),
    *CHART,
    *PROVENANCE,
    "notes",
)


@dataclass(frozen=True)
class Option:
    text: str
    line: int | None = None
    path: Path | None = None

    @contextmanager
    def blamed(self) -> Iterator[str]:
        """Yield the text, and put any error that has no place of its own at this option."""
        try:
            yield " ".join(self.text.split())
        except InputError as error:
            if error.problem.line or error.problem.path:
                raise
            raise InputError(replace(error.problem, line=self.line, path=self.path)) from error


Options: TypeAlias = "Mapping[str, Option]"
