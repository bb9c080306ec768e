"""The names of HTML's elements, and how to tell a tag from text that looks like one."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from benchpost.core.nodes import VOID_TAGS

if TYPE_CHECKING:
    from collections.abc import Iterable


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


HEADINGS = _names("h1 h2 h3 h4 h5 h6")
BLOCKS = HEADINGS | _names(
    "address article aside blockquote center dd details dialog div dl dt fieldset figcaption"
    " figure footer form header hgroup hr legend li main menu nav ol p pre section summary table ul"
)
TABLE_PARTS = _names("caption colgroup tbody td tfoot th thead tr")
RAW_TEXT = _names("script style textarea title xmp")
VERBATIM = RAW_TEXT | _names("svg math")
"""Elements whose content is not HTML."""
OPAQUE = VERBATIM | _names("canvas link map meta noscript object select template")
"""Elements that mean nothing outside a browser, and are kept whole."""

# A writer who types one of these means markup, even when it is left unbalanced.
_ALWAYS_MARKUP = HEADINGS | _names(
    "a b blockquote br center dd details div dl dt em figcaption figure font hr i kbd li ol p pre"
    " span strong sub summary sup tbody td tfoot th thead tr u ul wbr"
)
_KNOWN = (
    _ALWAYS_MARKUP
    | BLOCKS
    | OPAQUE
    | VOID_TAGS
    | _names(
        "abbr audio bdi bdo big body button caption cite code colgroup data datalist del dfn head"
        " html iframe ins label mark meter nobr optgroup option output picture progress q rp rt"
        " ruby s samp small strike time tt var video"
    )
)

TAG = re.compile(
    r"""<(?P<closes>/?)(?P<name>[A-Za-z][^\s/<>]*+)"""
    r"""(?P<attributes>(?:=\s*+"[^"]*+"|=\s*+'[^']*+'|[^<>])*+)>"""
)
CUSTOM_NAME = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)+")
"""The name of an element that only a script can define."""
_PROPERTY = re.compile(r"=\{|\s(?:to|code|summary|caption)=")


class Vocabulary:
    """Tells markup from placeholders such as ``<model_name>``, ``<output>`` and ``List<T>``."""

    def __init__(self, html: Iterable[str]) -> None:
        tags = {(tag["closes"], tag["name"].lower()) for text in html for tag in TAG.finditer(text)}
        self.paired = {name for closes, name in tags if closes and ("", name) in tags}

    def is_markup(self, tag: re.Match[str]) -> bool:
        """True if a match of ``TAG`` is an HTML tag rather than text."""
        name = tag["name"].lower()
        if tag["name"].istitle() and name != "figure" and _PROPERTY.search(tag["attributes"]):
            return False  # A component such as <Link to="…">, whose content HTML would drop.
        if name in _ALWAYS_MARKUP or (name in BLOCKS and tag["closes"]):
            return True
        if name not in _KNOWN:
            is_custom_element = CUSTOM_NAME.fullmatch(name)
            is_self_closed = "=" in tag["attributes"] and tag["attributes"].endswith("/")
            return bool(is_custom_element) and (name in self.paired or is_self_closed)
        if name in self.paired:
            return True
        # Unclosed, these would swallow the rest of the page.
        swallows = name in VERBATIM or name in {"iframe", "select", "template"}
        return "=" in tag["attributes"] and (not swallows or tag["attributes"].endswith("/"))
