"""``bibliography:`` in front matter: citations numbered for one page, with its own references.

sphinxcontrib-bibtex formats both. It is not loaded as an extension, which would keep one set of
keys and labels for the whole site.
"""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx.util.docutils import CustomReSTDispatcher, ReferenceRole

from benchpost.core import METADATA, pipeline
from benchpost.core.reporting import report
from benchpost.site.survey import page_header
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata

KEY = "bibliography"


class _Cite(ReferenceRole):
    """A placeholder for a citation, filled in once the page's citations are all known."""

    def run(self) -> tuple[list[nodes.Node], list[nodes.system_message]]:
        kind = self.name.lower().partition(":")[2] or "p"
        node = nodes.inline(self.rawtext, f"[{self.target}]", cite=kind, keys=self.target)
        self.set_source_info(node)
        return [node], []


class _Dispatcher(CustomReSTDispatcher):
    def role(self, role_name: str, *args: Any, **kwargs: Any) -> Any:
        if role_name.lower().partition(":")[0] == "cite":
            return _Cite(), []
        return super().role(role_name, *args, **kwargs)


def _enable_cite_role(app: Sphinx, docname: str, source: list[str]) -> None:
    if KEY in page_header(app.env, docname).fields:
        _Dispatcher().enable()  # Sphinx restores its own after each page.


class ListReferences(SphinxTransform):
    """Fill in the page's citations, and append its list of references."""

    default_priority = pipeline.LIST_REFERENCES

    def apply(self, **kwargs: object) -> None:
        citations = [node for node in self.document.findall(nodes.inline) if "cite" in node]
        if not citations:
            return
        if find_spec("sphinxcontrib.bibtex") and find_spec("pylatexenc"):
            from benchpost.references.bibliography import Bibliography

            Bibliography(self.env, self.document).cite(citations, KEY)
        else:
            remedy = "install Benchpost with its [references] extra"
            problem = Problem(
                Kind.CITATION, "citations need sphinxcontrib-bibtex and pylatexenc", remedy
            )
            report(self.env, problem, citations[0])


def setup(app: Sphinx) -> ExtensionMetadata:
    """Handle ``{cite}`` on the pages that have ``bibliography:``."""
    app.setup_extension("benchpost.core")
    app.add_transform(ListReferences)
    app.connect("source-read", _enable_cite_role)
    return METADATA
