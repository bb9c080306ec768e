"""The addresses that Jekyll gave to pages, posts and the documents of collections."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from datetime import UTC
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost.importer.data import text_at
from benchpost.util.dates import PostDate, parse_date
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from datetime import datetime

    from benchpost.importer.data import Data
    from benchpost.importer.jekyll.config import Config

DATED_NAME = re.compile(r"((?:\d\d)?\d\d-\d\d?-\d\d?)-(.*)", re.DOTALL)

_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "weekdate": "/:categories/:year/W:week/:short_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_DATE_CODES = {
    "year": "%Y",
    "short_year": "%y",
    "month": "%m",
    "day": "%d",
    "y_day": "%j",
    "w_year": "%G",
    "week": "%V",
    "w_day": "%u",
    "hour": "%H",
    "minute": "%M",
    "second": "%S",
}
# Of the abbreviations, Ruby knows only those of the United States.
_RUBY_ZONES = {
    f"{region}{season}T": f"-0{hours - (season == 'D')}00"
    for hours, region in enumerate("ECMP", start=5)
    for season in "SD"
}
_DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")


def slugify(text: str, keep: str = "") -> str:
    """Letters, digits and the characters of ``keep``, with one hyphen for each run of others."""
    kept = (
        c if c in keep or unicodedata.category(c).startswith(("L", "M", "Nd")) else "-"
        for c in text
    )
    return re.sub("-+", "-", "".join(kept)).strip("-")


def list_words(data: Data, singular: str, plural: str) -> list[str]:
    """Tags or categories: under the plural key a string is a list of words."""
    found: list[object] = []
    for key in (plural, singular):
        value = data.get(key)
        found += value.split() if key == plural and isinstance(value, str) else [value]
    while any(isinstance(item, list) for item in found):
        found = [one for item in found for one in (item if isinstance(item, list) else [item])]
    return [item for item in found if item and isinstance(item, str)]


def page_url(config: Config, path: str, data: Data) -> str:
    """The address of a page that is in no collection. ``path`` is from the site's root."""
    folder, name = posixpath.split(path)
    stem = posixpath.splitext(name)[0]
    usual = "/:path/" if stem == "index" else "/:path/:basename" + _ending(config)
    values = {"path": folder, "basename": stem, "output_ext": ".html"}
    return _fill_template(text_at(data, "permalink") or usual, values)


def document_urls(config: Config, collection: str, path: str, data: Data) -> list[str]:
    """The real address, then the one for the day as written, if the time zone shifted it.

    ``path`` is from the collection's folder. ``data`` has all categories, as a list.
    """
    style = config.text("permalink") or "date"
    usual = _STYLES.get(style, style)
    if collection != "posts":
        usual = "/:collection/:path" + _ending(config)
    template = (
        text_at(data, "permalink") or text_at(config.collections, collection, "permalink") or usual
    )
    stem = posixpath.splitext(posixpath.basename(path))[0]
    dated = DATED_NAME.fullmatch(stem)
    slug = text_at(data, "slug") or (dated[2] if dated else stem).rstrip(".")
    categories = list_words(data, "category", "categories")
    values = {
        "collection": collection,
        "path": posixpath.splitext(path)[0].rstrip("."),
        "name": slugify(stem).lower(),
        "title": slugify(slug, keep="._~!$&'()+,;=@"),
        "slug": slugify(slug).lower(),
        "categories": "/".join(dict.fromkeys(name.lower() for name in categories)),
        "slugified_categories": "/".join(dict.fromkeys(slugify(n).lower() for n in categories)),
        "output_ext": ".html",
    }
    moments = _moments(config, text_at(data, "date"))
    moments = moments or _moments(config, date_in_name(dated) if dated else "")
    readings = [values | _date_values(moment) for moment in moments] or [values]
    urls = dict.fromkeys(_fill_template(template, reading) for reading in readings)
    # An undated document took the time of each build, and so had no lasting address.
    return [url for url in urls if not re.search(f":(?:{'|'.join(_DATE_CODES)})", url)]


def static_url(config: Config, collection: str, path: str) -> str:
    """The address of a collection's static file, which follows the collection's permalink."""
    stem, suffix = posixpath.splitext(path)
    template = text_at(config.collections, collection, "permalink") or "/:collection/:path"
    values = {"collection": collection, "path": stem, "name": posixpath.basename(stem)}
    return _fill_template(template, values | {"title": "", "output_ext": ""}).rstrip("/") + suffix


def date_in_name(dated: re.Match[str]) -> str:
    """The day in a match of ``DATED_NAME``. Ruby puts a year of two digits in 1969 to 2068."""
    year, month, day = dated[1].split("-")
    century = "" if len(year) == 4 else "19" if year >= "69" else "20"
    return f"{century}{year}-{month.zfill(2)}-{day.zfill(2)}"


def _ending(config: Config) -> str:
    style = config.text("permalink") or "date"
    if style == "pretty" or style.endswith("/"):
        return "/"
    is_html = style in ("date", "ordinal", "none") or style.endswith(":output_ext")
    return ":output_ext" if is_html else ""


def _moments(config: Config, text: str) -> list[datetime]:
    text = re.sub(r"[A-Z]{3}$", lambda zone: _RUBY_ZONES.get(zone[0], zone[0]), text)
    try:
        date = parse_date(text)
    except InputError:
        return []
    written = date.instant
    if date.clock is None:
        return [written]
    shifted = written.astimezone(config.zone or UTC)
    # Without a zone, YAML reads a time with seconds as UTC; Jekyll reads any other as local.
    return [shifted, written] if date.clock.tzinfo or text.count(":") == 2 else [written]


def _date_values(moment: datetime) -> dict[str, str]:
    month, day = (
        PostDate(moment.year, moment.month).format().split()[0],
        _DAY_NAMES[moment.weekday()],
    )
    return {name: moment.strftime(code) for name, code in _DATE_CODES.items()} | {
        "i_month": str(moment.month),
        "i_day": str(moment.day),
        "long_month": month,
        "short_month": month[:3],
        "long_day": day,
        "short_day": day[:3],
    }


def _fill_template(template: str, values: dict[str, str]) -> str:
    names = "|".join(sorted(values, key=len, reverse=True))
    url = re.sub(f":({names})", lambda match: values[match[1]], unquote(template))
    return re.sub("/+", "/", f"/{url}".replace("..", "/").replace("./", ""))
