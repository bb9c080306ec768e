"""Bring in the posts that were written for GitHub, and join them with what announced them."""

from __future__ import annotations

import html
import posixpath
import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from benchpost.importer.data import list_at, text_at
from benchpost.importer.model import BLOG, Asset
from benchpost.importer.news import comparison_key
from benchpost.importer.sources import walk
from benchpost.site import git, translations
from benchpost.util.dates import date_in_path
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Mapping

    from benchpost.importer.links import Links
    from benchpost.importer.model import ImportedPage, Site


def read_github_posts(site: Site) -> None:
    """Add the files in ``blogs/`` that the generator did not read."""
    if not (site.holds(BLOG) and (site.root / BLOG).is_dir()):
        return
    known = {page.source for page in site.pages} | site.assets.keys()

    def is_wanted(source: str) -> bool:
        return not posixpath.basename(source).startswith((".", "_posts", "_drafts", "node_modules"))

    for source in walk(site, f"{BLOG}/", is_wanted):
        if source in known:
            continue
        if source.lower().endswith((".md", ".markdown")):
            page = site.read_page(source, collection="")
            page.dest, page.fields = source, dict(page.written)
            site.pages.append(page)
        else:
            site.assets[source] = Asset(source, source)


def is_blank(body: str) -> bool:
    """Whether a text has only white space and comments."""
    return not re.sub(r"<!--(?:[^-]|-(?!->))*+-->", "", body).strip()


def merge_pointers(site: Site, links: Links) -> None:
    """Merge each page that only links to another into it: addresses, and a post's date and tags."""
    for page in list(site.pages):
        link = text_at(page.fields, "link")
        redirects = text_at(page.data, "redirect_to")
        is_pointer = link and (is_blank(page.body) or redirects)
        if not (is_pointer and page.collection) or page.is_draft:
            continue
        target = links.page_for(page, link) or _find_twin(site, page, link)
        if target is None or "link" in target.fields or not target.is_readable:
            page.body = "" if page.is_post else f"\nSee [{link}]({link}).\n"
            if redirects and not page.is_post:
                _forward(page, link)
        elif target.is_post or not page.is_post:
            if target.is_post:
                _inherit(target, page)
            site.replace(page, target)


def _find_twin(site: Site, pointer: ImportedPage, link: str) -> ImportedPage | None:
    """A published post with the same title that links to the same article elsewhere."""
    title = comparison_key(text_at(pointer.fields, "title"))
    if not (title and pointer.is_post and pointer.is_published):
        return None
    posts = (one for one in site.pages if one.is_post and one is not pointer and link in one.body)
    return next((one for one in posts if one.is_published and _title_key(one) == title), None)


def _title_key(page: ImportedPage) -> str:
    heading = re.search("^# (.*)", page.body, re.MULTILINE)
    return comparison_key(heading[1] if heading else text_at(page.fields, "title"))


def _forward(page: ImportedPage, link: str) -> None:
    page.data["nav_exclude"] = "true"
    if "://" in link:
        page.append(f'<meta http-equiv="refresh" content="0; url={html.escape(link)}">')


def _inherit(post: ImportedPage, pointer: ImportedPage) -> None:
    for key in ("date", "authors", "summary", "image", "pinned"):
        if key in pointer.fields and not (key == "authors" and "author" in post.fields):
            post.fields.setdefault(key, pointer.fields[key])
    own = list_at(post.fields, "tags")
    if isinstance(post.fields.get("tags"), str):
        own = [tag.strip() for tag in post.fields["tags"].split(",")]
    if new := [tag for tag in list_at(pointer.fields, "tags") if tag not in own]:
        post.fields["tags"] = [*own, *new]


def keep_dates(site: Site, announced: Mapping[str, str]) -> None:
    """Write down each date that only git or a news list knows, since neither comes along."""
    posts = {page.docname: page for page in site.pages if page.is_post}
    candidates = [
        translations.Candidate(name, f"{BLOG}/", text_at(page.fields, "lang"))
        for name, page in posts.items()
    ]
    families = translations.pair(candidates, "en").families
    undated = [
        family
        for family in ([posts[version.docname] for version in one] for one in families)
        if not any(map(_has_date, family))
    ]
    if not undated:
        return
    with TemporaryDirectory() as scratch:
        suffixes = {posixpath.splitext(family[0].source)[1] for family in undated} | {".md"}
        history = git.read_history(site.root, suffixes, Path(scratch, "cache"))
    commits = git.commit_dates(history, (posts[one[0].docname].source for one in families))
    for family in undated:
        original = family[0]
        names = [*(page.dest for page in family), _title_key(original)]
        told = next((announced[name] for name in names if name in announced), "")
        commit = commits.get(original.source)
        # Git has the day, but a list knows better in which month a post came out.
        if commit and not commit.doubt and commit.date.startswith(told):
            original.fields["date"] = commit.date[:10]
            text = f"dated {commit.date[:10]} by its first commit; if that is wrong, correct"
            site.note(original.source, "date", f"{text} 'date:' in {original.dest}")
        elif told:
            original.fields["date"] = told
        elif commit:
            text = f"left undated, since {commit.doubt}; add 'date:' to {original.dest}"
            site.note(original.source, "date", text)
        else:
            text = (
                f"left undated, since nothing says when it came out; add 'date:' to {original.dest}"
            )
            site.note(original.source, "date", text)


def _has_date(page: ImportedPage) -> bool:
    with suppress(InputError):
        return "date" in page.fields or page.is_draft or bool(date_in_path(page.dest))
    return False
