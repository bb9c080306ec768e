"""Changes to MyST's directives and roles, so that they lose nothing that was written."""

from __future__ import annotations

import re
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docutils import nodes
from docutils.parsers.rst import directives, roles

from benchpost.core.reporting import report
from benchpost.markdown.boxes import BoxRenderer
from benchpost.markdown.rules import variables

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode

_TAKE_A_CAPTION = frozenset({"table", "list-table", "csv-table"})
_TAKE_AN_ADDRESS = frozenset({"button-link", "figure", "image"})
_OPTIONS = r"(?::[\w-]+:.*\n)+"
_WRAPPED_CAPTION = re.compile(rf"((?:(?![:|\s]|[-*+] |---).+\n)+)({_OPTIONS})")
_ADDRESS_OPTION = re.compile(r"^:(?:link|target|img-top|img-bottom):.*", re.MULTILINE)


class DirectiveRenderer(BoxRenderer):
    """Shows unknown directives and roles as text, and fills variables in addresses."""

    def knows_directive(self, name: str) -> bool:
        """Whether docutils, Sphinx or an extension has a directive of this name."""
        return directives.directive(name, self.language_module_rst, self.document)[0] is not None

    def render_directive(
        self, token: SyntaxTreeNode, name: str, arguments: str, **kwargs: Any
    ) -> None:
        """Show an unknown directive's text as code, as GitHub does. MyST warns of its name."""
        super().render_directive(token, name, arguments, **kwargs)
        text = f"{arguments}\n{token.content}".strip("\n")
        if text and not self.knows_directive(name):
            block = nodes.literal_block(text, text, language="none")
            self.add_line_and_source_path(block, token)
            self.current_node.append(block)

    def run_directive(
        self, name: str, first_line: str, content: str, position: int, *args: Any, **kwargs: Any
    ) -> list[nodes.Element]:
        if name in _TAKE_A_CAPTION and first_line and (wrapped := _WRAPPED_CAPTION.match(content)):
            first_line = " ".join([first_line, *wrapped[1].splitlines()])
            # The lines of the table keep their numbers.
            content = wrapped[2] + "\n" * wrapped[1].count("\n") + content[wrapped.end() :]
        if name in _TAKE_AN_ADDRESS:
            first_line = self.substitute(first_line, position)
        if "{{" in content and (options := re.match(_OPTIONS, content)):
            filled = _ADDRESS_OPTION.sub(lambda m: self.substitute(m[0], position), options[0])
            content = filled + content[options.end() :]
        made = super().run_directive(name, first_line, content, position, *args, **kwargs)
        if ":img-" in content:
            self.locate_pictures(made, content, position)
        return made

    def substitute(self, address: str, line: int) -> str:
        """An address with its substitutions made. One that is not defined is reported."""
        address = variables.substitute_in_address(address, self.md_config.substitutions)
        if problem := variables.find_unfilled_variable(address):
            report(self.sphinx_env, replace(problem, line=line), Path(self.document["source"]))
        return address

    def locate_pictures(self, made: list[nodes.Element], content: str, position: int) -> None:
        """Give a card's picture the line of the option that names it."""
        for picture in (image for node in made for image in node.findall(nodes.image)):
            if not picture.line and (at := content.find(picture["uri"])) >= 0:
                picture.rawsource = picture["uri"]  # Without it, Sphinx resets the line to 0.
                picture.source = self.document["source"]
                picture.line = position + 1 + content.count("\n", 0, at)

    def render_myst_line_comment(self, token: SyntaxTreeNode) -> None:
        super().render_myst_line_comment(token)
        self.add_line_and_source_path(self.current_node[-1], token)

    def render_myst_role(self, token: SyntaxTreeNode) -> None:
        super().render_myst_role(token)
        if not roles.role(token.meta["name"], self.language_module_rst, 0, self.reporter)[0]:
            self.current_node.append(nodes.Text(token.content))
