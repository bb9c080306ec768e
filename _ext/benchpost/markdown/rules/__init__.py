"""markdown-it rules for what GitHub and Jekyll read differently from MyST."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.base import dollars, emoji
from benchpost.markdown.html import unbroken
from benchpost.markdown.html.rule import convert_html, parse_marked_html
from benchpost.markdown.rules import kramdown, lookalikes, positions, variables
from benchpost.markdown.tokens import MAX_NESTING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from myst_parser.config.main import MdParserConfig

_ENDED_BY_COMMENT = ["paragraph", "reference", "blockquote", "list", "footnote_def"]


def install(md: MarkdownIt, config: MdParserConfig) -> None:
    md.options["maxNesting"] = MAX_NESTING
    md.block.ruler.at(
        "html_block", unbroken.html_block, {"alt": ["paragraph", "reference", "blockquote"]}
    )
    md.block.ruler.before(
        "fence",
        "kramdown_line",
        kramdown.attribute_line,
        {"alt": ["paragraph", "reference", "blockquote", "list"]},
    )
    md.inline.ruler.after("text", "kramdown_span", kramdown.attribute_span)
    md.block.ruler.after("code", "braced_line", lookalikes.braced_line)
    md.inline.ruler.after("link", "braces", lookalikes.braces)
    if "myst_line_comment" in md.block.ruler.get_active_rules():
        md.block.ruler.at("myst_line_comment", lookalikes.comment_line, {"alt": _ENDED_BY_COMMENT})
    is_lenient = config.dmath_allow_space or config.dmath_allow_digits
    if "math_inline" in md.inline.ruler.get_active_rules() and not is_lenient:
        md.inline.ruler.at("math_inline", dollars.inline_math)
        md.block.ruler.before("math_block", "dollar_line", dollars.prose_line)
    core = md.core.ruler
    core.before("block", "variables", variables.substitute)
    core.before("inline", "marked_html", parse_marked_html)
    core.before("inline", "kramdown_blocks", kramdown.apply_to_blocks)
    core.push("depth", positions.refuse_deep_nesting)
    core.push("lines", positions.number_inline_lines)
    core.push("emoji", emoji.replace_shortcodes)
    core.push("html", convert_html)
