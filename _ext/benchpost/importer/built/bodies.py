"""Write out in a page's Markdown what the old generator made of it, and the new one would not."""

from __future__ import annotations

import html
import re
from collections import defaultdict
from typing import TYPE_CHECKING

from benchpost.captions.labels import read_label
from benchpost.diff.words import words
from benchpost.importer.markup.code import sub_outside_code
from benchpost.markdown.anchors import Slugger, slugify

if TYPE_CHECKING:
    from benchpost.diff.pages import Block

_HEADING = re.compile(r"^(#{1,6} +)(.*\S)", re.MULTILINE)
_NOT_IN_HEADING = re.compile(r"\]\([^()]*\)|\]\[[^\]]*\]|<[^<>]*>|\{[#:][^{}]*\}| #+$")
_LONE_PICTURE = re.compile(
    r'^(?P<indent> *)!\[(?P<alt>.{0,1000})\]\(\S+?(?: +"(?P<title>.*)")?\) *$', re.MULTILINE
)
_SPACED_REFERENCE = re.compile(r"\[([^][]{1,500})\](\s)(?=\[([^][]{1,500})\](?![(:\[]))")
_DEFINITION = re.compile(r"^ {0,3}\[(?!\^)([^][\n]{1,500})\]: +<?([^<>\s]+)>? *$", re.MULTILINE)


def restore(body: str, article: list[Block]) -> str:
    """``article`` is that of the page which the old generator built from ``body``."""
    for step in (_keep_anchors, _keep_captions, _join_references, _drop_overridden):
        body = step(body, article)
    return body


def _key(text: str) -> str:
    return "".join(words(text))


def _keep_anchors(body: str, article: list[Block]) -> str:
    """Write each heading's old anchor, where the new site would make another."""
    old, slugger = defaultdict(list), Slugger()
    for block in article:
        if block.heading_level:
            old[_key(block.text)].append(block.anchors)

    def anchored(match: re.Match[str]) -> str:
        title = " ".join(html.unescape(_NOT_IN_HEADING.sub("", match[2])).split())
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
