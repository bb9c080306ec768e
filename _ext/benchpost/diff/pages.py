"""Read a built page as a reader sees it: a list of blocks, of which some are its article."""

from __future__ import annotations

import json
import posixpath
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser

from benchpost.diff.words import (
    FORMULA_END,
    FORMULA_START,
    QUOTE_END,
    QUOTE_START,
    spaced_words,
    split_date,
    triples,
    words,
)

if TYPE_CHECKING:
    from collections.abc import Container, Iterator

    from selectolax.lexbor import LexborNode

MAX_DEPTH = 100
"""Below this depth, only the text of the elements is read."""

OPENING_BLOCKS = 3
"""A title or a byline is among an article's first few blocks."""

RESULT_TABLE = "bp-benchmark-table"

DRAWING = "a drawing"
"""Stands for the address of a picture that has no file."""

_HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
_PROSE = _HEADINGS - {"h1"} | {"p", "pre", "ul", "ol", "dl", "blockquote", "table", "figure"}
_BOXES = frozenset({"body", "div", "main", "article", "section", "center"})
_BLOCKS = _PROSE | _BOXES | {"h1", "li", "dt", "dd", "tr", "caption", "figcaption", "summary"}
_BLOCKS |= {"header", "footer", "aside", "nav", "details", "address", "form", "hr", "label"}
_MEDIA = {"img": "src", "video": "src", "audio": "src", "iframe": "src", "embed": "src"}
_MEDIA |= {"object": "data"}
_UNSEEN = "style, template, noscript, button, input, select, nav, [role=navigation]"
_UNSEEN += ", [hidden]:not([role=tabpanel])"
# What Sphinx and Benchpost make from other pages, or add around the author's words.
_GENERATED = ".bp-chrome, .bp-card, .bp-listing, .toctree-wrapper, .bp-chart > svg"
_GENERATED += ", .fn-bracket, .backrefs, .eqno, .bp-missing, [role=doc-footnote] > .label"
_GENERATED += ", .bp-drawing.only-dark"
_BYLINE = ".bp-byline, .bp-standfirst"
_FORMULAS = "math, .katex, mjx-container, script[type^='math/tex']"
_TEX = re.compile(
    r"\$\$[^$]+\$\$|\$[^$\s](?:[^$]{0,500}[^$\s])?\$(?!\d)|\\\(.{1,2000}?\\\)|\\\[.{1,5000}?\\\]"
    r"|\\begin\{([a-z]+\*?)\}.{1,5000}?\\end\{\1\}",
    re.DOTALL,
)
_ARTICLE_SHARE = 0.7
_ECHO_SHARE = 0.8
_MAX_LABEL_WORDS = 15
_MAX_BYLINE_LENGTH = 150
_MAX_ICON_SHAPES = 8


class Element(NamedTuple):
    """An element around a block. ``name`` is the same on each page that a template made."""

    number: int
    tag: str
    name: str


class Link(NamedTuple):
    url: str
    text: str


@dataclass(eq=False)
class Block:
    """A paragraph, heading, code block or row of a table."""

    path: tuple[Element, ...]
    kind: str = "text"
    """``text``, ``code``, ``table``, or ``tab`` for the label of one."""
    text: str = ""
    links: list[Link] = field(default_factory=list)
    pictures: list[str] = field(default_factory=list)
    frames: list[str] = field(default_factory=list)
    """Those of its pictures that are embedded pages, such as a video's player."""
    anchors: list[str] = field(default_factory=list)
    code_spans: list[str] = field(default_factory=list)

    @cached_property
    def identity(self) -> tuple[str, ...]:
        """What is the same on each page, if the theme made it."""
        return self.place, self.text, *map(posixpath.basename, self.pictures)

    @cached_property
    def place(self) -> str:
        """Where it stands in the page's template."""
        return " ".join(element.name for element in self.path)

    @property
    def is_result(self) -> bool:
        """Whether it is a row of a ``{benchmark}``."""
        return self.kind == "table" and any(one.name.endswith(RESULT_TABLE) for one in self.path)

    @property
    def is_caption(self) -> bool:
        """Whether it is the caption of a figure or table."""
        return any(one.tag in ("figcaption", "caption") for one in self.path)

    @property
    def heading_level(self) -> int:
        """1 to 6 for a heading, and otherwise 0."""
        return next((int(one.tag[1]) for one in self.path if one.tag in _HEADINGS), 0)

    @cached_property
    def prose(self) -> str:
        """Its letters and digits that are in no link."""
        text = self.text
        for link in self.links:
            text = text.replace(link.text, "", 1)
        return "".join(words(text))


@dataclass
class Page:
    """What a page shows."""

    title: str
    summary: str
    authors: list[str]
    declared_dates: list[str]
    """The days in its head, which readers do not see."""
    ids: set[str]
    urls: list[str]
    """Of all links in its main element, also those that are in no block."""
    byline: str
    """Benchpost's summary and line below a post's title, which are in no block."""
    blocks: list[Block]
    """All that its main element shows, in order, but for the theme's part around the article."""
    article: list[Block]
    margin: list[Block] = field(default_factory=list)
    """The blocks outside the article that are not the same on every page, such as a byline."""

    @cached_property
    def shown_date(self) -> str:
        """The day that stands beside the article or at its top, or ""."""
        bylines = (*filter(_is_byline, self.margin), *_opening_bylines(self.article))
        return next((split_date(block.text)[0] for block in bylines), "")

    @property
    def date(self) -> str:
        """The day of publication, or ""."""
        return self.shown_date or next(iter(self.declared_dates), "")

    @property
    def article_text(self) -> str:
        """The article on one line."""
        return " ".join(block.text for block in self.article)

    @cached_property
    def surroundings(self) -> str:
        """All the words that it has outside the article, with a space around each."""
        texts = [self.title, self.byline, *self.authors, *(block.text for block in self.margin)]
        return spaced_words(" ".join(texts))

    @cached_property
    def _spaced_words(self) -> str:
        return spaced_words(f"{self.surroundings} {self.summary} {self.article_text}")

    @cached_property
    def vocabulary(self) -> set[str]:
        """All its words."""
        return set(self._spaced_words.split())

    def says(self, passage: list[str]) -> bool:
        """Whether it has most of these words, and most of their phrases if they are many."""
        if sum(word in self.vocabulary for word in passage) < _ECHO_SHARE * len(passage):
            return False
        # Two long texts on one subject share most of their words by chance.
        found = [f" {' '.join(phrase)} " in self._spaced_words for phrase in triples(passage)]
        return len(passage) <= _MAX_LABEL_WORDS or 2 * sum(found) > len(found)

    def separate_article(self, theme: Container[tuple[str, ...]]) -> None:
        """Keep in ``article`` only the element that holds most of the page's own prose.

        ``theme`` has the identity of each block that most pages share.
        """
        own = {b: len(b.prose) for b in self.article if b.identity not in theme}
        inside = self.article
        for depth in range(1, MAX_DEPTH):
            weights: Counter[Element | None] = Counter()
            for block in inside:
                weights[block.path[depth] if depth < len(block.path) else None] += own.get(block, 0)
            box, weight = next(iter(weights.most_common(1)), (None, 0))
            prose = sum(bool(one and one.tag in _PROSE and weights[one]) for one in weights)
            is_most = weight > _ARTICLE_SHARE * weights.total()
            if not (box and box.tag in _BOXES and is_most and prose < 2):
                break
            inside = [block for block in inside if box in block.path[depth : depth + 1]]
        kept = set(inside) - {*_opening_bylines(inside)}
        self.margin = [block for block in own if block not in kept]
        self.article = [block for block in inside if block in kept]
        self.blocks = [block for block in self.blocks if block in kept or block in own]


def _opening_bylines(blocks: list[Block]) -> list[Block]:
    """The dated lines at the top of an article, unless they start a list of such lines."""
    dated = [*filter(_is_byline, blocks[: 2 * OPENING_BLOCKS])]
    return [] if len(dated) > 2 else [one for one in dated if one in blocks[:OPENING_BLOCKS]]


def _is_byline(block: Block) -> bool:
    """Whether a block is a short line with a date, and no sentence or title."""
    if len(block.text) > _MAX_BYLINE_LENGTH or block.kind == "code":
        return False
    day, rest = split_date(block.text)
    is_title = block.heading_level == 1 or (block.heading_level and (rest or block.anchors))
    return bool(day) and not is_title and not (rest.endswith(".") and len(words(rest)) > 5)


def parse(html: str) -> LexborHTMLParser:
    """The tree of a page."""
    return LexborHTMLParser(html)


def main_element(tree: LexborHTMLParser) -> LexborNode | None:
    """The part that a page declares to be its content, or else its body."""
    return tree.css_first("[role=main]") or tree.css_first("main") or tree.body


def read_page(tree: LexborHTMLParser) -> Page:
    """Read the main element as the article."""
    ids = {node.id or "" for node in tree.css("[id]")} | {*attributes(tree, "a[name]", "name")}
    facts = _structured_data(tree)
    authors = [node.text().strip() for node in tree.css("[rel~=author]")]
    authors = authors or attributes(tree, "meta[name=author]", "content") or [*_names(facts)]
    dates = attributes(tree, "meta[property='article:published_time']", "content")
    dates.append(str(facts.get("datePublished", "")))
    main = main_element(tree)
    titles = [node.text() for node in tree.css("head > title")]
    page = Page(
        title=" ".join(" ".join(titles).split()),
        summary=" ".join(attributes(tree, "meta[name=description]", "content")),
        authors=list(dict.fromkeys(filter(None, authors))),
        declared_dates=[day[:10] for day in dates if re.match(r"\d{4}-\d\d", day)],
        ids=ids,
        urls=attributes(main, "a[href]", "href") if main else [],
        byline=" ".join(node.text(separator=" ") for node in tree.css(_BYLINE)),
        blocks=[],
        article=[],
    )
    scripts = " ".join(node.html or "" for node in tree.css("script:not([type*=json])")).lower()
    if main:
        reader = _BlockReader(main, typesets_tex="mathjax" in scripts or "katex" in scripts)
        page.blocks = page.article = [b for b in reader.read() if not _is_decoration(b, ids)]
    return page


def attributes(tree: LexborHTMLParser | LexborNode, selector: str, name: str) -> list[str]:
    """An attribute of each element that a selector matches, where it is not empty."""
    return [value for node in tree.css(selector) if (value := node.attributes.get(name))]


def classes_of(node: LexborNode) -> list[str]:
    """The names in an element's ``class``."""
    return (node.attributes.get("class") or "").split()


def _structured_data(tree: LexborHTMLParser) -> dict[str, object]:
    facts: dict[str, object] = {}
    for script in tree.css("script[type='application/ld+json']"):
        with suppress(ValueError, RecursionError):
            facts |= found if isinstance(found := json.loads(script.text()), dict) else {}
    return facts


def _names(facts: dict[str, object]) -> Iterator[str]:
    people = facts.get("author")
    for person in people if isinstance(people, list) else [people]:
        name = person.get("name") if isinstance(person, dict) else person
        if isinstance(name, str):
            yield name


class _BlockReader:
    def __init__(self, root: LexborNode, *, typesets_tex: bool) -> None:
        self.root = root
        self.typesets_tex = typesets_tex
        self.skipped = {node.mem_id for node in root.css(f"{_UNSEEN}, {_GENERATED}")}
        self.formulas = {node.mem_id for node in root.css(_FORMULAS)}
        self.quotes = {node.mem_id for node in root.css(".bp-quote")}
        self.diagrams = {node.mem_id for node in root.css(".mermaid")}
        self.blocks = [Block(())]
        self.pieces: list[str] = []
        self.anchors: list[str] = []

    def read(self) -> list[Block]:
        self.skipped.discard(self.root.mem_id)
        self.visit(self.root, (), "text", 0)
        self.begin((), "text")
        return self.blocks

    def begin(self, path: tuple[Element, ...], kind: str) -> None:
        """Close the current block, and open another."""
        block, text = self.blocks[-1], "".join(self.pieces)
        block.text = text.strip("\n") if block.kind == "code" else " ".join(text.split())
        if block.text:  # An anchor that stands alone belongs to what follows it.
            block.anchors, self.anchors = self.anchors, []
        self.pieces = []
        self.blocks.append(Block(path, kind))

    def visit(self, node: LexborNode, path: tuple[Element, ...], kind: str, depth: int) -> None:
        tag = node.tag or ""
        if tag == "-text":
            text = node.text_content or ""
            is_prose = self.typesets_tex and kind != "code"
            self.pieces.append(_TEX.sub(lambda m: _formula(m[0]), text) if is_prose else text)
        elif node.mem_id in self.skipped or not node.is_element_node or self.read_whole(node):
            return
        elif depth > MAX_DEPTH or tag == "textarea":
            self.pieces.append(node.text(separator=" "))
        elif tag in _BLOCKS and (kind == "text" or tag == "pre"):
            self.visit_block(node, path, kind, depth)
        else:
            self.visit_inline(node, path, kind, depth)

    def read_whole(self, node: LexborNode) -> bool:
        """Read a formula or picture, whose children are not text. False for any other element."""
        tag, pictures = node.tag, self.blocks[-1].pictures
        if node.mem_id in self.formulas:
            self.pieces.append(_formula((node.css_first("annotation") or node).text()))
        elif tag == "img" and any("emoji" in name for name in classes_of(node)):
            self.pieces.append(node.attributes.get("alt") or "")
        elif tag in _MEDIA:
            url = node.attributes.get(_MEDIA[tag]) or "".join(attributes(node, "source", "src")[:1])
            pictures += [url] if url else []
            self.blocks[-1].frames += [url] if url and tag == "iframe" else []
        elif tag == "svg":
            pictures += [DRAWING] if len(node.css("*")) > _MAX_ICON_SHAPES else []
        elif node.mem_id in self.diagrams and not node.css_first("img, svg"):
            pictures.append(DRAWING)
        else:
            return tag == "script"
        return True

    def visit_block(
        self, node: LexborNode, path: tuple[Element, ...], kind: str, depth: int
    ) -> None:
        # A table that holds code only sets line numbers beside it, and may itself be in a <pre>.
        tag = "div" if node.tag == "pre" and node.css_first("table") else node.tag or ""
        name = ".".join([tag, *classes_of(node)[:1]])
        inner_path = (*path, Element(len(self.blocks), tag, name))
        is_row = tag == "tr" and not node.css_first("pre")
        is_tab = tag == "label" or node.attributes.get("role") == "tab"
        inner_kind = "code" if tag == "pre" else "table" if is_row else "tab" if is_tab else kind
        self.begin(inner_path, inner_kind)
        if node.id and (tag in _HEADINGS or tag == "section" or not node.child):
            self.anchors.append(node.id)
        if tag == "pre" and not node.css_first("a[href], br, div, button"):
            self.pieces.append(node.text())  # Highlighted code is most of a page's elements.
        else:
            for child in node.iter(include_text=True):
                self.visit(child, inner_path, inner_kind, depth + 1)
        self.begin(path, kind)

    def visit_inline(
        self, node: LexborNode, path: tuple[Element, ...], kind: str, depth: int
    ) -> None:
        tag, given = node.tag, node.attributes
        url = (given.get("href") or "").strip() if tag == "a" else ""
        anchor = given.get("id") or (given.get("name") if tag == "a" else None)
        if anchor and kind != "code" and not url and not node.child:
            self.anchors.append(anchor)
        if "#" in url and kind != "code" and _is_mark(node, url):
            return
        if url and not node.css_first(".bp-quote, .bp-claim"):
            self.blocks[-1].links.append(Link(url, " ".join(node.text().split())))
        if tag in _BLOCKS or tag in ("br", "td", "th"):
            self.pieces.append("\n")
        if tag == "code" and kind != "code" and not node.css_first("pre"):
            self.pieces.append(node.text())
            self.blocks[-1].code_spans.append(" ".join(node.text().split()))
        elif node.mem_id in self.quotes:
            self.pieces.append(f"{QUOTE_START}{node.text()}{QUOTE_END}")
        else:
            for child in node.iter(include_text=True):
                self.visit(child, path, kind, depth + 1)


def _is_mark(link: LexborNode, url: str) -> bool:
    """Whether a link to an anchor is a heading's permalink, or leads to or from a footnote."""
    is_raised = bool(link.css_first("sup") or (link.parent and link.parent.tag == "sup"))
    has_role = (link.attributes.get("role") or "").startswith("doc-")
    is_note = url.startswith("#") and (is_raised or has_role)
    return not link.css_first(".bp-quote, img") and (is_note or not words(link.text()))


def _formula(text: str) -> str:
    return f"{FORMULA_START}{' '.join(text.split())}{FORMULA_END}"


def _is_decoration(block: Block, ids: Container[str]) -> bool:
    """True for an empty block, a column of line numbers, and an entry of the page's contents."""
    if not (block.text.strip() or block.pictures):
        return True
    if block.kind == "code" and any(element.tag == "tr" for element in block.path):
        return all(map(str.isdecimal, block.text.split()))
    targets = (unquote(link.url).partition("#") for link in block.links)
    is_entry = bool(block.links) and all(not page and to in ids for page, _, to in targets)
    return is_entry and not block.prose and any(one.tag == "li" for one in block.path)
