"""Drawings as standard image nodes. It loads alone, leaving diagrams and maths as they are."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform

from benchpost.core import METADATA, pipeline
from benchpost.core.assets import add_static_folder
from benchpost.graphics.cache import prune, stored

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment
    from sphinx.util.typing import ExtensionMetadata

DRAWING = "bp-drawing"
"""The class of an image whose file is in the cache, not among the sources."""


def themed_images(
    env: BuildEnvironment, light_svg: str, dark_svg: str, alt: str
) -> list[nodes.image]:
    """An image for each colour scheme. Call it while a page is read."""
    return [
        nodes.image(uri=_uri(env, svg), alt=alt, classes=[DRAWING, f"only-{scheme}"])
        for scheme, svg in (("light", light_svg), ("dark", dark_svg))
    ]


def drawing(env: BuildEnvironment, svg: str, alt: str) -> nodes.image:
    """One image for both colour schemes. Call it while a page is read."""
    return nodes.image(uri=_uri(env, svg), alt=alt, classes=[DRAWING])


def _uri(env: BuildEnvironment, svg: str) -> str:
    path = stored(env, svg.encode(), ".svg")
    if path.drive != env.srcdir.drive:
        return path.as_posix()
    # To Sphinx, a leading slash means the source folder.
    return "/" + Path(os.path.relpath(path, env.srcdir)).as_posix()


def builds_website(builder: Builder) -> bool:
    return builder.format == "html" and builder.name != "epub"


class _DropDarkDrawings(SphinxPostTransform):
    """Only a website can choose between the two."""

    default_priority = pipeline.DROP_DARK_DRAWINGS

    def run(self, **kwargs: Any) -> None:
        for image in list(self.document.findall(nodes.image)):
            if {DRAWING, "only-dark"} <= set(image["classes"]):
                image.parent.remove(image)


def _adapt_to_builder(app: Sphinx) -> None:
    if not builds_website(app.builder):
        app.add_post_transform(_DropDarkDrawings)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.core")
    add_static_folder(app, Path(__file__).parent / "static")
    app.connect("builder-inited", _adapt_to_builder)
    pipeline.WRITE_FILES.connect(app, prune)
    return METADATA
