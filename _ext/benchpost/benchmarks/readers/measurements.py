"""What the benchmark tools have in common, and the table that it makes."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from statistics import median
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import FAILED, Better, Cell, Column, Role, Table, error
from benchpost.benchmarks.quantities import Quantity
from benchpost.benchmarks.readers import grid
from benchpost.benchmarks.stats import mean_of
from benchpost.benchmarks.units import NUMBER, fitting_unit

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from pathlib import Path

    from benchpost.benchmarks.units import Unit

_SHOWN_DETAILS = ("Min", "Max", "CPU")
_RATES = ("bytes_per_second", "items_per_second")
_WIDEST_RANGE = 10_000  # Of the means that still read well in one unit.
_LARGEST = 1e100


@dataclass(frozen=True)
class Measurement:
    """One benchmark's result, in seconds or bytes. Without a mean, ``gap`` says why."""

    name: str
    mean: Quantity | None
    details: Mapping[str, Quantity] = field(default_factory=dict)
    parameters: Mapping[str, object] = field(default_factory=dict)
    gap: str = FAILED
    is_partial: bool = False


def number(value: str) -> float:
    """A number from a tool's JSON; raises ``ValueError`` or ``TypeError`` for anything else."""
    result = float(value)
    if math.isnan(result) or abs(result) > _LARGEST:
        raise ValueError(f"{value} is not a usable number")
    return result


def from_samples(samples: Sequence[float], unit: Unit) -> tuple[Quantity, dict[str, Quantity]]:
    """The mean of some runs, and their other statistics."""
    details = {"Median": median(samples), "Min": min(samples), "Max": max(samples)}
    return mean_of(samples, unit), {name: Quantity(v, unit) for name, v in details.items()}


def table_of(
    label: str, measurements: Sequence[Measurement], provenance: Mapping[str, str], path: Path
) -> Table:
    if not measurements:
        raise error("the file has no results", "run the benchmarks again")
    units = units_for([each.mean for each in measurements])
    has_runs = any(each.mean and (each.mean.runs or 0) > 1 for each in measurements)

    def cell(quantity: Quantity | None, unit: Unit, of: Measurement) -> Cell:
        if quantity and quantity.unit.dimension == unit.dimension:
            quantity = quantity.to(unit)
        return Cell("" if of.mean else of.gap, quantity, path=path, is_partial=of.is_partial)

    def texts(values: Iterable[object]) -> tuple[Cell, ...]:
        return tuple(grid.cell_of("" if v is None else str(v), None, path) for v in values)

    pairs = list(zip(measurements, units, strict=True))
    columns = [
        Column(label, texts(each.name for each in measurements), Role.LABEL),
        Column("Mean", tuple(cell(each.mean, unit, each) for each, unit in pairs)),
    ]
    details = dict.fromkeys(name for each in measurements for name in each.details)
    parameters = dict.fromkeys(name for each in measurements for name in each.parameters)
    grid.check_size(len(measurements) * (len(details) + len(parameters)))
    for name in details:
        cells = tuple(cell(each.details.get(name), unit, each) for each, unit in pairs)
        is_shown = name in _SHOWN_DETAILS and (has_runs or name == "CPU")
        if name in _RATES:
            columns.append(Column(name, cells, better=Better.HIGHER))
        else:
            columns.append(Column(name, cells, Role.DETAIL, is_hidden=not is_shown))
    runs = texts(each.mean and each.mean.runs for each in measurements)
    columns.append(Column("Runs", runs, Role.DETAIL, is_hidden=True))
    for name in parameters:
        cells = texts(each.parameters.get(name) for each in measurements)
        title = f"{name} parameter" if any(c.name == name for c in columns) else name
        columns.append(Column(grid.clean(title), cells, Role.SETTING, is_hidden=True))
    known = {key: grid.clean(value) for key, value in provenance.items() if value}
    return Table(tuple(columns), known, Better.LOWER, is_suite=True, summaries=("Mean",))


def units_for(means: Sequence[Quantity | None]) -> list[Unit]:
    """A unit for each row: the same one, unless the means lie far apart."""
    values = [mean.value for mean in means if mean and mean.value > 0] or [1.0]
    is_narrow = max(values) <= min(values) * _WIDEST_RANGE
    return [
        fitting_unit(min(values) if is_narrow else mean.value, mean.unit)
        if mean and mean.unit != NUMBER
        else NUMBER
        for mean in means
    ]
