"""Find the pages, posts and other files of a Hugo site."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from benchpost.importer import listings, metadata
from benchpost.importer.hugo import permalinks
from benchpost.importer.hugo.config import read_page
from benchpost.importer.hugo.mounts import language_of
from benchpost.importer.hugo.permalinks import Content
from benchpost.importer.hugo.sections import Sections, in_lower_folder, top_of
from benchpost.importer.model import BLOG, BLOG_FRONT, Page, flag_at, list_at, mapping_at, text_at

if TYPE_CHECKING:
    from benchpost.importer.hugo.config import Language
    from benchpost.importer.hugo.mounts import Mounts
    from benchpost.importer.model import Data, Site

_PAGE = re.compile(r"(.*)\.(?:md|markdown|mdown|html?)", re.IGNORECASE)
_OTHER_FORMATS = (".adoc", ".asciidoc", ".org", ".rst", ".pdc", ".pandoc", ".gotmpl")
_DATED_NAME = re.compile(r"(\d{4}-\d\d-\d\d)[-_ ]*(.*)")
_COVER = re.compile(r"(?:feature|cover|thumb)[^/]*\.(?:png|jpe?g|webp|svg)", re.IGNORECASE)
_SPENT = re.compile(
    r"url|slug|aliases|layout|type|weight|menus?|linktitle|cascade|outputs|resources|headless|_?build"
    r"|sitemap|markup|(?:publish|pub|expiry)date|published|lastmod|modified|draft|translationkey"
    r"|math|katex|mathjax|mermaid|toc\w*|(?:show|hide|disable|display)_?\w+|comments|series|cover"
)


class Reader:
    def __init__(self, site: Site, mounts: Mounts, languages: list[Language]) -> None:
        self.site = site
        self.mounts = mounts
        self.languages = languages
        self.contents: list[Content] = []
        self.resources: list[tuple[str, str, Language]] = []
        self.places: set[str] = set()
        self.aliases: set[str] = set()
        self.sections = Sections()

    def read(self) -> None:
        files = self.files()
        for language in self.languages:
            self.read_files(language, files[language.code])
        self.contents.sort(key=lambda one: not one.language.is_default)
        pages = (one for one in self.contents if one.kind != "section")
        dated = ((one.path, bool(_date(one))) for one in pages)
        self.sections = Sections.find(dated, self.languages[0].settings)
        self.add_missing_sections()
        sections = {one.path: one.page for one in reversed(self.contents) if one.kind == "section"}
        for content in self.contents:
            content.page.data = _cascaded(content, sections) | content.page.data
            self.describe(content)
            self.place(content, set(sections))
        bundles: dict[str, list[Content]] = defaultdict(list)
        for content in (one for one in self.contents if one.kind == "bundle"):
            bundles[content.path].append(content)
        for source, path, language in self.resources:
            self.add_resource(source, path, language, bundles)

    def files(self) -> dict[str, dict[str, str]]:
        """By language, the source of each path in the content folder."""
        codes = [one.code for one in self.languages]
        owners = {one.content: one.code for one in reversed(self.languages)}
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
        by_code = {one.code: one for one in self.languages}
        bundles = {posixpath.dirname(p) for p in files if re.search(r"/index\.(?:[\w-]+\.)?md$", p)}
        for path, source in files.items():
            named = _PAGE.fullmatch(path)
            if not named or ("htm" in path[named.end(1) :] and not _has_header(self.site, source)):
                self.resources.append((source, path, language))
                continue
            stem, _, code = named[1].rpartition(".")
            stem, own = (
                (stem, by_code[code.lower()]) if code.lower() in by_code else (named[1], language)
            )
            folder, name = posixpath.split(stem)
            if name != "index" and not bundles.isdisjoint(_folders_above(path)):
                self.resources.append((source, path, language))
                continue
            is_section = name == "_index" or stem == "index"
            kind = "section" if is_section else "bundle" if name == "index" else "page"
            page = read_page(self.site, source)
            self.contents.append(Content(page, own, stem if kind == "page" else folder, kind))

    def add_missing_sections(self) -> None:
        """Hugo gives each top folder a page, whether or not it has an ``_index``."""
        known = {(one.language.code, one.path) for one in self.contents}
        if (self.languages[0].code, "") not in known:
            self.contents.append(
                Content(Page(collection="pages"), self.languages[0], "", "section")
            )
        for one in list(self.contents):
            top, _, rest = one.path.partition("/")
            if rest and (one.language.code, top) not in known:
                known.add((one.language.code, top))
                page = Page(collection="pages", data={"title": top.replace("-", " ").capitalize()})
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

    def describe(self, content: Content) -> None:
        page, settings = content.page, content.language.settings
        data = page.data
        data["date"] = _date(content)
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
        expiry = listings.date_of(Page(fields={"date": text_at(data, "expirydate")}))
        renders = _build_option(data, "render")
        if _build_option(data, "list") in ("never", "false") or flag_at(data, "toc_hide"):
            data["nav_exclude"] = "true"
        is_hidden = flag_at(data, "headless") or renders in ("never", "false", "link")
        if (
            flag_at(data, "draft")
            or is_hidden
            or (expiry and not expiry.is_after(datetime.now(UTC)))
        ):
            page.fields["draft"] = "true"
        if is_hidden:
            text = "Hugo wrote no page for this, so it is now a draft; correct any links to it"
            self.site.tally(page.source, "draft", text)
        if not content.language.is_default:
            page.fields["lang"] = content.language.code

    def is_post(self, content: Content) -> bool:
        is_listed = _build_option(content.page.data, "list") not in ("never", "false")
        top = top_of(content.path)
        is_dated = top or _date(content)
        return bool(
            top in self.sections.of_posts and content.kind != "section" and is_listed and is_dated
        )

    def place(self, content: Content, sections: set[str]) -> None:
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
        self, source: str, path: str, language: Language, bundles: dict[str, list[Content]]
    ) -> None:
        """A file that is no page was served below the address of its bundle, if it is in one."""
        owners = [one for folder in _folders_above(path) for one in bundles.get(folder, ())]
        url, dest = f"{language.prefix}/{path}", self.sections.new_path(path, top_of(path))
        if owner := next(
            (one for one in owners if one.language is language), next(iter(owners), None)
        ):
            inner = path.removeprefix(f"{owner.path}/")
            url = f"{owner.page.urls[0].removesuffix('.html').rstrip('/')}/{inner}"
            url = "" if owner.page.is_draft else posixpath.normpath("/" + url.lstrip("/"))
            dest = posixpath.join(posixpath.dirname(owner.page.dest), inner)
        if not language.is_default and (not owner or dest in self.places):
            dest = f"{language.code}/{dest}"
        self.places.add(dest)
        if source.endswith(_OTHER_FORMATS):
            self.site.note(source, "left_out", f"it is no page now; make {dest} into Markdown")
        self.site.add_file(source, dest, url)


def _build_option(data: Data, key: str) -> str:
    return text_at(data, "build", key) or text_at(data, "_build", key)


def _has_header(site: Site, source: str) -> bool:
    return (site.read_text(source) or "").startswith(("---", "+++"))


def _folders_above(path: str) -> list[str]:
    """The nearest first."""
    return [path[: slash.start()] for slash in re.finditer("/", path)][::-1]


def _alias(path: str) -> str:
    path = posixpath.normpath(path)
    return path if path.endswith(".html") else path.rstrip("/") + "/"


def _cascaded(content: Content, sections: dict[str, Page]) -> Data:
    """What the sections above hand down to all of their pages."""
    holders = [
        sections[path].written
        for path in (content.path, *_folders_above(content.path), "")
        if path in sections
    ]
    found: Data = {}
    for holder in holders:
        for rule in list_at(holder, "cascade"):
            if isinstance(rule, dict) and not {"target", "_target"} & rule.keys():
                found = mapping_at(rule, "params") | rule | found
    return found


def _date(content: Content) -> str:
    """By the site's ``frontmatter`` setting. A date in the file's name also sets the slug."""
    data = content.page.data
    usual = ["date", "publishdate", "pubdate", "published", "lastmod", "modified"]
    for way in [*list_at(mapping_at(content.language.settings, "frontmatter"), "date"), *usual]:
        if way == ":filename" and (
            dated := _DATED_NAME.fullmatch(posixpath.basename(content.path))
        ):
            data.setdefault("slug", dated[2])
            return dated[1]
        for key in usual if way == ":default" else [str(way).lower()]:
            if re.search(r"\d", text_at(data, key)):
                return text_at(data, key)
    return ""
