"""Each page's benchmarks, under names that another page may use again.

Sphinx's labels are global, but a translation has the same tables as its original. So a table's
label is ``page:name``, and the bare name is an alias: of the table on the same page if there is
one, else of the one on the page with the shortest name.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms import SphinxTransform
from sphinx.util.logging import suppress_logging

from benchpost.core import pipeline
from benchpost.core.state import PageStore

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    from benchpost.benchmarks.model import Table


@dataclass(frozen=True)
class Benchmark:
    name: str
    id: str
    table: Table | None
    """None if the table has no name to quote it by, or has an error."""
    csv_path: str = ""
    csv: bytes = b""
    provenance: dict[str, str] = field(default_factory=dict)
    is_borrowed: bool = False
    """Whether it is a chart of another benchmark's table."""
    shows_cells: bool = True
    """False for a chart, which has no cells to link to."""


Index: TypeAlias = "Callable[[], dict[str, list[tuple[str, Benchmark]]]]"


class Benchmarks(PageStore[list[Benchmark]]):
    name = "benchpost-benchmarks"


def _label(docname: str, name: str) -> str:
    return nodes.fully_normalize_name(f"{docname}:{name}")


def by_name(env: BuildEnvironment) -> dict[str, list[tuple[str, Benchmark]]]:
    """The pages that have a table of each name, the original before its translations."""
    pages, found = Benchmarks.of(env), defaultdict(list)
    for docname in sorted(pages, key=lambda name: (len(name), name)):
        for benchmark in pages[docname]:
            if benchmark.name:
                found[benchmark.name].append((docname, benchmark))
                found[_label(docname, benchmark.name)].append((docname, benchmark))
    return dict(found)


def lazy_index(env: BuildEnvironment) -> Index:
    """``by_name``, for a pass over pages that may never need it."""
    return cache(lambda: by_name(env))


def reread(app: Sphinx, docnames: set[str]) -> None:
    """Read pages once more. The ledger then has them written, unless they are withheld by then."""
    with suppress_logging():  # This build has given each page's warnings already.
        for docname in sorted(docnames):
            app.emit("env-purge-doc", app.env, docname)
            app.env.clear_doc(docname)
            app.builder.read_doc(docname)


class QualifyLabels(SphinxTransform):
    default_priority = pipeline.QUALIFY_LABELS

    def apply(self, **kwargs: object) -> None:
        document, docname = self.document, self.env.docname
        names = {benchmark.name for benchmark in Benchmarks.of(self.env).get(docname, ())}
        if not (names := names & document.nameids.keys()):
            return
        for name in sorted(names):
            document.nameids[_label(docname, name)] = document.nameids[name]
            document.nametypes[_label(docname, name)] = True
            document.nametypes[name] = False  # An implicit name is no label.
        for node in document.findall(addnodes.pending_xref):
            is_to_label = node["reftype"] in ("ref", "numref", "any", "myst")
            if is_to_label and (name := node["reftarget"].lower()) in names:
                node["reftarget"] = _label(docname, name)


def _remove_aliases(app: Sphinx, env: BuildEnvironment, docnames: list[str]) -> None:
    """While pages are read, an alias would pass for a duplicate of a true label."""
    labels = env.domains.standard_domain
    for docname, benchmarks in Benchmarks.of(env).items():
        for benchmark in benchmarks:
            if labels.anonlabels.get(benchmark.name) == (docname, benchmark.id):
                del labels.anonlabels[benchmark.name]
                labels.labels.pop(benchmark.name, None)


def _add_aliases(app: Sphinx, env: BuildEnvironment) -> None:
    labels = env.domains.standard_domain
    for name, [(docname, benchmark), *_] in by_name(env).items():
        if name not in labels.anonlabels:
            labels.anonlabels[name] = docname, benchmark.id
            if titled := labels.labels.get(_label(docname, name)):
                labels.labels[name] = titled


def register(app: Sphinx) -> None:
    app.add_domain(Benchmarks)
    app.add_transform(QualifyLabels)
    app.connect("env-before-read-docs", _remove_aliases)
    pipeline.LIST_POSTS_AND_TABLES.connect(app, _add_aliases)
