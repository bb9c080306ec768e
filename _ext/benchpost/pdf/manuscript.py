"""Assemble the Typst files of one PDF in a scratch folder.

A *book* is the PDF of the whole site, and a *paper* that of one page. ``typst/template.typ`` has a
function of each name.
"""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx.locale import _
from sphinx.util.display import status_iterator

from benchpost.blog.catalogue import catalogue
from benchpost.core.pages import language_of
from benchpost.core.settings import site_url
from benchpost.pdf import metadata
from benchpost.pdf.addresses import Addresses, anchor_name
from benchpost.pdf.contents import index_of_terms
from benchpost.pdf.pictures import Room
from benchpost.pdf.render.page import RenderedPage, plain_page, render_page
from benchpost.pdf.render.writer import Writer
from benchpost.pdf.settings import paper_size
from benchpost.pdf.source import Place, Source
from benchpost.pdf.syntax import (
    Code,
    array,
    ascii_string,
    call,
    dictionary,
    join,
    optional_string,
    string,
)
from benchpost.pdf.typesetting import MAIN, Options, Typesetter
from benchpost.util.labels import translate

if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from benchpost.pdf.builder import PdfBuilder
    from benchpost.pdf.contents import Chapter
    from benchpost.util.problems import Problem

# Beyond this the contents list only the pages; the bookmarks always hold every heading.
_MOST_CONTENTS_LINES = 150


class Manuscript:
    """The Typst sources of one PDF. Call a ``write_*`` method, then ``typeset``."""

    def __init__(self, builder: PdfBuilder, options: Options, folder: Path) -> None:
        self.builder = builder
        self.env = builder.env
        self.config = builder.config
        self.options = options
        self.folder = folder
        self.posts = catalogue(self.env).by_docname
        self.addresses = Addresses({}, "")
        self.sources: dict[str, Source] = {}
        self.problems: list[Problem] = []

    def write_book(self, chapters: Sequence[Chapter]) -> None:
        """Write a file for each chapter, and a main file that includes them."""
        self._set_addresses([chapter.docname for chapter in chapters])
        lines = sum(1 + self._count_sections(chapter.docname) for chapter in chapters)
        contents_depth = 2 if lines <= _MOST_CONTENTS_LINES else 1
        progress = ("writing output... ", "darkgreen", len(chapters), self.config.verbosity)
        titles: list[tuple[int, str]] = []
        for index, chapter in enumerate(status_iterator(chapters, *progress, _name_of)):
            opens_part = bool(chapter.part) and (
                not index or chapters[index - 1].part != chapter.part
            )
            level = 1 + bool(chapter.part) + sum(p in self.addresses.pages for p in chapter.parents)
            writer = self._writer(chapter.docname, level, contents_depth)
            frame = partial(self._chapter, writer, chapter.part if opens_part else "")
            page = self._write_page(f"page-{index}.typ", writer, frame)
            titles += [(0, chapter.part)] * opens_part + [(level, page.name)]
        cover = Source(Place(Path(self.builder.confdir, "conf.py"), 1), self._book(titles))
        self.sources[MAIN] = cover

    def write_paper(self, docname: str) -> None:
        """Write one page as the main file."""
        self._set_addresses([docname])
        writer = self._writer(docname, level=0, contents_depth=1)
        self._write_page(MAIN, writer, partial(self._paper, docname))

    def typeset(self) -> bytes:
        """Compile the PDF, adding any warnings to ``problems``. Raises ``InputError``."""
        typesetter = Typesetter(self.folder, self.sources, self.options)
        try:
            return typesetter.run()
        finally:
            self.problems += typesetter.problems

    def _set_addresses(self, docnames: list[str]) -> None:
        pages = {name: self.builder.get_target_uri(name) for name in docnames}
        self.addresses = Addresses(pages, site_url(self.config))

    def _count_sections(self, docname: str) -> int:
        below_title = self.env.tocs[docname].next_node(nodes.bullet_list)
        return len(below_title) if below_title is not None else 0

    def _language(self, docname: str) -> str:
        return language_of(self.env, docname)

    def _writer(self, docname: str, level: int, contents_depth: int) -> Writer:
        source = Source(Place(Path(self.env.doc2path(docname)), 1))
        return Writer(
            self.env,
            docname,
            source,
            self.addresses,
            self.folder,
            self._room(),
            language=metadata.language(self._language(docname)),
            level=level,
            contents_depth=contents_depth,
            problems=self.problems,
        )

    def _room(self) -> Room:
        width, height = paper_size(self.options.paper)
        if self.options.template:  # It may have any margins and colour, and turn the page.
            return Room(self.env, max(width, height), max(width, height), is_white=False)
        return Room(self.env, 0.75 * width, 0.82 * height, is_white=True)  # As in template.typ.

    def _write_page(
        self, file_name: str, writer: Writer, frame: Callable[[RenderedPage], str]
    ) -> RenderedPage:
        page = render_page(self.builder.resolved_doctree(writer.docname), writer)
        writer.source.text = frame(page)
        writer.source.plain_text = frame(plain_page(page, writer.docname))
        self.sources[file_name] = writer.source
        return page

    def _book(self, titles: list[tuple[int, str]]) -> str:
        """The main file. ``titles`` holds each part (at level 0) and page with its level."""
        config = self.config
        title = metadata.project(config) or translate("Documentation", config.language)
        authors = metadata.site_authors(config)
        info = dictionary(
            **self._common_info(title, site_url(config)),
            authors=metadata.authors(authors),
            date=string(metadata.book_date(config)),
            version=optional_string(config.release or config.version),
            copyright=optional_string(metadata.copyright_notice(config)),
            contents=string(str(_("Contents"))),
        )
        includes = join(f"pagebreak(weak:true);include {string(name)}" for name in self.sources)
        body = join([includes, index_of_terms(self.builder, self.addresses)])
        book = call("book", info, f"{{{body}}}")
        if not self.options.template:
            lines = array(array([level, ascii_string(name)]) for level, name in titles)
            book = call("room-for-contents", lines, book)
        return _file(
            metadata.set_document(title, authors, metadata.today()),
            f"set {call('text', **metadata.language(config.language))}",
            call("base", book),
        )

    def _chapter(self, writer: Writer, part: str, page: RenderedPage) -> str:
        heading = [
            page.anchors,
            call("part", string(part)) if part else "",
            call("section", page.title, level=writer.level, depth=1, **writer.language),
        ]
        info = dictionary(
            **self._page_info(writer.docname, page, join(heading)),
            start=call("label", ascii_string(anchor_name(writer.docname))),
        )
        body = call("in-language", page.body, **writer.language)
        return _file(f"set {call('text', **writer.language)}", call("chapter", info, body))

    def _paper(self, docname: str, page: RenderedPage) -> str:
        post, language = self.posts.get(docname), metadata.language(self._language(docname))
        summary = post.summary if post and not page.opens_with(post.summary) else ""
        info = dictionary(
            **self._page_info(docname, page, join([page.anchors, call("title", page.title)])),
            summary=optional_string(summary),
        )
        authors = post.authors if post and post.authors else metadata.site_authors(self.config)
        return _file(
            metadata.set_document(page.name, authors, metadata.day_of(post), post),
            f"set {call('text', **language)}",
            call("base", call("paper", info, call("in-language", page.body, **language))),
        )

    def _common_info(self, title: str, url: str) -> dict[str, Code]:
        return {
            "paper": string(self.options.paper),
            "fonts": "fallback-fonts",
            "project": string(metadata.project(self.config)),
            "title": string(title),
            "url": optional_string(url),
        }

    def _page_info(self, docname: str, page: RenderedPage, heading: Code) -> dict[str, Code]:
        post, site = self.posts.get(docname), site_url(self.config)
        return {
            **self._common_info(page.name, site and site + self.addresses.pages[docname]),
            "heading": heading,
            "authors": metadata.authors(post.authors if post else ()),
            "equal": string(translate("Equal contribution", self._language(docname))),
            "date": optional_string(post.date.format(post.lang) if post and post.date else ""),
        }


def _name_of(chapter: Chapter) -> str:
    return chapter.docname


def _file(*statements: Code) -> str:
    return f'#import "prelude.typ": *\n#{{{";".join(statements)}}}\n'
