"""No result depends on the order of rows, columns or files, or on the units of the data."""

import random

import pytest

from tests.benchmarks.files import load
from tests.benchmarks.tables import make, pasted, quote, rows

TIMES = {"ns": 10**9, "µs": 10**6, "ms": 10**3, "s": 1}
ENGINES, BATCHES = ("old", "new", "other"), (1, 8)
SHARED = {"better": "lower", "baseline": "old", "compare": "speedup, reduction, difference"}
OPTIONS = [
    {"runs": "Time", "summary": "geomean of Time, Speedup", "percentiles": "50, 90"},
    {"runs": "Time", "spread": "ci95", "compute": "Energy (J) = Power * Time"},
    {"runs": "median of Time", "spread": "ci95", "summary": "median"},
    {"runs": "Time, Power", "pivot": "Time, Power by Engine", "test": "mann-whitney"},
]


def records(rng):
    """Times in whole seconds, so that some runs tie, and every unit can write them exactly."""
    return [
        {"Engine": engine, "Batch": batch, "Power": power, "Time": scale + rng.randint(1, 9)}
        for engine in ENGINES
        for batch in BATCHES
        for scale, power in [(rng.randint(1, 12), f"{rng.randint(100, 700)} W")]
        for _ in range(rng.randint(6, 8))
    ]


def written(data, rng=None):
    """A header and rows. With ``rng``, in any order and with their units said in any way."""
    way = rng.choice(["cells", "header", "column"]) if rng else "cells"
    common, lines = rng.choice(list(TIMES)) if rng else "s", []
    for record in rng.sample(data, len(data)) if rng else data:
        unit = rng.choice(list(TIMES)) if rng and way != "header" else common
        line = {name: str(value) for name, value in record.items() if name != "Time"}
        number = record["Time"] * TIMES[unit]
        line |= {
            "cells": {"Time": f"{number} {unit}"},
            "header": {f"Time ({unit})": str(number)},
            "column": {"Time": str(number), "Time unit": unit},
        }[way]
        lines.append(line)
    names = rng.sample(list(lines[0]), len(lines[0])) if rng else list(lines[0])
    return [names, *([line[name] for name in names] for line in lines)]


def facts(table):
    """Every number in base units, and every mark, by its row and its column."""
    keys = [frozenset(key) for key in table.keys(table.labels)] + [
        (f.kind, f.rival) for f in table.footers
    ]
    numbers, marks = {}, {}
    for column in table.columns:
        cells = [*column.cells, *(footer.cells.get(column.name) for footer in table.footers)]
        for key, cell in zip(keys, cells, strict=True):
            if cell and (found := cell.quantity) and column not in table.labels:
                place = key, column.group.split(" (")[0], column.title
                numbers[*place, "value"] = found.value * found.unit.scale
                numbers[*place, "spread"] = (found.spread or 0) * found.unit.scale
                marks[place] = cell.is_best, cell.is_noise, cell.is_partial
    return numbers, marks


def assert_same(table, expected):
    numbers, marks = facts(table)
    assert numbers == pytest.approx(facts(expected)[0], rel=1e-9, abs=1e-9)
    assert marks == facts(expected)[1]
    assert any(is_best for is_best, _, _ in marks.values())


@pytest.mark.parametrize("options", OPTIONS)
@pytest.mark.parametrize("has_labels", [True, False])
def test_order_and_units_change_nothing(options, has_labels):
    options = SHARED | options | ({"labels": "Batch, Engine"} if has_labels else {})
    for seed in range(6):
        rng = random.Random(seed)
        data = records(rng)
        expected, table = (
            pasted(make, rows(*map("|".join, written(data, each))), **options)
            for each in (None, rng)
        )
        assert_same(table, expected)
        if "pivot" not in options:
            brackets = "[new / old][Time][range, words]"
            assert quote(table, brackets) == quote(expected, brackets)


def test_the_order_of_files_changes_nothing(tmp_path):
    options = SHARED | OPTIONS[0] | {"labels": "Batch, File"}
    for seed in range(4):
        data, files = records(random.Random(seed)), {}
        for engine in ENGINES:
            own = [{"Batch": r["Batch"], "Time": r["Time"]} for r in data if r["Engine"] == engine]
            files[f"{engine}.csv"] = "\n".join(map(",".join, written(own)))
        expected, table = (
            load(tmp_path, files, data=", ".join(names), **options)
            for names in (files, reversed(files))
        )
        assert_same(table, expected)
