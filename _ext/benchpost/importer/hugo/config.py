"""A Hugo site's settings, and the front matter of its pages. Hugo ignores the case of keys."""

from __future__ import annotations

import json
import posixpath
import re
import tomllib
from dataclasses import dataclass
from typing import TYPE_CHECKING

from benchpost.importer.data import as_data, deep_merge, flag_at, list_at, mapping_at, text_at
from benchpost.importer.sources import load_settings
from benchpost.util.problems import Kind

if TYPE_CHECKING:
    from benchpost.importer.data import Data
    from benchpost.importer.model import ImportedPage, Site

SETTINGS_FILE = re.compile(
    r"(.*/|)(?<!config/_default/)(config/_default/)?(hugo|config)\.(?:toml|ya?ml|json)"
)

_TOML_MATTER = re.compile(r"\s*\+\+\+[ \t]*\n(.*?)^\+\+\+[ \t]*$\n?", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Language:
    """One language of a site."""

    code: str
    settings: Data
    """The site's, with this language's own over them."""
    prefix: str
    """Like ``/fr``, or ""."""
    is_default: bool
    is_disabled: bool

    @property
    def content(self) -> str:
        """Its content folder."""
        return posixpath.normpath(text_at(self.settings, "contentdir") or "content")


def read_settings(site: Site, folder: str) -> tuple[Data, list[str]]:
    """The merged settings of the site in a folder, and the files that hold them."""
    top = site.root / folder
    paths = sorted(top.glob("hugo.*")) or sorted(top.glob("config.*"))
    paths += [
        p for name in ("_default", "production") for p in sorted(top.glob(f"config/{name}/**/*.*"))
    ]
    values: Data = {}
    sources = []
    for path in (path for path in paths if path.suffix in (".toml", ".yaml", ".yml", ".json")):
        source = path.relative_to(site.root).as_posix()
        if not site.holds(source):
            continue
        part = load(site, source)
        key, _, language = path.stem.lower().partition(".")
        is_root = key in ("hugo", "config") or (key == "languages" and language)
        if not is_root and not (isinstance(part, dict) and [*part] == [key]):
            part = {key: part}
        if language:
            part = {"languages": {language: part}}
        address = text_at(values, "baseurl")
        values = deep_merge(values, part if isinstance(part, dict) else {})
        if address and text_at(values, "baseurl") == "/":  # The host supplied the rest.
            values["baseurl"] = address
        sources.append(source)
    return values, sources


def load(site: Site, source: str) -> object:
    """A TOML, YAML or JSON file, with its keys in lower case. Raises ``InputError``."""
    return _lower_keys(load_settings(site.root / source))


def _lower_keys(value: object) -> object:
    if isinstance(value, dict):
        return {key.lower(): _lower_keys(item) for key, item in value.items()}
    return [*map(_lower_keys, value)] if isinstance(value, list) else value


def languages(values: Data) -> list[Language]:
    """All of them, even the disabled, with the default first."""
    listed = mapping_at(values, "languages")
    default = text_at(values, "defaultcontentlanguage").lower() or "en"
    if listed and default not in listed:
        default = next(iter(listed))
    disabled = " ".join(map(str, list_at(values, "disablelanguages"))).lower().split()
    in_folder = listed and flag_at(values, "defaultcontentlanguageinsubdir")
    return [
        Language(
            code,
            deep_merge(values, mapping_at(listed, code)),
            f"/{code}" if code != default or in_folder else "",
            code == default,
            code != default and (code in disabled or flag_at(listed.get(code), "disabled")),
        )
        for code in dict.fromkeys([default, *listed, *disabled])
    ]


def read_page(site: Site, source: str) -> ImportedPage:
    """Read a page with YAML, TOML or JSON front matter, and lift the keys under ``params``."""
    page = site.read_page(source, "pages")
    written: object = page.written
    length = 0
    try:
        if not page.has_front_matter and (toml := _TOML_MATTER.match(page.body)):
            written, length = as_data(tomllib.loads(toml[1])), toml.end()
        elif not page.has_front_matter and re.match(r'\{\s*"', page.body):
            parsed, length = json.JSONDecoder().raw_decode(page.body)
            written = as_data(parsed)
    except (ValueError, RecursionError) as error:
        text = f"{error}, so the file is now a draft; write its front matter as YAML"
        site.note(source, Kind.FRONT_MATTER.code, text)
        written = {"draft": "true"}
    page.first_line, page.body = page.line_at(page.body, length), page.body[length:]
    data = _lower_keys(written)
    assert isinstance(data, dict)
    page.written = mapping_at(data, "params") | {k: v for k, v in data.items() if k != "params"}
    page.data = dict(page.written)
    return page
