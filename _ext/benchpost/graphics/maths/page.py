"""Typeset a page's formulas together, since they share macros, numbers and labels."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms import SphinxTransform
from sphinx.util.nodes import NodeMatcher

from benchpost.core import pipeline
from benchpost.core.reporting import report, source_of
from benchpost.core.state import PageStore
from benchpost.graphics.maths import dialect, mathml
from benchpost.graphics.maths.tex import Macro, expand, from_mathjax
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.environment import BuildEnvironment

    from benchpost.graphics.maths.mathml import Row

RENDERER = "mathml"

Maths = nodes.math | nodes.math_block

_ONLY_A_REFERENCE = re.compile(r"\s*\\(eq)?ref\s*\{([^{}]*)\}\s*")


def is_renderer(config: Config) -> bool:
    """True if the website shows our MathML rather than another renderer's output."""
    return bool(config.html_math_renderer == RENDERER)


def site_macros(config: Config) -> dict[str, Macro]:
    """The site-wide macros, from Sphinx's MathJax settings."""
    macros = {}
    for name in ("mathjax3_config", "mathjax4_config"):
        match getattr(config, name, None):
            case {"tex": {"macros": definitions}}:
                macros.update(from_mathjax(definitions))
    return macros


class Cited(PageStore[list[str]]):
    """For each page that has or cites a formula, the labels in its ``{eq}`` roles."""

    name = "benchpost-equations"


def cited_numbers(app: Sphinx) -> dict[str, object]:
    """The equation numbers that each page cites, so that it is rewritten when one changes."""
    known = app.env.domains.math_domain.equations
    return {name: list(map(known.get, labels)) for name, labels in Cited.of(app.env).items()}


def formulas_in(document: nodes.document) -> list[Maths]:
    """A page's formulas, in order."""
    return list(NodeMatcher[Maths](nodes.math, nodes.math_block).findall(document))


class TypesetPage(SphinxTransform):
    """Give each formula its ``mathml``, or else a ``problem``."""

    default_priority = pipeline.TYPESET_MATHS

    def apply(self, **kwargs: Any) -> None:
        found = formulas_in(self.document)
        roles = list(NodeMatcher(addnodes.pending_xref, refdomain="math").findall(self.document))
        if found or roles:
            Cited.of(self.env)[self.env.docname] = [role["reftarget"] for role in roles]
        if found:
            _Typesetter(self.env, self.document).typeset(found, roles)


class _Typesetter:
    def __init__(self, env: BuildEnvironment, document: nodes.document) -> None:
        self.env = env
        self.document = document
        self.is_renderer = is_renderer(env.config)
        self.macros = site_macros(env.config)
        self.counter = count(1)
        self.numbers: dict[str, str] = {}
        self.anchors: dict[str, str] = {}

    def typeset(self, found: list[Maths], roles: list[addnodes.pending_xref]) -> None:
        # Two passes, because a formula may refer to a later one.
        for node, rows in list(self._parse(found)):
            try:
                display = isinstance(node, nodes.math_block)
                node["mathml"] = mathml.convert(rows, display=display, numbers=self.numbers)
            except InputError as error:
                self._fail(node, error)
        if self.is_renderer and self.anchors:
            self._link_references(found, roles)

    def _parse(self, found: list[Maths]) -> Iterator[tuple[Maths, list[Row]]]:
        for node in found:
            try:
                rows = mathml.parse_rows(expand(dialect.read(node.astext()), self.macros))
                if isinstance(node, nodes.math_block):
                    self._number(node, rows)
                yield node, rows
            except InputError as error:
                if isinstance(node, nodes.math_block):
                    self._number(node, [mathml.Row()])
                self._fail(node, error)

    def _fail(self, node: Maths, error: InputError) -> None:
        path, line = source_of(node)
        node["mathml"] = None
        problem = replace(error.problem, path=path, line=line)
        if self.is_renderer and not node.get("is_alternative"):
            report(self.env, problem)
        else:  # The user's renderer may cope, or another form be shown. What draws it reports it.
            node["problem"] = problem

    def _number(self, node: nodes.math_block, rows: list[Row]) -> None:
        if not self.is_renderer:
            # The numbers are Sphinx's, one to a block.
            labels = [node.get("label"), *(label for row in rows for label in row.labels)]
            if number := node.get("number") or rows[0].tag:
                self.numbers.update(dict.fromkeys(filter(None, labels), str(number)))
            return
        if "amsmath" in node["classes"] and node.get("label"):
            self._drop_random_label(node)
        self._count(node, rows)
        tagged = [row for row in rows if row.tag is not None]
        for row in tagged:
            number = mathml.tag_text(row.tag or "")
            for label in row.labels:
                self.numbers[label] = number
                self.anchors[label] = self._anchor(node, label)
        node["number"] = None
        if label := node.get("label"):
            number = self.numbers[label] = mathml.tag_text(tagged[0].tag or "")
            self.anchors[label] = nodes.make_id(f"equation-{label}")
            self.env.domains.math_domain.data["objects"][label] = (self.env.docname, number)
        if len(rows) == len(tagged) == 1 and not tagged[0].is_tag_bare:
            node["number"], tagged[0].tag = mathml.tag_text(tagged[0].tag or ""), None
            if not label and not node["ids"]:
                self._anchor(node, node["number"])

    def _count(self, node: nodes.math_block, rows: list[Row]) -> None:
        for row in rows:
            if row.tag is None and (row.wants_number or (row.labels and len(rows) == 1)):
                row.tag = str(next(self.counter))
        if node.get("label") and all(row.tag is None for row in rows):
            rows[0].tag = str(next(self.counter))

    def _drop_random_label(self, node: nodes.math_block) -> None:
        """MyST numbers an environment by giving it a label that differs on every build."""
        self.env.domains.math_domain.equations.pop(node["label"], None)
        target = self.document.ids.pop(nodes.make_id(f"equation-{node['label']}"), None)
        if target is not None:
            target.parent.remove(target)
        node["label"] = None

    def _anchor(self, node: nodes.math_block, label: str) -> str:
        stem = nodes.make_id(f"equation-{label}")
        names = (stem if n == 1 else f"{stem}-{n}" for n in count(1))
        anchor = next(name for name in names if name not in self.document.ids)
        node["ids"].append(anchor)
        self.document.ids[anchor] = node
        return anchor

    def _link_references(self, found: list[Maths], roles: list[addnodes.pending_xref]) -> None:
        r"""A ``\label`` belongs to its page, so a translation can use the same ones."""
        for node in found:
            reference = _ONLY_A_REFERENCE.fullmatch(node.astext())
            if reference and isinstance(node, nodes.math):
                self._link(node, reference[2].strip(), "({number})" if reference[1] else "{number}")
        for role in roles:
            page, _ = self.env.domains.math_domain.equations.get(role["reftarget"], ("", 0))
            if page != self.env.docname:
                self._link(
                    role, role["reftarget"], self.env.config.math_eqref_format or "({number})"
                )

    def _link(self, node: nodes.Element, label: str, template: str) -> None:
        if label in self.anchors:
            text = template.replace("{number}", self.numbers[label])
            link = nodes.reference("", text, refid=self.anchors[label], internal=True)
            node.parent.replace(node, link)
