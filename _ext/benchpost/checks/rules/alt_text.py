"""Pictures that say nothing to a reader who cannot see them."""

from __future__ import annotations

from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator

    from sphinx.environment import BuildEnvironment


def check(env: BuildEnvironment, doctree: nodes.document) -> Iterator[tuple[Problem, nodes.Node]]:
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
