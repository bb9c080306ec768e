"""Import a Sphinx site that uses ABlog: its settings and menus, and the order of the steps."""

from __future__ import annotations

import posixpath
import re
from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.core.conf_file import read_settings, strings_for
from benchpost.importer import leftovers, listings
from benchpost.importer.ablog import lists
from benchpost.importer.ablog.bodies import Converter, note_unknown_roles
from benchpost.importer.ablog.reader import Reader, is_placeholder
from benchpost.importer.data import as_data, first_text, list_at, mapping_at, text_at
from benchpost.importer.generator import Generator, find_external_links, split_address
from benchpost.importer.model import BLOG_FRONT, HOME, Profile
from benchpost.importer.sources import find_line, folder_at
from benchpost.util.urls import is_web_address

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.importer.data import Data
    from benchpost.importer.links import Links
    from benchpost.importer.model import Site

# These mean the same in the new site.
_COPIED = re.compile(
    r"myst_(?:enable_extensions|substitutions|url_schemes)|extlinks|default_role|rst_(?:pro|epi)log"
    r"|numfig\w*|pygments_style|highlight_language|version|release|mathjax\d_config|linkcheck_\w+"
    r"|html_(?:static|extra)_path|todo_\w+|suppress_warnings|(?:root|master)_doc"
)
# The extensions that neither run the project's code nor use the network.
_SAFE = "todo|extlinks|autosectionlabel|ifconfig|graphviz"
_CARRIED = (
    rf"{_COPIED.pattern}|project|author|copyright|language|html_(?:title|baseurl|logo|favicon|theme)"
    r"|(?:ex|in)clude_patterns|source_suffix|templates_path|redirects|rediraffe_redirects|mathjax_path|ogp_\w+|myst_\w+"
    r"|blog_(?:path|baseurl|title|authors|default_\w+|post_pattern|feed_\w+)|post_\w+|ablog_\w+"
    r"|html_theme_options\.(?:icon_links|\w+_url|logo)"
    rf"|extensions\.(?:ablog|myst_\w+|nbsphinx|sphinx\.ext\.(?:mathjax|githubpages|{_SAFE})|sphinx_(?:design|copybutton|sitemap|reredirects)"
    r"|sphinxext\.(?:opengraph|rediraffe)|sphinxcontrib\.(?:youtube|mermaid))"
)
_TEXTS = "project blog_path blog_baseurl html_baseurl root_doc"
_GROUPS = "blog_authors exclude_patterns html_theme_options html_static_path html_extra_path"
_BUILD_FILES = (
    "Makefile",
    "tox.ini",
    "noxfile.py",
    ".readthedocs.y*ml",
    ".github/workflows/*.y*ml",
)


class ABlog(Generator):
    """A Sphinx site whose ``conf.py`` lists the ``ablog`` extension."""

    name = "ABlog"
    reads_blog_folder = True

    def __init__(self, site: Site, path: str) -> None:
        super().__init__(site, path)
        folder = folder_at(posixpath.dirname(path))
        self.literals, self.unknown = read_settings(site.root / path)
        self.values: Data = {name: as_data(value) for name, value in self.literals.items()}
        leftovers.note_wrong_types(site, [path], self.values, _TEXTS, _GROUPS)
        if "exclude_patterns" in self.unknown:  # In doubt, each pattern applies.
            self.values["exclude_patterns"] = strings_for(site.root / path, "exclude_patterns")
        self.reader = Reader(
            site,
            folder,
            self.values,
            _has_folder_urls(site, folder),
            "extensions" not in self.unknown,
        )
        self.blog = text_at(self.values, "blog_path").strip("/") or "blog"
        self.root_doc = first_text(self.values, "root_doc", "master_doc") or "index"
        self.lists: list[lists.PostList] = []
        first = partial(first_text, self.values)
        options = mapping_at(self.values, "html_theme_options")
        own = {
            name.removesuffix("_url"): url for name, url in options.items() if name.endswith("_url")
        }
        address = first("blog_baseurl", "html_baseurl")
        self.missing_scheme = "https://" if re.match(r"[\w-]+\.\w", address) else ""
        self.profile = Profile(
            path,
            folder,
            [],
            *split_address(self.missing_scheme + address),
            links_to_sources=True,
            title=first("project", "blog_title"),
            author=first("author"),
            copyright=first("copyright"),
            language=first("language"),
            logo=first("html_logo", "html_theme_options.logo.image_light"),
            favicon=first("html_favicon"),
            social_links=find_external_links([options.get("icon_links"), own]),
            conf=self._conf(folder),
        )

    @classmethod
    def is_settings_file(cls, site: Site, path: str) -> bool:
        if posixpath.basename(path) != "conf.py" or not site.holds(path):
            return False
        text = site.read_text(path)
        if text is None and (site.root / path).is_file():
            site.note(
                path, "setting", "this cannot be read as text; save it as UTF-8 and import again"
            )
        return bool(re.search(r"(?m)^[^#\n]*['\"]ablog['\"]", text or ""))

    def _conf(self, folder: str) -> Data:
        conf = {
            name: value
            for name, value in self.literals.items()
            if _COPIED.fullmatch(name) and value
        }
        for name in ("html_static_path", "html_extra_path"):
            conf[name] = [
                path for path in list_at(conf, name) if self.site.holds(f"{folder}{path}")
            ]
        conf["extensions"] = [
            name
            for name in list_at(self.values, "extensions")
            if re.fullmatch(rf"sphinx\.ext\.(?:{_SAFE})", str(name))
        ]
        return {name: value for name, value in conf.items() if value != "index"}

    def read(self) -> None:
        self.reader.read()
        _keep_redirects(self.site, self.reader, self.profile.path)
        self.keep_addresses_as_feed_ids()
        for page in self.site.pages:  # ABlog took the address as it was written.
            if feed_id := text_at(page.fields, "feed_id"):
                page.fields["feed_id"] = feed_id.removeprefix(self.missing_scheme)
        home = self.site.page_at(HOME)
        self.has_toctrees = bool(
            home and not home.is_draft and (home.is_rst or "toctree" in home.body)
        )

    def quote_for_feed(self, path: str) -> str:
        """Quote the path only for the ``html`` builder, since ``dirhtml`` left it as it was."""
        return path if self.reader.has_folder_urls else quote(path)

    def listings(self) -> Iterator[tuple[str, str]]:
        self.lists = lists.find_post_lists(
            listings.published_posts(self.site), self.values, self.blog
        )
        feeds = mapping_at(self.values, "blog_feed_templates") or ["atom"]
        pages = {self.reader.docname(page): page for page in self.site.pages if page.source}
        for one in self.lists:
            page = pages.get(one.docname)
            if page and page.dest != BLOG_FRONT and not page.is_post and is_placeholder(page):
                self.site.replace(page, listings.ensure_blog_front(self.site))
            yield self.reader.address(one.docname), one.successor
            if one.has_feed:
                yield from ((f"/{one.docname}/{feed}.xml", one.successor) for feed in feeds)

    def convert(self, links: Links) -> dict[str, str]:
        pages = [page for page in self.site.pages if page.source]
        declared = {
            label.lower()
            for page in pages
            for label in re.findall(r"(?m)^(?:\.\. _|\()([^:()\n]+)(?::|\)=)", page.body)
        }
        labels = {one.label: (one.successor, one.title) for one in self.lists}
        for page in (page for page in pages if page.is_post):
            # ABlog makes the name of each post's file or folder a label.
            name = posixpath.basename(self.reader.docname(page).removesuffix("/index"))
            labels[name.lower()] = (page.docname, "")
        manuals = [*mapping_at(self.values, "intersphinx_mapping")]
        converter = Converter(
            links, {k: v for k, v in labels.items() if k not in declared}, manuals
        )
        for page in pages:
            note_unknown_roles(self.site, page, self.values)
            page.body = converter.convert(page)
        for page in pages if self.has_toctrees else ():
            # Sphinx serves a page that is in no toctree, and the new site only if it is marked.
            is_front = page.dest in (HOME, BLOG_FRONT) or self.reader.docname(page) == self.root_doc
            if not (page.is_post or page.is_draft or is_front or page in converter.in_toctrees):
                page.fields["orphan"] = "true"
        return {}

    def authors(self) -> Data:
        people = mapping_at(self.values, "blog_authors")
        found = {key: [*map(str, list_at(people, key)), "", ""] for key in people}
        return {
            key: {"name": name or key} | ({"url": url} if is_web_address(url) else {})
            for key, (name, url, *_) in found.items()
        }

    def note_leftovers(self) -> None:
        path = self.profile.path
        values = self.values | {
            "extensions": dict.fromkeys(map(str, list_at(self.values, "extensions")), "on")
        }
        values = {
            name: value
            for name, value in values.items()
            if not name.startswith("_") and name.islower()
        }
        leftovers.note_settings(
            self.site, [path], values, _CARRIED, "extensions|html_theme_options"
        )
        for name, line in self.unknown.items():
            if re.fullmatch(_CARRIED, name) or re.match("extensions|html_|blog_", name):
                part = "what code does to " * (name in self.values)
                text = f'{part}"{name}" is known only by running the file'
                self.site.note(path, "setting", f"{text}; set it in conf.py if you need it", line)
        for folder in {*map(str, list_at(self.values, "templates_path"))} - {"."}:
            text = "these templates were for the old theme: {}; move any text of theirs into pages"
            leftovers.note_folder(self.site, f"{self.profile.folder}{folder}", text)


def _has_folder_urls(site: Site, folder: str) -> bool:
    """Whether a build command names the ``dirhtml`` builder, which ``conf.py`` does not tell."""
    paths = (
        path
        for top in {"", folder}
        for name in _BUILD_FILES
        for path in (site.root / top).glob(name)
    )
    texts = (site.read_text(path.relative_to(site.root).as_posix()) or "" for path in paths)
    return any(
        re.search(r"(?:-b|-M|make|builder:)[\s\"',]*dirhtml|ablog build", text) for text in texts
    )


_SUFFIX = re.compile(r"\.(?:html|md|rst|ipynb)(?:#.*)?$|#.*")
_PATH = re.compile(r"""'([^']*)'|"([^"]*)"|(\S+)""")


def _keep_redirects(site: Site, reader: Reader, settings_file: str) -> None:
    """Give each old address to its page, or report it."""
    pages = {reader.docname(page): page for page in site.pages}
    rules = list(_redirect_rules(site, reader, settings_file))
    moved = {_SUFFIX.sub("", old): new for _, old, new in rules}
    for source, old, written in rules:
        new, seen = written, set()
        while (name := _SUFFIX.sub("", new)) in moved and name not in pages and name not in seen:
            seen.add(name)  # A page may have moved several times.
            new = moved[name]
        names = (posixpath.join(folder, name) for folder in (posixpath.dirname(old), ""))
        found = (pages.get(posixpath.normpath(one).strip("/")) for one in names)
        address = reader.address(_SUFFIX.sub("", old))
        if page := next(filter(None, found), None):
            page.urls.append(address)
        elif is_web_address(new):
            site.redirects[address] = new
        else:
            text = f"{old} leads to {written}, which is no page; use redirect_from"
            site.note(source, "redirect", text, find_line(site, [source], old)[1])


def _redirect_rules(
    site: Site, reader: Reader, settings_file: str
) -> Iterator[tuple[str, str, str]]:
    """The file that holds each rule, and its old and new name."""
    for key in ("redirects", "rediraffe_redirects"):
        for old, new in mapping_at(reader.values, key).items():
            yield settings_file, old, str(new)
    if not (name := text_at(reader.values, "rediraffe_redirects")):
        return
    source = posixpath.normpath(reader.folder + name)
    if (text := site.read_text(source)) is None:
        _, line = find_line(site, [settings_file], "rediraffe_redirects")
        fault = f"{name} cannot be read, so its addresses are lost; restore it and import again"
        site.note(settings_file, "redirect", fault, line)
    for number, rule in enumerate((text or "").split("\n"), 1):
        paths = [] if rule.lstrip().startswith("#") else ["".join(x) for x in _PATH.findall(rule)]
        if len(paths) == 2:
            yield source, paths[0], paths[1]
        elif paths:
            site.note(source, "redirect", "this is not two paths; use redirect_from", number)
