"""Work alongside Sphinx's own ``numfig`` numbering.

On an existing site's pages, captions keep Sphinx's numbers if ``numfig`` is on, and have no number
if it is off.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx.transforms.post_transforms import SphinxPostTransform

from benchpost.captions.mentions import mentions
from benchpost.captions.numbering import SERIES, Numbered, Numbers, Unnumbered, follows_sphinx
from benchpost.core import pipeline
from benchpost.core.compat import builder_of
from benchpost.core.pipeline import Phase
from benchpost.core.state import PageStore, known_from
from benchpost.site.existing import extends_existing_site, is_existing_page
from benchpost.site.survey import survey

if TYPE_CHECKING:
    from pathlib import Path

    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


class References(PageStore[list[tuple[str, "Path | None", "int | None"]]]):
    """The label, file and line of each ``{numref}``."""

    name = "benchpost-numrefs"


class FindUnnumbered(SphinxTransform):
    """Note a page that does not rely on Benchpost's numbers."""

    default_priority = pipeline.FIND_UNNUMBERED

    def apply(self, **kwargs: object) -> None:
        env = self.env
        if not extends_existing_site(env) or env.docname in survey(env).posts:
            return
        elements = list(self.document.findall(nodes.Element))
        typed = [node["typed_label"] for node in elements if "typed_label" in node.attributes]
        if env.config.numfig:
            is_unnumbered = not any(label.number for label in typed)
        else:
            is_unnumbered = is_existing_page(env, env.docname) and not (
                typed
                or any("bp-benchmark" in node["classes"] for node in elements)
                or any(mentions(self.document))
            )
        if is_unnumbered:
            Unnumbered.of(env)[env.docname] = True


@known_from(Phase.RESOLVE)
def relabelled(env: BuildEnvironment) -> dict[str, dict[str, Numbered]]:
    """The captions whose labels differ from those set while reading, by page and id."""
    labels, counted = env.domains.standard_domain.anonlabels, env.domaindata[Numbers.name]
    cited = {labels.get(ref[0], ("",))[0] for refs in References.of(env).values() for ref in refs}
    pages = {}
    for docname in Unnumbered.of(env):
        own = Numbers.of(env)[docname]
        if follows_sphinx(env, docname) and docname in counted.get("sphinx", {}):
            pages[docname] = _as_sphinx_counts(env, own, counted["sphinx"][docname])
        elif docname not in cited and is_existing_page(env, docname):
            pages[docname] = {id_: replace(one, label="") for id_, one in own.items()}
    return pages


def _as_sphinx_counts(
    env: BuildEnvironment, own: dict[str, Numbered], counted: dict[str, dict[str, tuple[int, ...]]]
) -> dict[str, Numbered]:
    renumbered = {}
    for id_, one in own.items():
        if parts := counted.get(one.series, {}).get(id_):  # Sphinx knows only a node's first id.
            number = ".".join(map(str, parts))
            label = str(env.config.numfig_format[one.series]).replace("%s", number)
            renumbered[one] = replace(one, number=number, label=label)
    return {id_: renumbered.get(one, one) for id_, one in own.items()}


def shown_numbers(env: BuildEnvironment, docname: str) -> dict[str, Numbered]:
    """A page's tables, figures and listings by id, with the labels that readers see."""
    return relabelled(env).get(docname) or Numbers.of(env).get(docname, {})


class Relabel(SphinxPostTransform):
    """Replace the labels set while reading with those from ``shown_numbers``."""

    default_priority = pipeline.RELABEL_CAPTIONS

    def run(self, **kwargs: object) -> None:
        # LaTeX numbers every caption, and has been told to leave that to us.
        keeps_labels = builder_of(self.env).format == "latex"
        for node in self.document.findall(nodes.Element) if Unnumbered.of(self.env) else ():
            if "caption_label" in node.attributes and "caption_key" in node.attributes:
                docname, id_ = node["caption_key"]
                if (label := shown_numbers(self.env, docname)[id_].label) or not keeps_labels:
                    node["caption_label"] = label


def number_equations_of_posts(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Number the equations of posts: ``math_numfig`` skips pages that are in no toctree."""
    if env.config.numfig and env.config.math_numfig:
        for label, (docname, number) in env.domains.math_domain.equations.items():
            if docname in survey(env).posts:
                numbers = env.toc_fignumbers.setdefault(docname, {}).setdefault("displaymath", {})
                numbers.setdefault(nodes.make_id(f"equation-{label}"), (number,))
    return []


def restore_sphinx_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Put back the hidden numbers, or Sphinx would see a change and rewrite every page."""
    env.toc_fignumbers = env.domaindata[Numbers.name].get("sphinx", {})
    return []


def hide_sphinx_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Keep Sphinx from printing a second number. Other extensions' nodes keep theirs."""
    numbers = env.domaindata[Numbers.name]["sphinx"] = env.toc_fignumbers
    env.toc_fignumbers = {
        docname: {series: ids for series, ids in page.items() if series not in SERIES}
        for docname, page in numbers.items()
    }
    return []
