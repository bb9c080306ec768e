"""What ``docusaurus.config.js`` says, as far as that can be read."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from benchpost.importer.data import list_at, mapping_at, text_at
from benchpost.importer.javascript import Unknown, find_unpaired_bracket, read_variables
from benchpost.importer.leftovers import note_wrong_types
from benchpost.importer.patterns import matches_glob
from benchpost.importer.sources import files_in, folder_at
from benchpost.util import files
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from benchpost.importer.data import Data
    from benchpost.importer.model import Site

CURRENT = "current"

_USUAL_PLACES = {"blog": ("blog", "blog"), "docs": ("docs", "docs"), "pages": ("src/pages", "")}
_DEFAULT_EXCLUDE = ["**/_*", "**/_*/**", "**/*.test.{js,jsx,ts,tsx}"]
_TELLING_OPTIONS = {
    "blog": re.compile(r"blog[A-Z]\w+|showReadingTime|feedOptions|postsPerPage"),
    "docs": re.compile(r"sidebar(?:Path|Collaps\w+|ItemsGenerator)|lastVersion"),
}
# The settings on which pages and addresses depend.
_NEEDED = re.compile(
    r"title|url|baseUrl|trailingSlash|i18n|presets|plugins|staticDirectories|\.\.\."
)


@dataclass(frozen=True)
class ContentPlugin:
    """One instance of the plugin for a blog, for docs or for pages."""

    kind: str
    options: Data
    version: str = CURRENT

    @property
    def prefix(self) -> str:
        """The prefix of the files and folders that hold its versions."""
        name = text_at(self.options, "id")
        return "" if name in ("", "default") else f"{name}_"

    @property
    def sidebars(self) -> str:
        """The file that defines its sidebars."""
        if self.version != CURRENT:
            return f"{self.prefix}versioned_sidebars/version-{self.version}-sidebars.json"
        return text_at(self.options, "sidebarPath") or "sidebars.js"

    @property
    def path(self) -> str:
        """The folder of its pages, from the site's root."""
        if self.version != CURRENT:
            return f"{self.prefix}versioned_docs/version-{self.version}"
        return text_at(self.options, "path") or _USUAL_PLACES[self.kind][0]

    @property
    def route(self) -> str:
        """Its base address, like ``/blog``, or ""."""
        route = self.options.get("routeBasePath")
        route = route if isinstance(route, str) else _USUAL_PLACES[self.kind][1]
        return f"/{route.strip('/')}".rstrip("/")

    def reads(self, path: str) -> bool:
        """Whether ``include`` and ``exclude`` make a page of a file in its folder."""
        included = self._patterns("include", ["**"])
        excluded = self._patterns("exclude", _DEFAULT_EXCLUDE)
        excluded += [pattern[1:] for pattern in included if pattern.startswith("!")]
        excluded += [f"{pattern.rstrip('/')}/**" for pattern in excluded]

        def matches(pattern: str) -> bool:
            # Here "**/" may also stand for no folder at all.
            return matches_glob(path, pattern.replace("**/", "{,**/}"))

        return any(map(matches, included)) and not any(map(matches, excluded))

    def _patterns(self, key: str, default: list[str]) -> list[str]:
        is_usable = key in self.options and not self.has_unknown_patterns
        return [
            one.removeprefix("./") for one in (list_at(self.options, key) if is_usable else default)
        ]

    @property
    def has_unknown_patterns(self) -> bool:
        """Whether ``include`` or ``exclude`` is computed, or uses globs such as ``!(a|b)``."""
        patterns = [*list_at(self.options, "include"), *list_at(self.options, "exclude")]
        return not all(isinstance(pattern, str) and "(" not in pattern for pattern in patterns)

    @property
    def translations_folder(self) -> str:
        """The folder of its pages below ``i18n/LOCALE``."""
        folder = f"docusaurus-plugin-content-{self.kind}-{self.prefix[:-1]}".rstrip("-")
        version = CURRENT if self.version == CURRENT else f"version-{self.version}"
        return f"{folder}/{version}" if self.kind == "docs" else folder


def read_settings(site: Site, path: str) -> Data:
    """Read the settings, and report each unknown value on which pages or addresses depend."""
    try:
        source = files.read_text(site.root / path, 5)
    except InputError as error:
        raise InputError(replace(error.problem, path=site.root / path)) from error
    note_unpaired_bracket(site, path, source)
    found = read_variables(source, {"GlobExcludeDefault": _DEFAULT_EXCLUDE}).values()
    settings = [
        one
        for one in found
        if isinstance(one, dict) and {"presets", "baseUrl", "themeConfig"} & one.keys()
    ]
    if not settings:
        message = "no settings can be read without running this file"
        remedy = "import a copy in which it exports a plain object with title, url and baseUrl"
        raise InputError(Problem(Kind.SETTING, message, remedy, 1, site.root / path))
    values = max(settings, key=len)
    note_wrong_types(site, [path], values, "title url baseUrl", "presets plugins themeConfig i18n")
    needed = [(key, value) for key, value in values.items() if _NEEDED.fullmatch(key)]
    for content in content_plugins(values):
        keys = ("path", "routeBasePath", "lastVersion", "versions", "...")
        needed += ((f"{content.kind}.{key}", content.options.get(key)) for key in keys)
    for key, value in needed:
        if isinstance(value, Unknown):
            name = 'what "..." adds here' if key.endswith("...") else f'"{key}"'
            text = (
                f"{name} cannot be worked out without running the file, so the default is assumed"
            )
            site.note(
                path,
                "setting",
                f"{text}; if that is wrong, write it out and import again",
                value.line,
            )
    return values


def note_unpaired_bracket(site: Site, path: str, source: str) -> None:
    """Report JavaScript that may be misread because a bracket or quote is unpaired."""
    if line := find_unpaired_bracket(source):
        text = "a bracket or quote here seems to have no partner, so settings may be misread"
        site.note(path, "setting", f"{text}; if so, correct it and import again", line)


def plugins(values: Data, *keys: str) -> list[tuple[str, Data]]:
    """The short name and options of each plugin, preset or theme."""
    found = []
    for entry in (entry for key in keys for entry in list_at(values, key)):
        name, options = [*entry, None, None][:2] if isinstance(entry, list) else (entry, None)
        if name and name != "false":
            name = name if isinstance(name, str) else f"(code at line {getattr(name, 'line', 1)})"
            short = re.sub(r"^(?:@docusaurus/|docusaurus-)(?:plugin-|preset-|theme-)?", "", name)
            found.append((short, options if isinstance(options, dict) else {}))
    return found


def content_plugins(values: Data) -> list[ContentPlugin]:
    """Every blog, set of docs and set of pages that the settings switch on."""
    presets = [options for _, options in plugins(values, "presets")]
    own = [
        ContentPlugin(kind[1], options)
        for name, options in plugins(values, "plugins")
        if (kind := re.search(r"(?:content-|^\..*)(blog|docs|pages)\b", name))
    ]
    preset = next((options for options in presets if options.keys() & _USUAL_PLACES), {})
    usual = [
        ContentPlugin(kind, mapping_at(preset, kind))
        for kind in _USUAL_PLACES
        if preset.get(kind) != "false"
    ]
    # A site's plugin with no options only adds to the preset's.
    own = [one for one in own if one.options or preset.get(one.kind) == "false"]
    found = {content.path: content for content in [*usual, *own]}
    for content in _wrapped_plugins(values):
        found.setdefault(content.path, content)
    return list(found.values())


def _wrapped_plugins(values: Data) -> list[ContentPlugin]:
    """The site's own plugins whose options show that they wrap a blog or docs."""
    return [
        ContentPlugin(kind, options)
        for name, options in plugins(values, "plugins")
        for kind, telling in _TELLING_OPTIONS.items()
        if name.startswith((".", "(code")) and any(map(telling.fullmatch, options))
    ]


def note_unread_folders(site: Site, root: str, values: Data) -> None:
    """Report the usual folders of posts and docs if no plugin that we know reads them."""
    read = tuple(folder_at(root, content.path) for content in content_plugins(values))
    for name in ("blog", "docs"):
        sources = files_in(site, folder_at(root, name))
        pages = [one for one in sources if one.endswith((".md", ".mdx"))]
        if pages and not any(page.startswith(read) for page in pages):
            text = f"no plugin is seen to read these pages, {len(pages)} in all"
            remedy = f"if they were published, name the folder in the preset's {name}"
            site.note(root + name, "left_out", f"{text}; {remedy} and import again")
