from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchpost.benchmarks.model import Cell, Column
from benchpost.benchmarks.quantities import parse_quantity
from benchpost.benchmarks.rounding import digits, style_of
from tests.benchmarks.tables import make, problem, shown

SCALES = {"": 1, "ms": 1e-3, "µs": 1e-6, "min": 60, "GB": 1e9, "MiB": 2**20, "%": 0.01, "×": 1}
numbers = st.builds(
    lambda whole, places: Decimal(whole).scaleb(-places),
    st.integers(-(10**10), 10**10),
    st.integers(0, 4),
)
symbols = st.sampled_from(list(SCALES))


@pytest.mark.parametrize(
    ("text", "value", "symbol"),
    [
        ("2707.32ms", 2707.32, "ms"),
        ("1.2 s", 1.2, "s"),
        ("12,288", 12288, ""),
        ("12\u202f288", 12288, ""),
        ("2e-6", 2e-6, ""),
        ("1.65x", 1.65, "×"),
        ("17.6%", 17.6, "%"),
        ("80 GB", 80, "GB"),
        ("33 hr 13 min", 1993, "min"),
        ("1m30.5s", 90.5, "s"),
        ("1:02:03", 3723, "s"),
        ("−0.87", -0.87, ""),
        (".5", 0.5, ""),
        ("$290", 290, "$"),
        ("4.1 TFlops", 4.1, "TFLOPS"),
        ("1.2k tokens/s", 1200, "tokens/s"),
        ("9.5時間", 9.5, "h"),
        ("１２.５％", 12.5, "%"),
    ],
)
def test_cells_as_people_type_them(text, value, symbol):
    quantity = parse_quantity(text)
    assert (quantity.value, quantity.unit.symbol) == (pytest.approx(value), symbol)


@pytest.mark.parametrize(
    "text", ["4.1 ± 0.2 s", "4.1s±0.2s", "4.1 s +/- 200 ms", "4.1 +- 0.2 s", "4.1 s ± 4.878%"]
)
def test_a_spread(text):
    quantity = parse_quantity(text)
    assert (quantity.value, quantity.unit.symbol) == (4.1, "s")
    assert quantity.spread == pytest.approx(0.2, rel=1e-4)


@pytest.mark.parametrize(
    "text",
    [
        *("", "OOM", "N/A", "-", "nan", "inf", "76.64 / 76.89", "9 hours ($290)", "> 100", "1,5"),
        *("1.2.3", "10-20", "3D", "5m", "007", "10³", "1e999", "1:30", "5 s 3 h", "1 s ± 2 GB"),
        "12345678901234567890",
    ],
)
def test_what_is_not_one_quantity(text):
    assert parse_quantity(text) is None


@given(numbers, symbols, st.sampled_from(["", " ", "\u00a0"]), st.booleans())
def test_any_typed_number_is_read_exactly(number, symbol, space, is_grouped):
    quantity = parse_quantity(f"{number:{',' * is_grouped}f}{space}{symbol}")
    assert quantity.value == float(number)
    assert quantity.unit.scale == SCALES[symbol]
    assert quantity.decimals == -number.as_tuple().exponent


@given(numbers, numbers.map(abs), symbols)
def test_what_is_shown_reads_back_the_same(number, spread, symbol):
    quantity = parse_quantity(f"{number:f} ± {spread:f} {symbol}")
    written = style_of(Column("", (Cell(quantity=quantity),))).written(quantity)
    assert parse_quantity(written.text(has_spread=True)) == quantity


@given(numbers, numbers, st.sampled_from([" / ", "/", " - ", ", ", " (", " to "]), symbols)
def test_two_numbers_are_never_one(first, second, between, symbol):
    assert parse_quantity(f"{first:f}{symbol}{between}{second:f}{symbol}") is None


@given(st.text("0123456789.,eE+-±% xsmhB/:$'", max_size=12) | st.text())
def test_any_text_gives_a_finite_number_or_none(text):
    quantity = parse_quantity(text)
    assert quantity is None or (abs(quantity.value) < 1e120 and any(map(str.isdigit, text)))


def test_rounding_is_half_up_and_has_no_negative_zero():
    assert [digits(value, 2) for value in (2.675, 0.125, -0.001, -1.005)] == [
        *("2.68", "0.13", "0.00", "−1.01")
    ]


@pytest.mark.parametrize(
    ("header", "cells", "expected"),
    [
        ("T", ["1.2 s", "900 ms"], ["1200 ms", "900 ms"]),
        ("T (s)", ["1.2", "900 ms"], ["1.2 s", "0.900 s"]),
        ("T", ["5 ns", "3 s"], ["5 ns", "3 s"]),
        ("T", ["33 hr 13 min", "9 hr"], ["33 hr 13 min", "9 h"]),
        ("T", ["350M", "7B"], ["350M", "7B"]),
        ("T", ["512B", "4KB"], ["512 B", "4000 B"]),
        ("T", ["2e-6", "12,288"], ["2e-6", "12,288"]),
        ("T", ["0.30000000000000004", "1.123456789"], ["0.300", "1.123"]),
        ("T", ["OOM", "9 hours ($290)", "1.65x"], ["OOM", "9 hours ($290)", "1.65×"]),
        ("T (tokens/s)", ["1.2k", "900"], ["1200 tokens/s", "900 tokens/s"]),
        ("T (min)", ["12 ms", "14 ms"], ["12 ms", "14 ms"]),
    ],
)
def test_a_column_shares_a_unit_where_that_reads_well(header, cells, expected):
    rows = "".join(f"\n| r{index} | {cell} |" for index, cell in enumerate(cells))
    assert list(shown(make(f"| N | {header} |{rows}")).values())[1] == expected


def test_a_unit_that_contradicts_its_header_is_an_error():
    found = problem(make, "| N | Time (ms) |\n| a | 3 GB |")
    assert (found.line, '"3 GB"' in found.message) == (2, True)
