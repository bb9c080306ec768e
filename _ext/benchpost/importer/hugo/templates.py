"""Write out a site's own shortcode, if its template only prints arguments, content or a file."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Callable

    from benchpost.importer.tags import Tag

_ACTION = re.compile(r"(?:(?<!\s)\s*+\{\{-\s|\{\{)\s*+(.*?)\s*(?:-\}\}\s*|\}\})", re.DOTALL)
_PRINTED = re.compile(
    r'(?:(?P<inner>\.Inner(?:Deindent)?)|\.Get\s+(?:"(?P<key>[\w-]+)"|(?P<place>\d))'
    r'|(?:os\.R|r)eadFile\s+(?:"(?P<file>[^"]+)"|\(\.Get (?:"(?P<file_key>\w+)"|0)\)(?P<named>)))'
    r'(?:\s*\|\s*(?:safe\w+|markdownify|(?:rel|abs)URL|default\s+"(?P<default>[^"]*)"))*'
)
_SILENT = re.compile(r"(?s)/\*.*|(?:if|else|end|with)\b.*|\$\w*\s*:?=.*")
_NOT_IN_PRODUCTION = re.compile(
    r"(?is)if\s+(?:false\b|.*(?:\bIs(?:Server|Development|Production)|BuildDrafts|Environment))"
)


def hides_content(template: str) -> bool:
    """Whether a template prints nothing, or may print its content only in a preview."""
    parts = _ACTION.split(template)
    actions = parts[1::2]
    if not "".join(parts[::2]).strip() and all(map(_SILENT.fullmatch, actions)):
        return True
    blocks: list[bool] = []
    printed = []
    for action in actions:
        if re.match(r"(?:if|with|range|block|define)\b", action):
            blocks.append(bool(_NOT_IN_PRODUCTION.match(action)))
        elif action == "end":
            del blocks[-1:]
        if ".Inner" in action and not action.startswith("if"):
            printed.append(not any(blocks))
    return bool(printed) and not any(printed)


def filled(
    template: str, tag: Tag, content: str | None, read: Callable[[str], str | None]
) -> str | None:
    """The shortcode's result, or None if its template does more."""
    parts = _ACTION.split(template.strip())
    for number in range(1, len(parts), 2):
        if parts[number].startswith("/*"):
            parts[number] = ""
        elif not (printed := _PRINTED.fullmatch(parts[number])):
            return None
        elif printed["file"] or printed["named"] is not None:
            if (file := read(printed["file"] or tag.get(printed["file_key"] or 0))) is None:
                return None
            parts[number] = file
        elif printed["inner"]:
            # Markdown is read within an element only after a blank line.
            is_block = "\n" in (content or "") and "safe" not in parts[number]
            parts[number] = f"\n\n{content}\n\n" if is_block else content or ""
        else:
            key = printed["key"] or int(printed["place"])
            parts[number] = tag.get(key) or printed["default"] or ""
    if template.lstrip().startswith("<") or "</div>" in template:
        parts[::2] = (re.sub(r"\n[ \t]+", "\n", part) for part in parts[::2])
    text = "".join(parts).strip()
    return f"\n{text}" if "\n" in text else text
