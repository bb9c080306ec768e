"""Compare the benchmark tables of two Benchpost sites, and the sentences that quote them."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, NamedTuple

from benchpost.diff.pages import RESULT_TABLE, classes_of, parse
from benchpost.diff.report import Change, excerpt
from benchpost.diff.text import Edit
from benchpost.diff.words import QUOTE_START as _SLOT

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from selectolax.lexbor import LexborNode

    from benchpost.diff.sites import BuiltSite

_CLAIM = "bp-claim"
_VERDICT_CLASS = "bp-verdict-"
_VERDICT_WORDS = {"noise": "within the noise", "same": "the same", "": "not compared"}
_TEXT_BLOCKS = frozenset({"p", "li", "td", "th", "dt", "dd", "caption", "figcaption", "div"})
_TEXT_BLOCKS |= {"h1", "h2", "h3", "h4", "h5", "h6", "summary", "body"}
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z\d])|(?<=[。！？])")
_MAX_SENTENCE = 300
_MAX_SPAN = 1000


class Cell(NamedTuple):
    text: str
    verdict: str
    is_best: bool
    anchor: str


@dataclass(eq=False)
class ResultTable:
    """``rows`` has the cells by the row's labels, and then by the column's heading."""

    anchor: str
    caption: str
    rows: dict[str, dict[str, Cell]]

    @property
    def columns(self) -> list[str]:
        return list(next(iter(self.rows.values()), ()))

    @property
    def name(self) -> str:
        return self.anchor or (excerpt(self.caption, 40) if self.caption else "table")


class Quote(NamedTuple):
    text: str
    verdict: str
    page: str
    """Where its table is."""
    cells: tuple[str, ...]
    """The anchors of the cells that it comes from, the main one first."""
    is_claim: bool

    @property
    def cell(self) -> tuple[str, str | None]:
        return self.page, next(iter(self.cells), None)


class Sentence(NamedTuple):
    frame: str
    """The words, with a slot for each quote."""
    quotes: tuple[Quote, ...]

    @property
    def shown(self) -> str:
        """As a report prints it."""
        values = (quote.text for quote in self.quotes)
        return excerpt(re.sub(_SLOT, lambda _: next(values, ""), self.frame), _MAX_SENTENCE)

    @property
    def passages(self) -> list[str]:
        """The parts that are also in the source, the longest first."""
        return sorted(self.frame.split(_SLOT), key=len, reverse=True)


class Rewording(NamedTuple):
    """A sentence whose quotes have changed, on a page of the new site."""

    page: str
    before: Sentence
    after: Sentence


@dataclass
class Finding:
    """A difference on a page of the new site, with the sentences to show below it."""

    page: str
    edit: Edit
    sentences: list[Rewording] = field(default_factory=list)


class ResultComparison:
    """Takes all pairs of pages before it answers, as a page may quote another's table."""

    def __init__(self, old: BuiltSite, new: BuiltSite) -> None:
        self.old, self.new = old, new
        self._findings: list[Finding] = []
        self._verdicts: dict[tuple[str, str | None], Finding] = {}
        self._rewordings: list[Rewording] = []

    def add(self, old_name: str, new_name: str) -> None:
        """Compare one pair of pages."""
        old_tables, old_sentences = _read(self.old, old_name)
        new_tables, new_sentences = _read(self.new, new_name)
        for before, after in _pair_tables(old_tables, new_tables):
            if before and after:
                self._compare_tables(new_name, before, after)
            elif table := before or after:
                kind = Change.ADDED if after else Change.LOST_TABLE
                self._note(new_name, table, kind, f"the results {table.name}")
        for was, now in _pair_sentences(old_sentences, new_sentences):
            if [quote[:2] for quote in was.quotes] != [quote[:2] for quote in now.quotes]:
                self._rewordings.append(Rewording(new_name, was, now))

    def _note(self, page: str, table: ResultTable, kind: Change, message: str) -> Finding:
        near = [f":name: {table.anchor}" if table.anchor else "", table.caption, "{benchmark"]
        self._findings.append(finding := Finding(page, Edit(kind, message, near)))
        return finding

    def _compare_tables(self, page: str, old: ResultTable, new: ResultTable) -> None:
        lost = [f"the row {label}" for label in old.rows if label not in new.rows]
        lost += [f"the column {title}" for title in old.columns if title not in new.columns]
        for part in lost:
            self._note(page, new, Change.LOST_TABLE, f"{part} of {new.name}")
        for label, cells in new.rows.items():
            subject, changes = f"{new.name}[{label}]", []
            for title, after in cells.items():
                before = old.rows.get(label, {}).get(title)
                change = f"{before.text} → {after.text}" if before else f"{after.text} (new)"
                if before and (turn := _turn(before, after)):
                    message = f"{subject}[{title}]: {turn} ({change})"
                    self._verdicts[page, after.anchor] = self._note(
                        page, new, Change.VERDICT, message
                    )
                elif not before or before.text != after.text:
                    changes.append(f"{title} {change}")
            if changes:
                self._note(page, new, Change.CELL, f"{subject}: {'; '.join(changes)}")

    def findings(self) -> list[Finding]:
        """Every difference. Call it once, when all pages are added."""
        for rewording in self._rewordings:
            page, was, now = rewording
            pairs = list(zip(was.quotes, now.quotes, strict=False))
            for a, b in pairs:
                if b.is_claim and a.verdict != b.verdict and (a.is_claim or b.verdict != "true"):
                    message = f'"{b.text}" is now {b.verdict or "not tested"}'
                    edit = Edit(Change.CLAIM, message, [b.text, *now.passages])
                    self._findings.append(Finding(page, edit))
            pairs = [(a, b) for a, b in pairs if not b.is_claim]  # Their words are ordinary text.
            cells = [
                cell for cell in dict.fromkeys(q.cell for q in now.quotes) if cell in self._verdicts
            ]
            for cell in cells:
                self._verdicts[cell].sentences.append(rewording)
            # A quote may make a comparison that no table shows.
            turns = [
                f"{_said(a.verdict)} → {_said(b.verdict)} ({a.text} → {b.text})"
                for a, b in pairs
                if a.verdict and a.verdict != b.verdict and b.cell not in cells
            ]
            values = "; ".join(f"{a.text} → {b.text}" for a, b in pairs if a.text != b.text)
            if turns:
                edit = Edit(Change.VERDICT, "; ".join(turns), now.passages)
                self._findings.append(Finding(page, edit, [rewording]))
            elif values and not cells:
                edit = Edit(Change.QUOTE, f"{values} in {now.shown}", now.passages)
                self._findings.append(Finding(page, edit))
        return self._findings


def _said(verdict: str) -> str:
    return _VERDICT_WORDS.get(verdict, verdict)


def _turn(before: Cell, after: Cell) -> str:
    """How a cell's verdict has changed, or ""."""
    if before.verdict and before.verdict != after.verdict:
        return f"{_said(before.verdict)} → {_said(after.verdict)}"
    if before.is_best != after.is_best:
        return "now the best" if after.is_best else "no longer the best"
    return ""


def _pair_tables(
    old: list[ResultTable], new: list[ResultTable]
) -> Iterator[tuple[ResultTable | None, ResultTable | None]]:
    """Pair tables by name, then by caption, and then by their rows."""
    old, new = list(old), list(new)
    tests: list[Callable[[ResultTable, ResultTable], object]] = [
        lambda a, b: a.anchor and a.anchor == b.anchor,
        lambda a, b: a.caption and a.caption == b.caption,
        lambda a, b: a.rows.keys() & b.rows.keys(),
    ]
    for is_same in tests:
        for before in list(old):
            if after := next((table for table in new if is_same(before, table)), None):
                old.remove(before)
                new.remove(after)
                yield before, after
    yield from ((before, None) for before in old)
    yield from ((None, after) for after in new)


def _pair_sentences(
    old: list[Sentence], new: list[Sentence]
) -> Iterator[tuple[Sentence, Sentence]]:
    """Pair sentences by their words, and those that were reworded by the cells that they quote."""
    waiting = defaultdict(list)
    for sentence in old:
        waiting[sentence.frame].append(sentence)
    reworded = []
    for sentence in new:
        if waiting[sentence.frame]:
            yield waiting[sentence.frame].pop(0), sentence
        else:
            reworded.append(sentence)
    left = [sentence for sentences in waiting.values() for sentence in sentences]
    was, now = ([tuple(q.cells for q in one.quotes) for one in side] for side in (left, reworded))
    for i, j, size in SequenceMatcher(None, was, now, autojunk=False).get_matching_blocks():
        yield from zip(left[i : i + size], reworded[j : j + size], strict=True)


# Reading


def _read(site: BuiltSite, name: str) -> tuple[list[ResultTable], list[Sentence]]:
    html = site.text(name)
    if not any(mark in html for mark in (RESULT_TABLE, "bp-quote", _CLAIM)):
        return [], []
    tree = parse(html)
    for extra in tree.css(".bp-card, .bp-chrome, .toctree-wrapper, .headerlink, .caption-number"):
        extra.decompose()
    tables = [_read_table(node) for node in tree.css(f"[role=main] table.{RESULT_TABLE}")]
    blocks: dict[int, tuple[LexborNode, list[Quote]]] = {}
    for node in tree.css(f"[role=main] :is(.bp-quote, .{_CLAIM})"):
        block = link = node.parent or node
        while block.tag not in _TEXT_BLOCKS and block.parent:
            block = block.parent
        page = site.target_of(name, link.attributes.get("href") or "")
        cells = tuple((link.attributes.get("data-cells") or "").split())
        quote = Quote(_text(node), _verdict_of(node), page, cells, _CLAIM in classes_of(node))
        blocks.setdefault(block.mem_id, (block, []))[1].append(quote)
        node.replace_with(_SLOT)
    sentences = []
    for block, quotes in blocks.values():
        for frame in _SENTENCE_END.split(_text(block)):
            if count := frame.count(_SLOT):
                sentences.append(Sentence(frame, tuple(quotes[:count])))
                del quotes[:count]
    return tables, sentences


def _text(node: LexborNode) -> str:
    return " ".join(node.text().split())


def _verdict_of(node: LexborNode) -> str:
    marks = (name for name in classes_of(node) if name.startswith(_VERDICT_CLASS))
    return ", ".join(name.removeprefix(_VERDICT_CLASS) for name in marks)


def _read_table(table: LexborNode) -> ResultTable:
    # A chart's table is folded below it, and the chart has the name and the caption.
    box = table
    while "bp-benchmark" not in classes_of(box) and box.parent:
        box = box.parent
    named = box.css_first("figure[id], table[id]")
    anchor = (named and named.id) or ""
    caption = box.css_first(".caption-text")
    headers, rows, seen = _grid(table.css("thead > tr")), {}, Counter[str]()
    columns = [_heading(cells) for cells in zip(*headers, strict=False)]
    for cells in _grid(table.css("tbody > tr")):
        labels = {cell.mem_id: _text(cell) for cell in cells if "bp-label" in classes_of(cell)}
        label = ", ".join(labels.values())
        seen[label] += 1
        label = label if label and seen[label] == 1 else f"{label} #{seen[label]}".strip()
        rows[label] = {
            title: _read_cell(cell, unit)
            for (title, unit), cell in zip(columns, cells, strict=False)
            if cell.mem_id not in labels
        }
    anchor = "" if re.fullmatch(r"id\d+", anchor) else anchor
    return ResultTable(anchor, _text(caption) if caption else "", rows)


def _heading(cells: tuple[LexborNode, ...]) -> tuple[str, str]:
    """A column's title and unit. A re-run may change the unit, and it is still the same column."""
    distinct = {cell.mem_id: cell for cell in cells}.values()
    title = " ".join(map(_text, distinct))
    asides = [_text(aside) for cell in distinct for aside in cell.css(".bp-unit")]
    for aside in asides:
        title = title.replace(f" {aside}", "")
    return title, "".join(aside[1:-1] for aside in asides if aside.startswith("("))


def _read_cell(cell: LexborNode, unit: str) -> Cell:
    text, classes = _text(cell), classes_of(cell)
    if unit and "bp-gap" not in classes:
        number, bracket, aside = text.partition(" (")
        text = f"{number} {unit}{bracket}{aside}"
    return Cell(text, _verdict_of(cell), "bp-best" in classes, cell.id or "")


def _grid(rows: list[LexborNode]) -> list[list[LexborNode]]:
    """The cell at each row and column. One that spans several is at each of them."""
    grid: list[dict[int, LexborNode]] = [{} for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for cell in row.iter():
            while column in grid[number]:
                column += 1
            height, width = (_span(cell, name) for name in ("rowspan", "colspan"))
            for covered in grid[number : number + height]:
                covered.update(dict.fromkeys(range(column, column + width), cell))
    return [[row[column] for column in sorted(row)] for row in grid]


def _span(cell: LexborNode, name: str) -> int:
    given = cell.attributes.get(name) or ""
    return min(int(given), _MAX_SPAN) if given.isdecimal() else 1
