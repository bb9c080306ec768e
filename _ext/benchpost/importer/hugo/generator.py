"""Import a Hugo site: its settings and menus, and the order of the steps."""

from __future__ import annotations

import posixpath
import re
from functools import partial, reduce
from typing import TYPE_CHECKING

from benchpost.importer import leftovers, metadata
from benchpost.importer.data import first_text, list_at, mapping_at, text_at
from benchpost.importer.generator import Generator, find_external_links, split_address
from benchpost.importer.hugo import bodies, config, permalinks
from benchpost.importer.hugo.lists import Lists
from benchpost.importer.hugo.mounts import Mounts
from benchpost.importer.hugo.reader import Reader
from benchpost.importer.hugo.shortcodes import Shortcodes as Shortcodes
from benchpost.importer.markup import maths as maths
from benchpost.importer.markup.elements import tidy as tidy
from benchpost.importer.markup.html_blocks import html_as_markdown as html_as_markdown
from benchpost.importer.model import Asset, MenuItem, Profile
from benchpost.importer.sources import files_in, find_line
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.data import Data
    from benchpost.importer.hugo.permalinks import ContentFile
    from benchpost.importer.links import Links
    from benchpost.importer.model import ImportedPage, Site

# Settings that are carried over, or whose work the import or the new site does.
_CARRIED = (
    r"baseurl|title|copyright|author|locale|languagecode|(?:disable)?languages|defaultcontent\w+|\w+dir|permalinks"
    r"|taxonomies|pagin\w+|menus?|frontmatter|outputs|outputformats|mediatypes|disablekinds|markup"
    r"|cascade|build(?:drafts|future|expired)|uglyurls|disablepathtolower|removepathaccents|mainsections|theme|module|ignorefiles|minify|enable(?:emoji|gitinfo)"
    r"|params\.(?:math|katex|mathjax|author|description|copyright|mainsections|mermaid|navbar|links|label"
    r"|social\w*|(?:navbar)?logos?|favicon|github_repo|footer\.social\w*)"
)
_TEXTS = "baseurl title contentdir"
_GROUPS = "permalinks taxonomies menu menus languages params outputs module pagination markup"
_DELIMITERS = ("$", "$$", r"\(", r"\[")


class Hugo(Generator):
    """A site with a ``hugo.toml``, or with a ``config`` file beside Hugo's folders."""

    name = "Hugo"

    def __init__(self, site: Site, path: str) -> None:
        super().__init__(site, path)
        self.folder = _root_of(path)
        self.values, self.sources = config.read_settings(site, self.folder)
        leftovers.note_wrong_types(site, self.sources, self.values, _TEXTS, _GROUPS)
        languages = config.languages(self.values)
        self.languages = [one for one in languages if not one.is_disabled]
        self.settings = self.languages[0].settings
        self.mounts = Mounts(site, self.folder, self.values, self.sources)
        self.reader = Reader(site, self.mounts, languages)
        self.profile = self._profile(path)

    @classmethod
    def is_settings_file(cls, site: Site, path: str) -> bool:
        named = config.SETTINGS_FILE.fullmatch(path)
        if not named or re.search(r"(?:^|/)config/[^/]+/$", named[1]):  # That of an environment.
            return False
        says_so = named[3] == "hugo" or re.search(
            "(?i)baseurl|contentdir", site.read_text(path) or ""
        )
        if site.holds(f"{_root_of(path)}theme.toml") and not site.holds(f"{_root_of(path)}content"):
            return False  # A theme, whose own site lies further down.
        has_content = any(
            site.holds(_root_of(path) + name) for name in ("content", "layouts", "archetypes")
        )
        return bool(says_so) and (has_content or named[3] == "hugo")

    def _profile(self, path: str) -> Profile:
        first = partial(first_text, self.settings)
        params = mapping_at(self.settings, "params")
        origin, baseurl = split_address(first("baseurl"))
        social = [value for key, value in params.items() if re.fullmatch(r"social\w*|links", key)]
        footer = [value for key, value in mapping_at(params, "footer").items() if "social" in key]
        return Profile(
            path,
            f"{self.folder}{self.languages[0].content}/",
            [
                f"{self.folder}{name}/"
                for name in (
                    "static",
                    "assets",
                    "assets/images",
                    "static/images",
                    "static/img",
                    "static/img/logos",
                    *(f"themes/{one}/static" for one in list_at(self.settings, "theme")),
                )
            ],
            origin,
            baseurl,
            title=first("title"),
            description=first("params.description", "description"),
            author=first("params.author", "params.author.name", "author.name"),
            copyright=first("copyright", "params.copyright"),
            language=first("locale", "languagecode") or self.languages[0].code,
            logo=first(
                "params.logo",
                "params.navbarlogo.image",
                "params.navbar.logo.path",
                "params.label.icon",
                "params.logos.hero",
            ),
            favicon=first("params.favicon", "params.assets.favicon"),
            repositories=[first("params.github_repo")],
            social_links=find_external_links(
                [*social, *footer, mapping_at(params, "author").get("links")]
            ),
            macros=_macros(params),
        )

    def read(self) -> None:
        self.reader.read()
        usual = [{"source": name} for name in list_at(self.settings, "staticdir") or ["static"]]
        for mount in self.mounts.at("static") or usual:
            for source, path in self.mounts.files(mount):
                self.site.assets[source] = Asset(source, path, f"/{path}")
        self.mounts.exclude_filtered()
        if any(permalinks.feed_names(self.settings, kind) for kind in ("home", "section")):
            self.keep_addresses_as_feed_ids()

    def listings(self) -> Iterator[tuple[str, str]]:
        return Lists(self.site, self.reader, self.profile.path).addresses()

    def convert(self, links: Links) -> dict[str, str]:
        bodies.convert_bodies(self.site, self.folder, self.settings, self.reader.contents, links)
        return {}

    def rank(self, page: ImportedPage) -> str:
        return text_at(page.data, "weight")

    def label(self, page: ImportedPage) -> str:
        return text_at(page.data, "linktitle")

    def top_menu(self) -> list[MenuItem]:
        menus = mapping_at(self.settings, "menu") | mapping_at(self.settings, "menus")
        items = [*list_at(menus, "main"), *list_at(mapping_at(self.settings, "params"), "navbar")]
        for content in (one for one in self.reader.contents if one.language.is_default):
            data = content.page.data
            own = data.get("menu") or data.get("menus") or ""
            if "main" in own and content.page.is_published:
                item = {"name": first_text(data, "linktitle", "title"), "url": content.page.urls[0]}
                details = mapping_at(own, "main") if isinstance(own, dict) else {}
                items.append(item | {"weight": text_at(data, "weight")} | details)
        items = sorted((item for item in items if isinstance(item, dict)), key=_weight)
        return [_menu_item(item, items) for item in items if not item.get("parent")]

    def menu_files(self) -> list[str]:
        return self.sources

    def authors(self) -> Data:
        return read_authors(self.site, self.folder, self.reader.contents)

    def note_leftovers(self) -> None:
        leftovers.note_settings(
            self.site, self.sources, self.values, _CARRIED, r"params(?:\.footer)?|services"
        )
        self._note_maths_delimiters()
        text = "the theme replaces these templates: {}; move any text of theirs into pages"
        own = [s for s in files_in(self.site, f"{self.folder}layouts/") if "shortcodes/" in s]
        leftovers.note_folder(self.site, f"{self.folder}layouts", text, but=own)
        text = "only templates could read this data: {}; copy what you need into pages"
        leftovers.note_folder(
            self.site, f"{self.folder}data", text, but=author_files(self.site, self.folder)
        )
        self.mounts.note_imports()

    def _note_maths_delimiters(self) -> None:
        known = reduce(
            mapping_at, ("passthrough", "delimiters"), bodies.markdown_extensions(self.settings)
        )
        for pair in (*list_at(known, "block"), *list_at(known, "inline")):
            if isinstance(pair, list) and pair and pair[0] not in _DELIMITERS:
                source, line = find_line(self.site, self.sources, "delimiters")
                text = f"formulas that open with {pair[0]} stay as text; put them in dollar signs"
                self.site.note(source, "setting", text, line)


def _root_of(path: str) -> str:
    return re.sub(r"(?:config/_default/)?[^/]*$", "", path, count=1)


def _macros(params: Data) -> Data:
    """The TeX macros in a theme's parameters, under names such as ``page.math.macros``."""
    found = mapping_at(params, "macros")
    for key in ("page", "math", "katex", "mathjax", "options", "tex"):
        if inner := mapping_at(params, key):
            found = found | _macros(inner)
    return found


def _weight(item: Data) -> float:
    weight = text_at(item, "weight")
    return float(weight) if re.fullmatch(r"-?\d+(?:\.\d+)?", weight) else float("inf")


def _menu_item(item: Data, items: list[Data]) -> MenuItem:
    """A menu item with its children. Themes show two levels."""
    key = first_text(item, "identifier", "name")
    children = [_menu_item(one, []) for one in items if key and text_at(one, "parent") == key]
    return MenuItem(first_text(item, "name", "title"), first_text(item, "pageref", "url"), children)


def author_files(site: Site, folder: str) -> list[str]:
    """``data/authors.yaml``, and the files of one author each in ``data/authors``."""
    pattern = re.compile(rf"{re.escape(folder)}data/authors(?:/[^/]+)?\.(?:toml|ya?ml|json)")
    return [source for source in files_in(site, f"{folder}data/") if pattern.fullmatch(source)]


def read_authors(site: Site, folder: str, contents: list[ContentFile]) -> Data:
    """The content of ``authors.yml``, for those whom a page names."""
    named = {str(key) for page in site.pages for key in list_at(page.fields, "authors")}
    found: Data = {}
    for one in (one for one in contents if one.language.is_default):
        top, _, key = one.path.partition("/")
        name = first_text(one.page.written, "name", "title")
        if top in ("author", "authors") and key in named and name:
            found[key] = {"name": name}
    for source in author_files(site, folder):
        try:
            data = config.load(site, source)
        except InputError as error:
            site.note_unreadable(source, error.problem)
            continue
        stem = posixpath.splitext(posixpath.basename(source))[0]
        listed = data if stem == "authors" and isinstance(data, dict) else {stem: data}
        by_key = {key.lower(): entry for key, entry in listed.items() if isinstance(entry, dict)}
        used = {key: by_key[key.lower()] for key in sorted(named) if key.lower() in by_key}
        found |= metadata.convert_authors(site, source, used)
    return found
