"""Hugo's rules for what it publishes: cascades, drafts, dates and build options."""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING

from benchpost.importer import withheld
from benchpost.importer.data import flag_at, list_at, mapping_at, text_at
from benchpost.importer.model import is_future
from benchpost.importer.patterns import matches_glob

if TYPE_CHECKING:
    from collections.abc import Iterable

    from benchpost.importer.data import Data
    from benchpost.importer.hugo.permalinks import ContentFile
    from benchpost.importer.model import Site

_DATED_NAME = re.compile(r"(\d{4}-\d\d-\d\d)[-_ ]*(.*)")
_ALIASES = {
    "publishdate": ("pubdate", "published"),
    "expirydate": ("unpublishdate",),
    "lastmod": ("modified",),
}
_DEFAULT_KEYS = {
    "date": ("date", "publishdate", "lastmod"),
    "publishdate": ("publishdate", "date"),
    "expirydate": ("expirydate",),
}


def inherited_front_matter(content: ContentFile, holders: Iterable[Data]) -> Data:
    """The front matter that a page inherits from sections and settings, the nearest first."""
    found: Data = {}
    for rule in (rule for holder in holders for rule in list_at(holder, "cascade")):
        if isinstance(rule, dict) and _is_target(content, rule):
            found = mapping_at(rule, "params") | rule | found
    return found


def _is_target(content: ContentFile, rule: Data) -> bool:
    target = mapping_at(rule, "target") or mapping_at(rule, "_target")
    matrix = mapping_at(mapping_at(target, "sites"), "matrix")
    values = {
        "path": f"/{content.path}".lower().replace(" ", "-"),
        "kind": _kind(content),
        "lang": content.language.code,
        "environment": "production",
    }
    languages = [str(pattern).lower() for pattern in list_at(matrix, "languages")] or ["*"]
    wanted = [pattern for pattern in languages if not pattern.startswith("! ")] or ["*"]
    unwanted = [pattern[2:] for pattern in languages if pattern.startswith("! ")]
    return (
        all(
            matches_glob(value, text_at(target, key).lower() or "**")
            for key, value in values.items()
        )
        and any(matches_glob(values["lang"], pattern) for pattern in wanted)
        and not any(matches_glob(values["lang"], pattern) for pattern in unwanted)
    )


def _kind(content: ContentFile) -> str:
    return "page" if content.kind != "section" else "section" if content.path else "home"


def find_date(content: ContentFile, name: str = "date") -> str:
    """A page's ``date``, ``publishdate`` or ``expirydate``, by the ``frontmatter`` setting.

    A date in the file's name also sets the slug.
    """
    data = content.page.data
    listed = list_at(mapping_at(content.language.settings, "frontmatter"), name)
    for way in (str(way).lower() for way in [*listed, ":default"]):
        if way == ":filename" and (
            dated := _DATED_NAME.fullmatch(posixpath.basename(content.path))
        ):
            data.setdefault("slug", dated[2])
            return dated[1]
        for key in _DEFAULT_KEYS[name] if way == ":default" else [way]:
            for text in (text_at(data, alias) for alias in (key, *_ALIASES.get(key, ()))):
                if re.search(r"\d", text):
                    return text
    return ""


def build_option(data: Data, key: str) -> str:
    """A value under ``build``, which older sites call ``_build``."""
    return text_at(data, "build", key) or text_at(data, "_build", key)


def is_listed(data: Data) -> bool:
    """Whether Hugo showed a page in any list."""
    return build_option(data, "list") not in ("never", "false")


def apply_rules(site: Site, content: ContentFile) -> None:
    """Withhold a page that Hugo did not write. Call it once the page has its new path."""
    page = content.page
    if reason := _reason_to_withhold(content):
        withheld.withhold_page(site, page, reason)
    elif is_future(expiry := find_date(content, "expirydate")):
        text = f"Hugo would have withdrawn it on {expiry}; add 'draft: true' then"
        site.note(page.source, "date", text)
    page.is_unlisted = not is_listed(page.data) and content.kind != "section"


def _reason_to_withhold(content: ContentFile) -> str:
    page, settings = content.page, content.language.settings
    data = page.data
    # Older versions of Hugo read "published: false" as a draft.
    if flag_at(data, "draft", default=not flag_at(data, "published", default=True)):
        was_served = flag_at(settings, "builddrafts")
        return withheld.WAS_SERVED_AS_DRAFT if was_served else withheld.IS_DRAFT
    if flag_at(data, "headless") or build_option(data, "render") in ("never", "false", "link"):
        return "its build options kept Hugo from writing it"
    if _kind(content) in (str(kind).lower() for kind in list_at(settings, "disablekinds")):
        return "disableKinds names its kind" if page.body.strip() else ""
    expiry = find_date(content, "expirydate")
    if expiry and not is_future(expiry) and not flag_at(settings, "buildexpired"):
        return "its expiry date has passed"
    start = find_date(content, "publishdate")
    is_scheduled = page.is_post and start == data["date"]  # The build itself waits for that.
    if is_future(start) and not (is_scheduled or flag_at(settings, "buildfuture")):
        return "its publication date may be still to come"
    return ""


def reason_to_withhold_files(owner: ContentFile) -> str:
    """Why Hugo did not publish the files of a bundle or section, or ""."""
    if not owner.page.is_published:
        return "the page that it belongs to is withheld"
    if build_option(owner.page.data, "publishresources") == "false":
        return "its bundle has publishResources: false"
    return ""
