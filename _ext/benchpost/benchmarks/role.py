"""The ``{bench}`` role.

Sphinx copies headings and captions into tables of contents, labels and listings while it reads
a page, so a quoted number has to be in the text by then. A page that quotes a table which is
read later, or which has changed, is therefore read once more.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import SphinxRole
from sphinx.util.logging import suppress_logging
from sphinx.util.nodes import make_refnode

from benchpost.benchmarks import lookup, store
from benchpost.benchmarks.display import legend
from benchpost.benchmarks.display.words import words_for
from benchpost.benchmarks.model import error
from benchpost.benchmarks.quotes import Answer, answer, parse_quote
from benchpost.benchmarks.units import known_unit
from benchpost.benchmarks.website import cell_id, quote_link
from benchpost.core import pipeline
from benchpost.core.inline import badges
from benchpost.core.pages import FILL_ROLES, language_of
from benchpost.core.reporting import report, source_of
from benchpost.core.state import PageStore
from benchpost.site.posts import status_label
from benchpost.site.survey import page_status
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Callable, Mapping
    from pathlib import Path

    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

    from benchpost.util.problems import Problem

UNKNOWN = "??"

_Index: TypeAlias = "Callable[[], dict[str, list[tuple[str, store.Benchmark]]]]"
_IN_MARKDOWN = re.compile(r"\{bench\}`([^`]+)`")
_HAS_QUOTES = "benchpost_has_quotes"


@dataclass(frozen=True)
class _Answer:
    said: Answer = Answer(UNKNOWN)  # noqa: RUF009  (it is frozen)
    docname: str = ""
    id: str = ""
    label: str = ""
    """Says so if the table is on another page, which only a preview shows."""


@dataclass(frozen=True)
class _Use:
    target: str
    shown: _Answer
    path: Path | None
    line: int | None


class _Uses(PageStore[list[_Use]]):
    name = "benchpost-quotes"

    def resolve_xref(
        self,
        env: BuildEnvironment,
        fromdocname: str,
        builder: Builder,
        typ: str,
        target: str,
        node: addnodes.pending_xref,
        contnode: nodes.Element,
    ) -> nodes.reference | None:
        page, table = node["table_page"], node["table_id"]
        if builder.format != "html" or not node["about"]:
            return make_refnode(builder, fromdocname, page, table, contnode)
        cells = [cell_id(table, f"{row}-{column}") for row, column in node["cells"]]
        link = make_refnode(builder, fromdocname, page, cells[0] if cells else table, contnode)
        return quote_link("", "", contnode, about=node["about"], cells=cells, **link.attributes)


class BenchRole(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        # Empty for now, so that a heading's anchor does not change with the number.
        node = addnodes.pending_xref(
            self.rawtext,
            nodes.inline(classes=["bp-quote"]),
            refdomain=_Uses.name,
            reftype="bench",
            reftarget=self.text,
            refdoc=self.env.docname,
            refexplicit=True,
        )
        self.set_source_info(node)
        self.env.current_document[_HAS_QUOTES] = True
        return [node], []


def _lazy_index(env: BuildEnvironment) -> _Index:
    return cache(lambda: store.by_name(env))


def _answer(
    env: BuildEnvironment, docname: str, target: str, index: _Index
) -> tuple[_Answer, Problem | None]:
    try:
        quote = parse_quote(target)
        name = nodes.fully_normalize_name(quote.table)
        own = [(docname, b) for b in store.Benchmarks.of(env).get(docname, ()) if b.name == name]
        owners = own or index().get(name)
        if not owners:
            names = [each for each, [(_, found), *_] in index().items() if each == found.name]
            raise lookup.unknown("benchmark", quote.table, names)
        (page, first), *others = owners
        # A table that has an error is reported where it stands.
        words = words_for(language_of(env, docname))
        said = answer(first.table, quote, words) if first.table else Answer(UNKNOWN)
        for other_page, other in others:
            if _text_or_none(other, target, words) not in (said.text, None):
                message = f'"{page}" and "{other_page}" have different tables named "{name}"'
                raise error(message, f'say which, as in "{page}:{name}[…]"')
    except InputError as failure:
        return _Answer(), failure.problem
    label = (
        status_label(page_status(env, page), language_of(env, docname)) if page != docname else ""
    )
    said = said if first.shows_cells else replace(said, cells=())
    if said.notes and first.table and first.shows_cells and page == docname:
        below_table = legend.notes(first.table, words)
        said = replace(said, notes=tuple(note for note in said.notes if note not in below_table))
    return _Answer(said, page, first.id, label), None


def _text_or_none(benchmark: store.Benchmark, target: str, words: Mapping[str, str]) -> str | None:
    """A translation may have other names for the rows, and then has no say."""
    try:
        return answer(benchmark.table, parse_quote(target), words).text if benchmark.table else None
    except InputError:
        return None


class FillQuotes(SphinxTransform):
    default_priority = pipeline.FILL_QUOTES

    def apply(self, **kwargs: object) -> None:
        if not self.env.current_document.get(_HAS_QUOTES):
            return
        docname, index = self.env.docname, _lazy_index(self.env)
        uses = _Uses.of(self.env)[docname] = []
        explained: set[str] = set()
        for node in list(self.document.findall(addnodes.pending_xref)):
            if node.get("refdomain") != _Uses.name:
                continue
            shown, _ = _answer(self.env, docname, node["reftarget"], index)
            uses.append(_Use(node["reftarget"], shown, *source_of(node)))
            after = node.next_node(descend=False, siblings=True)
            number = _without_repeat(
                shown.said.text, str(after) if isinstance(after, nodes.Text) else ""
            )
            text = nodes.inline("", number, classes=["bp-quote"], support_smartquotes=False)
            text += [nodes.superscript("", shown.said.marks)] if shown.said.marks else []
            text += badges(shown.label)
            node[:] = [text]
            node["table_page"], node["table_id"] = shown.docname, shown.id
            node["about"], node["cells"] = shown.said.about, shown.said.cells
            _explain(node, [note for note in shown.said.notes if note not in explained])
            explained.update(shown.said.notes)
            if not shown.id or _is_in_link(node):
                node.parent.replace(node, text)


def _explain(quote: nodes.Element, notes: list[str]) -> None:
    """Say what a quote's marks mean at the end of its section, for those who cannot point at it."""
    if not notes:
        return
    section = quote
    while not isinstance(section, nodes.section | nodes.document):
        section = section.parent
    subsection = section.first_child_matching_class(nodes.section)
    paragraph = nodes.paragraph("", " ".join(notes))
    note = nodes.container("", paragraph, classes=["bp-benchmark-notes"])
    section.insert(len(section) if subsection is None else subsection, note)


def _without_repeat(text: str, following: str) -> str:
    """The quote without its unit, if the sentence goes on with that unit."""
    number, _, symbol = text.rpartition(" ")
    unit, word = known_unit(symbol), re.match(r"\s*([\w/]+)", following)
    return number if number and unit and word and known_unit(word[1]) == unit else text


def _is_in_link(node: nodes.Element) -> bool:
    while node := node.parent:
        if isinstance(node, nodes.reference | addnodes.pending_xref):
            return True
    return False


def _with_numbers(app: Sphinx, docname: str, markdown: str, line: int | None) -> str:
    """Front matter text with each ``{bench}`` role replaced by its number."""
    env = app.env
    index = _lazy_index(env)

    def number(match: re.Match[str]) -> str:
        shown, problem = _answer(env, docname, match[1], index)
        if problem:
            report(env, replace(problem, line=line, path=env.doc2path(docname)))
        text = _without_repeat(shown.said.text, markdown[match.end() :]) + shown.said.marks
        text = f"{text} ({shown.label})" if shown.label else text
        return re.sub(r"[\\`*_\[<&$]", r"\\\g<0>", text)

    return _IN_MARKDOWN.sub(number, markdown)


def _reread_stale_pages(app: Sphinx, env: BuildEnvironment) -> list[str]:
    index, stale = _lazy_index(env), set()
    for docname, uses in sorted(_Uses.of(env).items()):
        for use in uses:
            shown, problem = _answer(env, docname, use.target, index)
            if problem:
                report(env, replace(problem, line=use.line, path=use.path))
            if shown != use.shown:
                stale.add(docname)
    with suppress_logging():  # This build has given each page's warnings already.
        for docname in sorted(stale):
            reread(app, docname)
    return []  # The ledger has them written, unless they are withheld by then.


def reread(app: Sphinx, docname: str) -> None:
    """Read a page again, after Sphinx has read all that it meant to."""
    app.emit("env-purge-doc", app.env, docname)
    app.env.clear_doc(docname)
    app.builder.read_doc(docname)


def register(app: Sphinx) -> None:
    app.add_domain(_Uses)
    app.add_role("bench", BenchRole())
    app.add_transform(FillQuotes)
    app.connect(FILL_ROLES, _with_numbers)
    pipeline.REREAD_QUOTING_PAGES.connect(app, _reread_stale_pages)
