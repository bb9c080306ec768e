"""nccl-tests and rccl-tests: the report that they print, and the JSON of ``-J``."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby, product
from typing import TYPE_CHECKING, Any

from benchpost.benchmarks.model import FAILED, Better, Cell, Table
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.read.source import check_size
from benchpost.benchmarks.read.tools import results
from benchpost.benchmarks.read.tools.results import Json, Row, unit_named
from benchpost.benchmarks.units import BYTE, fitting_unit

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence


_HEADER = re.compile(r"# +size +count +type .*\bbusbw\b.*")
_RANK_PREFIX = re.compile(r"^(?:\[\d+,\d+\]<stdout>:| *\d+: )", re.MULTILINE)  # mpirun, srun
_ROW_START = re.compile(r" *\d+ +\d+ +[a-z]\w+(?: |$)")
_LOG_LINE = re.compile(r"(?:^\S+|(?<=-1)\S+|[A-Za-z]\S*):\d+:\d+ \[\d+\] .*NCCL (?:INFO|WARN) .*\n")
_DEVICE = re.compile(r"# +Rank +(\d+) .* \[[\w:.]+\] (.+)")
_VERSION = re.compile(r"\b[NR]CCL version [\d.]+")
_COLLECTIVE = re.compile(r"# Collective test starting: (\S+)")
_MEASURES = {"Time": "µs", "Algorithm bandwidth": "GB/s", "Bus bandwidth": "GB/s"}
_IN_PLACE = "In-place "


def from_text(text: str) -> Table | None:
    """Read a row for each message size."""
    if not _HEADER.search(text):
        return None
    text = _RANK_PREFIX.sub("", text)
    rows: list[Row] = []
    names: list[str] = []
    devices: dict[str, str] = {}
    collective = begun = ""
    for number, whole in enumerate(f"{text}\n".splitlines(keepends=True), 1):
        # With NCCL_DEBUG, a line of the log may land in the middle of a row.
        line = begun + (whole if "NCCL " not in whole else _LOG_LINE.sub("", whole))
        begun = line if not line.endswith("\n") and _ROW_START.match(line) else ""
        if started := _COLLECTIVE.search(line):
            collective = started[1]
        elif device := _DEVICE.search(line):
            if names:  # The next test has begun.
                names, devices = [], {}
            devices[device[1]] = device[2]
        elif header := _HEADER.search(line):
            names = header[0].split()[1:]
        elif names and not begun and _ROW_START.match(line):
            row = _printed_row(line.split(), names, number)
            rows.append(row | _ran_on(devices.values()) | {"Collective": collective})
    for _, test in groupby(rows, key=lambda row: (row["Collective"], row["Ranks"])):
        _unround_bandwidths(list(test))
    software = results.distinct(each.replace(" version", "") for each in _VERSION.findall(text))
    return _table(rows, {"software": software})


def _printed_row(words: list[str], names: Sequence[str], line: int) -> Row:
    start = names.index("algbw") - 1
    width = names.index("algbw", start + 2) - start - 1
    if names[-1] == "timestamp":
        words = words[:-2]
    described, figures = words[: -2 * width], words[-2 * width :]
    # Old releases leave "redop" blank for a collective that has none.
    if not max(3, start - 1) <= len(described) <= start:
        raise results.unreadable("nccl-tests", line)
    kept = [n for n in names[:start] if n != "redop" or len(described) == start]
    row = _described(dict(zip(kept, described, strict=False)))
    for prefix, place in (("", figures[:width]), (_IN_PLACE, figures[width:])):
        try:
            found = list(map(results.printed, place[:3], map(unit_named, _MEASURES.values())))
            is_wrong = names[start + 3] == "#wrong" and place[3] != "N/A" and float(place[3]) > 0
        except ValueError as failure:
            raise results.unreadable("nccl-tests", line) from failure
        row |= _measured(prefix, found, is_wrong=is_wrong)
    return row


def _unround_bandwidths(rows: list[Row]) -> None:
    """A small message's bandwidth is printed as 0.01, but its size and time give more digits."""
    ranks = int(str(rows[0]["Ranks"]) or 0)
    found: list[tuple[Row, str, Quantity, float]] = []
    for row, prefix in product(rows, ("", _IN_PLACE)):
        size, time = row["Size"], row[f"{prefix}Time".capitalize()]
        if isinstance(size, Cell) and size.quantity and isinstance(time, Quantity) and time.value:
            exact = size.quantity.in_base_units / time.in_base_units / 1e9
            for name in ((prefix + name).capitalize() for name in list(_MEASURES)[1:]):
                if isinstance(printed := row[name], Quantity) and printed.value < time.value:
                    found.append((row, name, printed, exact))
    # The bus bandwidth is the algorithm's times a factor that depends on the collective.
    factors = (1, *((ranks - 1) * k / ranks for k in (1, 2) if ranks))
    for is_bus in (False, True):
        cells = [each for each in found if ("bus" in each[1].lower()) == is_bus]
        measured = max(cells, key=lambda each: each[3], default=None)
        ratio = measured[2].value / measured[3] if measured and measured[3] else 1
        factor = min(factors, key=lambda each: abs(each - ratio)) if ranks or not is_bus else ratio
        for row, name, printed, exact in cells:
            if printed.bounds[0] <= exact * factor < printed.bounds[1]:
                row[name] = replace(printed, value=exact * factor)


def from_json(content: Any) -> Table | None:
    """Read a row for each message size."""
    if not isinstance(content, dict) or not {"nccl_version", "results"} <= content.keys():
        return None
    rows = []
    for entry in content["results"]:
        row = _described(entry)
        for prefix, place in (("", entry["out_of_place"]), (_IN_PLACE, entry["in_place"])):
            if place:
                values = (place.get("time") or place["cpu_time"], place["alg_bw"], place["bus_bw"])
                units = map(unit_named, _MEASURES.values())
                found = [results.figure(*each, 2) for each in zip(values, units, strict=True)]
                row |= _measured(prefix, found, is_wrong=float(place.get("nwrong") or 0) > 0)
        rows.append(row)
    config = content.get("config", {})
    # Each process reports only the first of its GPUs.
    per_process = int(config.get("nthreads", 1)) * int(config.get("ngpus", 1))
    check_size(per_process * len(config.get("devices", ())))
    devices = [each.get("device_info", "") for each in config.get("devices", ())] * per_process
    major, rest = divmod(int(content["nccl_version"]), 10_000)
    provenance = {
        "software": f"NCCL {major}.{rest // 100}.{rest % 100}",
        "command": " ".join(content.get("args", ())),
        "date": content.get("start_time", ""),
    }
    return _table([row | _ran_on(devices) for row in rows], provenance)


def _described(fields: Json) -> Row:
    size = int(fields["size"])
    unit = fitting_unit(size, BYTE)
    unit = BYTE if size % unit.scale else unit
    amount = Quantity(size / unit.scale, unit, decimals=0)
    row: Row = {name.capitalize(): fields.get(name) for name in ("count", "type", "redop", "root")}
    return row | {"Size": Cell(f"{amount.value:.0f} {unit.symbol}", amount)}


def _measured(prefix: str, found: Sequence[Quantity | None], *, is_wrong: bool) -> Row:
    names = ((prefix + name).capitalize() for name in _MEASURES)
    return {n: Cell(FAILED) if is_wrong else q for n, q in zip(names, found, strict=True)}


def _ran_on(devices: Iterable[str]) -> Row:
    counts = Counter(device.strip() for device in devices)
    hardware = ", ".join(f"{count} × {device}" for device, count in counts.items())
    return {"Ranks": str(counts.total() or ""), "Hardware": hardware}


def _table(rows: list[Row], provenance: dict[str, str]) -> Table:
    # Sizes too small to split among the ranks are each run as zero bytes.
    rows = [row for row in rows if row["Count"] != "0"] or rows
    ways = {name: Better.LOWER if name == "Time" else Better.HIGHER for name in _MEASURES}
    columns = [
        *map(results.setting, ("Collective", "Ranks", "Type", "Redop", "Root")),
        results.label("Size"),
        *(results.result(name, way) for name, way in ways.items()),
        *(results.detail((_IN_PLACE + name).capitalize(), way) for name, way in ways.items()),
        results.detail("Count"),
    ]
    provenance["hardware"] = results.distinct((row["Hardware"] for row in rows), "; ")
    return results.table_of(columns, rows, provenance, main="Bus bandwidth")
