"""Keep off the new site whatever the old generator kept off the old one, and report it.

Each generator's reader knows its own rules, and says here what they matched and why. A reason
is a clause, such as "its expiry date has passed".
"""

from __future__ import annotations

import posixpath
from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.importer.data import text_at
from benchpost.importer.markup.code import sub_outside_code
from benchpost.importer.model import BLOG_FRONT, BLOG_INDEX, HOME

if TYPE_CHECKING:
    import re
    from collections.abc import Collection

    from benchpost.importer.model import ImportedPage, Site

KIND = "withheld"
IS_DRAFT = "it was one before"
WAS_SERVED_AS_DRAFT = "it is marked as one, although the old site served it"

_FRONT_PAGES = {posixpath.splitext(path)[0] for path in (HOME, BLOG_FRONT, BLOG_INDEX)}


def withhold_page(site: Site, page: ImportedPage, reason: str) -> None:
    """Make a page a draft."""
    page.fields["draft"] = "true"
    if page.source:
        text = f"a draft, since {reason}; to publish it, remove 'draft:'"
        site.tally(page.source, KIND, text)


def withhold_file(site: Site, source: str, reason: str) -> None:
    """Give a file no address. It is copied, and served only if a published page uses it."""
    site.withheld_files[source] = reason


def exclude(site: Site, source: str, reason: str) -> None:
    """Leave a page, file or folder out of the new site, whatever else reads it or links to it."""
    site.excluded[source] = reason


def note_skipped(site: Site, source: str, reason: str) -> None:
    """Report a file that a reader passed over, but that is copied if a page includes it."""
    site.tally(source, KIND, f"not imported unless a page includes it, since {reason}")


def exclusion_of(site: Site, source: str) -> str:
    """The reason why a file or a folder above it is excluded, or ""."""
    while source and source not in site.excluded:
        source = posixpath.dirname(source).rstrip("/")
    return site.excluded.get(source, "")


def note_comment(site: Site, source: str, line: int) -> None:
    """Report a template's comment. It is left out, since Markdown has none that fits everywhere."""
    text = "a comment that readers never got is left out; it remains in the old file"
    site.tally(source, KIND, text, line)


def drop_comments(site: Site, page: ImportedPage, text: str, pattern: re.Pattern[str]) -> str:
    """Remove and report what a pattern matches outside code. Every line keeps its number."""

    def dropped(match: re.Match[str]) -> str:
        note_comment(site, page.source, page.line_at(text, match.start()))
        return "\n" * match[0].count("\n")

    return sub_outside_code(pattern, dropped, text, has_indented_code=False)


def enforce(site: Site) -> None:
    """Apply what the readers said. Call it when all is read, and nothing is placed or listed."""
    for page in site.pages:
        if page.is_draft and not page.is_readable:  # It would be copied without its 'draft:'.
            exclude(site, page.source, "it is a draft that cannot be read")
    site.pages = [page for page in site.pages if not exclusion_of(site, page.source)]
    site.assets = {s: asset for s, asset in site.assets.items() if not exclusion_of(site, s)}
    for source, reason in site.excluded.items():
        site.tally(source, KIND, f"not imported, since {reason}")
    for source in site.withheld_files.keys() & site.assets.keys():
        site.assets[source] = replace(site.assets[source], url="")
        text = f"served only if a published page uses it, since {site.withheld_files[source]}"
        site.tally(source, KIND, text)
    for page in site.pages:
        if page.is_draft and (page.docname in _FRONT_PAGES or "/" in page.urls):
            # The site needs these pages, so the import makes new ones.
            page.dest, page.urls = "-draft".join(posixpath.splitext(page.dest)), []
        elif not page.is_draft and not page.is_published:
            text = f"scheduled: the first build from {text_at(page.fields, 'date')} publishes it"
            site.note(page.source, KIND, text)


def resolve_unlisted(site: Site, linked: Collection[ImportedPage]) -> None:
    """Withhold the unlisted pages that are not among those that a page or menu links to.

    The new site names every page in its sitemap and search, which would give them away.
    """
    for page in site.pages:
        if page.is_unlisted and page.is_published and page not in linked:
            withhold_page(site, page, "the old site served it unlisted, and nothing links to it")
