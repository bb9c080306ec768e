"""Import a MkDocs or Zensical site: its settings and menus, and the order of the steps."""

from __future__ import annotations

import posixpath
import re
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.importer import leftovers, listings, metadata
from benchpost.importer.data import deep_merge, first_text, list_at, mapping_at, text_at
from benchpost.importer.generator import Generator, find_external_links, split_address
from benchpost.importer.markup import html_blocks, maths
from benchpost.importer.markup.elements import tidy
from benchpost.importer.mkdocs import blocks, inline, nav, slugs
from benchpost.importer.mkdocs.blocks import reindent_lists
from benchpost.importer.mkdocs.plugins import PluginSyntax
from benchpost.importer.mkdocs.reader import Reader
from benchpost.importer.mkdocs.slugs import has_title, keep_anchors
from benchpost.importer.model import BLOG_INDEX, MenuItem, Profile
from benchpost.importer.sources import find_line, folder_at, load_optional_yaml, load_settings
from benchpost.util.problems import InputError, Kind, Problem
from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.data import Data
    from benchpost.importer.links import Links
    from benchpost.importer.model import ImportedPage, Site

# Settings that are carried over, or whose work the import or the new site does.
_CARRIED = (
    r"INHERIT|site_\w+|repo_\w+|copyright|docs_dir|nav|not_in_nav|(?:exclude|draft)_docs|use_directory_urls"
    r"|strict|validation|watch|dev_addr|theme\.(?:name|logo|favicon|language|custom_dir)|extra\.social"
    r"|plugins\.(?:blog|tags|search|meta|exclude|rss|redirects|i18n|mkdocs-jupyter|mknotebooks|minify|social|offline|optimize)"
    r"|markdown_extensions\.(?:abbr|admonition|attr_list|def_list|footnotes|md_in_html|toc|tables|meta"
    r"|arithmatex|betterem|caret|details|emoji|highlight|inlinehilite|keys|mark|snippets|superfences"
    r"|tabbed|tasklist|tilde|tab|caption|html|codehilite|fenced_code|extra|\w*sane_lists)"
)
_TEXTS = "site_name site_url docs_dir INHERIT"
_GROUPS = "nav plugins markdown_extensions extra"
_FROM_ENVIRONMENT = "site_name site_url docs_dir use_directory_urls exclude_docs draft_docs"
_ZENSICAL_EXTENSIONS = (  # Its defaults, as far as they change what a page says.
    "abbr admonition arithmatex attr_list caret def_list details emoji footnotes inlinehilite keys"
    " mark md_in_html superfences tabbed tasklist tilde toc"
)
_FEEDS = {
    "rss_created": "feed_rss_created.xml",
    "rss_updated": "feed_rss_updated.xml",
    "json_created": "feed_json_created.json",
    "json_updated": "feed_json_updated.json",
}


class MkDocs(Generator):
    """A site with a ``mkdocs.yml`` or a ``zensical.toml``."""

    name = "MkDocs"

    def __init__(self, site: Site, path: str) -> None:
        super().__init__(site, path)
        self.root = folder_at(posixpath.dirname(path))
        self.values = _settings(site, path)
        leftovers.note_wrong_types(site, [path], self.values, _TEXTS, _GROUPS)
        first = partial(first_text, self.values)
        self.plugins = _read_plugins(self.values, "plugins")
        self.extensions = dict(_read_plugins(self.values, "markdown_extensions"))
        folder = folder_at(self.root, first("docs_dir") or "docs")
        if not site.holds(folder):
            problem = Problem(
                Kind.SETTING,
                f"there is no folder {folder} in SRC",
                "correct docs_dir, or import a folder further up",
                1,
                site.root / path,
            )
            raise InputError(problem)
        self.reader = Reader(site, folder, self.values, self.plugins)
        sources = [path, posixpath.join(self.root, first("INHERIT") or posixpath.basename(path))]
        toc = self.extensions.get("toc", {})
        self.anchors = (
            slugs.configured_slugifier(site, sources, "toc", toc, "slugify")
            or slugs.PYTHON_MARKDOWN
        )
        for blog in self.reader.blogs:
            blog.language = first("theme.language", "theme.locale")
            for kind in ("post", "categories"):
                if chosen := slugs.configured_slugifier(
                    site, sources, "blog", blog.options, f"{kind}_slugify"
                ):
                    blog.slugs[kind] = chosen
        self.profile = Profile(
            path,
            folder,
            [],
            *split_address(first("site_url")),
            links_to_sources=True,
            title=first("site_name"),
            description=first("site_description"),
            author=first("site_author"),
            copyright=first("copyright"),
            language=first("theme.language", "theme.locale"),
            logo=first("theme.logo"),
            favicon=first("theme.favicon"),
            repositories=[first("repo_url")],
            social_links=find_external_links(
                [
                    {"name": first("repo_name"), "url": first("repo_url")},
                    mapping_at(self.values, "extra").get("social"),
                ]
            ),
        )

    @classmethod
    def is_settings_file(cls, site: Site, path: str) -> bool:
        return posixpath.basename(path) in ("mkdocs.yml", "mkdocs.yaml", "zensical.toml")

    def read(self) -> None:
        self.reader.read()
        pages = {page.source: page for page in self.site.pages}
        is_complete = "nav" in self.values and not nav.has_catch_all(self.values["nav"])
        for page in pages.values() if is_complete else ():
            page.data["nav_exclude"] = "true"  # Unless the menu names it.
        for old, new in mapping_at(
            dict(self.plugins).get("redirects", {}), "redirect_maps"
        ).items():
            if target := pages.get(self.profile.folder + str(new).partition("#")[0]):
                target.urls.append(self.reader.address(posixpath.splitext(old)[0]))
            elif is_web_address(str(new)):
                self.site.redirects[self.reader.address(posixpath.splitext(old)[0])] = new
            else:
                source, line = find_line(self.site, [self.profile.path], old)
                self.site.tally(
                    source,
                    "redirect",
                    "this redirect leads to no page of the site; redo it at your host",
                    line,
                )
        if "rss" in dict(self.plugins):
            self.keep_addresses_as_feed_ids()

    def quote_for_feed(self, path: str) -> str:
        return quote(path, safe="/%")

    def listings(self) -> Iterator[tuple[str, str]]:
        published = set(listings.published_posts(self.site))
        for blog in self.reader.blogs:
            found = blog.lists(published, self._authors_in(blog.option("authors_file")))
            yield from ((self.reader.address(path), successor) for path, successor in found)
        for options in (options for name, options in self.plugins if name == "rss"):
            names = _FEEDS | mapping_at(options, "feeds_filenames")
            yield from ((f"/{name}", BLOG_INDEX) for name in names.values())

    def convert(self, links: Links) -> dict[str, str]:
        used = [*dict(self.plugins), *self.extensions, *["hooks"] * bool(self.values.get("hooks"))]
        separator = text_at(self.extensions, "toc", "separator") or "-"
        names = list_at(self.extensions.get("snippets", {}), "auto_append")
        appended = "\n".join(self._snippet(str(name)) or "" for name in names)
        for page in (page for page in self.site.pages if page.collection and page.source):
            included = ""
            if "snippets" in self.extensions:
                included = blocks.expand_snippets(page.body, self._snippet, lambda _: None)
            text = PluginSyntax(self.site, page, self.values, used).convert(
                f"{included}\n{appended}"
            )
            if "snippets" in self.extensions:
                text = blocks.expand_snippets(
                    text, self._snippet, partial(self._note_snippet, page)
                )
                text += _definitions_for(text, appended)
            text = blocks.convert_blocks(
                re.sub(r"(?m)^[ \t]*\t", lambda tabs: tabs[0].expandtabs(4), text)
            )
            text = reindent_lists(text, nests_by_two="mdx_truly_sane_lists" in self.extensions)
            text = html_blocks.unindent(text)
            if "arithmatex" in self.extensions:
                text = maths.convert_brackets(text, is_passed_through=True)
            text = inline.convert(text, self.extensions)
            if "arithmatex" in self.extensions:
                text = maths.quote_formulas(text, is_certain=False)
            page.body = tidy(keep_anchors(text, self.anchors, separator))
        self._add_titles()
        return {}

    def _add_titles(self) -> None:
        """Give each untitled page its name in the menu or that of its file, as MkDocs does."""
        named = nav.titles_by_address(self.menu())
        for page in self.site.pages:
            path = page.source.removeprefix(self.profile.folder)
            name = re.sub(r"(?:(?:^|/)(?:index|README))?\.\w+$", "", path).rpartition("/")[2]
            name = re.sub("[-_]", " ", name)
            if name and page.collection and not has_title(page.body):
                title = named.get(f"/{path}") or (name.capitalize() if name.islower() else name)
                page.fields.setdefault("title", title)

    def _snippet(self, name: str) -> str | None:
        bases = list_at(self.extensions["snippets"], "base_path") or ["."]
        folders = (
            self.profile.folder
            if base == "$docs_dir"
            else self.root + str(base).replace("$config_dir", ".")
            for base in bases
        )
        texts = (self.site.read_text(posixpath.join(folder, name)) for folder in folders)
        return next((text for text in texts if text is not None), None)

    def _note_snippet(self, page: ImportedPage, name: str) -> None:
        source, line = find_line(self.site, [page.source], name)
        self.site.note(
            source, "snippet", f"{name} cannot be included; paste it into {page.dest}", line
        )

    def top_menu(self) -> list[MenuItem]:
        features = list_at(mapping_at(self.values, "theme"), "features")
        return self.menu() if "navigation.tabs" in features else []

    def menu(self) -> list[MenuItem]:
        pages = (page for page in self.site.pages if page.source and not page.is_post)
        paths = [page.source.removeprefix(self.profile.folder) for page in pages]
        return nav.read_nav(self.values.get("nav"), paths)

    def rank(self, page: ImportedPage) -> str:
        return page.source

    def _authors_in(self, name: str) -> Data:
        listed = load_optional_yaml(self.site, self.profile.folder + name)
        return mapping_at(listed, "authors") or listed

    def authors(self) -> Data:
        known: Data = {}
        for name in (blog.option("authors_file") for blog in self.reader.blogs):
            known |= metadata.convert_authors(
                self.site, self.profile.folder + name, self._authors_in(name)
            )
        return known

    def note_leftovers(self) -> None:
        groups = {"plugins": dict(self.plugins), "markdown_extensions": self.extensions}
        values = self.values | {key: dict.fromkeys(names, "on") for key, names in groups.items()}
        scripts = list_at(values, "extra_javascript")
        for_maths = [one for one in scripts if re.search("(?i)mathjax|katex", str(one))]
        values["extra_javascript"] = [
            one for one in scripts if one not in for_maths and "polyfill" not in str(one)
        ]
        if for_maths:
            source, line = find_line(self.site, [self.profile.path], "extra_javascript")
            text = f"not carried over: the scripts for maths; {leftovers.MATHS_REMEDY}"
            self.site.note(source, "setting", text, line)
        leftovers.note_settings(
            self.site,
            [self.profile.path],
            values,
            _CARRIED,
            "theme|extra|plugins|markdown_extensions",
        )
        if folder := text_at(self.values, "theme", "custom_dir"):
            text = "the theme replaces these overrides: {}; move any text of theirs into pages"
            leftovers.note_folder(self.site, folder_at(self.root, folder).rstrip("/"), text)
        for page in self.site.pages:
            if template := text_at(page.data, "template"):
                text = f'what the template "{template}" showed is left out; write it in the page'
                self.site.tally(page.source, "left_out", text)


def _settings(site: Site, path: str) -> Data:
    """Read the settings and those they inherit. ``!ENV [NAME, default]`` gives the default."""
    values = load_settings(site.root / path)
    if path.endswith(".toml") and isinstance(values, dict):
        values = _from_zensical(values)
    if not isinstance(values, dict):
        raise InputError(
            Problem(Kind.SETTING, "no settings", "write lines of 'key: value'", 1, site.root / path)
        )
    child, seen = values, {path}
    while parent := text_at(child, "INHERIT"):
        path = posixpath.normpath(posixpath.join(posixpath.dirname(path), parent))
        child = {} if path in seen else load_optional_yaml(site, path)
        seen.add(path)
        values = deep_merge(child, values)
    for key in _FROM_ENVIRONMENT.split():
        if isinstance(values.get(key), list) and values[key]:
            values[key] = values[key][-1]
    if not split_address(text_at(values, "site_url"))[0]:
        values["site_url"] = ""
    return values


def _from_zensical(values: Data) -> Data:
    """Zensical's settings as MkDocs has them. In TOML, the dots in an extension's name nest."""
    values = mapping_at(values, "project") or values
    extensions = values.setdefault("markdown_extensions", _ZENSICAL_EXTENSIONS.split())
    for package in ("pymdownx", "blocks", "zensical", "extensions"):
        if isinstance(extensions, dict) and isinstance(extensions.get(package), dict):
            extensions |= extensions.pop(package)
    return values


def _read_plugins(values: Data, key: str) -> list[tuple[str, Data]]:
    """The short name and options of each plugin or extension."""
    items = (item if isinstance(item, dict) else {str(item): {}} for item in list_at(values, key))
    found = []
    for name, options in ((name, mapping_at(item, name)) for item in items for name in item):
        short = re.sub(r".*[./]", "", name)
        found += _read_plugins(options, key) if short == "group" else [(short, options)]
    return found


def _definitions_for(text: str, appended: str) -> str:
    """Of the files that were added to every page, the link definitions that this one uses."""
    found = re.finditer(r"(?m)^ *(\[[^\]\n]+\]):.*", appended)
    return "".join(f"\n\n{one[0].strip()}" for one in found if one[1].lower() in text.lower())
