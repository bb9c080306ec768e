"""Advice on pictures: alternative text and file size."""

from __future__ import annotations

from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.util.files import MEGABYTE
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.environment import BuildEnvironment

MAX_MEGABYTES = 1


def check_alt_text(
    env: BuildEnvironment, doctree: nodes.document
) -> Iterator[tuple[Problem, nodes.Node]]:
    """Report pictures with no alternative text."""
    for image in doctree.findall(nodes.image):
        if (
            image.get("alt", "").strip()
            or image.get("decorative")
            or "bp-drawing" in image["classes"]
        ):
            continue
        uri = image["uri"]
        name = "an embedded picture" if uri.startswith("data:") else f'"{PurePosixPath(uri).name}"'
        remedy = 'say what it shows, in ![…] or alt="…"'
        yield Problem(Kind.ALT_TEXT, f"{name} has no alternative text", remedy), image


def check_image_size(
    env: BuildEnvironment, doctree: nodes.document
) -> Iterator[tuple[Problem, nodes.Node]]:
    """Report pictures that are slow to load."""
    for image in doctree.findall(nodes.image):
        try:
            megabytes = (env.srcdir / image["uri"]).stat().st_size / MEGABYTE
        except (OSError, ValueError):
            continue  # It is remote, or the build reports it as missing.
        if megabytes > MAX_MEGABYTES:
            message = f'"{image["uri"]}" is {megabytes:.1f} MB'
            remedy = f"scale it down or save it as WebP, to under {MAX_MEGABYTES} MB"
            yield Problem(Kind.IMAGE_SIZE, message, remedy), image
