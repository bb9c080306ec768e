"""Read ``nav``, with the patterns that the awesome-pages and literate-nav plugins allow."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

from benchpost.importer.mkdocs.inline import ICON
from benchpost.importer.model import MenuItem

_REST = re.compile(r"\.\.\.(?: *\| *flat)?(?: *\| *(?:glob=)?(?P<pattern>.+))?")


def read_nav(nav: object, paths: list[str]) -> list[MenuItem]:
    """The items of the menu. ``paths`` are the pages that a pattern may match."""
    found = []
    # MkDocs warns of a section whose entries have no dashes, but shows it.
    for item in nav if isinstance(nav, list) else [nav] if isinstance(nav, dict) else ():
        for label, target in item.items() if isinstance(item, dict) else [("", item)]:
            title = ICON.sub("", label).strip()
            below = _matches(target, paths) if isinstance(target, str) else read_nav(target, paths)
            if isinstance(target, str) and not below and not _REST.fullmatch(target):
                found.append(
                    MenuItem(title, target if re.match(r"\w+:|/", target) else f"/{target}")
                )
            elif isinstance(target, str) and not title:
                found += below
            elif below and re.fullmatch(r"/.+/(?:index|README)\.md", below[0].url):
                found.append(MenuItem(title, below[0].url, below[1:]))
            else:
                found.append(MenuItem(title, "", below))
    return found


def titles_by_address(menu: list[MenuItem]) -> dict[str, str]:
    """What the menu calls each address."""
    found: dict[str, str] = {}
    for entry in menu:
        found = titles_by_address(entry.children) | {entry.url: entry.title} | found
    return found


def has_catch_all(nav: object) -> bool:
    """Whether a bare ``...`` put the pages in the menu that it does not name."""
    if isinstance(nav, str):
        return bool((rest := _REST.fullmatch(nav)) and not rest["pattern"])
    items = nav.values() if isinstance(nav, dict) else nav if isinstance(nav, list) else ()
    return any(map(has_catch_all, items))


def _matches(target: str, paths: list[str]) -> list[MenuItem]:
    if rest := _REST.fullmatch(target):
        pattern = rest["pattern"] or ""
    else:
        pattern = f"{target}*" if target.endswith("/") else target * ("*" in target)
    matching = (path for path in paths if fnmatchcase(path, pattern.replace("**/", "*")))
    in_order = sorted(matching, key=lambda path: re.sub(r"(?:index|README)\.md$", "", path))
    return [MenuItem("", f"/{path}") for path in in_order]
