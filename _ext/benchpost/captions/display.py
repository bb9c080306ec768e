"""Show each caption's label, and let wide tables scroll."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.nodes import NodeMatcher

from benchpost.captions.numbering import SERIES, Numbers, caption_of
from benchpost.core import pipeline
from benchpost.core.assets import add_static_folder
from benchpost.core.compat import builder_of
from benchpost.core.nodes import html_block

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


class ShowLabels(SphinxPostTransform):
    default_priority = pipeline.SHOW_CAPTION_LABELS

    def is_supported(self) -> bool:
        return builder_of(self.env).name not in {"pdf", "gettext"}  # The PDF sets labels itself.

    def run(self, **kwargs: object) -> None:
        for node in NodeMatcher(nodes.Element, caption_label=Any).findall(self.document):
            if (label := node["caption_label"]) and (caption := caption_of(node)) is not None:
                caption.insert(0, nodes.inline("", f"{label} ", classes=["caption-number"]))


class WrapTables(SphinxPostTransform):
    """Put each table in a box that scrolls, by keyboard too.

    Furo has made such a box by now, and given it a second copy of the table's ids.
    """

    default_priority = pipeline.WRAP_TABLES
    formats = ("html",)

    def run(self, **kwargs: object) -> None:
        for node in list(NodeMatcher(nodes.table, nodes.math_block).findall(self.document)):
            parent = node.parent
            is_wrapped = {"table-wrapper", "math-wrapper"} & set(parent["classes"])
            if is_wrapped:
                parent["ids"] = []
            if isinstance(node, nodes.table):
                classes = parent["classes"] if is_wrapped else ["table-wrapper"]
                box = html_block(tag="div", classes=classes, html_attributes={"tabindex": "0"})
                old = parent if is_wrapped else node
                old.parent.replace(old, box)
                box.append(node)


def _restore_sphinx_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Otherwise Sphinx finds every page's numbers changed, and rewrites it."""
    env.toc_fignumbers = env.domaindata[Numbers.name].get("sphinx", {})
    return []


def _hide_sphinx_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """With ``numfig = True`` Sphinx counts too. Only other extensions' nodes need that."""
    numbers = env.domaindata[Numbers.name]["sphinx"] = env.toc_fignumbers
    env.toc_fignumbers = {
        docname: {series: ids for series, ids in page.items() if series not in SERIES}
        for docname, page in numbers.items()
    }
    return []


def register(app: Sphinx) -> None:
    app.add_post_transform(ShowLabels)
    app.add_post_transform(WrapTables)
    pipeline.RESTORE_FIGURE_NUMBERS.connect(app, _restore_sphinx_numbers)
    pipeline.HIDE_FIGURE_NUMBERS.connect(app, _hide_sphinx_numbers)
    add_static_folder(app, Path(__file__).parent / "static")
