"""The native JSON of hyperfine, pytest-benchmark, pyperf and Google Benchmark."""

from __future__ import annotations

from dataclasses import replace
from pathlib import PureWindowsPath
from statistics import fmean
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.column_names import is_named
from benchpost.benchmarks.model import Better
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.readers.measurements import Measurement, from_samples, number, table_of
from benchpost.benchmarks.readers.tools.results import COMMIT_LENGTH, DATE_LENGTH, Json, unit_named
from benchpost.benchmarks.stats import mean_of
from benchpost.benchmarks.units import BYTE, NUMBER, SECOND, fitting_unit, known_unit

if TYPE_CHECKING:
    from benchpost.benchmarks.model import Table
    from benchpost.benchmarks.readers.source import Source


def _is_from(content: Any, list_name: str, *marks: str) -> bool:
    """Whether the JSON has this list, and it or the list's first entry has each of these keys."""
    entries = content.get(list_name) if isinstance(content, dict) else None
    first = entries[0] if isinstance(entries, list) and entries else None
    return isinstance(first, dict) and all(key in first or key in content for key in marks)


def _joined(*parts: object, by: str = " ") -> str:
    return by.join(str(part) for part in parts if part)


def _seconds(entry: Json, *keys: str) -> dict[str, Quantity]:
    found = (key for key in keys if entry.get(key) is not None)
    return {key.capitalize(): Quantity(number(entry[key]), SECOND) for key in found}


def _summary(stats: Json, runs: int, samples: list[str]) -> Quantity:
    # For one run, hyperfine writes null and pytest-benchmark 0: neither is a spread.
    spread = number(stats["stddev"]) if runs != 1 and stats.get("stddev") is not None else None
    mean = number(stats["mean"])
    return Quantity(mean, SECOND, spread, runs or None, tuple(map(number, samples)))


def from_hyperfine(content: Any, source: Source) -> Table | None:
    """Read a row for each command."""
    if not _is_from(content, "results", "command", "mean", "stddev"):
        return None

    def measurement(result: Json) -> Measurement:
        parameters, times = result.get("parameters", {}), result.get("times") or []
        name, codes = result["command"], result.get("exit_codes", ())
        if not any(code is None or number(code) for code in codes):
            details = _seconds(result, "median", "min", "max", "user", "system")
            return Measurement(name, _summary(result, len(times), times), details, parameters)
        # The tool's statistics include the runs that failed.
        good = [number(time) for time, code in zip(times, codes, strict=False) if code == "0"]
        mean, details = from_samples(good, SECOND) if good else (None, {})
        return Measurement(name, mean, details, parameters, is_partial=bool(good))

    table = table_of("Command", list(map(measurement, content["results"])), {}, source.path)
    commands = table.columns[0]
    # Options and quotes may also call a command that failed "grep x (failed)".
    cells = (
        replace(name, former_text=f"{name.text} (failed)")
        if mean.is_gap or mean.is_partial
        else name
        for name, mean in zip(commands.cells, table.column("Mean").cells, strict=True)
    )
    return replace(table.updated([replace(commands, cells=tuple(cells))]), is_suite=False)


def from_pytest_benchmark(content: Any, source: Source) -> Table | None:
    """Read a row for each test."""
    if not _is_from(content, "benchmarks", "machine_info", "stats"):
        return None
    entries = content["benchmarks"]
    are_names_unique = len({entry["name"] for entry in entries}) == len(entries)

    def measurement(entry: Json) -> Measurement:
        stats = entry["stats"]
        return Measurement(
            entry["name" if are_names_unique else "fullname"],
            _summary(stats, int(stats["rounds"]), stats.get("data", [])),
            _seconds(stats, "median", "min", "max"),
            {"Function": entry["name"].partition("[")[0], **(entry.get("params") or {})}
            | ({"Group": entry["group"]} if entry.get("group") else {}),
        )

    machine, commit = content["machine_info"], content.get("commit_info") or {}
    python = _joined(machine.get("python_implementation"), machine.get("python_version"))
    cpu = machine["cpu"] if isinstance(machine.get("cpu"), dict) else {}
    revision = str(commit.get("id") or "")
    provenance = {
        "hardware": cpu.get("brand_raw") or cpu.get("brand") or "",
        "software": _joined(python, machine.get("system"), by=", "),
        "commit": revision[:COMMIT_LENGTH] + ("-dirty" if commit.get("dirty") else "")
        if revision not in ("", "unversioned", "unknown")
        else "",
        "date": content.get("datetime", "")[:DATE_LENGTH],
    }
    return table_of("Test", list(map(measurement, entries)), provenance, source.path)


def from_pyperf(content: Any, source: Source) -> Table | None:
    """Read a row for each benchmark."""
    if not _is_from(content, "benchmarks", "version", "runs"):
        return None
    measurements, known = [], []
    for entry in content["benchmarks"]:
        # What all runs share moves up to their benchmark, and from there to the suite.
        levels = (content, entry, entry["runs"][0])
        metadata = {k: v for level in levels for k, v in level.get("metadata", {}).items()}
        unit = {"second": SECOND, "byte": BYTE, "integer": NUMBER}[metadata.get("unit", "second")]
        # Calibration runs have only warm-ups.
        values = [number(value) for run in entry["runs"] for value in run.get("values", ())]
        mean, details = from_samples(values, unit) if values else (None, {})
        measurements.append(Measurement(metadata["name"], mean, details, gap="no values"))
        known.append(metadata)

    def every(key: str) -> str:
        return _joined(*dict.fromkeys(metadata.get(key) for metadata in known), by=", ")

    provenance = {
        "hardware": every("cpu_model_name"),
        "software": _joined(every("python_implementation"), every("python_version")),
        "commit": every("commit_id")[:COMMIT_LENGTH],
        "date": every("date")[:DATE_LENGTH],
    }
    return table_of("Benchmark", measurements, provenance, source.path)


_GOOGLE_FIELDS = frozenset(
    {"family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads"}
    | {"iterations", "real_time", "cpu_time", "name", "run_name", "run_type", "time_unit", "label"}
    | {"aggregate_name", "aggregate_unit"}
)


def from_google_benchmark(content: Any, source: Source) -> Table | None:
    """Read a row for each benchmark. Its repetitions are its runs."""
    if not _is_from(content, "benchmarks", "context", "time_unit"):
        return None
    by_name: dict[str, list[Json]] = {}
    for entry in content["benchmarks"]:
        if "big_o" not in entry and "rms" not in entry:  # Fits of complexity are not timings.
            by_name.setdefault(entry.get("run_name") or entry["name"], []).append(entry)
    context = content["context"]
    cores, speed = context.get("num_cpus"), context.get("mhz_per_cpu")
    provenance = {
        "hardware": f"{cores} × {speed} MHz CPU" if cores and speed else "",
        "command": PureWindowsPath(context.get("executable", "")).name,  # Takes either slash.
        "date": context.get("date", "")[:DATE_LENGTH],
    }
    measurements = [_google_measurement(name, entries) for name, entries in by_name.items()]
    table = table_of("Benchmark", measurements, provenance, source.path)
    counters = {name for m in measurements for name, q in m.details.items() if q.unit == NUMBER}
    # The file does not say whether a counter is a rate or a cost. Only its name may.
    costs = {name for name in counters if is_named(name, "cost")}
    if counters == costs:
        return table
    lower = (c for c in table.columns if c.name in {"Mean", "Median", "Min", "Max", "CPU", *costs})
    return replace(table.updated(replace(c, better=Better.LOWER) for c in lower), better=None)


def _google_counter(name: str, values: list[float]) -> Quantity:
    if name == "bytes_per_second":
        rate = mean_of(values, unit_named("B/s"))
        return rate.to(unit_named(f"{fitting_unit(rate.value, BYTE).symbol}/s"))
    if name == "items_per_second":
        return mean_of(values, unit_named("items/s"))
    return Quantity(fmean(values))


def _google_measurement(name: str, entries: list[Json]) -> Measurement:
    def seconds(entry: Json, key: str = "real_time") -> float:
        unit = known_unit(entry["time_unit"])
        if not unit or unit.dimension != SECOND.dimension:
            raise ValueError(f"{entry['time_unit']} is not a unit of time")
        return number(entry[key]) * unit.scale

    function, _, argument = name.partition("/")
    parameters = {"Function": function, "Argument": argument}
    for flag, gap in (("error_occurred", "failed"), ("skipped", "skipped")):
        if any(entry.get(flag) for entry in entries):
            return Measurement(name, None, {}, parameters, gap)
    aggregates = {entry["aggregate_name"]: entry for entry in entries if "aggregate_name" in entry}
    runs = [entry for entry in entries if "aggregate_name" not in entry]
    if runs:
        mean, details = from_samples(list(map(seconds, runs)), SECOND)
    else:
        runs = [aggregates["mean"]]
        spread, count = seconds(aggregates["stddev"]), int(runs[0]["repetitions"])
        mean = Quantity(seconds(runs[0]), SECOND, spread, count)
        details = {"Median": Quantity(seconds(aggregates["median"]), SECOND)}
    details["CPU"] = Quantity(fmean(seconds(run, "cpu_time") for run in runs), SECOND)
    for counter in runs[0]:
        if counter not in _GOOGLE_FIELDS and counter not in ("Mean", "Runs", *details):
            try:
                values = [number(run[counter]) for run in runs]
                details[counter] = _google_counter(counter, values)
            except ValueError:  # A counter may be NaN, and then shows as a gap.
                continue
    return Measurement(name, mean, details, parameters)
