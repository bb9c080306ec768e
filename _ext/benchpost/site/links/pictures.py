"""Find each picture's file before Sphinx collects it, and say clearly when there is none."""

from __future__ import annotations

import posixpath
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from docutils import nodes
from sphinx.transforms import SphinxTransform

from benchpost.base.problems import Kind, Problem, did_you_mean
from benchpost.base.yamltree import Items
from benchpost.core import pipeline
from benchpost.core.pages import front_matter
from benchpost.core.reporting import report
from benchpost.site.links.index import addresses
from benchpost.site.links.nearby import Names, named_alike
from benchpost.site.links.paths import neighbours, spelled_on_disk
from benchpost.site.links.site import wrong_case
from benchpost.site.links.syntax import ABSOLUTE

if TYPE_CHECKING:
    from benchpost.site.links.addresses import Addresses

_PICTURES = (".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".pdf", ".png", ".svg", ".webp")


class FindPictures(SphinxTransform):
    default_priority = pipeline.FIND_PICTURES

    def apply(self, **kwargs: object) -> None:
        own = addresses(self.config)
        for node in list(self.document.findall(nodes.image)):
            written: str = node["uri"]
            if written.endswith(".*") or "bp-drawing" in node["classes"]:
                continue  # Sphinx picks a format for each builder; a drawing is in the cache.
            paths = self.readings(written, own)
            for path in paths:
                if actual := spelled_on_disk(Path(self.env.srcdir), path):
                    if actual != path:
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

    def readings(self, written: str, own: Addresses) -> list[str]:
        """The paths from the source folder that an address may mean, the likeliest first."""
        if ABSOLUTE.match(written):
            on_site, in_repository = own.site_path(written), own.source_path(written)
            return [*self.served_at(on_site or ""), *filter(None, [in_repository])]
        path = unquote(written.partition("#")[0].partition("?")[0]).replace("\\", "/")
        if path.startswith("/"):
            found = [path[1:], written[1:], *own.without_prefix(path), *self.served_at(path[1:])]
        else:
            folder = posixpath.dirname(self.env.docname)
            found = [posixpath.join(folder, name) for name in (path, written)]
            # Under Jekyll the address was relative to the page's URL, not to its file.
            old = front_matter(self.env, self.env.docname).fields.get("redirect_from", "")
            for url in map(str, old if isinstance(old, Items) else [old] if old else []):
                joined = posixpath.join("/", posixpath.dirname(url), path)
                found.append(posixpath.normpath(joined).lstrip("/"))
        return [posixpath.normpath(path) for path in found]

    def served_at(self, path: str) -> list[str]:
        """The files that the website may show at a path from its root."""
        folders = ("", *self.config.html_extra_path) if path else ()
        return [posixpath.normpath(posixpath.join(folder, path)) for folder in folders]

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
