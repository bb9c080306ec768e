"""``{numref}`` for the tables, figures and listings that Benchpost numbers."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes
from sphinx import addnodes
from sphinx.errors import NoUri
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import make_refnode

from benchpost.captions.numbering import Numbered
from benchpost.captions.numfig import References, shown_numbers
from benchpost.core import pipeline
from benchpost.core.compat import builder_of
from benchpost.core.reporting import report, source_of
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


def _numrefs(doctree: nodes.Element) -> Iterator[addnodes.pending_xref]:
    return (node for node in doctree.findall(addnodes.pending_xref) if node["reftype"] == "numref")


def _look_up(env: BuildEnvironment, label: str) -> tuple[str, str, Numbered | None]:
    docname, id_ = env.domains.standard_domain.anonlabels.get(label, ("", ""))
    return docname, id_, shown_numbers(env, docname).get(id_)


def record_references(app: Sphinx, doctree: nodes.document) -> None:
    """Store a page's ``{numref}`` roles."""
    if found := [(node["reftarget"], *source_of(node)) for node in _numrefs(doctree)]:
        References.of(app.env)[app.env.docname] = found


def check_references(app: Sphinx) -> dict[str, list[object]]:
    """Report references to things with no number, and return each page's targets."""
    inputs: dict[str, list[object]] = {}
    for docname, references in sorted(References.of(app.env).items()):
        for label, path, line in references:
            target = _look_up(app.env, label)
            inputs.setdefault(docname, []).append(target)
            if (numbered := target[2]) and not numbered.number:
                message = f'the {numbered.series} "{label}" has no caption, and so no number'
                report(app.env, Problem(Kind.CAPTION, message, "give it a caption", line, path))
    return inputs


class ResolveNumbers(SphinxPostTransform):
    """Replace each ``{numref}`` with a link. Sphinx resolves those that are left."""

    default_priority = pipeline.RESOLVE_NUMBERS

    def run(self, **kwargs: object) -> None:
        for node in list(_numrefs(self.document)):
            docname, id_, numbered = _look_up(self.env, node["reftarget"])
            if numbered is None:
                continue
            link: nodes.Element = nodes.inline("", _text(node, numbered), classes=["std-numref"])
            try:
                link = make_refnode(builder_of(self.env), node["refdoc"], docname, id_, link)
            except NoUri:
                link["classes"] = []
            node.replace_self(link)


def _text(node: addnodes.pending_xref, numbered: Numbered) -> str:
    if not node["refexplicit"]:
        return numbered.label or numbered.title or node.astext()
    text = node.astext().replace("%s", numbered.number).replace("{number}", numbered.number)
    return text.replace("{name}", numbered.title)
