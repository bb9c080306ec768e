"""Benchpost's settings, each with its help text, and the checks of ``conf.py``."""

from __future__ import annotations

import os
import re
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from sphinx.config import ENUM, Config

from benchpost.core import pipeline
from benchpost.core.compat import is_set_by_user
from benchpost.core.conf_file import assignments
from benchpost.core.reporting import report
from benchpost.util.problems import Kind, Problem, did_you_mean

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx

_LISTS = (list, tuple, set, frozenset)
_LISTS_OF_STRINGS = (
    *("exclude_patterns", "include_patterns", "locale_dirs", "suppress_warnings"),
    *("html_extra_path", "html_static_path", "html_theme_path", "templates_path"),
)
_ADDRESS = re.compile(
    r"(?:https?://(?:[^\s/\[\]?#]+|\[[\da-f:]+\](?::\d+)?)|file://)(?:/.*)?", re.I
)
_TYPE_NAMES = {bool: "True or False", int: "a whole number", list: "a list", dict: "a dict"}


@dataclass(frozen=True)
class Setting:
    name: str
    default: bool | int | str | list[str] | dict[str, object]
    rebuild: Literal["", "env", "html"]
    help: str

    def accepts(self, value: object) -> bool:
        match self.default:
            case bool():
                return value in (True, False)
            case int():
                return type(value) is int and value > 0
            case list():
                return isinstance(value, list | tuple) and all(isinstance(v, str) for v in value)
            case dict():
                return isinstance(value, dict) and all(isinstance(key, str) for key in value)
            case _:
                return isinstance(value, str)

    @property
    def expects(self) -> str:
        return {
            bool: "True or False",
            int: "a whole number above 0",
            str: "a string",
            list: "a list of strings",
            dict: "a dict with string keys",
        }[type(self.default)]


SETTINGS = (
    Setting(
        "benchpost_blog_dirs",
        ["blogs"],
        "env",
        "Folders whose pages are posts. The index and the feeds go in the first.",
    ),
    Setting("benchpost_posts_per_page", 20, "html", "Posts on each page of the blog index."),
    Setting("benchpost_feed_length", 20, "html", "Posts in each feed."),
    Setting(
        "benchpost_preview",
        False,
        "env",
        "Show drafts and future posts, marked as such. `benchpost serve` turns it on.",
    ),
    Setting("benchpost_site_variables", {}, "env", "Values for `{{ site.name }}` in pages."),
    Setting(
        "benchpost_former_urls",
        [],
        "env",
        "Other addresses that the site has or had. Links to them resolve to local pages.",
    ),
    Setting(
        "benchpost_redirects",
        {},
        "html",
        "Old paths, each with the page or web address that it leads to, as in "
        '`{"/tag/gpu/": "blogs/tags/gpu"}`. For pages that have no front matter.',
    ),
    Setting(
        "benchpost_external_urls",
        [],
        "env",
        "Addresses on the site's host that something else serves. Links below them stay external.",
    ),
    Setting(
        "benchpost_repository_urls",
        {},
        "env",
        "GitHub URLs of folders, each with the source folder that holds its pages, as in "
        '`{"https://github.com/me/project/tree/main": ""}`. Links to those pages become local.',
    ),
    Setting(
        "benchpost_public_files",
        [],
        "html",
        "Files and folders, such as `assets`, that the website also serves at their own path.",
    ),
    Setting(
        "benchpost_moved_files",
        {},
        "html",
        "Old paths, each with the file or folder that the website serves there, as in "
        '`{"/2020/gpu/": "blogs/gpu"}`. Pages in such a folder are not affected.',
    ),
    Setting(
        "benchpost_picture_variants",
        True,
        "html",
        "Serve pictures as WebP in several sizes. `benchpost serve` turns it off.",
    ),
    Setting(
        "benchpost_benchmark_defaults",
        {},
        "env",
        'Options for every `{benchmark}`, such as `{"hardware": "2×A100"}`.',
    ),
    Setting(
        "benchpost_readers",
        {},
        "env",
        'Readers of your own for `:reader:`, such as `{"clickbench": "readers:clickbench"}`.',
    ),
    Setting(
        "benchpost_guest",
        True,
        "env",
        "On a site that Sphinx can build without Benchpost, keep its pages as Sphinx makes them.",
    ),
    Setting(
        "benchpost_speedups",
        True,
        "env",
        "Patch Sphinx for speed. Turn it off to rule that out as the cause of a fault.",
    ),
    Setting("benchpost_pdf_paper", "a4", "", "The paper size, such as `a4` or `us-letter`."),
    Setting(
        "benchpost_pdf_pages",
        [],
        "",
        "Patterns of the page names to print, such as `tutorials/*`. Empty means all.",
    ),
    Setting(
        "benchpost_pdf_template",
        "",
        "",
        "A Typst file, relative to `conf.py`, that replaces the page template.",
    ),
    Setting(
        "benchpost_pdf_font_dirs",
        [],
        "",
        "Folders of further fonts for the PDF, relative to `conf.py`.",
    ),
    Setting(
        "benchpost_pdf_per_post",
        False,
        "html",
        "Build a PDF of each post with the website, and link it from the byline.",
    ),
)


def site_url(config: Config) -> str:
    """The site's address with a closing slash, or "" if it has none."""
    url = config.html_baseurl or os.environ.get("READTHEDOCS_CANONICAL_URL", "")
    return url.rstrip("/") + "/" if url else ""


def set_default(config: Config, name: str, value: object) -> None:
    """Change another extension's default. Call it early in ``config-inited``."""
    if not is_set_by_user(config, name):
        config[name] = value


def _repair_sphinx_settings(config: Config) -> Iterator[tuple[str, object, str]]:
    """Replace each unusable value, and yield its name, the value, and what was expected.

    Sphinx checks its settings only after it has used them, and gives no line.
    """
    for name in list(config.values):
        # An extension may accept more types than it declares, so its settings are left to it.
        is_built_in = name in Config.config_values or name.startswith("html_")
        if is_built_in and is_set_by_user(config, name):
            value = config[name]
            if fault := _check_sphinx_setting(config, name, value):
                expected, config[name] = fault
                yield name, value, expected


def _check_sphinx_setting(config: Config, name: str, value: Any) -> tuple[str, object] | None:
    """For an unusable value, what was expected and the nearest usable value. Otherwise None."""
    option = config.values[name]
    default = option.default(config) if callable(option.default) else copy(option.default)
    types: Any = option.valid_types
    if name in ("copyright", "root_doc"):  # Their defaults are aliases, which hold the same value.
        default = "index" if name == "root_doc" else ""
    if name == "html_baseurl":
        if value == "" or (isinstance(value, str) and _ADDRESS.fullmatch(value)):
            return None
        return 'a full address, such as "https://example.org/"', default
    if name in _LISTS_OF_STRINGS:
        items = value if isinstance(value, _LISTS) else [value]
        strings = [item for item in items if isinstance(item, str | os.PathLike)]
        is_valid = items is value and len(strings) == len(items)
        return None if is_valid else ("a list of strings", strings or default)
    if isinstance(types, ENUM):
        is_choice = isinstance(value, str | bool | None) and types.match(value)
        return None if is_choice else (f"one of {repr(types).removeprefix('ENUM')}", default)
    if types is Any or Any in types or (default is None and not types):
        return None
    if isinstance(value, (type(default), *types)):
        return None
    if isinstance(default, bool):
        return None if isinstance(value, int) else (_TYPE_NAMES[bool], bool(value))
    if isinstance(default, list) and isinstance(value, _LISTS):
        return None
    if str in {type(default), *types}:
        is_number = type(value) in (int, float) and default is not None  # As in `version = 1.0`.
        return "a string", str(value) if is_number or isinstance(value, os.PathLike) else default
    nearest = [value] if isinstance(default, list) and isinstance(value, str) else default
    return _TYPE_NAMES.get(type(default), f"like {default!r}"), nearest


def _replace_unusable_values(app: Sphinx, config: Config) -> None:
    faults = list(_repair_sphinx_settings(config))  # First: a warning reads suppress_warnings.
    for setting in SETTINGS:
        if not setting.accepts(value := config[setting.name]):
            config[setting.name] = copy(setting.default)
            faults.append((setting.name, value, setting.expects))
    for name, value, expected in faults:
        _report_setting(app, name, f"{name} is {value!r}", f"make it {expected}")


def _report_unknown_names(app: Sphinx, config: Config) -> None:
    names = [setting.name for setting in SETTINGS]
    for name in assignments(app.confdir / "conf.py"):
        if name.startswith("benchpost_") and name not in config:
            remedy = did_you_mean(name, names, "remove it")
            _report_setting(app, name, f"there is no setting {name}", remedy)


def setting_problem(app: Sphinx, name: str, message: str, remedy: str) -> Problem:
    """A problem located where ``conf.py`` sets ``name``."""
    conf = app.confdir / "conf.py"
    statement = assignments(conf).get(name)
    return Problem(Kind.SETTING, message, remedy, statement.lineno if statement else None, conf)


def _report_setting(app: Sphinx, name: str, message: str, remedy: str) -> None:
    report(None, setting_problem(app, name, message, remedy))


def register(app: Sphinx) -> None:
    for setting in SETTINGS:
        kind = type(setting.default)
        types = (list, tuple) if kind is list else (kind,)
        app.add_config_value(
            setting.name, copy(setting.default), setting.rebuild, types, setting.help
        )
    pipeline.CHECK_SETTING_TYPES.connect(app, _replace_unusable_values)
    app.connect("config-inited", _report_unknown_names)
