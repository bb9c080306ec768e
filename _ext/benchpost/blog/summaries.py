"""Summaries and reading times."""

from __future__ import annotations

import math
import re
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from docutils import nodes
from sphinx.util.docutils import new_document
from sphinx.util.logging import suppress_logging

from benchpost.core.builders import has_site_urls
from benchpost.site.posts import Run, plain_text
from benchpost.util import inline

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Sequence

    from sphinx.builders import Builder

    from benchpost.site.posts import Excerpt

MAX_WIDTH = 320
"""Of a summary that is taken from the first paragraph. A CJK character counts twice."""
MAX_WRITTEN = 5000
WORDS_A_MINUTE = 230
CHARACTERS_A_MINUTE = 400

# These two are slow to compile, and text in ASCII needs neither.
_UNSPACED = r"[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f]+"
_WIDE = r"[\u2e80-\ud7ff\uf900-\ufaff\uff00-\uff60\U00020000-\U0003134f]"
_SPACE = re.compile(r"\s\s+|[^\S ]")
_SENTENCE_END = re.compile(r"(?<=[\w)\]”]{2}[.!?])(?<!\bal\.)(?<!\bvs\.)(?=\s+[A-Z])|(?<=[。！？])")


def minutes_to_read(text: str) -> int:
    """The reading time, counting Chinese and Japanese by characters and the rest by words."""
    characters = 0 if text.isascii() else sum(map(len, re.findall(_UNSPACED, text)))
    spaced = re.sub(_UNSPACED, " ", text) if characters else text
    minutes = len(spaced.split()) / WORDS_A_MINUTE + characters / CHARACTERS_A_MINUTE
    return max(1, math.floor(minutes + 0.5))


def width(text: str) -> int:
    """The length of a text, in which a CJK character counts twice."""
    return len(text) + (0 if text.isascii() else len(re.findall(_WIDE, text)))


def tidy(runs: Iterable[Run]) -> tuple[Run, ...]:
    """Collapse white space, and join neighbouring runs of the same style."""
    result: list[Run] = []
    for run in runs:
        text = _SPACE.sub(" ", run.text)
        if not result or result[-1].text.endswith(" "):
            text = text.lstrip()
        if result and not run.role and result[-1].saying(text) == run.saying(text):
            text = result.pop().text + text
        if text or run.href:
            result.append(run.saying(text))
    while result and result[-1].text.endswith(" "):
        last = result.pop()
        result += [last.saying(last.text.rstrip())] if last.text.strip() else []
    return tuple(result)


def shorten(runs: tuple[Run, ...]) -> tuple[Run, ...]:
    """Cut a summary to ``MAX_WIDTH``, at the end of a sentence or else of a word."""
    text = "".join(run.text for run in runs)[: MAX_WIDTH + 1]
    if width(text) <= MAX_WIDTH:
        return runs
    limit = MAX_WIDTH
    while (excess := width(text[:limit]) - MAX_WIDTH) > 0:
        limit -= (excess + 1) // 2
    ends = [m.start() for m in _SENTENCE_END.finditer(text) if limit // 3 <= m.start() <= limit]
    space = text.rfind(" ", limit * 3 // 4, limit)
    room = ends[-1] if ends else space if space > 0 else limit
    kept = []
    for run in runs:
        is_cut = len(run.text) > room
        if not (is_cut and ("math" in run.styles or run.role)):
            kept.append(run.saying(run.text[:room]))
        room -= len(run.text)
        if room <= 0:
            break
    return tidy([*kept, Run("" if ends else "…")])


def open_alike(first: Excerpt, second: Excerpt) -> bool:
    """Whether one starts with the whole of the other, either of which may have been cut short."""
    one, other = ("".join(map(plain_text, text)).rstrip(".。… ") for text in (first, second))
    return bool(one and other) and (one.startswith(other) or other.startswith(one))


@lru_cache(maxsize=4096)
def from_markdown(text: str) -> Excerpt:
    """A summary as front matter gives it."""
    runs = tidy(_flatten(inline.parse(text[:MAX_WRITTEN]), Run("")))
    return (runs,) if runs else ()


def _flatten(parts: inline.Inline, outer: Run) -> Iterator[Run]:
    for part in parts:
        if isinstance(part, str):
            yield outer.saying(part)
        elif part.tag == "br":
            yield Run(" ")
        else:
            style = () if part.tag in ("a", "img", *outer.styles) else (part.tag,)
            yield from _flatten(
                part.children, Run("", outer.styles + style, part.href or outer.href)
            )


def resolve_roles(
    builder: Builder, docname: str, excerpt: Excerpt, roles: Sequence[nodes.Element]
) -> Excerpt:
    """Give the roles in a summary, such as ``{numref}``, the text that they have on the page."""
    env = builder.env
    wanted = {run.role for runs in excerpt for run in runs if run.role}
    if not wanted:
        return excerpt
    document = new_document(str(env.doc2path(docname)))
    document.settings.env = env
    holders = {n: nodes.paragraph("", "", roles[n - 1].deepcopy()) for n in sorted(wanted)}
    document.extend(holders.values())
    with suppress_logging():  # The page itself reports what is wrong with them.
        env.apply_post_transforms(document, docname)

    def final(run: Run) -> Run:
        if not run.role:
            return run
        holder = holders[run.role]
        href = _href(builder, docname, holder.next_node(nodes.reference)) or run.href
        return replace(run, text=holder.astext(), href=href, role=0)

    return tuple(tidy(map(final, runs)) for runs in excerpt)


def _href(builder: Builder, docname: str, link: nodes.reference | None) -> str:
    if link is None or not has_site_urls(builder):
        return ""
    if "refid" in link:
        return f"#{link['refid']}"
    return urljoin(f"/{builder.get_target_uri(docname)}", str(link.get("refuri", "")))
