"""The picture that front matter gives a page."""

from __future__ import annotations

import posixpath
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote, unquote

from benchpost.base.files import is_file
from benchpost.base.problems import InputError, Kind, Problem
from benchpost.base.values import is_web_address

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

OWNER = "<benchpost-blog>"
"""Stands for a page in ``env.images``: a link-only post has a picture but is no document."""

_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".avif")


def adopt(env: BuildEnvironment, docname: str, written: str) -> str:
    """Add a picture to the site and return its key, or raise ``InputError``."""
    if is_web_address(written):
        return written
    name = unquote(written).replace("\\", "/")
    beside = posixpath.join("/", posixpath.dirname(docname), name)
    # Jekyll reads even a relative path from the site's root.
    for path in (posixpath.normpath(path).lstrip("/") for path in (beside, f"/{name}")):
        if path.lower().endswith(_SUFFIXES) and is_file(Path(env.srcdir, path)):
            env.images.add_file(OWNER, path)
            return path
    remedy = "name a PNG, JPEG, GIF, SVG, WebP or AVIF file, from the page's folder or from /"
    raise InputError(Problem(Kind.IMAGE, f'there is no picture "{written}"', remedy))


def site_path(env: BuildEnvironment, image: str) -> str:
    """The URL of ``Post.image``: from the website's root, or absolute for a remote picture."""
    return f"_images/{quote(env.images[image][1])}" if image in env.images else image
