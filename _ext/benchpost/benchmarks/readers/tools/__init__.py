"""Tell by a file's content which benchmark tool wrote it, and hand it to that tool's reader.

A reader returns None for what is not its tool's. It may take the rest of the format for granted:
``_blamed_on`` reports whatever is missing or of the wrong kind.
"""

from __future__ import annotations

from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import error
from benchpost.benchmarks.readers import grid
from benchpost.benchmarks.readers.tools import (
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
    from collections.abc import Callable, Iterator, Mapping

    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.readers.source import Source

_LONGEST_LINE = 5_000  # Longer ones are dumps of settings or prompts, and slow to search.
_JSON_READERS = {
    "hyperfine": timers.from_hyperfine,
    "pytest-benchmark": timers.from_pytest_benchmark,
    "pyperf": timers.from_pyperf,
    "Google Benchmark": timers.from_google_benchmark,
    "vLLM or SGLang": serving.from_json,
    "lm-eval": lm_eval.from_json,
    "llama-bench": llama_bench.from_json,
    "nccl-tests": nccl.from_json,
    "go test": go.from_json,
    "JMH": jmh.from_json,
    "criterion": rust.from_json,
    "BenchmarkDotNet": dotnet.from_json,
    "asv": history.from_asv,
    "github-action-benchmark": history.from_action,
}
_TEXT_READERS = {
    "vLLM or SGLang": serving.from_text,
    "lm-eval": lm_eval.from_text,
    "nccl-tests": nccl.from_text,
    "go test": go.from_text,
    "JMH": jmh.from_text,
    "cargo bench": rust.from_text,
}
_ROW_READERS = {
    "llama-bench": llama_bench.from_rows,
    "JMH": jmh.from_rows,
    "BenchmarkDotNet": dotnet.from_rows,
}


def read_json(content: Any, source: Source) -> Table | None:
    """The table, if one of the tools wrote this JSON."""
    return _first(_JSON_READERS, content, source)


def read_log(text: str, source: Source) -> Table | None:
    """The table, if one of the tools printed this text."""
    lines = grid.without_colour(text).replace("\xa0", " ").split("\n")
    kept = (line.rstrip() if len(line) < _LONGEST_LINE else "" for line in lines)
    return _first(_TEXT_READERS, "\n".join(kept), source)


def read_table(table: Table, text: str, source: Source) -> Table | None:
    """The table with all that its tool knows, if it was read from a tool's CSV or Markdown."""
    names = [column.name for column in table.columns]
    rows = [dict(zip(names, texts, strict=True)) for texts in table.keys(table.columns)]
    return _first(_ROW_READERS, rows, text, source)


def _first(readers: Mapping[str, Callable[..., Table | None]], *arguments: object) -> Table | None:
    for tool, read in readers.items():
        with _blamed_on(tool):
            if table := read(*arguments):
                return table
    return None


@contextmanager
def _blamed_on(tool: str) -> Iterator[None]:
    try:
        yield
    except (
        LookupError,
        TypeError,
        ValueError,
        AttributeError,
        ArithmeticError,
        OSError,
    ) as failure:
        is_missing = isinstance(failure, KeyError)
        reason = f"{failure} is missing" if is_missing else "a value is of the wrong kind"
        message = f"this is not quite what {tool} writes ({reason})"
        raise error(message, f"have {tool} write the file again") from failure
