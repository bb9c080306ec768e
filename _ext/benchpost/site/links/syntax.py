"""Tell from its text alone that a link is wrong."""

from __future__ import annotations

import re

from benchpost.util.problems import Kind, Problem

_WRAPPED = re.compile(r"""[(\[<"'“]+(https?://.*?)[)\]>"'”]*""")
_SCRIPT = re.compile(r"(?:javascript|vbscript):", re.IGNORECASE)
_BROKEN_SCHEME = re.compile(
    r"https?:(?!//[^/\s])|https?://https?:?/|(?:ht+ps?|ttps?|hhttps?|htt|htpps?)(?<!http)(?<!https):",
    re.IGNORECASE,
)
_PLACEHOLDER = re.compile(r"todo|tbd|tba|fixme|link|url|here|x{2,}|\.{3}|…|<.*>", re.IGNORECASE)
_HOST = re.compile(r"(?:www\.[\w.-]+|[\w.-]+\.(?:com|org|net|io|ai|dev|edu|co))(?:/|$)|https?//")
_EMAIL = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")


def mistake_in(href: str) -> Problem | None:
    """What is wrong with a link whatever the site holds."""
    if not href.strip():
        return Problem(Kind.LINK_SYNTAX, "the link is empty", "give it an address or remove it")
    if wrapped := _WRAPPED.fullmatch(href):
        message = f'the link "{href}" has brackets or quotes around its address'
        return Problem(Kind.LINK_SYNTAX, message, f"write [text]({wrapped[1]})")
    if _SCRIPT.match(re.sub(r"[\x00-\x20]", "", href)):
        return Problem(Kind.LINK_SYNTAX, "the link runs a script", "link to a page instead")
    if _BROKEN_SCHEME.match(href):
        message = f'the link "{href}" is not a whole web address'
        return Problem(Kind.LINK_SYNTAX, message, "write it as https://host/path")
    return None


def likely_slip_in(href: str) -> Problem | None:
    """What probably went wrong with a link that leads to no page or file."""
    if _PLACEHOLDER.fullmatch(href):
        message = f'the link "{href}" is a placeholder'
        return Problem(Kind.LINK_SYNTAX, message, "give it its real address")
    for pattern, scheme in ((_EMAIL, "mailto:"), (_HOST, "https://")):
        if pattern.match(href):
            message = f'the link "{href}" is read as a file name'
            return Problem(Kind.LINK_SYNTAX, message, f'start it with "{scheme}"')
    return None
