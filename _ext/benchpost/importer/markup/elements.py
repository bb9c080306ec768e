"""Write the boxes, tabs, figures and videos that every generator has a syntax of its own for.

A block starts with a newline. It is fenced with three colons, which ``tidy`` then lengthens.
"""

from __future__ import annotations

import html
import re
import string
from dataclasses import dataclass
from typing import TYPE_CHECKING
from urllib.parse import quote

from markdown_it import MarkdownIt

from benchpost.importer.markup.code import FENCE, find_fences, format_fence, sub_outside_code
from benchpost.importer.markup.tags import dedent_content
from benchpost.util.math_delimiters import MATH

if TYPE_CHECKING:
    from benchpost.importer.markup.tags import Tag

PICTURE = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif)(?:[?#].*)?$", re.IGNORECASE)
VIDEO = re.compile(r"\.(?:mp4|webm|mov|ogv)(?:[?#].*)?$", re.IGNORECASE)

TAB_SET_MARK = "<!-- tab set -->"

_BOX_WORDS = {
    "note": "note info information abstract summary tldr example quote cite primary secondary",
    "tip": "tip hint success check done",
    "important": "important question help faq todo",
    "warning": "warning warn caution attention",
    "danger": "danger error failure fail missing bug",
}
BOX_KINDS = {word: kind for kind, words in _BOX_WORDS.items() for word in words.split()}

_PLAYERS = {
    "youtube": "https://www.youtube-nocookie.com/embed/{}",
    "vimeo": "https://player.vimeo.com/video/{}",
    "bilibili": "https://player.bilibili.com/player.html?bvid={}",
}
_NO_PATH = re.compile(r"alt\d*|title|caption|label|text|description")
_INLINE = MarkdownIt("commonmark")
_FORMULA = re.compile(rf"(?<!\\)(?:{MATH.pattern})", MATH.flags)
_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]")


def box(word: str, title: str, content: str) -> str:
    """An admonition. ``word`` is the old generator's name for its kind."""
    kind = BOX_KINDS.get(word.lower(), "note")
    title = " ".join(title.split())
    if not content.strip():
        title, content = "", title or word.capitalize()
    if not title and word.lower() in ("", kind):
        return f"\n:::{{{kind}}}\n\n{content}\n:::"
    return f"\n:::{{admonition}} {title or word.capitalize()}\n:class: {kind}\n\n{content}\n:::"


def details(title: str, content: str, is_open: bool = False) -> str:
    """A block that the reader unfolds."""
    summary = f"<summary>{inline_html(title or 'Details')}</summary>"
    return f"\n<details{' open' * is_open}>\n{summary}\n\n{content}\n\n</details>"


def tab(title: str, content: str) -> str:
    """One tab. ``tidy`` puts neighbouring tabs in a set."""
    return f"\n:::{{tab-item}} {' '.join(title.split()) or 'Tab'}\n\n{content or '<!-- -->'}\n:::"


def tab_set(tabs: str) -> str:
    """Start a new set of tabs, even right below another."""
    return f"\n{TAB_SET_MARK}\n\n{tabs}"


def code(language: str, content: str) -> str:
    """A fenced block of code."""
    return "\n" + format_fence(language, content)


def table(header: list[str], rows: list[list[str]]) -> str:
    """A table whose cells are Markdown."""
    width = max(map(len, [header, *rows]))
    lines = (
        [" ".join(cell.replace("|", r"\|").split()) for cell in row] + [""] * (width - len(row))
        for row in (header, ["---"] * width, *rows)
    )
    return "".join(f"\n| {' | '.join(cells)} |" for cells in lines)


def inline_html(markdown: str) -> str:
    """One line of Markdown as HTML, in which formulas stay as they are written."""
    line = " ".join(markdown.split())
    escaped = sub_outside_code(_FORMULA, lambda tex: _PUNCTUATION.sub(r"\\\g<0>", tex[0]), line)
    return str(_INLINE.renderInline(escaped))


def element(name: str, **attributes: str) -> str:
    """An opening tag with those attributes that have a value."""
    pairs = ((key, html.escape(" ".join(value.split()))) for key, value in attributes.items())
    return f"<{name}" + "".join(f' {key}="{value}"' for key, value in pairs if value) + ">"


def link(text: str, url: str) -> str:
    """A Markdown link, which shows its address if it has no text."""
    return f"[{' '.join(text.split()) or url}]({url.replace(' ', '%20')})"


def figure(tag: Tag, source: str, caption: str = "") -> str:
    """A picture, with the size, link and caption (in Markdown) that a tag gives it."""
    picture = element(
        "img", src=source, alt=tag.get("alt"), width=tag.get("width"), height=tag.get("height")
    )
    if target := tag.get("link"):
        picture = f"{element('a', href=target)}{picture}</a>"
    if not caption:
        return picture
    return f"\n<figure>\n{picture}\n<figcaption>{inline_html(caption)}</figcaption>\n</figure>"


def player(host: str, video: str, title: str = "", start: str = "") -> str:
    """An embedded video from YouTube, Vimeo or Bilibili."""
    url = _PLAYERS[host].format(quote(video, safe="?=&")) + (f"?start={start}" if start else "")
    return f"\n{video_frame(url, title)}"


def video_frame(url: str, title: str = "") -> str:
    """The player at an address."""
    frame = element("iframe", src=url, title=title or "Video", width="560", height="315")
    return f"{frame[:-1]} allowfullscreen></iframe>"


def salvage_tag(tag: Tag, content: str | None) -> str:
    """What can be kept of a site's own tag: its words, and an obvious picture, video or link."""
    values = [*(v for key, v in tag.named.items() if not _NO_PATH.fullmatch(key)), *tag.arguments]
    paths = [value for value in values if re.fullmatch(r"[^\n<>]{1,500}", value)]
    words = [tag.get(key) for key in ("title", "caption", "label", "text", "description")]
    label = " ".join(dict.fromkeys(filter(None, words)))
    text = dedent_content(content)
    is_block = "\n" in (content or "")
    url = tag.get("href", "url", "link", "to", "src")
    url = url or next((path for path in paths if re.match(r"https?://\S+$", path)), "")
    if pictures := [path for path in paths if PICTURE.search(path)]:
        shown = [figure(tag, path, "" if path != pictures[-1] else label) for path in pictures]
        lead = "\n" + "\n\n".join(shown) if len(shown) > 1 else shown[0]
    elif video := next((path for path in paths if VIDEO.search(path)), ""):
        lead = f"\n{element('video', src=video)[:-1]} controls></video>\n\n{label}"
    elif url and not is_block and "](" not in text:
        return link(" ".join(filter(None, (label, text))), url)
    else:
        lead = link(label, url) if url else f"**{label}**" if label and text else label
    if is_block or lead.startswith("\n"):
        return f"\n{lead}\n\n{text}"
    return " ".join(filter(None, (lead, content)))


def describe_salvage(kept: str) -> str:
    """What the report says of a tag for which ``salvage_tag`` gave this text."""
    if kept.strip():
        return "cannot be run, so only its text, picture or link is kept; check the result"
    return "cannot be run and is left out; write what it showed"


_COLON_OPENING = re.compile(r"([ \t>]*(?:(?:[-*+:]|\d+[.)]) +)?):{3,}+([ \t]*[{\w].*)")
_COLON_CLOSING = re.compile(r"([ \t>]*):{3,}\s*")
_TITLE = re.compile(r"""\b(?:title|filename)=(?:"([^"]*)"|'([^']*)'|([^\s,}]+))""")
_LANGUAGE = re.compile(r"\s*(?:\{\s*\.)?([\w+#-]+)(?![\w+#-]*=)")
_PERCENT = re.compile(r"\$\$[^$]*\$\$|^%", re.MULTILINE)


def tidy(text: str) -> str:
    """Make fences plain, put tabs in sets, and let each colon fence enclose those within it."""
    text = sub_outside_code(_PERCENT, lambda match: match[0] if match[0] != "%" else "\\%", text)
    lines = text.split("\n")
    in_code: set[int] = set()
    for start, end in find_fences(lines):
        in_code.update(range(start, end))
        lines[start] = _plain_fence(lines[start])
    lines = _lengthen_outer_fences(lines, in_code)
    kept: list[str] = []
    for number, line in enumerate(lines):
        if number in in_code or line.strip() not in ("", TAB_SET_MARK):
            kept.append(line)
        elif not kept or kept[-1]:
            kept.append("")
    return "\n".join(kept)


def _plain_fence(line: str) -> str:
    """Keep a code block's language and title, but not its line numbers or marked lines."""
    fence = FENCE.fullmatch(line)
    assert fence
    if re.match(r"\{[a-z-]{4,}\}", fence["info"]):
        return line  # A directive of ours.
    language = found[1] if (found := _LANGUAGE.match(fence["info"])) else ""
    opening = fence["indent"] + fence["marks"]
    title = _TITLE.search(fence["info"])
    name = "".join(filter(None, title.groups())) if title else ""
    if not name:
        return opening + language
    # A caption would make it a numbered listing.
    indent = re.sub(r"[^>\s]", " ", fence["indent"])
    label = name if "`" in name or " " in name else f"`{name}`"
    return f"{fence['indent']}**{label.strip()}**\n{indent}{fence['marks']}{language}"


@dataclass
class _ColonFence:
    start: int
    marks: str
    info: str
    end: int = 0
    height: int = 0
    """How many fences nest within it."""

    @property
    def is_tab(self) -> bool:
        return self.info.startswith("{tab-item}")


def _lengthen_outer_fences(lines: list[str], in_code: set[int]) -> list[str]:
    stack: list[_ColonFence] = []
    boxes: list[_ColonFence] = []
    for number, line in enumerate(lines):
        if number in in_code:
            continue
        if opening := _COLON_OPENING.fullmatch(line):
            stack.append(_ColonFence(number, opening[1], opening[2]))
        elif stack and _COLON_CLOSING.fullmatch(line):
            boxes.append(box := stack.pop())
            box.end = number
            if stack:
                stack[-1].height = max(stack[-1].height, box.height + 1 + box.is_tab)
    for box in boxes:
        colons = ":" * (3 + box.height)
        lines[box.start] = box.marks + colons + box.info
        lines[box.end] = re.sub(":+", colons, lines[box.end])
    for tabs in _group_tabs([box for box in boxes if box.is_tab], lines):
        first, colons = tabs[0], ":" * (4 + max(tab.height for tab in tabs))
        indent = re.sub(r"[^>\s]", " ", first.marks)
        own = lines[first.start].removeprefix(first.marks)
        lines[first.start] = f"{first.marks}{colons}{{tab-set}}\n{indent.rstrip()}\n{indent}{own}"
        lines[tabs[-1].end] += f"\n{indent}{colons}"
    return lines


def _group_tabs(tabs: list[_ColonFence], lines: list[str]) -> list[list[_ColonFence]]:
    """The runs of tabs with only blank lines between them."""
    by_last_line: dict[int, list[_ColonFence]] = {}
    for tab in tabs:
        above = tab.start - 1
        while above > 0 and not lines[above].strip(" \t>"):
            above -= 1
        by_last_line[tab.end] = [*by_last_line.pop(above, []), tab]
    return list(by_last_line.values())
