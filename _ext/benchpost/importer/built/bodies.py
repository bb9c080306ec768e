"""Write out in a page's Markdown what the old generator made of it, and the new one would not."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from itertools import pairwise
from typing import TYPE_CHECKING

from benchpost.captions.labels import read_label
from benchpost.diff.pages import OPENING_BLOCKS
from benchpost.diff.words import words
from benchpost.importer.data import mapping_at, text_at
from benchpost.importer.markup import elements
from benchpost.importer.markup.code import find_fences, sub_outside_code
from benchpost.markdown.anchors import Slugger, slugify

if TYPE_CHECKING:
    from collections.abc import Iterator

    from benchpost.diff.pages import Block
    from benchpost.importer.data import Data
    from benchpost.importer.model import ImportedPage

_MIN_SENTENCE = 5
"""Fewer words are more likely a name or a label, which the new theme shows by itself."""

_HEADING = re.compile(r"^(#{1,6} +)(.*\S)", re.MULTILINE)
_OPENING_TITLE = re.compile(r"\s*# .*\n")
_NOT_IN_HEADING = re.compile(r"(`[^`]*`)|\]\([^()]*\)|\]\[[^\]]*\]|<[^<>]*>|\{[#:][^{}]*\}| #+$")
_LONE_PICTURE = re.compile(
    r'^(?P<indent> *)!\[(?P<alt>.{0,1000})\]\(\S+?(?: +"(?P<title>.*)")?\) *$', re.MULTILINE
)
_TITLED_FENCE = re.compile(r'([^`~]*[`~]{3,} *[\w+#-]+) +([^"=]*[^"=\s]) *')
_LONE_TAG = re.compile(r"^\{[{%][^{}\n]*[%}]\} *$", re.MULTILINE)
_SPACED_REFERENCE = re.compile(r"\[([^][]{1,500})\](\s)(?=\[([^][]{1,500})\](?![(:\[]))")
_DEFINITION = re.compile(r"^ {0,3}\[(?!\^)([^][\n]{1,500})\]: +<?([^<>\s]+)>? *$", re.MULTILINE)


def restore(body: str, article: list[Block]) -> str:
    """``article`` is that of the page which the old generator built from ``body``."""
    for step in (
        _keep_anchors,
        _keep_captions,
        _keep_code_titles,
        _keep_embeds,
        _join_references,
        _drop_overridden,
    ):
        body = step(body, article)
    return body


def add_shown_fields(page: ImportedPage, article: list[Block]) -> None:
    """Write above a page's text the sentences and players that a layout made of front matter."""
    values = [*_texts_in(page.written)]
    summary = text_at(page.fields, "summary") if page.is_post else ""  # It shows below the title.
    known = _key(f"{text_at(page.fields, 'title')} {summary} {page.body}")
    sentences = {_key(value): value for value in values if len(words(value)) >= _MIN_SENTENCE}
    found = []
    for block in article[:OPENING_BLOCKS]:
        for url in block.frames:
            name = _name_in(url)
            if (url in values or name in values) and name not in page.body:
                found.append(elements.video_frame(url))
        if (key := _key(block.text)) in sentences and key not in known:
            found.append(sentences[key])
    if found:
        start = title.end() if (title := _OPENING_TITLE.match(page.body)) else 0
        added = "".join(f"\n{one}\n" for one in found) + "\n"
        page.body = page.body[:start] + added + page.body[start:]
        page.first_line -= added.count("\n")  # Later notes name the lines of the old file.


def _texts_in(data: Data) -> Iterator[str]:
    """The texts of a mapping, and of those directly in it."""
    for key in data:
        inner = mapping_at(data, key)
        yield from filter(None, (text_at(data, key), *(text_at(inner, one) for one in inner)))


def _key(text: str) -> str:
    return "".join(words(text))


def _keep_anchors(body: str, article: list[Block]) -> str:
    """Write each heading's old anchor, where the new site would make another."""
    old, slugger = defaultdict(list), Slugger()
    for block in article:
        if block.heading_level:
            old[_key(block.text)].append(block.anchors)

    def anchored(match: re.Match[str]) -> str:
        title = " ".join(html.unescape(_NOT_IN_HEADING.sub(r"\1", match[2])).split())
        new, waiting = slugger.unique(slugify(title)), old[_key(title)]
        missing = (
            anchor
            for anchor in (waiting.pop(0) if waiting else ())
            if anchor != new and not re.search(rf"(?:\{{#|=[\"']){re.escape(anchor)}[}}\"']", body)
        )
        tags = "".join(f'<a id="{html.escape(anchor)}"></a>' for anchor in missing)
        return match[1] + tags + match[2]

    return sub_outside_code(_HEADING, anchored, body)


def _keep_captions(body: str, article: list[Block]) -> str:
    """Write a caption where the old site showed a picture's title or alternative text as one."""
    captions = {_key(block.text) for block in article if block.is_caption} - {""}

    def captioned(match: re.Match[str]) -> str:
        below = _key(body[match.end() :].lstrip().partition("\n\n")[0])
        for text in filter(None, (match["title"], match["alt"])):
            key = _key(re.sub(r"\]\([^()]*\)", "", text))
            if key in captions and not below.endswith(key):
                label = "" if read_label(text) else "Figure: "
                return f"{match[0]}\n\n{match['indent']}{label}{text}\n"
        return match[0]

    return sub_outside_code(_LONE_PICTURE, captioned, body) if captions else body


def _keep_code_titles(body: str, article: list[Block]) -> str:
    """Mark the words after a fence's language as its title, if they stood above the code."""
    titles = {above.text for above, block in pairwise(article) if block.kind == "code"}
    lines = body.split("\n")
    for start, _ in list(find_fences(lines)):
        if (fence := _TITLED_FENCE.fullmatch(lines[start])) and fence[2] in titles:
            lines[start] = f'{fence[1]} title="{fence[2]}"'
    return "\n".join(lines)


def _keep_embeds(body: str, article: list[Block]) -> str:
    """Replace a template's tag, alone on its line, with the player or picture that it names."""
    made = {}
    for block in article:
        for url in block.pictures:
            is_frame = url in block.frames
            made[_name_in(url)] = elements.video_frame(url) if is_frame else f"![](<{url}>)"

    def embedded(match: re.Match[str]) -> str:
        # With more than its own name and one argument, the tag may hold words to show.
        arguments = re.findall(r"(?<![\w./-])[\w./-]++(?!=)", match[0])[1:]
        is_known = len(arguments) == 1 and arguments[0] in made
        return f"\n{made[arguments[0]]}\n" if is_known else match[0]

    return sub_outside_code(_LONE_TAG, embedded, body)


def _name_in(url: str) -> str:
    """The last part of a URL's path, which names a file or a video."""
    return url.partition("?")[0].rpartition("/")[2]


def _join_references(body: str, article: list[Block]) -> str:
    """Close the gap in ``[text] [label]``, where the old site made one link of it."""
    links = {_key(link.text) for block in article for link in block.links}
    shown = _key(" ".join(block.text for block in article))

    def joined(match: re.Match[str]) -> str:
        is_one = _key(match[1]) in links and _key(match[1] + match[3]) not in shown
        return f"[{match[1]}]" if is_one else match[0]

    return sub_outside_code(_SPACED_REFERENCE, joined, body)


def _drop_overridden(body: str, article: list[Block]) -> str:
    """Where a link's label is defined twice, keep the last one if the old site used that."""
    urls = {link.url for block in article for link in block.links}
    last = {match[1].lower(): match for match in _DEFINITION.finditer(body)}

    def kept(match: re.Match[str]) -> str:
        final = last.get(match[1].lower(), match)
        return "" if final.start() > match.start() and final[2] in urls else match[0]

    return sub_outside_code(_DEFINITION, kept, body)
