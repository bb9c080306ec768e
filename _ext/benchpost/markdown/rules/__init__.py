"""markdown-it rules for what GitHub and Jekyll read differently from MyST."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.markdown import boxes, tables
from benchpost.markdown.html.rules import convert_html, parse_html_block, parse_marked_html
from benchpost.markdown.rules import autolinks, cleanup, kramdown, leftovers, lookalikes, variables
from benchpost.markdown.tokens import MAX_NESTING
from benchpost.util import cjk, emoji, math_delimiters

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.ruler import RuleOptionsType
    from myst_parser.config.main import MdParserConfig

_ENDED_BY_COMMENT = ["paragraph", "reference", "blockquote", "list", "footnote_def"]
_ENDS_A_PARAGRAPH: RuleOptionsType = {"alt": ["paragraph"]}

# Optional rules are off until a text contains one of their triggers, to keep plain pages fast.
_TRIGGERS = {
    "addresses": ("@", "ftp://"),
    "backslash_block": ("\\[",),
    "backslash_math": ("\\(", "\\["),
    "dollars_under_text": ("$$",),
    "indented_box": ("!!!", "???", "=== ", "===+", "===!"),
    "shortcode": ("{{<", "{{%"),
    "titled_alerts": ("[!",),
}
_CJK_RULES = ("cjk_strong", "cjk_lines")


def install(md: MarkdownIt, config: MdParserConfig) -> None:
    """Add Benchpost's rules to a parser that MyST has created."""
    md.options["maxNesting"] = MAX_NESTING
    md.block.ruler.at(
        "html_block", parse_html_block, {"alt": ["paragraph", "reference", "blockquote"]}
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
        md.inline.ruler.at("math_inline", math_delimiters.inline_dollars)
        md.block.ruler.before("math_block", "dollar_line", math_delimiters.prose_line)
    if "math_inline" in md.inline.ruler.get_active_rules():
        md.inline.ruler.before("escape", "backslash_math", math_delimiters.inline_brackets)
        for name, rule in (
            ("backslash_block", math_delimiters.block_brackets),
            ("dollars_under_text", math_delimiters.ends_paragraph),
        ):
            md.block.ruler.before("fence", name, rule, _ENDS_A_PARAGRAPH)
    md.block.ruler.before("fence", "indented_box", boxes.indented_box, _ENDS_A_PARAGRAPH)
    md.block.ruler.at("table", tables.parse_table, {"alt": ["paragraph", "reference"]})
    md.inline.ruler.after("text", "shortcode", leftovers.shortcode)
    md.inline.ruler.before("emphasis", "cjk_strong", cjk.strong)
    cjk.bound_autolinks(md)
    core = md.core.ruler
    core.before("block", "variables", variables.substitute)
    core.before("inline", "marked_html", parse_marked_html)
    core.before("inline", "titled_alerts", boxes.titled_alerts)
    core.before("inline", "kramdown_blocks", kramdown.apply_to_blocks)
    if "gfm_autolink_email" in md.inline.ruler.get_active_rules():
        md.disable("gfm_autolink_email")  # It links only the end of an address with "_" in it.
        core.before("text_join", "addresses", autolinks.link_addresses)
    core.push("repeated_comments", lookalikes.allow_repeated_comments)
    core.push("depth", cleanup.limit_nesting)
    core.push("lines", cleanup.number_inline_lines)
    core.push("emoji", emoji.replace_shortcodes)
    core.push("html", convert_html)
    core.push("leftovers", leftovers.report_leftovers)
    core.push("cjk_lines", cjk.join_lines)
    core.push("wrapping", cleanup.join_wrapped_text)
    disable_optional(md)


def disable_optional(md: MarkdownIt) -> None:
    """Turn off the rules that few texts need."""
    active = {name for names in md.get_active_rules().values() for name in names}
    if enabled := active.intersection([*_TRIGGERS, *_CJK_RULES]):  # A change drops the rule cache.
        md.disable(enabled)


def enable_needed(md: MarkdownIt, text: str) -> None:
    """Turn on the rules that a text may need, before it is parsed."""
    names = [
        name for name, triggers in _TRIGGERS.items() if any(trigger in text for trigger in triggers)
    ]
    names += _CJK_RULES if not text.isascii() and re.search(cjk.LETTER, text) else ()
    disabled = md.options["myst_config"].disable_syntax
    if names := [name for name in names if name not in disabled]:
        md.enable(names, ignoreInvalid=True)
