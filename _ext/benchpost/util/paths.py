"""Find the files and pages that a text may refer to, without parsing it."""

from __future__ import annotations

import posixpath
import re
from urllib.parse import unquote

# The places where Markdown, MyST, reStructuredText, YAML, HTML, CSS and code can hold a path.
_PATH_POSITIONS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"\]\(\s*([^\n]{1,300}?)(?: +[\"'][^\n]{0,300})?\)",  # [text](path "title")
        r"\]\(\s*((?:[^\s()]|\([^\s()]*\)){1,300})",  # [text](name(1).png)
        r"<([^<>\n]{1,300})>",
        r"(?=\"([^\"\n]{1,300})\")",
        r"(?='([^'\n]{1,300})')",
        r"(?:=|url\()([^\s\"'<>()]{1,300})",
        r"[}:]`([^`\n]{1,300})`",  # A role.
        r"[}:] +(?=([^\n]{1,300})$)",  # A directive's argument or option, or a YAML value.
        r"^[ \t-]*+(\S[^\n]{0,300})$",  # An entry of a toctree or a list.
    )
]
_TEMPLATE_PREFIX = re.compile(r"^.*[}%]\}\s*/?")
_ORIGIN = re.compile(r"^(?:https?:)?//[^/]*", re.IGNORECASE)


def paths_in(text: str) -> set[str]:
    """Everything in a text that stands where a path can. Most of it names no file."""
    found = {match for pattern in _PATH_POSITIONS for match in pattern.findall(text)}
    # A value may also be a list, as in srcset or ":data: a.csv, b.csv".
    listed = (part for match in found if "," in match for part in match.strip("[]").split(","))
    words = {word for part in listed for word in (part, *part.split()[:1])}
    return {path for match in found | words if (path := match.strip(" \t\"'<>"))}


def resolve_path(folder: str, written: str) -> str:
    """A path or URL, written in ``folder``, as a path from the root, without query or fragment."""
    address = _ORIGIN.sub("", _TEMPLATE_PREFIX.sub("/", written))
    path = unquote(re.split("[?#]", address, maxsplit=1)[0]).replace("\\", "/")
    return posixpath.normpath(posixpath.join(folder, path)).lstrip("/") if path else ""
