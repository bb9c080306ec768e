"""The serving benchmarks of vLLM and SGLang: their JSON, and the summary that they print."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import DASH, FAILED, Better, Cell, Column, Table
from benchpost.benchmarks.read import records
from benchpost.benchmarks.read.tools import results
from benchpost.benchmarks.read.tools.results import Json, Row, every, unit_named
from benchpost.benchmarks.stats import mean_of
from benchpost.benchmarks.units import SECOND
from benchpost.util.files import digest_of

if TYPE_CHECKING:
    from benchpost.benchmarks.units import Unit

# The load comes first, so that what is compared under it ends up as the last label.
_SETTINGS = {
    "max_concurrency": "Concurrency",
    "request_rate": "Request rate",
    "dataset_name": "Dataset",
    "random_input_len": "Input length",
    "random_output_len": "Output length",
    "model_id": "Model",
    "backend": "Backend",
}
# SGLang records its server's state too. The rest of that, such as its seed, differs at each start.
_SERVER_SETTING = re.compile(
    r"server_info\.(?:model_path|version|dtype|quantization|[dept]p_size|attention_backend"
    r"|speculative_algorithm)"
)
# Of each group, the first that the file has is shown.
_SHOWN = (
    {"request_throughput": "Requests"},
    {"output_throughput": "Output", "total_token_throughput": "Tokens"},
    {"mean_ttft_ms": "Mean TTFT", "median_ttft_ms": "Median TTFT", "mean_e2el_ms": "Mean E2E"},
    {"p99_ttft_ms": "P99 TTFT", "p99_e2el_ms": "P99 E2E"},
    {"mean_tpot_ms": "Mean TPOT", "mean_itl_ms": "Mean ITL", "median_itl_ms": "Median ITL"},
    {"p99_tpot_ms": "P99 TPOT", "p99_itl_ms": "P99 ITL", "median_e2e_latency_ms": "Median E2E"},
)
_LATENCY = re.compile(r"(?:probe_)?(?:mean|median|std|min|max|p[\d.]+)_\w+_ms")
_RATE = re.compile(r"\w+_(?:throughput\w*|goodput:?)|max_output_tokens_per_s")
_OUTCOME = re.compile(
    r"total_\w+|completed|failed|concurrency|max_concurrent_requests|accept_length|rtfx"
    r"|(?:spec_decode|probe|diffusion)_\w+|date|tokenizer_id|endpoint_type|\w+\..+"
)
_BANNER = re.compile(r"=+ Serving Benchmark Result =+")
_PRINTED = re.compile(r"(?P<name>[A-Z][^:]*): +(?P<value>\S+)")
_PRINTED_NAMES = {
    "successful_requests": "completed",
    "failed_requests": "failed",
    "maximum_request_concurrency": "max_concurrency",
    "max_request_concurrency": "max_concurrency",
    "max_reqeuest_concurrency": "max_concurrency",  # As many releases of SGLang spell it.
    "input_throughput": "input_sequence_throughput",
    "request_rate_configured": "request_rate",
    "traffic_request_rate": "request_rate",
    "benchmark_duration": "duration",
    "total_generated_tokens": "total_output_tokens",
    "input_token_throughput": "input_throughput",
    "output_token_throughput": "output_throughput",
    "peak_output_token_throughput": "max_output_tokens_per_s",
    "peak_concurrent_requests": "max_concurrent_requests",
}


def from_json(content: Any) -> Table | None:
    """Read one run, or several that were appended to one file."""
    runs = content if isinstance(content, list) else [content]
    rates = ("output_throughput", "total_token_throughput")  # Embedding models have no output.
    marks = [{"completed", "duration", rate} for rate in rates]
    if not any(isinstance(run, dict) and each <= run.keys() for run in runs for each in marks):
        return None
    table = _table([records.flattened(run) for run in runs], has_metadata=True)
    # A sweep writes each run to a file of its own, and again to summary.json.
    ids = (digest_of(sorted(run.items())) for run in runs)
    return replace(table, record_ids=tuple(ids) if all("run_number" in x for x in runs) else ())


def from_rows(rows: list[Json], text: str) -> Table | None:
    """Read a sweep's ``summary.csv``."""
    runs = [{name: x for name, x in row.items() if x and not x.startswith("[")} for row in rows]
    return from_json(runs)


def from_text(text: str) -> Table | None:
    """Read each summary in a log."""
    runs = [_printed_run(summary) for summary in _BANNER.split(text)[1:]]
    return _table(runs, has_metadata=False) if runs else None


def _printed_run(summary: str) -> Json:
    block, end, _ = summary.partition("=" * 20)
    if not end:
        raise KeyError("the end of a summary")
    run = {}
    for match in filter(None, (_PRINTED.fullmatch(line.strip()) for line in block.split("\n"))):
        words = re.sub(r"\((?:s|\w+/s|RPS)\)", "", match["name"]).lower()
        name = "_".join(re.findall(r"[\w.]+", words))
        run[_PRINTED_NAMES.get(name, name)] = match["value"]
    return run


def _kind(name: str) -> tuple[Unit, Better | None] | None:
    """The unit and direction of a field that was measured."""
    if _LATENCY.fullmatch(name):
        return unit_named("ms"), Better.LOWER
    if _RATE.fullmatch(name):
        counted = "req" if "request" in name else "inputs" if "sequence" in name else "tokens"
        return unit_named(f"{counted}/s"), Better.HIGHER
    return (SECOND, None) if name == "duration" else None


def _row(run: Json) -> Row:
    completed = float(run["completed"])
    is_partial = completed < float(run.get("num_prompts") or 0) or float(run.get("failed") or 0) > 0
    is_partial |= isinstance(errors := run.get("errors"), list) and any(errors)
    row: Row = {}
    for name, value in run.items():
        if isinstance(value, list | dict):
            # A request that failed has a time of zero.
            if name == "ttfts" and (times := [time for time in map(float, value) if time]):
                row[name] = mean_of(times, SECOND).to(unit_named("ms"))
        elif not (kind := _kind(name)):
            # An unlimited rate is "inf" to vLLM, and Infinity to SGLang.
            text = records.text_of(value).replace("Infinity", "inf")
            row[name] = text.removesuffix(".0") if name in _SETTINGS else text
        elif not completed:  # Both tools then write zeros, which would be the best latencies.
            row[name] = Cell(FAILED)
        elif "goodput" not in name and not float(run.get(name.replace("std", "mean"), value) or 0):
            row[name] = Cell(DASH)  # What has no samples is written as zero.
        elif quantity := results.figure(value, kind[0], decimals=2):
            row[name] = Cell("", quantity, is_partial=is_partial)
    if date := re.fullmatch(r"(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)(\d\d)", run.get("date") or ""):
        row["date"] = "{}-{}-{} {}:{}:{}".format(*date.groups())
    return row


def _table(runs: list[Json], *, has_metadata: bool) -> Table:
    rows = [_row(run) for run in runs]
    names = dict.fromkeys(name for row in rows for name in row)
    shown = dict(next((x for x in group.items() if x[0] in names), ("", "")) for group in _SHOWN)
    settings = [name for name in names if has_metadata and _is_setting(name, rows)]
    # These are the last to tell rows apart.
    settings.sort(key=lambda name: name in ("num_prompts", "run_number"))

    def column(name: str) -> Column:
        if name in settings or name in _SETTINGS:
            heading = (_SETTINGS | {"num_prompts": "Prompts"}).get(name, "")
            return replace(results.setting(name, heading), is_repeat=name == "run_number")
        _, better = _kind(name) or (None, Better.LOWER if name == "ttfts" else None)
        if name in shown:
            return results.result(name, better, shown[name])
        return results.detail(name, better)

    version = every(runs, "server_info.version")
    provenance = {
        "model": every(runs, "model_id") or every(runs, "server_info.model_path"),
        "hardware": every(runs, "hardware"),
        "software": version and f"SGLang {version}",
        "date": max(str(row.get("date") or "") for row in rows),
    }
    in_order = dict.fromkeys((*_SETTINGS, *settings, *shown, *names))
    return results.table_of(map(column, in_order), rows, provenance)


def _is_setting(name: str, rows: list[Row]) -> bool:
    """Whatever is not known as an outcome is one, since ``--metadata`` adds fields of any name."""
    if _SERVER_SETTING.fullmatch(name):
        return True
    is_unrounded = any(re.fullmatch(r"\d+\.\d{6,}", str(row.get(name))) for row in rows)
    return not (_kind(name) or name == "ttfts" or _OUTCOME.fullmatch(name) or is_unrounded)
