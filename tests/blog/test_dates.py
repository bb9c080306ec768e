from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchpost.util.dates import PostDate, date_in_path, parse_date
from benchpost.util.problems import InputError


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2024-01-04", "2024-01-04"),
        ("2023-04-20T00:00:00Z", "2023-04-20"),
        ("2023-04-20T23:59:59.123+14:00", "2023-04-20"),
        ("2020-09-09 00:00:00", "2020-09-09"),
        ("2015-05-28 23:23:39 -05:00", "2015-05-28"),
        ("2015-05-28 23:23:39 -0500", "2015-05-28"),
        ("2015-05-28 11:23 PM UTC", "2015-05-28"),
        ("2015-05-28 23:23 PST", "2015-05-28"),
        ("6 Sept 2024", "2024-09-06"),
        ("6th of September, 2024", "2024-09-06"),
        ("06-Sep-2024", "2024-09-06"),
        ("December 4, 2024", "2024-12-04"),
        ("Dec. 4th 2024", "2024-12-04"),
        ("Wed, 04 Dec 2024 10:00:00 GMT", "2024-12-04"),
        ("2024/1/5", "2024-01-05"),
        ("2024.01.05", "2024-01-05"),
        ("20240105", "2024-01-05"),
        ("2024年1月5日", "2024-01-05"),
        ("２０２４年１月５日", "2024-01-05"),
        ("2024년 1월 5일", "2024-01-05"),
        ("\u00a02024–01–05 ", "2024-01-05"),
        ("25/03/2024", "2024-03-25"),
        ("3/25/2024", "2024-03-25"),
        ("03/03/2024", "2024-03-03"),
        ("2025-10", "2025-10"),
        ("2025/10", "2025-10"),
        ("October 2025", "2025-10"),
        ("2025年10月", "2025-10"),
    ],
)
def test_dates_are_read_as_written(written, expected):
    assert parse_date(written).isoformat() == expected


def test_a_month_gets_no_day_in_any_language():
    month = parse_date("2025-10")
    assert [month.format(lang) for lang in ("en", "zh", "de", "tlh")] == [
        *("October 2025", "2025年10月", "Oktober 2025", "October 2025")
    ]


def test_an_ambiguous_date_is_refused_with_both_readings():
    with pytest.raises(InputError) as caught:
        parse_date("03/05/2024")
    assert caught.value.problem.text == (
        'the date "03/05/2024" is ambiguous; '
        "write 2024-03-05 for March 5, 2024 or 2024-05-03 for May 3, 2024"
    )


@pytest.mark.parametrize(
    "written", ["2023-02-29", "2024-13", "2024-01-00", "2024-01-01 25:00", "2024-01-01 10:00 +99"]
)
def test_an_impossible_date_is_refused(written):
    with pytest.raises(InputError, match="does not exist"):
        parse_date(written)


@pytest.mark.parametrize("written", ["", "2024", "soon", "5 Smarch 2024", "1/2/24", "0001-01-01"])
def test_other_text_is_refused(written):
    with pytest.raises(InputError, match="is not a date"):
        parse_date(written)


@given(st.from_regex(r"[0-9]{1,4}([-/ :T+.][0-9]{1,4}){0,7}Z?", fullmatch=True))
def test_any_digits_give_a_usable_date_or_a_problem(text):
    try:
        date = parse_date(text)
    except InputError:
        return
    assert parse_date(date.format()).isoformat() == date.isoformat()
    assert date.sort_key[0] == date.year


def test_dates_of_any_precision_and_zone_sort_together():
    ordered = ["2023-04-20T00:00:00Z", "2024-01", "2024-01-01", "2024-01-04 09:00 +09:00"]
    ordered += ["2024-01-04 01:00", "2024-01-04 23:00 -12:00", "2024-01-05"]
    assert sorted(ordered[3:] + ordered[:3], key=parse_date) == ordered


@pytest.mark.parametrize(
    ("written", "is_future"),
    [
        ("2024-06-15", False),
        ("2024-06-15 00:00", False),
        ("2024-06-15 00:01", True),
        ("2024-06", False),
        ("2024-06-16 01:00 +14:00", False),
        ("2024-06-15 12:01 +00:00", True),
        ("2024-06-16", True),
        ("2024-07", True),
    ],
)
def test_what_counts_as_the_future(written, is_future):
    assert parse_date(written).is_after(datetime(2024, 6, 15, 12, tzinfo=UTC)) is is_future


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("2024-01-19-release", PostDate(2024, 1, 19)),
        ("fastgen/2024-01-19/README", PostDate(2024, 1, 19)),
        ("release-2024-01-19.zh", PostDate(2024, 1, 19)),
        ("2024/01/19/release", PostDate(2024, 1, 19)),
        ("20240119_release", PostDate(2024, 1, 19)),
        ("19-01-2024/README", PostDate(2024, 1, 19)),
        ("2024/2024-01-19-release", PostDate(2024, 1, 19)),
        ("nvme/08-2024/chinese/README", PostDate(2024, 8)),
        ("2024/08/release", PostDate(2024, 8)),
        ("2024-08-release", PostDate(2024, 8)),
        ("2024/08/10-tips", PostDate(2024, 8)),
        ("2024/10-tips", None),
        ("2024-10x-faster", None),
        ("release-8-31/README", None),
        ("cuda-12-2024", None),
        ("seq-4096-01-02", None),
        ("v2024.1.2", None),
        ("2024/review", None),
    ],
)
def test_dates_in_paths(path, expected):
    assert date_in_path(path) == expected
