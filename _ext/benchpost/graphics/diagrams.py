"""sphinxcontrib-mermaid's directives, drawn while the page is read."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sphinxcontrib.mermaid as upstream
from docutils import nodes
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective
from sphinx.util.i18n import search_image_for_language
from sphinx.util.nodes import NodeMatcher

from benchpost.core import METADATA, pipeline
from benchpost.core.compat import is_set_by_user
from benchpost.core.pages import language_of
from benchpost.core.reporting import report
from benchpost.core.settings import set_default
from benchpost.graphics import mermaid
from benchpost.graphics.cache import cached
from benchpost.graphics.fonts import regular_inter
from benchpost.graphics.svg import builds_website, themed_images
from benchpost.site.existing import is_existing_page
from benchpost.util import files
from benchpost.util.problems import InputError, Problem

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.util.typing import ExtensionMetadata

_MAX_FILE_MEGABYTES = 1
_CARD_COLOURS = {False: "#ffffff", True: "#1a1c1e"}


def is_renderer(config: Config) -> bool:
    """True if the website shows our SVG drawings, as every other output does."""
    return bool(config.mermaid_output_format == "svg")


def _draw_with_font(source: str) -> str:
    return mermaid.with_font(mermaid.draw(source), regular_inter)


class Diagram(SphinxDirective):
    """The ``mermaid`` directive: a light and a dark image, in a figure if it has a caption."""

    has_content = True
    optional_arguments = 1
    final_argument_whitespace = True
    option_spec = upstream.Mermaid.option_spec

    file: Path | None = None

    def run(self) -> list[nodes.Node]:
        written = code = "\n".join(self.content)
        try:
            written = code = self.read_source()
            code = self._with_options(written)
            shown: list[nodes.Element] = [*self._draw(code)]
            problem = mermaid.find_unsupported(written)
        except InputError as error:
            shown, problem = [self._undrawn(written)], error.problem
        problem = problem and self._located(problem, written)
        if not is_renderer(self.config):
            # The browser may draw it correctly, so only the other outputs report the problem.
            shown[0].attributes.update(mermaid=self._upstream_attributes(code), problem=problem)
        elif problem:
            report(self.env, problem)
        for node in shown:
            self.set_source_info(node)
        block = self._wrap(shown)
        self.set_source_info(block)
        self.add_name(block)
        return [block]

    def read_source(self) -> str:
        """The Mermaid code, from the directive's body or its file."""
        if not self.arguments:
            return "\n".join(self.content)
        if self.content:
            raise mermaid.error("it has both a file and a body", "remove one")
        name, path = self.env.relfn2path(search_image_for_language(self.arguments[0], self.env))
        self.env.note_dependency(name)
        if not Path(path).is_file():
            raise mermaid.error(f"there is no file {name}", "correct the path")
        self.file = Path(path)
        return files.read_text(self.file, _MAX_FILE_MEGABYTES)

    def _with_options(self, source: str) -> str:
        if not source.strip():
            raise mermaid.error("it is empty", "write it, or remove the block")
        config = self.config.mermaid_config or {}
        if "config" in self.options:
            try:
                config = json.loads(self.options["config"])
            except (ValueError, RecursionError):
                config = None
        if not isinstance(config, dict):
            remedy = 'write it as {"theme": "forest"}'
            raise mermaid.error("its config is not a JSON object", remedy)
        if title := self.options.get("title"):
            source = mermaid.with_title(source, title)
        return mermaid.with_defaults(source, config)

    def _draw(self, source: str) -> list[nodes.image]:
        def draw(theme: dict[str, object]) -> str:
            code = mermaid.with_defaults(source, {**theme, **mermaid.DEFAULTS})
            return cached(self.env, "mmdr", code, _draw_with_font)

        light = draw(self._theme(source, "mermaid_light_theme", mermaid.LIGHT))
        dark_theme = self._theme(source, "mermaid_dark_theme", mermaid.DARK)
        is_legible = mermaid.is_legible(source, str(dark_theme["theme"]))
        if mermaid.has_own_colours(source) or not is_legible:
            light = dark = mermaid.on_card(light, _CARD_COLOURS[mermaid.is_dark(light)])
        else:
            dark = draw(dark_theme)
        lang = language_of(self.env, self.env.docname)
        alt = self.options.get("alt") or mermaid.description(light, lang)
        return themed_images(self.env, light, dark, alt)

    def _theme(self, source: str, setting: str, palette: mermaid.Palette) -> dict[str, object]:
        """The look's colours, unless the author or an existing site has a theme of Mermaid's."""
        is_chosen = is_set_by_user(self.config, setting) or mermaid.has_own_theme(source)
        if is_chosen or is_existing_page(self.env, self.env.docname):
            return {"theme": self.config[setting]}
        return palette.config

    def _undrawn(self, source: str) -> nodes.literal_block:
        text = source or " ".join(self.arguments)
        return nodes.literal_block(text, text, language="text", classes=["bp-undrawn"])

    def _located(self, problem: Problem, source: str) -> Problem:
        if problem.path:
            return problem
        path, line = self.get_source_info()
        offset = problem.line or mermaid.faulty_line(source)
        if offset and self.file:
            return replace(problem, path=self.file, line=offset)
        if offset and line:
            line += self._lines_before_body() + offset
        return replace(problem, path=Path(path) if path else None, line=line)

    def _lines_before_body(self) -> int:
        """The number of option lines. MyST's offset is relative, and docutils' is absolute."""
        is_docutils = self.block_text.lstrip().startswith("..")
        return self.content_offset - self.lineno if is_docutils else self.content_offset

    def _upstream_attributes(self, code: str) -> dict[str, object]:
        attributes: dict[str, object] = {
            key: self.options[key] for key in ("alt", "align") if key in self.options
        }
        if "zoom" in self.options:
            attributes.update(zoom=True, zoom_id=f"zoom-{self.env.new_serialno('mermaid')}")
        return {"code": code, "options": {}, **attributes}

    def _wrap(self, shown: list[nodes.Element]) -> nodes.Element:
        align = self.options.get("align")
        if text := self.options.get("caption", "").strip():
            inlines, messages = self.parse_inline(text, lineno=self.lineno)
            caption = nodes.caption(text, "", *inlines, *messages)
            self.set_source_info(caption)
            return nodes.figure("", *shown, caption, **({"align": align} if align else {}))
        if isinstance(shown[0], nodes.literal_block):
            return shown[0]
        return nodes.paragraph("", "", *shown, classes=[f"bp-align-{align or 'center'}"])


class ClassDiagram(Diagram):
    """The ``autoclasstree`` directive."""

    has_content = False
    required_arguments = 1
    optional_arguments = 100
    final_argument_whitespace = False
    option_spec = upstream.MermaidClassDiagram.option_spec

    def read_source(self) -> str:
        try:
            return str(upstream.MermaidClassDiagram.get_mm_code(self))
        except upstream.MermaidError as error:
            raise mermaid.error(str(error), "name a class or module to import") from error


def _marked(document: nodes.document) -> list[nodes.Element]:
    return list(NodeMatcher(nodes.Element, mermaid=Any).findall(document))


class _DrawInBrowser(SphinxPostTransform):
    """Let sphinxcontrib-mermaid draw on the website, as the user asked."""

    default_priority = pipeline.SETTLE_UNDRAWN_DIAGRAMS

    def run(self, **kwargs: Any) -> None:
        for node in _marked(self.document):
            parent = node.parent
            if isinstance(node, nodes.image):
                del parent[parent.index(node) + 1]  # The dark version.
            replaced = parent if isinstance(parent, nodes.paragraph) else node
            diagram = upstream.mermaid(**node["mermaid"], ids=replaced["ids"])
            replaced.parent.replace(replaced, diagram)


class _ReportUndrawn(SphinxPostTransform):
    """Report diagrams that mmdr could not draw, in outputs with no browser to draw them."""

    default_priority = pipeline.SETTLE_UNDRAWN_DIAGRAMS

    def run(self, **kwargs: Any) -> None:
        for node in _marked(self.document):
            if node["problem"]:
                report(self.env, node["problem"])


def _set_defaults(app: Sphinx, config: Config) -> None:
    set_default(config, "mermaid_output_format", "svg")


def _adapt_to_builder(app: Sphinx) -> None:
    if not is_renderer(app.config):
        app.add_post_transform(_DrawInBrowser if builds_website(app.builder) else _ReportUndrawn)


def setup(app: Sphinx) -> ExtensionMetadata:
    """Replace sphinxcontrib-mermaid's directives."""
    app.setup_extension("sphinxcontrib.mermaid")
    app.add_directive("mermaid", Diagram, override=True)
    app.add_directive("autoclasstree", ClassDiagram, override=True)
    pipeline.SET_DEFAULTS.connect(app, _set_defaults)
    app.connect("builder-inited", _adapt_to_builder)
    return METADATA
