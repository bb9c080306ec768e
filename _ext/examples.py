"""``{example}`` for Benchpost's own site: Markdown beside what it builds. Not in the package."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from docutils import nodes
from docutils.parsers.rst import directives
from pygments.lexer import RegexLexer, bygroups
from pygments.token import Comment, Keyword, Name, String, Text
from sphinx.util.docutils import SphinxDirective

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


class MystLexer(RegexLexer):
    """Enough to tell markup from text. Pygments' Markdown knows no directives or roles."""

    tokens = {  # noqa: RUF012
        "root": [
            (r"^(?::::|```)[{}\w]*", Keyword),
            (r"^:[\w-]+:|</?\w+>", Name.Tag),
            (r"(\{\w+\})(`[^`]*`)", bygroups(Keyword, String)),  # type: ignore[no-untyped-call]
            (r"\$\$.+\$\$|\$[a-z]\$", String),
            (r"^\|[-:|]+$|\|", Comment),
            (r"\w+|[\s\S]", Text),
        ]
    }


def _listing(label: str, text: str, language: str) -> list[nodes.Node]:
    return [_label(label), nodes.literal_block(text, text, language=language)]


def _label(text: str) -> nodes.rubric:
    return nodes.rubric("", text, classes=["example-label"])


class Example(SphinxDirective):
    """Shows its content twice, so the two cannot disagree. ``:with:`` also shows a data file."""

    has_content = True
    option_spec: ClassVar[dict[str, Any]] = {"with": directives.path}

    def run(self) -> list[nodes.Node]:
        source = _listing("You write", "\n".join(self.content), "myst")
        if name := self.options.get("with"):
            relative, path = self.env.relfn2path(name)
            self.env.note_dependency(relative)
            source += _listing(Path(name).name, Path(path).read_text("utf-8").rstrip(), "text")
        result = [_label("Readers see"), *self.parse_content_to_nodes()]
        panes = (
            nodes.container("", *source, classes=["example-source"]),
            nodes.container("", *result, classes=["example-result"]),
        )
        return [nodes.container("", *panes, classes=["example"])]


def _load_styles(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if 'class="example ' in context.get("body", ""):
        app.add_css_file("examples.css", priority=800)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_lexer("myst", MystLexer)
    app.add_directive("example", Example)
    app.connect("html-page-context", _load_styles)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
