"""Pictures that are slow to load."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.util.files import MEGABYTE
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.environment import BuildEnvironment

MAX_MEGABYTES = 1


def check(env: BuildEnvironment, doctree: nodes.document) -> Iterator[tuple[Problem, nodes.Node]]:
    for image in doctree.findall(nodes.image):
        try:
            megabytes = (env.srcdir / image["uri"]).stat().st_size / MEGABYTE
        except (OSError, ValueError):
            continue  # It is remote, or the build reports it as missing.
        if megabytes > MAX_MEGABYTES:
            message = f'"{image["uri"]}" is {megabytes:.1f} MB'
            remedy = f"scale it down or save it as WebP, to under {MAX_MEGABYTES} MB"
            yield Problem(Kind.IMAGE_SIZE, message, remedy), image
