"""Find the pages, posts and other files of a Sphinx site that uses ABlog."""

from __future__ import annotations

import posixpath
import re
from contextlib import suppress
from datetime import datetime
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from sphinx.util.matching import Matcher

from benchpost.core.pages import MAX_PAGE_MEGABYTES
from benchpost.importer import metadata, withheld
from benchpost.importer.ablog import directives
from benchpost.importer.data import list_at, text_at
from benchpost.importer.model import BLOG, BLOG_FRONT, Asset, ImportedPage
from benchpost.importer.notebooks import Notebook
from benchpost.importer.sources import files_in, folder_at, read_leniently
from benchpost.site.drafts import rst_fields
from benchpost.util import files
from benchpost.util.dates import parse_date
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from benchpost.importer.data import Data
    from benchpost.importer.model import Site

_SPENT = re.compile(
    r"blogpost|language|location|redirect|excerpt|image|exclude|nocomments|jupytext|kernelspec"
)
_NOT_CONTENT = re.compile(
    r"(?:^|/)(?:_build|_website|venv|_templates)/|^[^/]*(?:\.(?:py|toml|ini|bat|lock|txt)|Makefile)$"
)
_MARKDOWN_PARSERS = {"myst_parser", "myst_nb", "recommonmark", "m2r", "m2r2"}
_FIELDS = re.compile(r"\A\n*(?::[\w-]+:.*\n(?: +\S.*\n)*)+")


def names_in(data: Data, key: str) -> list[str]:
    """The items under a key, split at commas as ABlog does."""
    parts = (part.strip(" \"'[]") for item in list_at(data, key) for part in str(item).split(","))
    return [part for part in parts if part]


def is_placeholder(page: ImportedPage) -> bool:
    """Whether a page has at most a title: a stub that let a toctree name a generated list."""
    return len(re.findall(r"\w.*", re.sub(r"(?m)^(?:\.\.|```|%|:| ).*", "", page.body))) <= 1


class Reader:
    """Adds to the site what Sphinx would read."""

    def __init__(
        self,
        site: Site,
        folder: str,
        values: Data,
        has_folder_urls: bool,
        has_fixed_extensions: bool,
    ) -> None:
        self.site = site
        self.folder = folder
        self.values = values
        self.has_folder_urls = has_folder_urls
        self.notebooks: dict[ImportedPage, Notebook] = {}
        self.post_folder = ""
        self.excluded = Matcher([*map(str, list_at(values, "exclude_patterns"))])
        self.is_included = Matcher([*map(str, list_at(values, "include_patterns") or ["**"])])
        extensions = set(map(str, list_at(values, "extensions")))
        self.suffixes = (".rst", ".md", *[".ipynb"] * bool({"nbsphinx", "myst_nb"} & extensions))
        # If code names the extensions, a parser may be among them.
        self.reads_markdown = bool(_MARKDOWN_PARSERS & extensions) or not has_fixed_extensions

    def address(self, docname: str) -> str:
        """The old address of a document."""
        if self.has_folder_urls:
            return re.sub(r"/index/$", "/", f"/{docname}/")
        return f"/{docname}.html"

    def docname(self, page: ImportedPage) -> str:
        """A page's document name in the old site."""
        return posixpath.splitext(page.source.removeprefix(self.folder))[0]

    def read(self) -> None:
        """Add the pages and other files."""
        static = self.folders_in("html_static_path")
        extra = self.folders_in("html_extra_path")
        others = []
        for source in files_in(self.site, self.folder):
            path = source.removeprefix(self.folder)
            top = next((top for top in (*extra, *static) if f"{path}/".startswith(top)), None)
            if top not in extra and _NOT_CONTENT.search(path):
                continue
            if self.is_excluded(path.removeprefix(top or "")):
                withheld.note_skipped(self.site, source, "exclude_patterns names it")
                continue
            is_source = top is None and path.endswith(self.suffixes)
            if is_source and not self.is_included(path):
                withheld.note_skipped(self.site, source, "include_patterns leaves it out")
                continue
            page = self.read_page(source) if is_source else None
            if page:
                self.describe(page)
                self.site.pages.append(page)
            if not page or path.endswith(".ipynb"):
                others.append(source)
        folders = [
            posixpath.dirname(self.docname(page))
            for page in self.site.pages
            if page.collection == "posts"
        ]
        self.post_folder = (
            f"{posixpath.commonpath(folders).partition('/')[0]}/".lstrip("/") if folders else ""
        )
        for page in self.site.pages:
            self.place(page)
        for source in others:
            path = source.removeprefix(self.folder)
            is_beside_post = self.post_folder and path.startswith(self.post_folder)
            self.site.assets[source] = Asset(
                source, self.post_path(path) if is_beside_post else path
            )

    def folders_in(self, setting: str) -> list[str]:
        """The paths that a setting lists, each with a closing slash."""
        return [folder_at(str(name)) for name in list_at(self.values, setting)]

    def is_excluded(self, path: str) -> bool:
        """Whether ``exclude_patterns`` matches a file or a folder above it."""
        above = (path[: slash.start()] for slash in re.finditer("/|$", path))
        return any(map(self.excluded, above))

    def read_page(self, source: str) -> ImportedPage | None:
        """Read Markdown, reStructuredText or a notebook. None if a notebook is unreadable."""
        if source.endswith(".ipynb"):
            notebook = Notebook(source)
            self.notebooks[notebook.page] = notebook
            return notebook.page if notebook.read(self.site) else None
        if source.endswith(".md"):
            return read_leniently(self.site, source)
        page = ImportedPage(source, source, "pages")
        try:
            text = files.read_text(self.site.root / source, MAX_PAGE_MEGABYTES)
        except InputError as error:
            self.site.note(
                source, "encoding", f"{error.problem.message}, so the file is copied unconverted"
            )
            page.is_readable = False
            return page
        if fields := _FIELDS.match(text):
            page.written = {
                str(key): str(value) or "true" for key, value in rst_fields(fields[0]).items()
            }
            page.first_line += fields[0].count("\n")
        page.data, page.body = dict(page.written), text[fields.end() if fields else 0 :]
        return page

    def describe(self, page: ImportedPage) -> None:
        """Fill in a page's new front matter.

        A post is marked by the ``post`` directive, by ``blogpost``, or by its path.
        """
        data = page.data
        marks: list[directives.Directive] = []

        def take(one: directives.Directive) -> str | None:
            if one.name == "update":
                data["updated"] = self.normalise_date(one.argument)
            if one.name != "post":
                return None
            marks.append(one)
            return one.content

        before = page.body
        page.body = directives.replace_directives(page.body, page.is_rst, take)
        for extra in marks[1:]:
            text = "a page can be only one post; move this one to a file of its own"
            self.site.note(page.source, "left_out", text, page.first_line + extra.line)
        page.first_line += before.count("\n") - page.body.count("\n")
        patterns = map(str, list_at(self.values, "blog_post_pattern"))
        is_matched = any(
            fnmatchcase(self.docname(page), posixpath.splitext(one)[0]) for one in patterns
        )
        if marks:
            data |= marks[0].options | {"date": marks[0].argument}
        if marks or "blogpost" in data or is_matched:
            page.collection = "posts"
            data["date"] = self.normalise_date(text_at(data, "date"))
            data["authors"] = (
                names_in(data, "author")
                or names_in(data, "authors")
                or names_in(self.values, "blog_default_author")
            )
            data["lang"] = (
                next(iter(names_in(data, "language")), "")
                if re.fullmatch(r"[a-z]{2}(?:[-_]\w+)?", text_at(data, "language"))
                else ""
            )
            data["link"] = text_at(data, "external_link")
        data["old_names"] = names_in(data, "redirect")
        data.pop("redirect", None)  # For other generators, it is where a page leads.
        for key in ("image", "excerpt"):  # These count pictures and paragraphs.
            if text_at(data, key).isdigit():
                del data[key]
        metadata.translate(page, [*names_in(data, "tags"), *names_in(data, "category")], _SPENT)
        if page.collection == "posts" and not data["date"]:
            withheld.withhold_page(self.site, page, "it has no date, although ABlog served it")
        elif page.is_draft:
            withheld.withhold_page(self.site, page, withheld.WAS_SERVED_AS_DRAFT)
        elif page.source.endswith(".md") and not self.reads_markdown:
            withheld.withhold_page(self.site, page, "no extension in conf.py read Markdown")

    def normalise_date(self, text: str) -> str:
        """A date in ISO form, or as written if it cannot be read."""
        text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b", "", text)
        with suppress(ValueError, re.error):
            pattern = text_at(self.values, "post_date_format") or "%b %d, %Y"
            return datetime.strptime(text, pattern).date().isoformat()
        with suppress(InputError):
            return parse_date(text).isoformat()
        return text

    def post_path(self, path: str) -> str:
        """The new path of a post, or of a file beside one."""
        return f"{BLOG}/{path.removeprefix(self.post_folder)}"

    def place(self, page: ImportedPage) -> None:
        """Give a page its old addresses and its new path."""
        name = self.docname(page)
        suffix = ".rst" if page.is_rst else ".md"
        blog = text_at(self.values, "blog_path") or "blog"
        page.urls = [self.address(one) for one in (name, *page.data["old_names"])]
        if page.collection == "posts":
            page.dest = self.post_path(name) + suffix
        elif name == blog and is_placeholder(page):
            page.dest, page.body, page.fields = BLOG_FRONT, "", {"title": "Blog"}
        else:
            page.dest = ("pages/" if name.startswith(f"{BLOG}/") else "") + name + suffix
        if notebook := self.notebooks.get(page):
            notebook.add_pictures(self.site)
