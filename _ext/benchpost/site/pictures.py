"""Find the file of a picture that a page, its front matter or ``news.yml`` names."""

from __future__ import annotations

import posixpath
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from benchpost.core import ledger
from benchpost.core.images import picture_path
from benchpost.core.pages import front_matter
from benchpost.site.links.index import addresses
from benchpost.site.links.paths import differs_in_case, spelled_on_disk, wrong_case
from benchpost.util.problems import InputError, Kind, Problem
from benchpost.util.urls import ABSOLUTE, is_web_address
from benchpost.util.yamltree import Items

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

OWNER = "<benchpost-blog>"
"""Stands for a page in ``env.images``: a link-only post has a picture but is no document."""

WEB_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif")


def candidates(env: BuildEnvironment, docname: str, written: str) -> list[str]:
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


def adopt(env: BuildEnvironment, docname: str, written: str) -> str:
    """Add the picture of an ``image:`` to the site and return its key, or raise ``InputError``."""
    paths = candidates(env, docname, written)
    if not ABSOLUTE.match(written):  # Jekyll reads even a relative path from the site's root.
        paths += candidates(env, docname, posixpath.normpath(posixpath.join("/", written)))
    for path in paths:
        is_allowed = path.lower().endswith(WEB_SUFFIXES) and not path.startswith(("../", "/"))
        if is_allowed and (actual := spelled_on_disk(Path(env.srcdir), path)):
            if differs_in_case(path, actual):
                raise InputError(wrong_case(written, actual))
            env.images.add_file(OWNER, actual)
            return actual
    if is_web_address(written):
        return written
    remedy = "name a PNG, JPEG, GIF, SVG, WebP or AVIF file, from the page's folder or from /"
    raise InputError(Problem(Kind.IMAGE, f'there is no picture "{written}"', remedy))


def site_path(env: BuildEnvironment, image: str) -> str:
    """The URL of ``Post.image``: from the website's root, or absolute for a remote picture."""
    return quote(picture_path(env.images[image][1])) if image in env.images else image


def shown(env: BuildEnvironment, image: str) -> object:
    """All that a card's picture depends on, for ``PAGE_INPUTS``."""
    content = image in env.images and ledger.of(env).digests.of(f"{env.srcdir}/{image}")
    return site_path(env, image), content
