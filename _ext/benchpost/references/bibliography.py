"""Format one page's citations, and append the list of cited works."""

from __future__ import annotations

from itertools import count
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from docutils import nodes
from pybtex import errors
from pybtex.database.input.bibtex import Parser
from pybtex.exceptions import PybtexError
from pybtex.plugin import find_plugin
from pybtex.style import FormattedEntry
from pybtex_docutils import Backend
from sphinxcontrib.bibtex import plugin
from sphinxcontrib.bibtex.citation_target import parse_citation_targets
from sphinxcontrib.bibtex.style.referencing import format_references
from sphinxcontrib.bibtex.style.template import SphinxReferenceInfo

from benchpost.core.compat import written_in_conf
from benchpost.core.inline import readable_text
from benchpost.core.pages import language_of
from benchpost.core.reporting import report
from benchpost.graphics.maths import mathml_of
from benchpost.references.entries import make_miscellaneous, to_plain_entry
from benchpost.references.latex import Placeholders
from benchpost.site.survey import page_values
from benchpost.util import files
from benchpost.util.labels import translate
from benchpost.util.problems import InputError, Kind, Problem, did_you_mean

if TYPE_CHECKING:
    from pybtex.database import Entry
    from sphinx.environment import BuildEnvironment
    from sphinxcontrib.bibtex.citation_target import CitationTarget

# The doctree serves every builder, and a link within a page needs none.
_ANY_BUILDER: Any = SimpleNamespace(name="")

MAX_MEGABYTES = 10


class Bibliography:
    """The BibTeX entries of one page."""

    def __init__(self, env: BuildEnvironment, document: nodes.document) -> None:
        self.env, self.document = env, document
        self.backend = Backend()
        self.chosen_style = written_in_conf(env.config, "bibtex_default_style")
        self.style = find_plugin("pybtex.style.formatting", self.chosen_style or "unsrt")()
        self.citing_style = plugin.find_plugin(
            "sphinxcontrib.bibtex.style.referencing",
            written_in_conf(env.config, "bibtex_reference_style") or "label",
        )()
        self.entries: dict[str, Entry] = {}
        self.placeholders = Placeholders()
        self.listed: dict[str, tuple[Entry, FormattedEntry, nodes.citation]] = {}

    def cite(self, citations: list[nodes.inline], key: str) -> None:
        """Fill in citations from the files that a key of the front matter names."""
        if not self._read(key):
            return
        found = [(node, targets) for node in citations if (targets := self._targets(node))]
        first_use = {t.key: node for node, targets in reversed(found) for t in targets}
        cited = dict.fromkeys(target.key for _, targets in found for target in targets)
        read = self.placeholders.read
        plain = [to_plain_entry(self.entries[name], self.entries, read) for name in cited]
        entries = list(self.style.sort(plain))
        for label, entry in zip(self.style.format_labels(entries), entries, strict=True):
            self._list(label, entry, first_use[entry.key])
        for node, targets in found:
            self._fill(node, targets)
        if self.listed:
            self._section().extend(item for *_, item in self.listed.values())

    def _read(self, key: str) -> bool:
        """Load the BibTeX files, and return True if all of them could be read."""
        values, is_complete = page_values(self.env, self.env.docname), True
        for name in values.texts(key):
            path = Path(self.env.relfn2path(name)[1])
            self.env.note_dependency(path)
            if not path.is_file():
                remedy = "give its path from the page's folder, or from /"
                values.complain(key, f'there is no file "{name}"', remedy, Kind.CITATION)
                is_complete = False
                continue
            try:
                entries, problems = _read_bibtex(path)
            except InputError as error:
                entries, problems, is_complete = [], [error.problem], False
            self.entries = {entry.key: entry for entry in entries} | self.entries
            for problem in problems:
                report(self.env, problem, path)
        for problem in values.problems:
            report(self.env, problem)
        return is_complete

    def _targets(self, node: nodes.inline) -> list[CitationTarget]:
        """The works that a citation names, or none if it is wrong."""
        roles = sorted(self.citing_style.role_names())
        if node["cite"] not in roles:
            remedy = did_you_mean(node["cite"], roles, "write cite, cite:p or cite:t")
            return self._report(node, f"there is no role cite:{node['cite']}", remedy)
        try:
            targets = list(parse_citation_targets(node["keys"]))
        except ValueError:
            return self._report(node, f'"{node["keys"]}" is no list of keys', "put commas between")
        for target in targets:
            if target.key not in self.entries:
                remedy = did_you_mean(target.key, self.entries, "add it, or correct the key")
                return self._report(node, f'the bibliography has no "{target.key}"', remedy)
        return targets

    def _report(self, node: nodes.Node, message: str, remedy: str) -> list[CitationTarget]:
        report(self.env, Problem(Kind.CITATION, message, remedy), node)
        return []

    def _list(self, label: str, entry: Entry, cited_at: nodes.Node) -> None:
        formatted = self._format(label, entry, cited_at)
        item = nodes.citation(docname=self.env.docname)
        item += [
            nodes.label("", label, support_smartquotes=False),
            self.backend.paragraph(formatted),
        ]
        for command in dict.fromkeys(self._expand(item, cited_at)):
            message = f'"{entry.key}" has the unknown command {command}'
            self._report(cited_at, message, "write its text in the entry")
        if not item[1].astext():
            self._report(cited_at, f'"{entry.key}" has nothing to list', "give it a title")
        self._give_id(item, f"ref-{entry.key}")
        self.listed[entry.key] = entry, formatted, item

    def _expand(self, root: nodes.Element, cited_at: nodes.Node) -> list[str]:
        """Add markup and formulas to formatted text, and return the commands that are unknown."""
        unknown = self.placeholders.expand(root)
        for formula in root.findall(nodes.math):
            formula.source, formula.line = cited_at.source, cited_at.line
            mathml_of(self.env, formula)
        return unknown

    def _format(self, label: str, entry: Entry, cited_at: nodes.Node) -> FormattedEntry:
        if "title" in entry.fields and not self.chosen_style:  # It would make "GPU" into "gpu".
            entry.fields["title"] = f"{{{entry.fields['title']}}}"
        if not hasattr(self.style, f"get_{entry.type}_template"):
            make_miscellaneous(entry)  # Such as BibLaTeX's @periodical.
        try:
            return self.style.format_entry(label, entry)
        except PybtexError as error:
            self._report(cited_at, f'"{entry.key}" is incomplete: {error}', "correct the entry")
            make_miscellaneous(entry)
            return self.style.format_entry(label, entry)

    def _fill(self, node: nodes.inline, targets: list[CitationTarget]) -> None:
        here, references = self.env.docname, []
        self._give_id(node, f"cite-{targets[0].key}")
        for key, before, after in targets:
            entry, formatted, item = self.listed[key]
            item.add_backref(node["ids"][0])
            tip = readable_text(item[1])
            info = SphinxReferenceInfo(_ANY_BUILDER, here, here, item["ids"][0], tip, before, after)
            references.append((entry, formatted, info))
        try:
            text = format_references(self.citing_style, node["cite"], references)
        except PybtexError as error:
            self._report(node, f"the citation cannot be written: {error}", "correct the entry")
        else:
            node[:] = text.render(self.backend)
            self._expand(node, node)

    def _section(self) -> nodes.section:
        """The page's last section if it is only a heading, or else a new one."""
        sections = list(self.document.findall(nodes.section))
        if len(sections) > 1 and all(map(_is_title_or_invisible, sections[-1].children)):
            return sections[-1]
        title = translate("References", language_of(self.env, self.env.docname))
        section = nodes.section("", nodes.title(title, title))
        self._give_id(section, "references")
        tops = [one for one in sections if one.parent is self.document]
        (tops[-1] if tops else self.document).append(section)
        return section

    def _give_id(self, node: nodes.Element, name: str) -> None:
        stem = nodes.make_id(name)
        names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        node["ids"].append(next(name for name in names if name not in self.document.ids))
        self.document.ids[node["ids"][-1]] = node


def _is_title_or_invisible(node: nodes.Node) -> bool:
    return isinstance(node, nodes.title | nodes.Invisible)


def _read_bibtex(path: Path) -> tuple[list[Entry], list[Problem]]:
    """The valid entries of a file, and a problem for each other one. Raises ``InputError``."""
    text = files.read_text(path, MAX_MEGABYTES)
    with errors.capture() as faults:
        entries = list(Parser().parse_string(text).entries.values())
    remedy = "correct the entry"
    return entries, [
        Problem(Kind.CITATION, f"invalid BibTeX: {e}", remedy, getattr(e, "lineno", 1), path)
        for e in faults
    ]
