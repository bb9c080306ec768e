"""The native JSON of hyperfine, pytest-benchmark, pyperf and Google Benchmark."""

from __future__ import annotations

from dataclasses import replace
from pathlib import PureWindowsPath
from statistics import fmean
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import error
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.readers.measurements import Measurement, from_samples, number, table_of
from benchpost.benchmarks.units import BYTE, NUMBER, SECOND, known_unit

if TYPE_CHECKING:
    from pathlib import Path

    from benchpost.benchmarks.model import Table

_Json = dict[str, Any]
_DATE_LENGTH = len("2025-01-31")
_COMMIT_LENGTH = 10


def read(content: Any, path: Path) -> Table | None:
    """The table, if one of the tools wrote this JSON."""
    for tool, list_name, marks, reader in _TOOLS:
        entries = content.get(list_name) if isinstance(content, dict) else None
        first = entries[0] if isinstance(entries, list) and entries else None
        if not isinstance(first, dict) or not all(key in first or key in content for key in marks):
            continue
        try:
            return reader(content, path)
        except (LookupError, TypeError, ValueError, AttributeError) as failure:
            is_missing = isinstance(failure, KeyError)
            reason = f"{failure} is missing" if is_missing else "a value is of the wrong kind"
            message = f"this is not quite what {tool} writes ({reason})"
            raise error(message, f"have {tool} write the file again") from failure
    return None


def _joined(*parts: object, by: str = " ") -> str:
    return by.join(str(part) for part in parts if part)


def _seconds(entry: _Json, *keys: str) -> dict[str, Quantity]:
    found = (key for key in keys if entry.get(key) is not None)
    return {key.capitalize(): Quantity(number(entry[key]), SECOND) for key in found}


def _summary(stats: _Json, runs: int, samples: list[str]) -> Quantity:
    # For one run, hyperfine writes null and pytest-benchmark 0: neither is a spread.
    spread = number(stats["stddev"]) if runs != 1 and stats.get("stddev") is not None else None
    mean = number(stats["mean"])
    return Quantity(mean, SECOND, spread, runs or None, tuple(map(number, samples)))


def _hyperfine(content: _Json, path: Path) -> Table:
    def measurement(result: _Json) -> Measurement:
        parameters, times = result.get("parameters", {}), result.get("times") or []
        details = _seconds(result, "median", "min", "max", "user", "system")
        has_failed = any(code is None or number(code) for code in result.get("exit_codes", ()))
        name = result["command"] + (" (failed)" if has_failed else "")
        return Measurement(name, _summary(result, len(times), times), details, parameters)

    table = table_of("Command", list(map(measurement, content["results"])), {}, path)
    return replace(table, is_suite=False)


def _pytest_benchmark(content: _Json, path: Path) -> Table:
    entries = content["benchmarks"]
    are_names_unique = len({entry["name"] for entry in entries}) == len(entries)

    def measurement(entry: _Json) -> Measurement:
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
    revision = str(commit.get("id") or "")
    provenance = {
        "hardware": machine.get("cpu", {}).get("brand_raw", ""),
        "software": _joined(python, machine.get("system"), by=", "),
        "commit": revision[:_COMMIT_LENGTH] + ("-dirty" if commit.get("dirty") else "")
        if revision not in ("", "unversioned", "unknown")
        else "",
        "date": content.get("datetime", "")[:_DATE_LENGTH],
    }
    return table_of("Test", list(map(measurement, entries)), provenance, path)


def _pyperf(content: _Json, path: Path) -> Table:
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
        "commit": every("commit_id")[:_COMMIT_LENGTH],
        "date": every("date")[:_DATE_LENGTH],
    }
    return table_of("Benchmark", measurements, provenance, path)


_GOOGLE_FIELDS = frozenset(
    {"family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads"}
    | {"iterations", "real_time", "cpu_time", "name", "run_name", "run_type", "time_unit", "label"}
    | {"aggregate_name", "aggregate_unit"}
)


def _google(content: _Json, path: Path) -> Table:
    by_name: dict[str, list[_Json]] = {}
    for entry in content["benchmarks"]:
        if "big_o" not in entry and "rms" not in entry:  # Fits of complexity are not timings.
            by_name.setdefault(entry.get("run_name") or entry["name"], []).append(entry)
    context = content["context"]
    cores, speed = context.get("num_cpus"), context.get("mhz_per_cpu")
    provenance = {
        "hardware": f"{cores} × {speed} MHz CPU" if cores and speed else "",
        "command": PureWindowsPath(context.get("executable", "")).name,  # Takes either slash.
        "date": context.get("date", "")[:_DATE_LENGTH],
    }
    measurements = [_google_measurement(name, entries) for name, entries in by_name.items()]
    return table_of("Benchmark", measurements, provenance, path)


def _google_measurement(name: str, entries: list[_Json]) -> Measurement:
    def seconds(entry: _Json, key: str = "real_time") -> float:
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
                details[counter] = Quantity(fmean(number(run[counter]) for run in runs))
            except ValueError:  # A counter may be NaN, and then shows as a gap.
                continue
    return Measurement(name, mean, details, parameters)


_TOOLS = (
    ("hyperfine", "results", ("command", "mean", "stddev"), _hyperfine),
    ("pytest-benchmark", "benchmarks", ("machine_info", "stats"), _pytest_benchmark),
    ("pyperf", "benchmarks", ("version", "runs"), _pyperf),
    ("Google Benchmark", "benchmarks", ("context", "time_unit"), _google),
)
