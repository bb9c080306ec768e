"""MyST's renderer, changed where GitHub shows the same Markdown differently."""

from __future__ import annotations

import os
import re
from dataclasses import replace
from functools import cache
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote, unquote_plus

from docutils import nodes
from myst_parser.warnings_ import MystWarnings
from pygments.lexers import find_lexer_class_by_name
from pygments.util import ClassNotFound
from sphinx.highlighting import lexer_classes, lexers

from benchpost.core.compat import is_set_by_user, relative_to_including_page
from benchpost.core.nodes import checkbox, html_inline, line_break, styled_image
from benchpost.core.reporting import report
from benchpost.markdown import rules, tables
from benchpost.markdown.anchors import Slugger, slugify
from benchpost.markdown.directives import DirectiveRenderer
from benchpost.markdown.tokens import SOURCE
from benchpost.site.links.index import pending_link
from benchpost.util.urls import ABSOLUTE

if TYPE_CHECKING:
    from collections.abc import MutableMapping, Sequence

    from markdown_it.tree import SyntaxTreeNode

    from benchpost.util.problems import Problem

# As GitHub and Material for MkDocs spell it.
_ONE_SCHEME_ONLY = re.compile(r"#(?:gh-(light|dark)-mode-only|only-(light|dark))$")
_VIDEO = re.compile(r"\.(?:mp4|webm|mov|ogv)$", re.IGNORECASE)
# GitHub has closed this service, so such pictures no longer load.
_FORMULA = re.compile(
    r"(?:https?:)?//render\.githubusercontent\.com/render/math\?(?:mode=\w+&)?math="
    r"(?P<tex>.+?)(?:&mode=\w+)?(?:#gh-(?P<scheme>light|dark)-mode-only)?",
    re.DOTALL,
)
_CODE_TITLE = re.compile(r"""[\s{,]title=(?:"([^"]+)"|'([^']+)')""")

# GitHub's names that Pygments lacks.
_ALIASES = {"jsonc": "json", "json5": "json", "yml": "yaml", "txt": "text", "cmd": "batch"}


class Renderer(DirectiveRenderer):
    """Turns markdown-it's tokens into docutils nodes."""

    def setup_render(self, options: dict[str, Any], env: MutableMapping[str, Any]) -> None:
        super().setup_render(options, env)
        self.slugger = Slugger()
        self.transitions: list[nodes.transition] = []

    # Line numbers

    first_line = 0
    """How many lines of the file come before the text that is being parsed."""

    is_padded = False
    """True if MyST has added a blank line above a directive's body, shifting its line numbers."""

    def render_colon_fence(self, token: SyntaxTreeNode) -> None:
        self.is_padded = bool(re.match(r"\s*\{[^.]", token.info)) and token.content[:3] == ":::"
        super().render_colon_fence(token)
        self.is_padded = False

    def nested_render_text(self, text: str, lineno: int, *args: Any, **kwargs: Any) -> None:
        rules.enable_needed(self.md, text)
        lineno -= self.is_padded and text.startswith(":::")
        self.is_padded = False
        outer, self.first_line = self.first_line, lineno
        try:
            super().nested_render_text(text, lineno, *args, **kwargs)
        finally:
            self.first_line = outer

    def add_line_and_source_path(self, node: nodes.Node, token: SyntaxTreeNode) -> None:
        super().add_line_and_source_path(node, token)
        if "line" in token.meta:
            node.line = self.first_line + token.meta["line"] + 1

    def report(self, document: nodes.document, problem: Problem, line: int) -> None:
        """Report a problem on a line, counted from 0, of the text being parsed."""
        located = replace(problem, line=self.first_line + line + 1)
        report(document.settings.env, located, Path(document["source"]))

    # Headings

    def create_warning(self, message: str, subtype: MystWarnings | str, **kwargs: Any) -> Any:
        if subtype is MystWarnings.MD_HEADING_NON_CONSECUTIVE:
            return None  # The heading is nested under the nearest higher one, as it should be.
        return super().create_warning(message, subtype, **kwargs)

    def generate_heading_target(
        self, token: SyntaxTreeNode, level: int, node: nodes.Element, title_node: nodes.Element
    ) -> None:
        has_own_id = bool(node["ids"])
        super().generate_heading_target(token, level, node, title_node)
        if self.md_config.heading_slug_func:
            slug = node.get("slug", "")
        else:
            slug = self.slugger.unique(slugify("".join(map(_slug_text, token.walk()))))
        if "permalink" in node:
            node["html_id"] = slug
        else:
            node["html_id" if has_own_id else "permalink"] = slug or "section"
        node.attributes.pop("slug", None)
        node["typed_level"] = level

    def copy_attributes(
        self,
        token: SyntaxTreeNode,
        node: nodes.Element,
        keys: Sequence[str] = ("class",),
        **kw: Any,
    ) -> None:
        super().copy_attributes(token, node, keys, **kw)
        if "permalink" in token.meta:
            node["permalink"] = token.meta["permalink"]

    # Links and pictures

    def render_link_unknown(self, token: SyntaxTreeNode) -> None:
        href = str(token.attrGet("href") or "")
        is_label = href.partition(":")[0] in self.sphinx_env.domaindata
        if ABSOLUTE.match(href) and not is_label:
            self.render_link_url(token)
            return
        written = relative_to_including_page(self, self.md.normalizeLinkText(href))
        link = pending_link(self.sphinx_env.docname, self.resolve_from_include(written))
        link["refexplicit"] = bool(token.children) and token.info != "auto"
        self.add_line_and_source_path(link, token)
        self.copy_attributes(
            token, link, ("class", "id", "reftitle"), aliases={"title": "reftitle"}
        )
        self.current_node.append(link)
        assert isinstance(link[0], nodes.inline)
        if link["refexplicit"]:
            self.fill(link[0], token)

    def resolve_from_include(self, written: str) -> str:
        """Under ``:relative-images:``, a link also finds a file from the included file's folder."""
        if folder := self.md_env.get("relative-images"):
            page = Path(self.sphinx_env.doc2path(self.sphinx_env.docname)).parent
            path = unquote(written.partition("#")[0])
            # Unlike Path's methods, these do not raise for a name that is too long.
            if os.path.isfile(page / folder / path) and not os.path.exists(page / path):  # noqa: PTH110, PTH113
                return Path(folder, written).as_posix()
        return written

    def render_link_anchor(self, token: SyntaxTreeNode, target: str) -> None:
        token.attrs["href"] = target
        self.render_link_unknown(token)

    def render_image(self, token: SyntaxTreeNode) -> None:
        source = str(token.attrs.get("src", ""))
        if formula := _FORMULA.fullmatch(source):
            if formula["scheme"] != "dark":  # The light version is rendered instead.
                self.add_formula(token, unquote_plus(formula["tex"]).strip().strip("$"))
            return
        if _VIDEO.search(source):
            html = f'<video controls src="{escape(source)}"></video>'
            self.add_embed(token, html, [source], self.renderInlineAsText(token.children))
            return
        if only := _ONE_SCHEME_ONLY.search(source):
            token.attrs["src"] = source[: only.start()]
            token.attrs["class"] = f"{token.attrs.get('class', '')} only-{only[1] or only[2]}"
        super().render_image(token)
        plain = self.current_node[-1]
        assert isinstance(plain, nodes.image)
        plain.rawsource = f"![]({source})"  # Without it, Sphinx resets the line to 0.
        if token.meta.get("is_decorative"):
            plain["decorative"] = True
        if style := token.meta.get("style"):
            self.current_node[-1] = styled = styled_image(
                plain.rawsource, **plain.attributes, style=style
            )
            styled.source, styled.line = plain.source, plain.line

    def add_formula(self, token: SyntaxTreeNode, tex: str) -> None:
        """Render a picture from GitHub's formula service as maths."""
        assert token.token is not None
        token.token.content = tex
        holder = token.parent and token.parent.parent
        neighbours = (token.previous_sibling, token.next_sibling)
        has_own_line = all(one is None or one.type.endswith("break") for one in neighbours)
        if has_own_line and holder and holder.type == "paragraph":
            self.render_math_inline_double(token)
        else:
            self.render_math_inline(token)

    def renderInlineAsText(self, tokens: list[SyntaxTreeNode]) -> str:  # noqa: N802
        """Alternative text, including the code, maths and line breaks that MyST leaves out."""
        return "".join(
            " " if token.type.endswith("break") else self._plain(token) for token in tokens
        )

    def _plain(self, token: SyntaxTreeNode) -> str:
        has_content = token.token is not None and not token.children
        return token.content if has_content else self.renderInlineAsText(token.children)

    # Code

    def render_fence(self, token: SyntaxTreeNode) -> None:
        name = _fence_language(token.info)
        if self.is_directive(token.info, name):
            super().render_fence(token)
        elif name.lower() in self.md_config.fence_as_directive:
            assert token.token is not None
            token.token.info = name.lower() + token.info.strip().partition(name)[2]
            if token.content.startswith("---"):  # Mermaid's front matter, not MyST's options.
                token.token.content = "\n" + token.content
            super().render_fence(token)
        elif name == "math":
            self.render_math_block(token)
        else:
            assert token.token is not None
            if title := _CODE_TITLE.search(token.info):
                label = nodes.literal("", title[1] or title[2])
                self.add(nodes.paragraph("", "", label, classes=["bp-code-title"]), token)
            token.token.info = name
            super().render_fence(token)
            self.set_language(self.current_node[-1], name)

    def is_directive(self, info: str, name: str) -> bool:
        """True if a fence is a directive. R Markdown's ``{r, …}`` and ``{python}`` are code."""
        if not re.match(r"\s*\{\S+\}(?:\s|$)", info):
            return False
        if ":" in info or self.knows_directive(name):
            return True
        return _lexer_name(name) == "none"  # Last, as it may import Pygments' plugins.

    def set_language(self, block: nodes.Node, name: str) -> None:
        """Choose a code block's lexer, and record the language as it was written."""
        assert isinstance(block, nodes.literal_block)
        env = self.sphinx_env
        has_default = env.current_document.highlight_language or is_set_by_user(
            env.config, "highlight_language"
        )
        if name or not has_default:
            block["language"] = _lexer_name(name)
        block["fence_language"] = name
        block["force"] = True  # Fragments and "..." are usual in posts: highlight them anyway.

    # Other elements

    def render_table(self, token: SyntaxTreeNode) -> None:
        tables.render_table(self, token)

    def render_hr(self, token: SyntaxTreeNode) -> None:
        self.add(rule := nodes.transition(), token)
        self.transitions.append(rule)

    def render_hardbreak(self, token: SyntaxTreeNode) -> None:
        is_literal = isinstance(self.current_node, nodes.literal_block)
        self.current_node.append(nodes.Text("\n") if is_literal else line_break("", "\n"))

    def render_s(self, token: SyntaxTreeNode) -> None:
        self.add(html_inline(tag="del"), token)

    def render_footnote_ref(self, token: SyntaxTreeNode) -> None:
        """Keep a footnote mark with no definition, such as the regex ``[^a-z]``, as text."""
        written, source = f"[^{token.meta['label']}]", self.md_env[SOURCE]
        if source is None or f"{written}:" in source or "{include}" in source:
            super().render_footnote_ref(token)
        else:
            self.current_node.append(nodes.Text(written))

    def render_emoji(self, token: SyntaxTreeNode) -> None:
        self.render_text(token)

    def render_list_item(self, token: SyntaxTreeNode) -> None:
        if "checked" not in token.meta or self.md_config.enable_checkboxes:
            super().render_list_item(token)
            return
        self.add(item := nodes.list_item(classes=["task-list-item"]), token)
        if not (item.children and isinstance(item[0], nodes.paragraph)):
            item.insert(0, nodes.paragraph())
        assert isinstance(item[0], nodes.paragraph)
        box = checkbox("", "☑" if token.meta["checked"] else "☐", classes=["bp-task"])
        item[0][0:0] = [box, nodes.Text(" ")]


def _slug_text(token: SyntaxTreeNode) -> str:
    if token.parent and token.parent.type == "image":
        return ""
    if token.type == "emoji":
        return token.markup
    is_text = token.type in {"text", "code_inline", "math_inline", "myst_role"}
    return token.content if is_text else ""


def _fence_language(info: str) -> str:
    """The name in an info string such as ``Python title="x"``, ``js{1,3}`` or ``c++:main.cc``."""
    return re.split(r"[\s{}:,]", info.strip().lstrip("{."), maxsplit=1)[0]


def _lexer_name(language: str) -> str:
    """A name that Sphinx can highlight; "none" for an unknown language, as on GitHub."""
    if language in lexers or language in lexer_classes or language == "default":
        return language
    return _pygments_name(language.lower())


@cache
def _pygments_name(language: str) -> str:
    name = _ALIASES.get(language, language)
    try:
        find_lexer_class_by_name(name)
    except ClassNotFound:
        return "none"
    return name
