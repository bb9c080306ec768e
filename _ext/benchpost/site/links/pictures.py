"""Find each picture's file before Sphinx collects it, and say clearly when there is none."""

from __future__ import annotations

import posixpath
from pathlib import Path
from urllib.parse import unquote

from docutils import nodes
from sphinx.transforms import SphinxTransform

from benchpost.core import pipeline
from benchpost.core.reporting import report
from benchpost.site.links.index import addresses
from benchpost.site.links.nearby import Names, named_alike
from benchpost.site.links.paths import differs_in_case, neighbours, spelled_on_disk, wrong_case
from benchpost.site.pictures import WEB_SUFFIXES, candidates
from benchpost.util.problems import Kind, Problem, did_you_mean
from benchpost.util.urls import ABSOLUTE

_PICTURES = (*WEB_SUFFIXES, ".bmp", ".pdf")


class FindPictures(SphinxTransform):
    default_priority = pipeline.FIND_PICTURES

    def apply(self, **kwargs: object) -> None:
        own = addresses(self.config)
        for node in list(self.document.findall(nodes.image)):
            written: str = node["uri"]
            if written.endswith(".*") or "bp-drawing" in node["classes"]:
                continue  # Sphinx picks a format for each builder; a drawing is in the cache.
            paths = candidates(self.env, self.env.docname, written)
            for path in paths:
                if actual := spelled_on_disk(Path(self.env.srcdir), path):
                    if differs_in_case(path, actual):
                        report(self.env, wrong_case(written, actual), node)
                    node["uri"] = f"/{actual}"
                    break
            else:
                if written.startswith("//"):
                    node["uri"] = f"https:{written}"
                elif (
                    not ABSOLUTE.match(written) or written.startswith("file:") or written[1] == ":"
                ):
                    self.report_missing(node, paths)
                    _replace_with_text(node)
                elif _is_among_sources(own.site_path(written)):
                    self.report_missing(node, paths)  # It stays: something else may serve it.

    def report_missing(self, node: nodes.image, paths: list[str]) -> None:
        written = unquote(node["uri"])
        remedy = "add the file or correct its path"
        if paths and written:
            self.env.note_dependency(paths[0])  # Read the page again once the file is there.
            name = posixpath.basename(paths[0])
            beside = map(posixpath.basename, neighbours(Path(self.env.srcdir), paths[0]))
            others = (other for other in beside if other.lower().endswith(_PICTURES))
            remedy = did_you_mean(name, named_alike(name, Names(others).near(name)), remedy)
        report(self.env, Problem(Kind.IMAGE, f'there is no picture "{written}"', remedy), node)


def _is_among_sources(site_path: str | None) -> bool:
    """Folders such as ``_images`` exist only in the output."""
    return bool(site_path) and not str(site_path).startswith("_")


def _replace_with_text(node: nodes.image) -> None:
    shown = node.get("alt") or unquote(node["uri"])
    text = nodes.inline("", shown, classes=["bp-missing"], ids=node["ids"])
    holder = node.parent if isinstance(node.parent, nodes.reference) else node
    if isinstance(holder.parent, nodes.TextElement):
        node.parent.replace(node, text)
    else:
        holder.parent.replace(holder, nodes.paragraph("", "", text))
