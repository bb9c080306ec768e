"""Settle what each column is, where its reader did not know."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import Role

if TYPE_CHECKING:
    from benchpost.benchmarks.model import Table


def inferred(table: Table) -> Table:
    """The table with a role for each column."""
    unknown = (column for column in table.columns if column.role == Role.UNKNOWN)
    return table.updated(replace(column, role=Role.MEASUREMENT) for column in unknown)
