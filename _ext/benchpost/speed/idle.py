"""Skip the transforms that would look at every node of a page which has nothing for them."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from docutils import nodes

from benchpost.speed.patching import patch

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx
    from sphinx.transforms import SphinxTransform

# Each acts only on one of sphinx-design's components.
_OF_COMPONENTS = {
    "sphinx_design.aside": "AsideHtmlTransform",
    "sphinx_design.dropdown": "DropdownHtmlTransform",
    "sphinx_design.tabs": "TabSetHtmlTransform",
}


def _if_any_component(run: Callable[..., None]) -> Callable[..., None]:
    def guarded(transform: SphinxTransform, **kwargs: object) -> None:
        boxes = transform.document.findall(nodes.container)
        if any("design_component" in box.attributes for box in boxes):
            run(transform, **kwargs)

    return guarded


def register(app: Sphinx) -> None:
    for module, name in _OF_COMPONENTS.items():
        if transform := getattr(sys.modules.get(module), name, None):
            patch(app, transform, "run", _if_any_component)
