"""Tell by a file's content which benchmark tool wrote it, and hand it to that tool's reader.

A reader returns None for what is not its tool's. It may take the rest of the format for granted:
``_first`` reports whatever is missing or of the wrong kind.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import error
from benchpost.benchmarks.read.source import without_colour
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
    "cargo": rust.from_json,
    "benchmarkdotnet": dotnet.from_json,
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
    "vllm": serving.from_rows,
    "llama-bench": llama_bench.from_rows,
    "jmh": jmh.from_rows,
    "benchmarkdotnet": dotnet.from_rows,
}
NAMES = tuple(_JSON_READERS)


def read_json(content: Any, source: Source) -> Table | None:
    """The table, if one of the tools wrote this JSON."""
    return _first(_JSON_READERS, source, content)


def read_log(text: str, source: Source) -> Table | None:
    """The table, if one of the tools printed this text."""
    lines = without_colour(text).replace("\xa0", " ").split("\n")
    kept = (line.rstrip() if len(line) < _LONGEST_LINE else "" for line in lines)
    return _first(_TEXT_READERS, source, "\n".join(kept))


def read_table(table: Table, text: str, source: Source) -> Table | None:
    """The table with all that its tool knows, if it was read from a tool's CSV or Markdown."""
    names = [column.name for column in table.columns]
    rows = [dict(zip(names, texts, strict=True)) for texts in table.keys(table.columns)]
    return _first(_ROW_READERS, source, rows, text)


def _first(
    readers: Mapping[str, Callable[..., Table | None]], source: Source, *content: object
) -> Table | None:
    for tool, read in readers.items():
        try:
            if source.reader in ("", tool) and (table := read(*content, source)):
                return replace(table, reader=tool)
        except (
            LookupError,
            TypeError,
            ValueError,
            AttributeError,
            ArithmeticError,
            OSError,
        ) as bad:
            reason = (
                f"{bad} is missing" if type(bad) is KeyError else "a value is of the wrong kind"
            )
            message = f"this is not quite what {tool} writes ({reason})"
            remedy = "have the tool write the file again, or name another reader in :reader:"
            raise error(message, remedy) from bad
    return None
