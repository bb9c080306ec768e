"""Tell by a file's content which benchmark tool wrote it, and hand it to that tool's reader.

A reader returns None for what is not its tool's. It may take the rest of the format for granted:
``_first`` reports whatever is missing or of the wrong kind.
"""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import error
from benchpost.benchmarks.read.source import check_rows, without_colour
from benchpost.benchmarks.read.tools import (
    dotnet,
    go,
    history,
    jmh,
    llama_bench,
    lm_eval,
    nccl,
    rust,
    serving,
    timers,
)

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.read.source import Source

_LONGEST_LINE = 5_000  # Longer ones are dumps of settings or prompts, and slow to search.
_MISREADINGS = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, OSError)
_JSON_READERS = {
    "hyperfine": timers.from_hyperfine,
    "pytest-benchmark": timers.from_pytest_benchmark,
    "pyperf": timers.from_pyperf,
    "google-benchmark": timers.from_google_benchmark,
    "vllm": serving.from_json,
    "lm-eval": lm_eval.from_json,
    "llama-bench": llama_bench.from_json,
    "nccl-tests": nccl.from_json,
    "go": go.from_json,
    "jmh": jmh.from_json,
    "benchmarkdotnet": dotnet.from_json,
}
# These also look at the files nearby, or at what the page asks for.
_SOURCE_READERS = {
    "cargo": rust.from_json,
    "asv": history.from_asv,
    "github-action-benchmark": history.from_action,
}
_TEXT_READERS = {
    "vllm": serving.from_text,
    "lm-eval": lm_eval.from_text,
    "nccl-tests": nccl.from_text,
    "go": go.from_text,
    "jmh": jmh.from_text,
    "cargo": rust.from_text,
}
_ROW_READERS = {
    "llama-bench": llama_bench.from_rows,
    "jmh": jmh.from_rows,
    "benchmarkdotnet": dotnet.from_rows,
}
NAMES = (*_JSON_READERS, *_SOURCE_READERS)


def read_json(content: Any, source: Source) -> Table | None:
    """The table, if one of the tools wrote this JSON."""
    table = _first(_JSON_READERS, source, content)
    return table or _first(_SOURCE_READERS, source, content, source)


def read_log(text: str, source: Source) -> Table | None:
    """The table, if one of the tools printed this text."""
    lines = without_colour(text).replace("\xa0", " ").split("\n")
    kept = (line.rstrip() if len(line) < _LONGEST_LINE else "" for line in lines)
    return _first(_TEXT_READERS, source, "\n".join(kept))


def read_table(table: Table, text: str, source: Source) -> Table | None:
    """The table with all that its tool knows, if it was read from a tool's CSV or Markdown."""
    names = [column.name for column in table.columns]
    rows = [dict(zip(names, texts, strict=True)) for texts in table.keys(table.columns)]
    # A sweep's summary.csv is a plain table too, so :reader: must ask for more.
    asked_for = {"vllm": serving.from_rows} if source.reader else {}
    return _first(_ROW_READERS | asked_for, source, rows, text)


def _first(
    readers: Mapping[str, Callable[..., Table | None]], source: Source, *content: object
) -> Table | None:
    for tool, read in readers.items():
        try:
            table = read(*content) if source.reader in ("", tool) else None
        except _MISREADINGS as bad:
            reason = f"{bad} is missing" if type(bad) is KeyError else "a value has the wrong type"
            message = f"this is not quite what {tool} writes ({reason})"
            remedy = "have the tool write the file again, or name another reader in :reader:"
            raise error(message, remedy) from bad
        if table:
            check_rows(table.height, source.max_rows)
            place = partial(replace, path=source.path)
            columns = (column.with_cells(map(place, column.cells)) for column in table.columns)
            return replace(table.with_columns(columns), reader=tool)
    return None
