"""Dates as people write them, kept at the precision and in the zone that they were written."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from datetime import MAXYEAR, UTC, date, datetime, time, timedelta, timezone
from functools import lru_cache, total_ordering

from benchpost.util.problems import InputError, Kind, Problem

_MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
_MAX_LENGTH = 80
_FIRST_ZONE, _LAST_ZONE = timedelta(hours=14), timedelta(hours=12)  # Ahead of UTC, and behind.

_YEAR, _MONTH, _DAY = r"(?P<year>\d{4})", r"(?P<month>\d\d?)", r"(?P<day>\d\d?)"
_NAME, _ORDINAL = r"(?P<name>[a-z]{3,9})\.?", rf"{_DAY}(?:st|nd|rd|th|\.)?"
_EITHER_WAY = r"(?P<first>\d\d?)[-/._](?P<second>\d\d?)[-/._]"
_DAY_FORMS = (
    rf"{_YEAR}[-/.] ?{_MONTH}[-/.] ?{_DAY}\.?",
    rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
    rf"{_YEAR} ?[年년] ?{_MONTH} ?[月월] ?{_DAY} ?[日号일]?",
    rf"{_ORDINAL}(?: of)?[-/ ]?{_NAME},?[-/ ]?{_YEAR}",
    rf"{_NAME}[-/ ]{_ORDINAL}(?:, ?|[-/ ]){_YEAR}",
    rf"{_YEAR}[-/ ]{_NAME}[-/ ]{_ORDINAL}",
    rf"{_EITHER_WAY}{_YEAR}",
)
_MONTH_FORMS = (
    rf"{_YEAR}[-/.]{_MONTH}",
    rf"{_MONTH}[-/.]{_YEAR}",
    rf"{_YEAR} ?[年년] ?{_MONTH} ?[月월]",
    rf"{_NAME},?[-/ ]{_YEAR}",
    rf"{_YEAR}[-/ ]{_NAME}",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
# A zone's abbreviation may mean several zones, so a time with one counts as having none.
_TIME = (
    r"(?:(?:t|,? (?:at )?)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<seconds>\d\d)(?:[.,]\d+)?)?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?"
    r" ?(?:(?P<utc>z|utc|gmt)|[a-z]{2,4}t)?"
    r"(?:(?P<sign>[-+])(?P<hours>\d\d?):?(?P<minutes>[0-5]\d)?)?)?"
)
_WRITTEN = [*(_WEEKDAY + form + _TIME for form in _DAY_FORMS), *_MONTH_FORMS]

# Stricter than the above, since names also hold versions and sizes.
_PATH_YEAR, _PATH_MONTH = r"(?P<year>(?:19|20)\d\d)", r"(?P<month>0[1-9]|1[0-2])"
_DAY_IN_PATH = (
    rf"{_PATH_YEAR}(?P<mark>[-._]){_MONTH}(?P=mark){_DAY}",
    rf"{_PATH_YEAR}/{_MONTH}[-/]{_DAY}(?=/|$)",
    rf"{_PATH_YEAR}/(?P<month>\d\d)-(?P<day>\d\d)",
    rf"{_PATH_YEAR}{_PATH_MONTH}(?P<day>0[1-9]|[12]\d|3[01])",
    rf"{_EITHER_WAY}{_PATH_YEAR}",
)
_MONTH_IN_PATH = (
    rf"{_PATH_YEAR}[-_]{_PATH_MONTH}",
    rf"{_PATH_YEAR}/{_PATH_MONTH}(?=/|$)",
    rf"{_PATH_MONTH}[-_]{_PATH_YEAR}",
)
_IN_PATH = [
    *(rf"(?<![^-/_ ]){form}(?![^-/._ ])" for form in _DAY_IN_PATH),
    *(rf"(?<![^/]){form}(?![^-/._ ])" for form in _MONTH_IN_PATH),
]


@total_ordering
@dataclass(frozen=True)
class PostDate:
    """A month, a day, or a day with a time. A month sorts before its days."""

    year: int
    month: int
    day: int | None = None
    clock: time | None = None

    @property
    def instant(self) -> datetime:
        """The first moment that the date can mean, in UTC unless it has a zone."""
        moment = datetime.combine(date(self.year, self.month, self.day or 1), self.clock or time())
        return moment if moment.tzinfo else moment.replace(tzinfo=UTC)

    @property
    def sort_key(self) -> tuple[int, int, int, float]:
        # The day as shown comes first, so that a sorted list also looks sorted.
        return self.year, self.month, self.day or 0, self.instant.timestamp()

    def __lt__(self, other: PostDate) -> bool:
        return self.sort_key < other.sort_key

    def is_after(self, now: datetime) -> bool:
        """Whether it may be still to come. A day starts in UTC; a time needs its zone."""
        if self.clock:
            return self.instant > (now if self.clock.tzinfo else now - _LAST_ZONE)
        return self.instant.date() > now.astimezone(UTC).date()

    def depends_on_zone(self, now: datetime) -> bool:
        """Whether it is a time with no zone that has come in some zones, but not in all."""
        has_no_zone = self.clock is not None and not self.clock.tzinfo
        return has_no_zone and self.is_after(now) and self.instant <= now + _FIRST_ZONE

    def isoformat(self, separator: str = "-") -> str:
        """``2025-10`` or ``2025-10-06``."""
        parts = (part for part in (self.month, self.day) if part)
        return separator.join([f"{self.year:04}", *(f"{part:02}" for part in parts)])

    def format(self, lang: str = "en") -> str:
        """``October 2025`` or ``October 6, 2025``, or the like in another language."""
        if lang != "en" and (local := _format_locally(self, lang)):
            return local
        day = f" {self.day}," if self.day else ""
        return f"{_MONTHS[self.month - 1]}{day} {self.year}"

    def __str__(self) -> str:
        return self.format()


class UnreadableDateError(InputError):
    """A date that is unknown, impossible or ambiguous. ``latest`` is the last day it may mean."""

    def __init__(self, message: str, remedy: str, latest: PostDate) -> None:
        super().__init__(Problem(Kind.DATE, message, remedy))
        self.latest = latest


@lru_cache(maxsize=4096)
def _format_locally(when: PostDate, lang: str) -> str:
    from babel import Locale, UnknownLocaleError, dates

    try:
        locale = Locale.parse(lang.replace("-", "_"))
    except (UnknownLocaleError, ValueError):
        return ""
    day = date(when.year, when.month, when.day or 1)
    if when.day:
        return dates.format_date(day, "long", locale)
    return dates.format_skeleton("yMMMM", day, locale=locale)


def parse_date(text: str) -> PostDate:
    """Read a date, or raise ``InputError`` if it is unknown, impossible or ambiguous."""
    shown = " ".join(text.split())[:_MAX_LENGTH]
    plain = re.sub("[‐-―−]", "-", unicodedata.normalize("NFKC", shown).lower())
    for form in _WRITTEN:
        if match := re.fullmatch(form, plain):
            return _build(match, shown)
    raise _unknown(shown)


def latest_reading(text: str) -> PostDate:
    """The last day that a date may mean, even if it cannot be read."""
    try:
        return parse_date(text)
    except UnreadableDateError as error:
        return error.latest


def _end_of_year(text: str) -> PostDate:
    """The end of the last year that a text may name. With no year, it may mean any time."""
    numbers = re.findall(r"\d+", text)
    years = [int(number) for number in numbers if len(number) == 4]
    if not years and len(numbers) == 3 and all(len(number) <= 2 for number in numbers):
        years = [2000 + int(numbers[0]), 2000 + int(numbers[-1])]
    return PostDate(max(years, default=MAXYEAR) or MAXYEAR, 12, 31)


def date_in_path(path: str) -> PostDate | None:
    """The date in a file's path, if it has one. Raises as ``parse_date`` does."""
    for form in _IN_PATH:
        if matches := list(re.finditer(form, path)):
            return _build(matches[-1], matches[-1][0])
    return None


def doubt_about_zone(date: PostDate) -> Problem:
    """The problem of a date for which ``depends_on_zone`` is true."""
    message = f"its time on {date.isoformat()} has no offset, and is still to come in some zones"
    return Problem(Kind.DATE, message, "add one, as in 14:30 -08:00, or give only the day")


def _build(match: re.Match[str], shown: str) -> PostDate:
    parts = {name: value for name, value in match.groupdict().items() if value}
    year = int(parts["year"])
    if "first" in parts:
        month, day = _month_and_day(year, int(parts["first"]), int(parts["second"]), shown)
    else:
        month = _month_named(parts["name"], shown) if "name" in parts else int(parts["month"])
        day = int(parts.get("day", 1))
    try:
        date(year, month, day)
        clock = _clock(parts) if "hour" in parts else None
    except ValueError:
        remedy = "correct it, in the form YYYY-MM-DD"
        message = f'the date "{shown}" does not exist'
        raise UnreadableDateError(message, remedy, _end_of_year(shown)) from None
    if year < 1000:
        raise _unknown(shown)
    return PostDate(year, month, day if parts.keys() & {"day", "first"} else None, clock)


def _month_and_day(year: int, first: int, second: int, shown: str) -> tuple[int, int]:
    if first != second and 1 <= first <= 12 and 1 <= second <= 12:
        readings = (PostDate(year, first, second), PostDate(year, second, first))
        remedy = "write " + " or ".join(f"{one.isoformat()} for {one}" for one in readings)
        raise UnreadableDateError(f'the date "{shown}" is ambiguous', remedy, max(readings))
    return min(first, second), max(first, second)


def _month_named(name: str, shown: str) -> int:
    for number, month in enumerate(_MONTHS, 1):
        if month.lower().startswith(name):
            return number
    raise _unknown(shown)


def _clock(parts: dict[str, str]) -> time:
    hour = int(parts["hour"])
    if "half" in parts and hour <= 12:
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    zone = UTC if "utc" in parts else None
    if "sign" in parts:
        offset = timedelta(hours=int(parts["hours"]), minutes=int(parts.get("minutes", 0)))
        zone = timezone(-offset if parts["sign"] == "-" else offset)
    return time(hour, int(parts["minute"]), int(parts.get("seconds", 0)), tzinfo=zone)


def _unknown(shown: str) -> InputError:
    remedy = "write it as 2024-03-05, 2024-03 or 2024-03-05 14:30 +01:00"
    return UnreadableDateError(f'"{shown}" is not a date', remedy, _end_of_year(shown))
