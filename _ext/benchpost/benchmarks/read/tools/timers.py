"""The native JSON of hyperfine, pytest-benchmark, pyperf and Google Benchmark."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import PureWindowsPath
from statistics import fmean
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import FAILED, Better, Cell, Table
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.read.tools import results
from benchpost.benchmarks.read.tools.results import Json, Row, distinct, every, number, unit_named
from benchpost.benchmarks.stats import mean_of, median_of
from benchpost.benchmarks.units import BYTE, NUMBER, SECOND, fitting_unit, known_unit

if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from benchpost.benchmarks.units import Unit

_TIMES = ("Median", "Min", "Max", "User", "System", "CPU")
_RATES = ("bytes_per_second", "items_per_second")
_GOOGLE_FIELDS = frozenset(
    {"family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads"}
    | {"iterations", "real_time", "cpu_time", "name", "run_name", "run_type", "time_unit", "label"}
    | {"aggregate_name", "aggregate_unit", "Mean", "Runs", *_TIMES}
)
# What Google Benchmark's memory manager reports.
_GOOGLE_COSTS = ("allocs_per_iter", "max_bytes_used", "total_allocated_bytes", "net_heap_growth")


@dataclass(frozen=True)
class _Timing:
    """One benchmark's result, in seconds or bytes. Without a mean, ``gap`` says why."""

    name: str
    mean: Quantity | None
    details: Mapping[str, Quantity] = field(default_factory=dict)
    parameters: Mapping[str, object] = field(default_factory=dict)
    gap: str = FAILED
    is_partial: bool = False


def _table(label: str, timings: Sequence[_Timing], provenance: Json) -> Table:
    details = dict.fromkeys(name for each in timings for name in each.details)
    taken = (label, "Mean", "Runs", *details)
    parameters = {n: f"{n} parameter" if n in taken else n for t in timings for n in t.parameters}
    rows: list[Row] = [{"Mean": each.mean, **each.details} for each in timings]
    results.fit_units(rows, "Mean", *details)
    for row, each in zip(rows, timings, strict=True):
        for name in ("Mean", *details):
            quantity = found if isinstance(found := row.get(name), Quantity) else None
            row[name] = Cell("" if each.mean else each.gap, quantity, is_partial=each.is_partial)
        row |= {label: each.name, "Runs": str((each.mean and each.mean.runs) or "")}
        row |= {parameters[n]: str(v) for n, v in each.parameters.items() if v is not None}
    has_runs = any(each.mean and (each.mean.runs or 0) > 1 for each in timings)
    shown = ("Min", "Max", "CPU") if has_runs else ("CPU",)
    costs = dict.fromkeys((*_TIMES, *_GOOGLE_COSTS), Better.LOWER)
    columns = [
        results.label(label),
        results.result("Mean", Better.LOWER),
        *(
            results.result(name, Better.HIGHER)
            if name in _RATES
            else results.detail(name, costs.get(name), is_shown=name in shown)
            for name in (*details, "Runs")
        ),
        *(results.setting(name, is_shown=False) for name in parameters.values()),
    ]
    return results.table_of(columns, rows, provenance, main="Mean", is_rounded_alike=True)


def _from_samples(samples: Sequence[float], unit: Unit) -> tuple[Quantity, dict[str, Quantity]]:
    """The mean of some runs, and their other statistics."""
    ends = {"Min": Quantity(min(samples), unit), "Max": Quantity(max(samples), unit)}
    return mean_of(samples, unit), {"Median": median_of(samples, unit), **ends}


def _from_statistics(
    stats: Json, runs: int, times: list[str], *keys: str
) -> tuple[Quantity, dict[str, Quantity]]:
    # For one run, hyperfine writes null and pytest-benchmark 0: neither is a spread.
    spread = number(stats["stddev"]) if runs != 1 and stats.get("stddev") is not None else None
    samples = tuple(map(number, times))
    known = (key for key in ("median", "min", "max", *keys) if stats.get(key) is not None)
    details = {key.capitalize(): Quantity(number(stats[key]), SECOND) for key in known}
    details |= {"Median": median_of(samples, SECOND)} if samples else {}
    return Quantity(number(stats["mean"]), SECOND, spread, runs or None, samples), details


def _is_from(content: Any, list_name: str, *marks: str) -> bool:
    """Whether the JSON has this list, and it or the list's first entry has each of these keys."""
    entries = content.get(list_name) if isinstance(content, dict) else None
    first = entries[0] if isinstance(entries, list) and entries else None
    return isinstance(first, dict) and all(key in first or key in content for key in marks)


def from_hyperfine(content: Any) -> Table | None:
    """Read a row for each command."""
    if not _is_from(content, "results", "command", "mean", "stddev"):
        return None

    def timing(result: Json) -> _Timing:
        parameters, times = result.get("parameters", {}), result.get("times") or []
        name, codes = result["command"], result.get("exit_codes", ())
        if not any(code is None or number(code) for code in codes):
            mean, details = _from_statistics(result, len(times), times, "user", "system")
            return _Timing(name, mean, details, parameters)
        # The tool's statistics include the runs that failed.
        if good := [number(time) for time, code in zip(times, codes, strict=False) if code == "0"]:
            return _Timing(name, *_from_samples(good, SECOND), parameters, is_partial=True)
        return _Timing(name, None, {}, parameters)

    return replace(_table("Command", list(map(timing, content["results"])), {}), is_suite=False)


def from_pytest_benchmark(content: Any) -> Table | None:
    """Read a row for each test."""
    if not _is_from(content, "benchmarks", "machine_info", "stats"):
        return None
    entries = content["benchmarks"]
    are_names_unique = len({entry["name"] for entry in entries}) == len(entries)

    def timing(entry: Json) -> _Timing:
        stats = entry["stats"]
        parameters = {"Function": entry["name"].partition("[")[0], **(entry.get("params") or {})}
        return _Timing(
            entry["name" if are_names_unique else "fullname"],
            *_from_statistics(stats, int(stats["rounds"]), stats.get("data", [])),
            parameters | {"Group": entry.get("group")},
        )

    machine, commit = content["machine_info"], content.get("commit_info") or {}
    python = distinct((machine.get("python_implementation"), machine.get("python_version")), " ")
    cpu = machine["cpu"] if isinstance(machine.get("cpu"), dict) else {}
    provenance = {
        "hardware": cpu.get("brand_raw") or cpu.get("brand"),
        "software": distinct((python, machine.get("system"))),
        "date": content.get("datetime", ""),
    }
    if (revision := commit.get("id")) not in (None, "", "unversioned", "unknown"):
        ending = "-dirty" if commit.get("dirty") else ""
        provenance["commit"] = revision[: results.COMMIT_LENGTH] + ending
    return _table("Test", list(map(timing, entries)), provenance)


def from_pyperf(content: Any) -> Table | None:
    """Read a row for each benchmark."""
    if not _is_from(content, "benchmarks", "version", "runs"):
        return None
    timings, known = [], []
    for entry in content["benchmarks"]:
        # What all runs share moves up to their benchmark, and from there to the suite.
        levels = (content, entry, entry["runs"][0])
        metadata = {k: v for level in levels for k, v in level.get("metadata", {}).items()}
        unit = {"second": SECOND, "byte": BYTE, "integer": NUMBER}[metadata.get("unit", "second")]
        # Calibration runs have only warm-ups.
        values = [number(value) for run in entry["runs"] for value in run.get("values", ())]
        mean, details = _from_samples(values, unit) if values else (None, {})
        timings.append(_Timing(metadata["name"], mean, details, gap="no values"))
        known.append(metadata)
    python = (every(known, "python_implementation"), every(known, "python_version"))
    provenance = {
        "hardware": every(known, "cpu_model_name"),
        "software": distinct(python, " "),
        "commit": every(known, "commit_id")[: results.COMMIT_LENGTH],
        "date": every(known, "date"),
    }
    return _table("Benchmark", timings, provenance)


def from_google_benchmark(content: Any) -> Table | None:
    """Read a row for each benchmark. Its repetitions are its runs."""
    if not _is_from(content, "benchmarks", "context", "time_unit"):
        return None
    benchmarks: dict[tuple[str, ...], list[Json]] = {}
    for entry in content["benchmarks"]:
        if "big_o" not in entry and "rms" not in entry:  # Fits of complexity are not timings.
            indices = (entry.get(key, "") for key in ("family_index", "per_family_instance_index"))
            name = entry.get("run_name") or entry["name"]
            benchmarks.setdefault((name, *indices), []).append(entry)
    timings, seen = [], Counter[str]()
    for (name, *_), entries in benchmarks.items():  # Two benchmarks may have one name.
        seen[name] += 1
        timings.append(_google_timing(f"{name} #{seen[name]}" if seen[name] > 1 else name, entries))
    context = content["context"]
    cores, speed = context.get("num_cpus"), context.get("mhz_per_cpu")
    provenance = {
        "hardware": f"{cores} × {speed} MHz CPU" if cores and speed else "",
        "command": PureWindowsPath(context.get("executable", "")).name,  # Takes either slash.
        "date": context.get("date", ""),
    }
    return _table("Benchmark", timings, provenance)


def _google_counter(name: str, values: list[float]) -> Quantity:
    if name == "bytes_per_second":
        rate = mean_of(values, unit_named("B/s"))
        return rate.to(unit_named(f"{fitting_unit(rate.value, BYTE).symbol}/s"))
    if name == "items_per_second":
        return mean_of(values, unit_named("items/s"))
    return Quantity(fmean(values))


def _google_timing(name: str, entries: list[Json]) -> _Timing:
    def seconds(entry: Json, key: str = "real_time") -> float:
        unit = known_unit(entry["time_unit"])
        if not unit or unit.dimension != SECOND.dimension:
            raise ValueError(f"{entry['time_unit']} is not a unit of time")
        return number(entry[key]) * unit.scale

    function, _, argument = name.partition("/")
    parameters = {"Function": function, "Argument": argument}
    for flag, gap in (("error_occurred", FAILED), ("skipped", "skipped")):
        if any(entry.get(flag) for entry in entries):
            return _Timing(name, None, {}, parameters, gap)
    aggregates = {entry["aggregate_name"]: entry for entry in entries if "aggregate_name" in entry}
    if runs := [entry for entry in entries if "aggregate_name" not in entry]:
        mean, details = _from_samples(list(map(seconds, runs)), SECOND)
    else:
        runs = [aggregates["mean"]]
        spread, count = seconds(aggregates["stddev"]), int(runs[0]["repetitions"])
        mean = Quantity(seconds(runs[0]), SECOND, spread, count)
        details = {"Median": Quantity(seconds(aggregates["median"]), SECOND)}
    details["CPU"] = Quantity(fmean(seconds(run, "cpu_time") for run in runs), SECOND)
    for counter in (key for key in runs[0] if key not in _GOOGLE_FIELDS):
        try:
            details[counter] = _google_counter(counter, [number(run[counter]) for run in runs])
        except ValueError:  # A counter may be NaN, and then shows as a gap.
            continue
    return _Timing(name, mean, details, parameters)
