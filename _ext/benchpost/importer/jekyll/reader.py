"""Find the pages, posts, collections and files of a Jekyll site, with their front matter."""

from __future__ import annotations

import codecs
import posixpath
import re
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost.importer import metadata, withheld
from benchpost.importer.data import deep_merge, flag_at, list_at, mapping_at, text_at
from benchpost.importer.jekyll.permalinks import (
    DATED_NAME,
    date_in_name,
    document_urls,
    list_words,
    page_url,
    static_url,
)
from benchpost.importer.model import BLOG, Asset, is_future
from benchpost.importer.sources import strip_underscores, walk

if TYPE_CHECKING:
    from benchpost.importer.data import Data
    from benchpost.importer.jekyll.config import Config
    from benchpost.importer.model import ImportedPage, Site

_POST_FOLDERS = ("_posts", "_drafts")
_FEED = re.compile(r"(?:feed|atom|rss|index)\.xml")
_OTHER_FORMATS = (".ipynb", ".adoc", ".asciidoc", ".textile", ".org", ".rst")
# GitHub Pages renders Markdown that has no front matter, but for these.
_ABOUT_THE_REPOSITORY = re.compile(
    r"(?:readme|licen[cs]e|copying|code_of_conduct|contributing|\w+_template)\.\w+", re.IGNORECASE
)


class Reader:
    """Adds to the site what Jekyll would read, each with its old address and new path."""

    def __init__(self, site: Site, config: Config) -> None:
        self.site = site
        self.config = config
        shelf = config.text("collections_dir").strip("/")
        self.shelf = f"{shelf}/" if shelf else ""
        self.collections = {f"{self.shelf}_{name}": name for name in config.collections}

    def read(self) -> None:
        """Add the pages and other files."""
        if self.config.zone is None:
            text = "the time zone is unknown, so old addresses assume UTC; check their days"
            self.site.note(self.config.path, "setting", text)
        for source in walk(self.site, self.config.folder, self.accepts):
            path = source.removeprefix(self.config.folder)
            inner = path.removeprefix(self.shelf)
            top = self.shelf + inner.partition("/")[0]
            if posts := re.fullmatch(r"(.*?/|)(_posts|_drafts)/(.+)", inner):
                self.read_post(source, *posts.groups())
            elif path.startswith(f"{top}/") and top in self.collections:
                self.read_document(source, self.collections[top], inner.partition("/")[2])
            else:
                self.read_page(source, path)

    def accepts(self, source: str) -> bool:
        """Whether Jekyll reads a file or folder. One that the site withholds is excluded."""
        path = source.removeprefix(self.config.folder)
        name = self.collections.get(path)
        is_posts = posixpath.basename(path) in _POST_FOLDERS
        if name or is_posts or f"{path}/" == self.shelf or self.config.reads(path):
            return True
        if self.config.excludes(path):
            withheld.exclude(self.site, source, '"exclude" names it')
        elif path.startswith(f"{BLOG}/_"):  # It would be read as a post written for GitHub.
            withheld.exclude(self.site, source, "its name starts with an underscore")
        return False

    def is_markdown(self, source: str) -> bool:
        """Whether a file has one of the site's Markdown suffixes."""
        return source.lower().endswith(self.config.markdown_suffixes)

    def is_page(self, source: str) -> bool:
        """Whether a file is Markdown, or HTML with front matter."""
        is_html = source.lower().endswith((".html", ".htm"))
        return self.is_markdown(source) or (is_html and self.has_header(source))

    def has_header(self, source: str) -> bool:
        """Whether a file starts with front matter."""
        with (self.site.root / source).open("rb") as file:
            return file.readline(80).removeprefix(codecs.BOM_UTF8).rstrip() == b"---"

    def is_feed(self, source: str) -> bool:
        """Whether a template made an RSS or Atom feed."""
        if _FEED.fullmatch(posixpath.basename(source)):
            return True
        is_xml = source.endswith((".xml", ".atom", ".rss"))
        return is_xml and bool(re.search(r"<(?:rss|feed)\b", self.site.read_text(source) or ""))

    def add_file(self, source: str, dest: str, url: str, collection: str = "") -> None:
        """Add a static file or a feed's template. Any other template is reported."""
        if not self.has_header(source):
            self.site.assets[source] = Asset(source, dest, url)
            path = source.removeprefix(self.config.folder).removeprefix(self.shelf)
            if not flag_at(self.config.defaults(path, collection), "published", default=True):
                withheld.withhold_file(self.site, source, "its defaults say 'published: false'")
        elif url and self.is_feed(source):
            feed = self.site.read_page(source, "pages")
            self.site.feeds["/" + (text_at(feed.data, "permalink") or url).lstrip("/")] = feed.body
        elif url != "/sitemap.xml":  # The new site has its own.
            text = "a template, or a page in neither Markdown nor HTML; redo it if you need it"
            self.site.note(source, "left_out", text)

    def read_post(self, source: str, above: str, folder: str, path: str) -> None:
        """Add a file of ``_posts`` or ``_drafts``, whose path is ``above + folder/path``."""
        collection = folder[1:]
        dest = f"{BLOG}/{strip_underscores(above + path)}"
        if not self.is_page(source):
            self.add_file(source, dest, "")
            if source.endswith(_OTHER_FORMATS) and source in self.site.assets:
                self.site.note(source, "left_out", f"it is no post now; make {dest} into Markdown")
            return
        page = self.site.read_page(source, collection)
        defaults = self.config.defaults(f"{above}{folder}/{path}", collection)
        # Unlike any other key, the categories of the path, the defaults and the page add up.
        page.data = deep_merge(defaults, page.written)
        page.data["categories"] = [
            *filter(None, above.split("/")),
            *list_words(defaults, "", "categories"),
            *list_words(page.data, "category", "categories"),
        ]
        page.dest = dest
        if collection == "posts" and DATED_NAME.match(posixpath.basename(path)):
            page.urls = document_urls(self.config, collection, path, page.data)
        elif collection == "posts":
            page.collection = "drafts"
        self.site.pages.append(page)

    def read_document(self, source: str, collection: str, path: str) -> None:
        """Add a file of a collection."""
        dest = f"{collection}/{strip_underscores(path)}"
        has_output = flag_at(self.config.collections[collection], "output")
        if not self.is_page(source):
            if has_output:
                self.add_file(source, dest, static_url(self.config, collection, path), collection)
            return
        page = self.site.read_page(source, collection)
        defaults = self.config.defaults(f"_{collection}/{path}", collection)
        page.data = deep_merge(defaults, page.written)
        if has_output:
            page.dest, page.urls = dest, document_urls(self.config, collection, path, page.data)
        (self.site.pages if has_output else self.site.data_documents).append(page)

    def read_page(self, source: str, path: str) -> None:
        """Add a file that is in no collection."""
        if not self.is_page(source):
            self.add_file(source, strip_underscores(path), f"/{path}")
            return
        folder, name = posixpath.split(path)
        is_plain = not self.has_header(source)
        if is_plain and path.startswith(f"{BLOG}/"):
            return  # A GitHub post, which is read with the others.
        if is_plain and name.lower().startswith("readme.") and not self.has_index(source):
            path = posixpath.join(folder, "index.md")
        elif is_plain and not folder and _ABOUT_THE_REPOSITORY.fullmatch(name):
            return
        page = self.site.read_page(source, "pages")
        page.data = deep_merge(self.config.defaults(path, "pages"), page.written)
        page.dest, page.urls = strip_underscores(path), [page_url(self.config, path, page.data)]
        if text_at(page.data, "permalink") == "/404.html" or path.startswith("404."):
            self.site.note(source, "left_out", "the host's own page answers for a missing address")
        else:
            self.site.pages.append(page)

    def has_index(self, source: str) -> bool:
        """Whether a file's folder has an index page."""
        return any((self.site.root / source).parent.glob("index.*"))


_SPENT = re.compile(
    r"layout|permalink|slug|published|hidden|render_with_liquid|excerpt_separator|toc(?:_\w+)?|nav_\w+|(?:grand_)?parent|ancestor|order"
    r"|has_(?:children|toc)|sidebar|classes|author_profile|read_time|comments|share|related"
    r"|show_date|math|mathjax|mermaid|icon|media_subpath|img_path|collection|entries_layout"
    r"|nav|dropdown|children"
)
_PEOPLE = ("authors", "contributors", "committers", "members", "people", "staff", "team")
_KEY_OF_PERSON = re.compile(r"id|\w+(?:Id|_id)|key|short_?name|username|login|handle|github")


def translate_front_matter(site: Site, page: ImportedPage, config: Config) -> None:
    """Fill in a page's new front matter, and add its aliases to its addresses."""
    data = page.data
    if isinstance(data.get("redirect_to"), list):  # The plugin takes the first.
        data["redirect_to"] = page.written["redirect_to"] = next(iter(data["redirect_to"]), "")
    # Jekyll split at spaces only, but whoever wrote commas meant them.
    listed = text_at(data, "tags")
    tags = listed.split(",") if "," in listed else list_words(data, "tag", "tags")
    metadata.translate(page, [*tags, *list_words(data, "category", "categories")], _SPENT)
    if page.collection in ("posts", "drafts"):
        _name_and_date(page)
    if reason := _reason_to_withhold(page, config):
        withheld.withhold_page(site, page, reason)
    page.is_unlisted = flag_at(data, "hidden")
    if separator := config.text("excerpt_separator"):
        data.setdefault("excerpt_separator", separator)
    aliases = (url for url in list_at(data, "redirect_from") if isinstance(url, str))
    page.urls += [url if "://" in url else "/" + unquote(url).lstrip("/") for url in aliases]


def _reason_to_withhold(page: ImportedPage, config: Config) -> str:
    if page.collection == "drafts" and "_drafts/" not in page.source:
        return "Jekyll ignores a post with no date in its name"
    if page.collection == "drafts" or not flag_at(page.data, "published", default=True):
        return withheld.IS_DRAFT
    if page.is_draft:
        return withheld.WAS_SERVED_AS_DRAFT
    if page.collection == "posts":  # The build itself holds one back until its date.
        is_hidden = flag_at(page.data, "hidden")
        return "it is hidden, and no post can be unlisted" if is_hidden else ""
    if page.collection == "pages" or not page.dest or flag_at(config.values, "future"):
        return ""
    dated = DATED_NAME.fullmatch(posixpath.basename(page.source))
    date = text_at(page.data, "date") or (date_in_name(dated) if dated else "")
    return "its date is still to come" if is_future(date) else ""


def _name_and_date(page: ImportedPage) -> None:
    stem = posixpath.splitext(posixpath.basename(page.source))[0]
    dated = DATED_NAME.fullmatch(stem)
    if dated:
        page.fields.setdefault("date", date_in_name(dated))
    if "title" not in page.fields and not re.match(r"\s*(?:# |<h1|.+\n=+\n)", page.body):
        name = dated[2] if dated else stem
        page.fields["title"] = " ".join(word.capitalize() for word in name.split("-"))


def read_authors(site: Site, config: Config, data_files: Data) -> Data:
    """The content of ``authors.yml``: the listed authors, and whoever else a page names by key."""
    listed = mapping_at(data_files, "authors") or mapping_at(config.values, "authors")
    people = [
        page.data for page in [*site.pages, *site.data_documents] if page.collection in _PEOPLE
    ]
    by_key: Data = {}
    for name in _PEOPLE:
        by_key |= mapping_at(data_files, name)
        people += [entry for entry in list_at(data_files, name) if isinstance(entry, dict)]
    for entry in people:
        keys = (text_at(entry, key) for key in entry if _KEY_OF_PERSON.fullmatch(key))
        by_key |= dict.fromkeys(keys, entry)
    named = (key for page in site.pages for key in list_at(page.fields, "authors"))
    used = {key: by_key[key] for key in map(str, named) if text_at(by_key, key, "name")}
    folder = config.special_folder("data")
    sources = (f"{folder}/{path.name}" for path in (site.root / folder).glob("authors.*"))
    return metadata.convert_authors(site, min(sources, default=config.path), used | listed)
