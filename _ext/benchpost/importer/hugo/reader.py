"""Find the pages, posts and other files of a Hugo site."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from benchpost.importer import metadata, withheld
from benchpost.importer.data import flag_at, list_at, mapping_at, text_at
from benchpost.importer.hugo import permalinks, publishing
from benchpost.importer.hugo.config import read_page
from benchpost.importer.hugo.mounts import language_of
from benchpost.importer.hugo.permalinks import ContentFile
from benchpost.importer.model import BLOG, BLOG_FRONT, ImportedPage

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.importer.data import Data
    from benchpost.importer.hugo.config import Language
    from benchpost.importer.hugo.mounts import Mounts
    from benchpost.importer.model import Site

_BLOG = re.compile(r"blogs?|posts?|news|articles", re.IGNORECASE)
_NO_BLOG = re.compile(r"docs?|documentation|pages?|authors?|people|team", re.IGNORECASE)


@dataclass(frozen=True)
class Sections:
    """The top folders that hold posts. "" stands for the content folder itself."""

    of_posts: tuple[str, ...] = ()
    main: str | None = None
    """The one that becomes the blog folder. The others become folders within it, and tags."""

    @classmethod
    def find(cls, pages: Iterable[tuple[str, bool]], settings: Data) -> Sections:
        """Choose the sections of posts: by the settings, by name, or else by their dated pages.

        ``pages`` has each page's path, and whether it has a date.
        """
        tops = [(top_of(path), is_dated) for path, is_dated in pages]
        sizes = Counter(top for top, _ in tops)
        dates = Counter(top for top, is_dated in tops if is_dated)
        dated = [top for top, size in sizes.most_common() if dates[top] * 2 > size]
        listed = list_at(settings, "mainsections")
        listed = listed or list_at(mapping_at(settings, "params"), "mainsections")
        named = [
            top
            for top, _ in sizes.most_common()
            if _BLOG.fullmatch(top) or (top in listed and top in dated)
        ]
        found = named or [top for top in dated if top and not _NO_BLOG.fullmatch(top)]
        # Hugo's own template dates every new page, so a few at the top are no blog yet.
        found = found or [""] * ("" in dated and dates[""] > 3)
        is_first = found and (len(found) == 1 or _BLOG.fullmatch(found[0]))
        return cls(tuple(found), found[0] if is_first else None)

    def tag_of(self, path: str) -> str:
        """The tag that stands for the section of a post, or ""."""
        return top if (top := top_of(path)) in self.of_posts and top != self.main else ""

    def new_path(self, path: str, top: str) -> str:
        """Where a file of the section ``top`` goes."""
        if top in self.of_posts:
            path = posixpath.join(BLOG, path.removeprefix(f"{top}/") if top == self.main else path)
        return path if top in self.of_posts and top.lower() != BLOG else in_lower_folder(path)


def top_of(path: str) -> str:
    """The top folder of a path, or ""."""
    return path.partition("/")[0] if "/" in path else ""


def in_lower_folder(path: str) -> str:
    """A path with its folders in lower case.

    Hugo's addresses are in lower case, and on macOS the two spellings would be one file.
    """
    folder, name = posixpath.split(path)
    return posixpath.join(folder.lower(), name)


_PAGE = re.compile(r"(.*)\.(?:md|markdown|mdown|html?)", re.IGNORECASE)
_OTHER_FORMATS = (".adoc", ".asciidoc", ".org", ".rst", ".pdc", ".pandoc", ".gotmpl")
_LEAF_INDEX = re.compile(r"/index\.(?:[\w-]+\.)?(?:md|markdown|mdown)$")
_COVER = re.compile(r"(?:feature|cover|thumb)[^/]*\.(?:png|jpe?g|webp|svg)", re.IGNORECASE)
_SPENT = re.compile(
    r"url|slug|aliases|layout|type|weight|menus?|linktitle|cascade|outputs|resources|headless|_?build"
    r"|sitemap|markup|(?:publish|pub|expiry|unpublish)date|published|lastmod|modified|draft|translationkey"
    r"|math|katex|mathjax|mermaid|toc\w*|(?:show|hide|disable|display)_?\w+|comments|series|cover"
)


class Reader:
    """Adds to the site what Hugo would read from its content folders."""

    def __init__(self, site: Site, mounts: Mounts, languages: list[Language]) -> None:
        self.site = site
        self.mounts = mounts
        self.languages = [one for one in languages if not one.is_disabled]
        self.all_languages = languages
        self.contents: list[ContentFile] = []
        self.resources: list[tuple[str, str, Language]] = []
        self.places: set[str] = set()
        self.aliases: set[str] = set()
        self.sections = Sections()

    def read(self) -> None:
        """Add the pages and the files beside them."""
        files = self.files()
        for language in self.all_languages:
            self.read_files(language, files[language.code])
        self.contents.sort(key=lambda one: not one.language.is_default)
        pages = (one for one in self.contents if one.kind != "section")
        dated = ((one.path, bool(publishing.find_date(one))) for one in pages)
        self.sections = Sections.find(dated, self.languages[0].settings)
        self.add_missing_sections()
        sections = [one for one in self.contents if one.kind == "section"]
        written = {(one.language.code, one.path): one.page.written for one in sections}
        for content in self.contents:
            paths = (content.path, *_folders_above(content.path), "")
            holders = [written.get((content.language.code, path), {}) for path in paths]
            inherited = publishing.inherited_front_matter(
                content, [*holders, content.language.settings]
            )
            content.page.data = inherited | content.page.data
            self.describe(content)
            self.place(content, {one.path for one in sections})
            publishing.apply_rules(self.site, content)
        bundles: dict[str, list[ContentFile]] = defaultdict(list)
        for content in (one for one in self.contents if one.kind != "page"):
            bundles[content.path].append(content)
        for source, path, language in self.resources:
            self.add_resource(source, path, language, bundles)

    def files(self) -> dict[str, dict[str, str]]:
        """By language, the source of each path in the content folder."""
        codes = [one.code for one in self.all_languages]
        owners = {one.content: one.code for one in reversed(self.all_languages)}
        usual = [{"source": folder, "lang": code} for folder, code in owners.items()]
        found: dict[str, dict[str, str]] = {code: {} for code in codes}
        seen = set()
        # One language's folder may lie within another's.
        mounts = self.mounts.at("content") or sorted(usual, key=lambda one: -len(one["source"]))
        for mount in mounts:
            files = found.get(language_of(mount) or codes[0], {})
            for source, path in self.mounts.files(mount):
                if source not in seen:
                    seen.add(source)
                    files.setdefault(path, source)
        return found

    def read_files(self, language: Language, files: dict[str, str]) -> None:
        """Sort the files of one content folder into pages and resources."""
        by_code = {one.code: one for one in self.all_languages}
        bundles = {posixpath.dirname(path) for path in files if _LEAF_INDEX.search(path)}
        for path, source in files.items():
            stem, suffix = posixpath.splitext(path)
            own = by_code.get(posixpath.splitext(stem)[1][1:].lower())
            stem, own = (posixpath.splitext(stem)[0], own) if own else (stem, language)
            folder, name = posixpath.split(stem)
            if own.is_disabled:
                withheld.exclude(self.site, source, "its language is disabled")
                continue
            if name.startswith("#") or path.endswith("~"):
                withheld.exclude(self.site, source, "Hugo ignores an editor's backups")
                continue
            is_plain_html = "htm" in suffix and not _has_header(self.site, source)
            is_page = _PAGE.fullmatch(path) and not is_plain_html
            above = _folders_above(folder if name == "index" else path)
            is_in_bundle = not bundles.isdisjoint(above)
            if not is_page or is_in_bundle:
                self.resources.append((source, path, language))
                if is_page or source.endswith(_OTHER_FORMATS):
                    withheld.withhold_file(self.site, source, "Hugo never served a page's source")
                continue
            is_section = name == "_index" or stem == "index"
            kind = "section" if is_section else "bundle" if name == "index" else "page"
            page = read_page(self.site, source)
            self.contents.append(ContentFile(page, own, stem if kind == "page" else folder, kind))

    def add_missing_sections(self) -> None:
        """Add the home page and top sections that have no ``_index``, as Hugo does."""
        known = {(one.language.code, one.path) for one in self.contents}
        if (self.languages[0].code, "") not in known:
            self.contents.append(
                ContentFile(ImportedPage(collection="pages"), self.languages[0], "", "section")
            )
        for one in list(self.contents):
            top, _, rest = one.path.partition("/")
            if rest and (one.language.code, top) not in known:
                known.add((one.language.code, top))
                page = ImportedPage(
                    collection="pages", data={"title": top.replace("-", " ").capitalize()}
                )
                self.contents.append(replace(one, page=page, path=top, kind="section"))

    def files_beside(self, page: str) -> list[str]:
        """The paths, from a page's folder, of the files in it that are no pages."""
        folder = posixpath.dirname(page) + "/"
        sources = (source for source, _, _ in self.resources if source.startswith(folder))
        return [source.removeprefix(folder) for source in sources]

    def resource_named(self, page: str, name: str) -> str:
        """A name as the file beside a page spells it, for Hugo ignores its case."""
        names = self.files_beside(page)
        return (
            name if name in names else {one.lower(): one for one in names}.get(name.lower(), name)
        )

    def describe(self, content: ContentFile) -> None:
        """Fill in a page's new front matter."""
        page, settings = content.page, content.language.settings
        data = page.data
        data["date"] = publishing.find_date(content)
        data["updated"] = text_at(data, "lastmod") or text_at(data, "modified")
        featured = (one for one in list_at(data, "resources") if "featured" in text_at(one, "name"))
        images = [
            *list_at(data, "images"),
            *(self.resource_named(page.source, text_at(one, "src")) for one in featured),
        ]
        if content.kind == "bundle":  # Themes find these by name.
            images += filter(_COVER.fullmatch, self.files_beside(page.source))
        data.setdefault("image", next((one for one in images if "*" not in one), ""))
        keys = [
            key
            for key in (*permalinks.taxonomies(settings), "tags", "categories")
            if "author" not in key
        ]
        tags = [tag for key in keys for tag in list_at(data, key) if isinstance(tag, str)]
        if self.is_post(content):
            tags.append(self.sections.tag_of(content.path))
        if self.is_post(content) and not (data.get("author") or data.get("authors")):
            data["author"] = text_at(settings, "params", "author") or text_at(
                settings, "params", "author", "name"
            )
        metadata.translate(page, tags, _SPENT)
        if not publishing.is_listed(data) or flag_at(data, "toc_hide"):
            data["nav_exclude"] = "true"
        if not content.language.is_default:
            page.fields["lang"] = content.language.code

    def is_post(self, content: ContentFile) -> bool:
        """Whether a page is listed and lies in a section of posts."""
        is_listed = publishing.is_listed(content.page.data)
        top = top_of(content.path)
        is_dated = top or publishing.find_date(content)
        return bool(
            top in self.sections.of_posts and content.kind != "section" and is_listed and is_dated
        )

    def place(self, content: ContentFile, sections: set[str]) -> None:
        """Give a page its old addresses and its new path, and add it to the site."""
        page, language = content.page, content.language
        url = permalinks.address(content, sections)
        folder = posixpath.dirname(url.rstrip("/"))
        aliases = (str(alias) for alias in list_at(page.data, "aliases") if "://" not in alias)
        page.urls = [url]
        for alias in (_alias(posixpath.join(folder, one)) for one in aliases):
            # Newer versions put the language before a path from the root, and older ones do not.
            if not alias.startswith(f"{language.prefix}/"):
                page.urls.append(language.prefix + alias)
            if language.is_default or alias not in self.aliases:
                page.urls.append(alias)
                self.aliases.add(alias)
        if language.is_default and not content.path:
            page.urls = ["/", *page.urls, *([f"/{language.code}/"] * (len(self.languages) > 1))]
        name = content.path if content.kind == "page" else posixpath.join(content.path, "index")
        if self.is_post(content):
            page.collection = "posts"
            suffix = ".md" if language.is_default else f".{language.code}.md"
            page.dest = self.sections.new_path(name, top_of(content.path)) + suffix
        elif language.is_default and content.path and content.path == self.sections.main:
            page.dest = BLOG_FRONT
        else:
            name = in_lower_folder(name if language.is_default else f"{language.code}/{name}")
            page.dest = f"pages/{name}.md" if name.startswith(f"{BLOG}/") else f"{name}.md"
        self.site.pages.append(page)

    def add_resource(
        self, source: str, path: str, language: Language, bundles: dict[str, list[ContentFile]]
    ) -> None:
        """Add a file that is no page. In a bundle, it was served below the bundle's address."""
        nearest = next(filter(None, map(bundles.get, (*_folders_above(path), ""))))
        owner = next((one for one in nearest if one.language is language), nearest[0])
        if reason := owner.path and publishing.reason_to_withhold_files(owner):
            withheld.withhold_file(self.site, source, reason)
        url, dest = f"{language.prefix}/{path}", self.sections.new_path(path, top_of(path))
        if is_in_bundle := owner.kind == "bundle":
            inner = path.removeprefix(f"{owner.path}/")
            url = f"{owner.page.urls[0].removesuffix('.html').rstrip('/')}/{inner}"
            url = posixpath.normpath("/" + url.lstrip("/"))
            dest = posixpath.join(posixpath.dirname(owner.page.dest), inner)
        if not language.is_default and (not is_in_bundle or dest in self.places):
            dest = f"{language.code}/{dest}"
        self.places.add(dest)
        if source.endswith(_OTHER_FORMATS):
            self.site.note(source, "left_out", f"it is no page now; make {dest} into Markdown")
        self.site.add_file(source, dest, url)


def _has_header(site: Site, source: str) -> bool:
    return (site.read_text(source) or "").startswith(("---", "+++"))


def _folders_above(path: str) -> list[str]:
    """The nearest first."""
    return [path[: slash.start()] for slash in re.finditer("/", path)][::-1]


def _alias(path: str) -> str:
    path = posixpath.normpath(path)
    return path if path.endswith(".html") else path.rstrip("/") + "/"
