"""Spare a page the transforms that would look at its every node, and find little or nothing."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx import addnodes
from sphinx.transforms.post_transforms import code

from benchpost.core.speed.patching import patch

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


def _set_languages(apply: Callable[..., None]) -> Callable[..., None]:
    """Without a directive that changes the language, only the code blocks need a visit."""

    def quick(transform: SphinxTransform, **kwargs: object) -> None:
        page = transform.document
        if page.next_node(addnodes.highlightlang) or page.next_node(addnodes.start_of_file):
            apply(transform, **kwargs)
            return
        visitor = code.HighlightLanguageVisitor(page, transform.config.highlight_language)
        visitor.visit_document(page)
        for block in page.findall(nodes.literal_block):
            if type(block).__name__ == "literal_block":  # The visitor goes by the name.
                visitor.visit_literal_block(block)

    return quick


def register(app: Sphinx) -> None:
    patch(app, code.HighlightLanguageTransform, "apply", _set_languages)
    for module, name in _OF_COMPONENTS.items():
        if transform := getattr(sys.modules.get(module), name, None):
            patch(app, transform, "run", _if_any_component)
