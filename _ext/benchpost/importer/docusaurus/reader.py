"""Find the posts, docs, pages and other files of a Docusaurus site, with their addresses."""

from __future__ import annotations

import posixpath
import re
import unicodedata
from typing import TYPE_CHECKING

from benchpost.importer import metadata, withheld
from benchpost.importer.data import first_text, flag_at, list_at, mapping_at, text_at
from benchpost.importer.model import ImportedPage
from benchpost.importer.sources import files_in, folder_at, load_optional_yaml

if TYPE_CHECKING:
    from benchpost.importer.data import Data
    from benchpost.importer.docusaurus.config import ContentPlugin
    from benchpost.importer.model import Site

_DATED = re.compile(r"(.*?)(\d{4})[-/](\d\d?)[-/](\d\d?)[-/]?(.*?)(?:/index)?")
_NUMBER = re.compile(r"(?<![^/])(?!\d+[-_.]\d)(\d+)\s*[-_.]+\s*(?=[^-_.\s])")
_CODE = re.compile(r"\.(?:[jt]sx?|s?css)$")
_SPENT = re.compile(
    r"id|slug|sidebar_\w+|displayed_sidebar|pagination_\w+|hide_\w+|toc_\w+|custom_edit_url|draft"
    r"|unlisted|last_update|author_\w+|author[A-Z]\w+|wrapperClassName|title_meta|mdx"
)


def without_numbers(path: str) -> str:
    """A doc's path without the numbers that only order it."""
    return _NUMBER.sub("", path)


class Reader:
    """Reads the folder of one plugin in one language. ``locale`` is "" for the default."""

    def __init__(
        self, site: Site, root: str, content: ContentPlugin, locale: str, slash: str
    ) -> None:
        self.site = site
        self.content = content
        self.locale = locale
        self.slash = slash
        own = f"i18n/{locale}/{content.translations_folder}" if locale else content.path
        self.folder = folder_at(root, own)
        self.original_folder = folder_at(root, content.path)
        self.prefix = f"/{locale}" if locale else ""
        self.pages: list[ImportedPage] = []
        self.categories: list[ImportedPage] = []
        self.top = ""
        self.ids: dict[str, ImportedPage] = {}
        self.tags = load_optional_yaml(site, f"{self.folder}tags.yml")
        self.authors_file = self.folder + (
            text_at(content.options, "authorsMapPath") or "authors.yml"
        )

    def read(self, top: str) -> None:
        """Add the folder's pages and files. ``top`` is the new folder with a slash, or ""."""
        self.top = top
        for source in files_in(self.site, self.folder):
            path = source.removeprefix(self.folder)
            stem, suffix = posixpath.splitext(path)
            is_component = self.content.kind == "pages" and _CODE.search(path)
            is_page = suffix in (".md", ".mdx") or (is_component and "css" not in suffix)
            if is_page and not self.content.reads(path):
                reason = 'it is a partial, or "include" or "exclude" leaves it out'
                withheld.exclude(self.site, source, reason)
            elif is_page and self.locale and not self.site.holds(self.original_folder + path):
                withheld.exclude(self.site, source, "it translates no page")
            elif is_page and is_component:
                self.read_component(source, stem)
            elif is_page:
                self.read_page(source, stem)
            elif posixpath.basename(stem) == "_category_" and not self.locale:
                self.read_category(source, posixpath.dirname(stem))
            elif not is_component and source not in (self.authors_file, f"{self.folder}tags.yml"):
                self.site.add_file(source, self.new_path(path), "")
        self.add_categories()

    def all_pages(self) -> list[ImportedPage]:
        """The pages, and those that list a category."""
        return [*self.pages, *(one for one in self.categories if one in self.site.pages)]

    def new_path(self, path: str) -> str:
        """The new path for a path in the plugin's folder."""
        path = self.top + (without_numbers(path) if self.content.kind == "docs" else path)
        return f"{self.locale}/{path}" if self.locale else path

    def address(self, path: str) -> str:
        """The old address for a path below the plugin's route."""
        url = re.sub("/+", "/", f"{self.prefix}{self.content.route}/{path}")
        return {"true": url.rstrip("/") + "/", "false": url.rstrip("/") or "/"}.get(self.slash, url)

    def read_page(self, source: str, stem: str) -> None:
        """Add a post, doc or page in Markdown."""
        page = self.site.read_page(source, "pages")
        data = page.data
        data["updated"] = text_at(data, "last_update", "date")
        page.dest = f"{self.new_path(stem)}.md"
        if self.content.kind == "blog":
            path = self.place_post(page, stem)
        elif self.content.kind == "docs":
            path = self.place_doc(page, stem)
        else:
            path = text_at(data, "slug") or re.sub("(?:^|/)index$", "/", stem)
        page.urls = [self.address(path)]
        metadata.translate(page, [label for label, _ in self.tags_of(page)], _SPENT)
        if flag_at(data, "draft"):
            withheld.withhold_page(self.site, page, withheld.IS_DRAFT)
        elif flag_at(data, "unlisted"):
            withheld.withhold_page(self.site, page, "it is unlisted, which no page can be now")
        elif self.content.has_unknown_patterns:
            reason = 'its plugin\'s "include" or "exclude" cannot be worked out'
            withheld.withhold_page(self.site, page, reason)
        if self.content.kind == "pages":
            data["nav_exclude"] = "true"
        if self.locale:
            page.fields["lang"] = self.locale
        self.pages.append(page)
        self.site.pages.append(page)

    def place_post(self, page: ImportedPage, stem: str) -> str:
        """Give a post its new path, date and authors. Returns its path below the route."""
        data = page.data
        page.collection = "posts"
        name = f"{stem}-post" if stem in ("index", "README") else stem
        page.dest = self.top + name + (f".{self.locale}" if self.locale else "") + ".md"
        if isinstance(data.get("author"), str) and "authors" not in data:
            data["authors"] = [
                {"name": data["author"], "url": first_text(data, "author_url", "authorURL")}
            ]
        if isinstance(listed := data.get("authors"), list):
            data["authors"] = [text_at(one, "key") or one for one in listed]
        path = stem.removesuffix("/index")
        if dated := _DATED.fullmatch(stem):
            folder, year, month, day, rest = dated.groups()
            data.setdefault("date", f"{year}-{month.zfill(2)}-{day.zfill(2)}")
            path = f"{year}/{month}/{day}/{folder}{rest}"
        return text_at(data, "slug") or path

    def place_doc(self, page: ImportedPage, stem: str) -> str:
        """Give a doc its id and position. Returns its path below the route."""
        data = page.data
        if position := _NUMBER.match(posixpath.basename(stem)):
            data.setdefault("sidebar_position", position[1])
        folder, name = posixpath.split(without_numbers(stem))
        identifier = posixpath.join(folder, text_at(data, "id") or name)
        self.ids[identifier] = page
        is_index = name.lower() in ("index", "readme", posixpath.basename(folder).lower())
        dest = self.new_path(posixpath.join(folder, "index.md"))
        if is_index and (name == "index" or not self.site.page_at(dest)):
            page.dest = dest
        if slug := text_at(data, "slug"):
            return posixpath.normpath(posixpath.join(f"/{folder}", slug)) + "/" * slug.endswith("/")
        return f"{folder}/" if is_index else identifier

    def read_category(self, source: str, folder: str) -> None:
        """Read a ``_category_`` file, which titles and orders a folder, and may list it."""
        values = load_optional_yaml(self.site, source)
        title = text_at(values, "label") or without_numbers(posixpath.basename(folder))
        category = ImportedPage(source, self.new_path(posixpath.join(folder, "index.md")), "pages")
        category.data = {
            "sidebar_position": text_at(values, "position"),
            "label": text_at(values, "label"),
        }
        category.fields = {"title": title}
        link = mapping_at(values, "link")
        if text_at(link, "type") == "generated-index":
            category.urls = [
                self.address(text_at(link, "slug") or f"category/{heading_slug(title)}")
            ]
            category.body = text_at(link, "description")
        self.categories.append(category)

    def read_component(self, source: str, stem: str) -> None:
        """Add an empty page that keeps the address of a page in React."""
        page = ImportedPage(
            source, f"{self.new_path(stem)}.md", "pages", data={"nav_exclude": "true"}
        )
        page.urls = [self.address(re.sub("(?:^|/)index$", "/", stem))]
        if stem != "index":
            page.fields["title"] = (
                posixpath.basename(stem.removesuffix("/index")).replace("-", " ").capitalize()
            )
        self.site.pages.append(page)
        self.site.note(
            source, "left_out", f"this page is a program; write what it showed in {page.dest}"
        )

    def add_categories(self) -> None:
        """Give each folder of docs a front page, since the sidebar showed it as a category."""
        by_dest = {page.dest: page for page in self.pages}
        known = {page.dest: page for page in self.categories}
        for page in self.pages if self.content.kind == "docs" else ():
            folder = posixpath.dirname(page.source.removeprefix(self.folder))
            while folder:
                dest, name = self.new_path(f"{folder}/index.md"), posixpath.basename(folder)
                position = number[1] if (number := _NUMBER.match(name)) else ""
                made = known.setdefault(
                    dest,
                    ImportedPage(
                        dest=dest, collection="pages", fields={"title": without_numbers(name)}
                    ),
                )
                made.data["sidebar_position"] = text_at(made.data, "sidebar_position") or position
                folder = posixpath.dirname(folder)
        for dest, category in known.items():
            if index := by_dest.get(dest):
                index.data["sidebar_position"] = category.data["sidebar_position"]
                label = text_at(category.data, "label")
                index.data["sidebar_label"] = label or text_at(index.data, "sidebar_label")
                index.urls += category.urls
            else:
                self.site.pages.append(category)
                folder = f"{posixpath.dirname(dest)}/"
                if not any(one.dest.startswith(folder) for one in self.pages if not one.is_draft):
                    withheld.withhold_page(self.site, category, "its folder has no published page")

    def tags_of(self, page: ImportedPage) -> list[tuple[str, str]]:
        """Each tag's label, and its path below the list of tags."""
        found = []
        for tag in list_at(page.data, "tags"):
            details: Data = tag if isinstance(tag, dict) else mapping_at(self.tags, str(tag))
            key = tag if isinstance(tag, str) else ""
            if label := text_at(details, "label") or key:
                found.append((label, text_at(details, "permalink") or kebab_case(key or label)))
        return found


def kebab_case(text: str) -> str:
    """Lodash's ``kebabCase``: ``gRPC2Web`` is ``g-rpc-2-web``."""
    text = re.sub("['’\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    words = re.findall(
        r"\d*(?:1st|2nd|3rd|[04-9]th)\b|\d+|[A-Z]+(?![a-z])|[A-Z]?[^\W\dA-Z_]+", text
    )
    return unicodedata.normalize("NFC", "-".join(words).lower())


def heading_slug(text: str) -> str:
    """The slug that Docusaurus made of a category's title."""
    return re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
