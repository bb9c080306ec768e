"""Find the file of each picture that a page, its front matter or ``news.yml`` names."""

from __future__ import annotations

import posixpath
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from docutils import nodes
from sphinx.transforms import SphinxTransform

from benchpost.core import METADATA, ledger, pipeline
from benchpost.core.pages import front_matter
from benchpost.core.pictures import picture_path
from benchpost.core.reporting import report
from benchpost.site.links.index import addresses
from benchpost.site.links.paths import (
    Names,
    differs_in_case,
    named_alike,
    neighbours,
    spelled_on_disk,
    wrong_case,
)
from benchpost.util.problems import InputError, Kind, Problem, did_you_mean
from benchpost.util.urls import ABSOLUTE, is_web_address
from benchpost.util.yamltree import Items

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment
    from sphinx.util.typing import ExtensionMetadata

NO_PAGE = "<benchpost-blog>"
"""Stands for a page in ``env.images``: a link-only post has a picture but is no document."""

THUMBNAIL = "bp-thumbnail"
"""The class of a card's picture, for which the website has small variants."""

WEB_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif")


def candidate_paths(env: BuildEnvironment, docname: str, written: str) -> list[str]:
    """The paths from the source folder that a picture's address may mean, the likeliest first."""

    def served_at(path: str | None) -> list[str]:
        folders = ("", *env.config.html_extra_path)
        return [posixpath.join(folder, path) for folder in folders] if path else []

    own = addresses(env.config)
    path = unquote(written.partition("#")[0].partition("?")[0]).replace("\\", "/")
    if ABSOLUTE.match(written):
        found = [*served_at(own.site_path(written)), *filter(None, [own.source_path(written)])]
    elif path.startswith("/"):
        found = [path[1:], written[1:], *own.without_prefix(path), *served_at(path[1:])]
    else:
        found = [posixpath.join(posixpath.dirname(docname), name) for name in (path, written)]
        # Under Jekyll the address was relative to the page's URL, not to its file.
        old = front_matter(env, docname).fields.get("redirect_from", "")
        for url in map(str, old if isinstance(old, Items) else [old] if old else []):
            joined = posixpath.join("/", posixpath.dirname(url), path)
            found.append(posixpath.normpath(joined).lstrip("/"))
    return [posixpath.normpath(path) for path in found]


def add_named_picture(env: BuildEnvironment, docname: str, written: str) -> str:
    """Add the picture of an ``image:`` to the site and return its key, or raise ``InputError``."""
    paths = candidate_paths(env, docname, written)
    if not ABSOLUTE.match(written):  # Jekyll reads even a relative path from the site's root.
        paths += candidate_paths(env, docname, posixpath.normpath(posixpath.join("/", written)))
    for path in paths:
        is_allowed = path.lower().endswith(WEB_SUFFIXES) and not path.startswith(("../", "/"))
        if is_allowed and (actual := spelled_on_disk(Path(env.srcdir), path)):
            if differs_in_case(path, actual):
                raise InputError(wrong_case(written, actual))
            env.images.add_file(NO_PAGE, actual)
            return actual
    if is_web_address(written):
        return written
    remedy = "name a PNG, JPEG, GIF, SVG, WebP or AVIF file, from the page's folder or from /"
    raise InputError(Problem(Kind.IMAGE, f'there is no picture "{written}"', remedy))


def picture_path_or_url(env: BuildEnvironment, image: str) -> str:
    """The URL of ``Post.image``: from the website's root, or absolute for a remote picture."""
    return quote(picture_path(env.images[image][1])) if image in env.images else image


def picture_inputs(env: BuildEnvironment, image: str) -> object:
    """All that a card's picture depends on, for ``PAGE_INPUTS``."""
    content = image in env.images and ledger.of(env).digests.of(f"{env.srcdir}/{image}")
    return picture_path_or_url(env, image), content


_PICTURES = (*WEB_SUFFIXES, ".bmp", ".pdf")


class FindPictures(SphinxTransform):
    default_priority = pipeline.FIND_PICTURES

    def apply(self, **kwargs: object) -> None:
        own = addresses(self.config)
        for node in list(self.document.findall(nodes.image)):
            written: str = node["uri"]
            if written.endswith(".*") or "bp-drawing" in node["classes"]:
                continue  # Sphinx picks a format for each builder; a drawing is in the cache.
            paths = candidate_paths(self.env, self.env.docname, written)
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


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.pictures")
    app.setup_extension("benchpost.site")
    app.add_transform(FindPictures)
    return METADATA
