"""Read ``nav``, with the patterns that the awesome-pages and literate-nav plugins allow."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

from benchpost.importer.generator import Entry
from benchpost.importer.mkdocs.inline import ICON

_REST = re.compile(r"\.\.\.(?: *\| *flat)?(?: *\| *(?:glob=)?(?P<pattern>.+))?")


def entries(nav: object, paths: list[str]) -> list[Entry]:
    """``paths`` are those of the pages that a pattern may mean, from the docs folder."""
    found = []
    for item in nav if isinstance(nav, list) else ():
        for label, target in item.items() if isinstance(item, dict) else [("", item)]:
            title = ICON.sub("", label).strip()
            below = _matches(target, paths) if isinstance(target, str) else entries(target, paths)
            if isinstance(target, str) and not below and not _REST.fullmatch(target):
                found.append(Entry(title, target if re.match(r"\w+:|/", target) else f"/{target}"))
            elif isinstance(target, str) and not title:
                found += below
            elif below and re.fullmatch(r"/.+/(?:index|README)\.md", below[0].url):
                found.append(Entry(title, below[0].url, below[1:]))
            else:
                found.append(Entry(title, "", below))
    return found


def titles(menu: list[Entry]) -> dict[str, str]:
    """What the menu calls each address."""
    found: dict[str, str] = {}
    for entry in menu:
        found = titles(entry.children) | {entry.url: entry.title} | found
    return found


def takes_the_rest(nav: object) -> bool:
    """Whether a bare ``...`` put the pages in the menu that it does not name."""
    if isinstance(nav, str):
        return bool((rest := _REST.fullmatch(nav)) and not rest["pattern"])
    items = nav.values() if isinstance(nav, dict) else nav if isinstance(nav, list) else ()
    return any(map(takes_the_rest, items))


def _matches(target: str, paths: list[str]) -> list[Entry]:
    if rest := _REST.fullmatch(target):
        pattern = rest["pattern"] or ""
    else:
        pattern = f"{target}*" if target.endswith("/") else target * ("*" in target)
    matching = (path for path in paths if fnmatchcase(path, pattern.replace("**/", "*")))
    in_order = sorted(matching, key=lambda path: re.sub(r"(?:index|README)\.md$", "", path))
    return [Entry("", f"/{path}") for path in in_order]
