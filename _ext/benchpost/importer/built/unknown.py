"""A generator that has no reader: its Markdown as it is, and all else from its built pages."""

from __future__ import annotations

import posixpath
import re
from collections import Counter, defaultdict
from contextlib import suppress
from typing import TYPE_CHECKING

from benchpost.diff import pages
from benchpost.diff.sites import HOME, address_of, is_machinery
from benchpost.diff.words import split_date, words
from benchpost.importer import metadata, withheld
from benchpost.importer.built.authority import NOT_SERVED
from benchpost.importer.built.matching import match_by_layout, match_sources
from benchpost.importer.data import flag_at, list_at, mapping_at, text_at
from benchpost.importer.generator import Generator
from benchpost.importer.hugo.config import read_page
from benchpost.importer.markup.code import sub_outside_code
from benchpost.importer.markup.html_blocks import end_blocks
from benchpost.importer.mkdocs.slugs import has_title
from benchpost.importer.model import BLOG, Asset, Site
from benchpost.importer.places import url_key
from benchpost.importer.sources import files_in, read_leniently
from benchpost.util.dates import parse_date
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from pathlib import Path

    from benchpost.importer.built.authority import OldSite
    from benchpost.importer.links import Links
    from benchpost.importer.model import ImportedPage

_MARKDOWN = (".md", ".markdown", ".mdx")
# Lines of "Key: value" with no rules around them, as in Python-Markdown and MultiMarkdown.
_BARE_HEADER = re.compile(r"(?:[\w-]+:.*(?:\n {4}.*)*(?:\n|\Z))+")
_BARE_FIELD = re.compile(r"^([\w-]+):(.*(?:\n {4}.*)*)", re.MULTILINE)
# The built site tells what came of these keys.
_SPENT = re.compile(r"slug|url|path|permalink|aliases|layout|template|taxonomies")
_LINK = re.compile(r"(!?\[([^][]{0,500})\]\()([^()<>\s]+)(?=[\s)])")
_DEFINITION = re.compile(r"^(\[(?!\^)([^][]{1,500})\]: +)([^<>\s]+)(?= *$)", re.MULTILINE)
# The theme shows a table of contents by itself.
_CONTENTS = re.compile(r"(?im)^\[\[?_?toc_?\]\]? *$")


class UnknownGenerator(Generator):
    """Takes a file for a page or a static file only if the old site served it."""

    name = "Markdown"
    reads_blog_folder = True

    def __init__(self, site: Site, old: OldSite) -> None:
        super().__init__(site)
        self.old, self.built = old, old.built
        self.labels = {name: label for menu in self.built.menus for name, label in menu.items()}

    def read(self) -> None:
        sources = [
            source
            for source in files_in(self.site, "")
            if not (self.site.root / source).is_relative_to(self.built.folder)
        ]
        found = {s: _read(self.site.root, s) for s in sources if s.lower().endswith(_MARKDOWN)}
        texts = {
            source: page.body
            for source, (page, _) in found.items()
            if not flag_at(page.data, "draft")
        }
        self.old.matches = match_sources(self.built, texts, {})
        self.old.matches |= match_by_layout(self.built, texts, self.old.matches)
        for source in self.old.matches:
            page, scratch = found[source]
            self.site.pages.append(page)
            for note in scratch.notes:
                self.site.tally(note.path, note.kind, note.text, note.line)
            self._describe(page, self.old.matches[source])
        self.site.pages.sort(key=lambda page: page.source)
        self._place_posts()
        for source in found.keys() - self.old.matches.keys():
            withheld.exclude(self.site, source, f"it is a draft, or {NOT_SERVED}")
        self._add_files([source for source in sources if source not in found])
        if self.old.matches:
            self._read_profile()

    def _describe(self, page: ImportedPage, name: str) -> None:
        """Fill in the front matter, and take from the built page what the source does not say."""
        shown, data = self.built.page(name), page.data
        page.urls = [address_of(name)]
        page.dest = f"{url_key(page.urls[0]) or 'index'}.md"
        groups = [
            (held, key)
            for held in (data, mapping_at(data, "taxonomies"))
            for key in ("category", "categories", "tags")
        ]
        tags = (
            tag
            for held, key in groups
            for item in list_at(held, key)
            for tag in str(item).split(",")
        )
        metadata.translate(page, tags, _SPENT)
        if not (has_title(page.body) or "title" in page.fields):
            headings = (b.text for b in (*shown.margin, *shown.article) if b.heading_level == 1)
            page.fields["title"] = next(headings, shown.title)
        date = text_at(page.fields, "date") if _is_date(text_at(page.fields, "date")) else ""
        is_in_text = any(split_date(line)[0] == shown.date for line in page.body.split("\n")[:20])
        printed = "" if is_in_text else shown.date
        # An ordinary page may have a date too, but only a post both states and shows one.
        if (
            (date or printed)
            and name != HOME
            and ((date and shown.date) or name not in self.labels)
        ):
            page.collection, page.fields["date"] = "posts", date or printed
            if shown.authors:
                page.fields.setdefault("authors", shown.authors)

    def _place_posts(self) -> None:
        posts = [page for page in self.site.pages if page.collection == "posts"]
        folder = posixpath.commonpath([posixpath.dirname(page.source) for page in posts] or [""])
        for page in posts:
            stem = posixpath.splitext(posixpath.relpath(page.source, folder or "."))[0]
            is_alone = stem in ("index", "README")  # It would be taken for the blog's front page.
            page.dest = f"{BLOG}/{posixpath.basename(folder) if is_alone else stem}.md"

    def _add_files(self, sources: list[str]) -> None:
        """Add the files that were served as they are, but for the theme's scripts and styles."""
        mentioned = {name for page in self.site.pages for name in re.findall(r"[\w.-]+", page.body)}
        taken = set()
        for source in sources:
            name = self.old.served_copy(self.site, source)
            if name and (not is_machinery(name) or posixpath.basename(name) in mentioned):
                # A second copy is there for the links that name it.
                self.site.assets[source] = Asset(source, name, "" if name in taken else f"/{name}")
                taken.add(name)

    def _read_profile(self) -> None:
        home = HOME if HOME in self.built.page_names else self.built.page_names[0]
        tree = pages.parse(self.built.text(home))
        titles = [self.built.page(name).title for name in self.old.matches.values()]
        parts = Counter(part for title in titles for part in {*re.split(" [-|·–—»:]+ ", title)})
        shared = [part for part, count in parts.most_common(1) if 2 * count > max(len(titles), 2)]
        named = pages.attributes(tree, "meta[property='og:site_name']", "content")
        self.profile.title = [*named, *shared, self.built.page(home).title][0]
        self.profile.description = self.built.page(home).summary
        self.profile.language = "".join(pages.attributes(tree, "html", "lang"))

    def label(self, page: ImportedPage) -> str:
        label = self.labels.get(self.old.matches.get(page.source, ""), "")
        return "" if label == text_at(page.fields, "title") else label

    def convert(self, links: Links) -> dict[str, str]:
        for page in self.site.pages:
            if page.source in self.old.matches:
                page.body = sub_outside_code(_CONTENTS, lambda _: "", end_blocks(page.body))
                page.body = self._with_real_targets(page, self.old.matches[page.source])
        return {}

    def _with_real_targets(self, page: ImportedPage, name: str) -> str:
        """Where the generator worked out a link's target, write the one that it came to."""
        real: dict[str, set[str]] = defaultdict(set)
        for block in self.built.page(name).article:
            for link in block.links:
                real[" ".join(words(link.text))].add(link.url)
            for url in block.pictures:
                real[f"!{posixpath.basename(url)}"].add(url)

        def resolved(match: re.Match[str]) -> str:
            start, text, target = match.groups()
            is_picture = start.startswith("!")
            beside = posixpath.join(posixpath.dirname(page.source), target.partition("#")[0])
            urls = real[f"!{posixpath.basename(target)}" if is_picture else " ".join(words(text))]
            if len(urls) != 1 or self.built.target_of(name, target) or self.site.holds(beside):
                return match[0]
            return start + next(iter(urls)).replace(" ", "%20")

        return sub_outside_code(_DEFINITION, resolved, sub_outside_code(_LINK, resolved, page.body))


def _read(root: Path, source: str) -> tuple[ImportedPage, Site]:
    """A page with front matter in any usual format, and a site that holds the notes about it."""
    scratch = Site(root)
    page = read_page(scratch, source)
    if not page.is_readable:
        page = read_leniently(scratch := Site(root), source)
    if not page.written and (header := _BARE_HEADER.match(page.body)):
        fields = {key.lower(): " ".join(v.split()) for key, v in _BARE_FIELD.findall(header[0])}
        if "title" in fields:
            page.written, page.data = fields, dict(fields)
            page.first_line = page.line_at(page.body, header.end())
            page.body = page.body[header.end() :]
    page.collection = "pages"
    return page, scratch


def _is_date(text: str) -> bool:
    with suppress(InputError):
        return bool(parse_date(text))
    return False
