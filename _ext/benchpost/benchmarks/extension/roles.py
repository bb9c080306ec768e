"""The roles ``{bench}`` and ``{claim}``, which refer to named tables on any page.

Sphinx copies headings and captions into tables of contents, labels and listings while it reads
a page, so a quoted number has to be in the text by then. A page that refers to a table which is
read later, or which has changed, is therefore read once more. Problems are reported only then,
when they are known to be real.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import SphinxRole
from sphinx.util.nodes import make_refnode

from benchpost.benchmarks import lookup
from benchpost.benchmarks.describe import hints
from benchpost.benchmarks.extension import store
from benchpost.benchmarks.extension.table import verdict_classes
from benchpost.benchmarks.extension.website import cell_id, quote_link
from benchpost.benchmarks.model import error
from benchpost.benchmarks.present import claims, conditions, legend
from benchpost.benchmarks.present.answers import Answer, answer
from benchpost.benchmarks.present.quotes import Quote, parse_quote
from benchpost.benchmarks.units import known_unit
from benchpost.core import pipeline
from benchpost.core.inline import badges
from benchpost.core.pages import FILL_ROLES, language_of
from benchpost.core.reporting import report, source_of
from benchpost.core.state import PageStore
from benchpost.site.posts import status_label
from benchpost.site.survey import page_status
from benchpost.util.markdown import escape
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator
    from pathlib import Path

    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

    from benchpost.benchmarks.model import Table

UNKNOWN = "??"
_BENCH, _CLAIM = "bench", "claim"
_IN_MARKDOWN = re.compile(r"\{(bench|claim)\}`([^`]+)`")
_HAS_ROLES = "benchpost_has_roles"
_NEARBY = 60  # Characters on each side of a quote that may belong to its clause.


@dataclass(frozen=True)
class _Shown:
    """What a role shows, and the table that it leads to."""

    said: Answer
    docname: str = ""
    id: str = ""
    label: str = ""
    """Says so if the table is on another page, which only a preview shows."""


@dataclass(frozen=True)
class _Use:
    role: str
    target: str
    around: tuple[str, str]
    """The text before and after it."""
    shown: _Shown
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
        if builder.format != "html" or not node.get("about"):
            return make_refnode(builder, fromdocname, page, table, contnode)
        cells = [cell_id(table, f"{row}-{column}") for row, column in node["cells"]]
        link = make_refnode(builder, fromdocname, page, cells[0] if cells else table, contnode)
        return quote_link("", "", contnode, about=node["about"], cells=cells, **link.attributes)


def link_to_table(docname: str, table_id: str, text: str) -> addnodes.pending_xref:
    """A link to a benchmark table of any page."""
    link = addnodes.pending_xref("", nodes.inline("", text), refdomain=_Uses.name, reftype="table")
    link.attributes |= {"table_page": docname, "table_id": table_id, "reftarget": table_id}
    link["refexplicit"] = True
    return link


class _Role(SphinxRole):
    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        role = self.name.lower()
        # A quote is empty for now, so that a heading's anchor does not change with the number.
        words = conditions.split_claim(self.text)[0] if role == _CLAIM else ""
        node = addnodes.pending_xref(
            self.rawtext,
            nodes.inline("", words),
            refdomain=_Uses.name,
            reftype=role,
            reftarget=self.text,
            refdoc=self.env.docname,
            refexplicit=True,
        )
        self.set_source_info(node)
        self.env.current_document[_HAS_ROLES] = True
        return [node], []


class _Resolver:
    """Answers the roles of one page."""

    def __init__(self, env: BuildEnvironment, docname: str, index: store.Index) -> None:
        self.env, self.docname, self.index = env, docname, index
        self.language = language_of(env, docname)
        self.words = legend.words_for(self.language)
        self.own = {b.name: b for b in store.Benchmarks.of(env).get(docname, ()) if b.name}
        self.notes: dict[str, list[str]] = {}  # What stands below each of its own tables.

    def resolve(
        self, role: str, target: str, around: tuple[str, str]
    ) -> tuple[_Shown, Problem | None]:
        try:
            if role == _CLAIM:
                return self.claim(target)
            shown, _ = self.quote(target)
        except InputError as failure:
            text = conditions.split_claim(target)[0] if role == _CLAIM else UNKNOWN
            return _Shown(Answer(text)), failure.problem
        return shown, self.contradiction(shown.said, around)

    def quote(self, target: str) -> tuple[_Shown, Table | None]:
        """The answer and its table. One that has an error is reported where it stands."""
        quote = parse_quote(target)
        name = nodes.fully_normalize_name(quote.table)
        owners = [(self.docname, self.own[name])] if name in self.own else self.index().get(name)
        if not owners:
            names = [each for each, [(_, found), *_] in self.index().items() if each == found.name]
            raise lookup.unknown("benchmark", quote.table, names)
        (page, first), *others = owners
        said = answer(first.table, quote, self.words) if first.table else Answer(UNKNOWN)
        for other_page, other in others:
            if self.text_in(other.table, quote) not in (said.text, None):
                message = f'"{page}" and "{other_page}" have different tables named "{name}"'
                raise error(message, f'say which, as in "{page}:{name}[…]"')
        is_here = page == self.docname
        label = "" if is_here else status_label(page_status(self.env, page), self.language)
        said = said if first.shows_cells else replace(said, cells=())
        if said.notes and first.table and first.shows_cells and is_here:
            if name not in self.notes:
                self.notes[name] = legend.notes(first.table, self.words)
            said = replace(said, notes=tuple(x for x in said.notes if x not in self.notes[name]))
        return _Shown(said, page, first.id, label), first.table

    def text_in(self, table: Table | None, quote: Quote) -> str | None:
        """A translation may have other names for the rows, and then has no say."""
        try:
            return answer(table, quote, self.words).text if table else None
        except InputError:
            return None

    def claim(self, target: str) -> tuple[_Shown, Problem | None]:
        """A claim leads to the cells of its first table, and says what all of its quotes are."""
        text, written = conditions.split_claim(target)
        condition = conditions.parse_condition(written)
        found = {each: self.quote(each) for each in conditions.quotes_in(condition)}
        tables = {each: table for each, (_, table) in found.items() if table}
        if len(tables) < len(found):
            return _Shown(Answer(text)), None
        reasons = claims.objections(condition, tables, self.words)
        evidence = [shown for shown, _ in found.values()]
        first = evidence[0]
        same = (x.said for x in evidence if (x.docname, x.id) == (first.docname, first.id))
        about = (f"{each.said.text} – {each.said.about}" for each in evidence)
        said = Answer(
            text,
            about=" ".join(dict.fromkeys(about)),
            cells=tuple(dict.fromkeys(cell for each in same for cell in each.cells)),
            verdicts=("false" if reasons else "true",),
        )
        message = f'"{text}" does not hold: {"; ".join(reasons)}'
        problem = Problem(Kind.CLAIM, message, "reword the sentence, and make its condition fit")
        label = next((each.label for each in evidence if each.label), "")
        return replace(first, said=said, label=label), problem if reasons else None

    def contradiction(self, said: Answer, around: tuple[str, str]) -> Problem | None:
        """The question to ask if a loss stands beside a word for a win."""
        wins = (self.words[key].format("").strip() for key in ("said faster", "said better"))
        if not said.is_loss or not (word := hints.win_beside(*around, wins, is_fall=said.is_fall)):
            return None
        message = f'the quote is {said.text}, a loss, but "{word}" stands beside it'
        remedy = "reword the sentence, or end the quote in [words] to have it say the direction"
        return Problem(Kind.CLAIM, message, remedy)


class FillQuotes(SphinxTransform):
    default_priority = pipeline.FILL_QUOTES

    def apply(self, **kwargs: object) -> None:
        if not self.env.current_document.get(_HAS_ROLES):
            return
        resolver = _Resolver(self.env, self.env.docname, store.lazy_index(self.env))
        uses = _Uses.of(self.env).setdefault(self.env.docname, [])
        explained: set[str] = set()
        for node, around in list(_roles_in(self.document)):
            role, target = node["reftype"], node["reftarget"]
            shown, _ = resolver.resolve(role, target, around)
            uses.append(_Use(role, target, around, shown, *source_of(node)))
            node[:] = [text := _text_node(role, shown, around[1])]
            node["table_page"], node["table_id"] = shown.docname, shown.id
            node["about"], node["cells"] = shown.said.about, shown.said.cells
            _explain(node, [note for note in shown.said.notes if note not in explained])
            explained.update(shown.said.notes)
            if not shown.id or _is_in_link(node):
                node.parent.replace(node, text)


def _roles_in(document: nodes.document) -> Iterator[tuple[nodes.Element, tuple[str, str]]]:
    """Each role with the text on either side of it, up to the next role or the block's end."""
    links = document.findall(addnodes.pending_xref)
    blocks = {id(block): block for link in links if _is_role(link) for block in [_block_of(link)]}
    for block in blocks.values():
        roles, texts = list[nodes.Element](), [""]
        for part in _parts_of(block):
            if isinstance(part, nodes.Element):
                roles.append(part)
                texts.append("")
            else:
                texts[-1] += part.astext()
        for role, before, after in zip(roles, texts, texts[1:], strict=False):
            yield role, (before[-_NEARBY:], after[:_NEARBY])


def _is_role(node: nodes.Element) -> bool:
    return node.get("refdomain") == _Uses.name and node["reftype"] in (_BENCH, _CLAIM)


def _block_of(node: nodes.Element) -> nodes.Element:
    while isinstance(node, nodes.Inline) and node.parent:
        node = node.parent
    return node


def _parts_of(node: nodes.Element) -> Iterator[nodes.Node]:
    """The texts and roles of a block, through its inline markup."""
    for child in node.children:
        if not isinstance(child, nodes.Element) or _is_role(child):
            yield child
        elif isinstance(child, nodes.Inline):
            yield from _parts_of(child)


def _text_node(role: str, shown: _Shown, following: str) -> nodes.inline:
    said, verdicts = shown.said, verdict_classes(shown.said.verdicts)
    if role == _CLAIM:
        text = nodes.inline("", said.text, classes=["bp-claim", *verdicts])
    else:
        number = _without_repeat(said.text, following)
        text = nodes.inline("", number, classes=["bp-quote", *verdicts], support_smartquotes=False)
    text += [nodes.superscript("", said.marks)] if said.marks else []
    text += badges(shown.label)
    return text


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


def _fill_markdown(app: Sphinx, docname: str, markdown: str, line: int | None) -> str:
    """Front matter text with each role replaced by its number or its words."""
    env, pieces = app.env, _IN_MARKDOWN.split(markdown)
    if len(pieces) == 1:
        return markdown
    resolver = _Resolver(env, docname, store.lazy_index(env))
    for at in range(1, len(pieces), 3):
        before, role, target, after = pieces[at - 1 : at + 3]
        shown, problem = resolver.resolve(role, target, (before, after))
        if problem:
            report(env, replace(problem, line=line, path=env.doc2path(docname)))
        text = shown.said.text if role == _CLAIM else _without_repeat(shown.said.text, after)
        text += shown.said.marks + (shown.label and f" ({shown.label})")
        pieces[at : at + 2] = escape(text), ""
    return "".join(pieces)


def _reread_quoting_pages(app: Sphinx, env: BuildEnvironment) -> None:
    index, stale = store.lazy_index(env), set()
    for docname, uses in sorted(_Uses.of(env).items()):
        resolver = _Resolver(env, docname, index)
        for use in uses:
            shown, problem = resolver.resolve(use.role, use.target, use.around)
            if problem:
                report(env, replace(problem, line=use.line, path=use.path))
            if shown != use.shown:
                stale.add(docname)
    store.reread(app, stale)


def register(app: Sphinx) -> None:
    app.add_domain(_Uses)
    app.add_role(_BENCH, _Role())
    app.add_role(_CLAIM, _Role())
    app.add_transform(FillQuotes)
    app.connect(FILL_ROLES, _fill_markdown)
    pipeline.REREAD_QUOTING_PAGES.connect(app, _reread_quoting_pages)
