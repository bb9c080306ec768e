"""Decide, before any page is read, which are posts, of what date, and which stay unpublished."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core.cache import folder as cache_folder
from benchpost.core.pages import front_matter, megabytes_allowed
from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from
from benchpost.site import drafts, existing, git, key_typos, translations
from benchpost.site.authors import Directory, parse_directory
from benchpost.site.header import Header, read_header
from benchpost.site.layout import has_posts, layout
from benchpost.site.posts import Post, Translation
from benchpost.site.unread import unread_posts
from benchpost.util import files, languages, notebooks
from benchpost.util.dates import UnreadableDateError, date_in_path, doubt_about_zone, parse_date
from benchpost.util.frontmatter import FrontMatter
from benchpost.util.problems import InputError, Kind, Problem
from benchpost.util.values import Values

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

    from benchpost.site.posts import Status
    from benchpost.util.dates import PostDate

_AUTHORS_FILES = ("authors.yml", "authors.yaml", ".authors.yml")
_DRAFT = re.compile(r"^draft:[ \t]*(?:true|yes)\b", re.IGNORECASE | re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:[^-]|-(?!->))*+(?:-->)?")


@dataclass
class Survey:
    posts: dict[str, Post] = field(default_factory=dict)
    """The posts to show, still without what only their text can tell."""
    headers: dict[str, Header] = field(default_factory=dict)
    drafts: set[str] = field(default_factory=set)
    """Pages of any kind that are marked as drafts."""
    withheld: dict[str, str] = field(default_factory=dict)
    """Pages that must appear nowhere, each with the reason."""
    unlinked: set[str] = field(default_factory=set)
    """Pages that nothing leads to. They join the above once all pages are read."""
    problems: list[Problem] = field(default_factory=list)


@known_from(Phase.SURVEY)
def survey(env: BuildEnvironment) -> Survey:
    """What front matter and paths say. Without the blog or the news, a site has no posts."""
    return Surveyor(env).survey() if has_posts(env) else Survey()


def page_status(env: BuildEnvironment, docname: str) -> Status:
    """Whether a page of any kind is published, or is shown only because this is a preview."""
    found = survey(env)
    if post := found.posts.get(docname):
        return post.status
    return "draft" if docname in found.drafts else "published"


def page_header(env: BuildEnvironment, docname: str) -> FrontMatter:
    """The front matter of a Markdown page, or the field list that opens a ``.rst`` page."""
    matter = front_matter(env, docname)
    if not matter.line_count and env.doc2path(docname).suffix == ".rst":
        return FrontMatter(drafts.rst_fields(source_text(env, docname)))
    return matter


def page_values(env: BuildEnvironment, docname: str) -> Values:
    return Values(page_header(env, docname).fields, Kind.FRONT_MATTER, [])


def source_text(env: BuildEnvironment, docname: str) -> str:
    """A page's unparsed text, or "" if it cannot be read."""
    try:
        path = Path(env.doc2path(docname))
        text = files.decode(files.read_bytes(path, megabytes_allowed(path)))[0]
        return notebooks.prose(notebooks.load(text)) if path.suffix == notebooks.SUFFIX else text
    except InputError:
        return ""


def _as_withheld(problem: Problem) -> Problem:
    return replace(problem, message=f"the page is withheld: {problem.message}")


class Surveyor:
    def __init__(self, env: BuildEnvironment) -> None:
        self.env = env
        self.layout = layout(env)
        self.preview = bool(env.config.benchpost_preview)
        self.result = Survey()
        self.problems: dict[str, list[Problem]] = {}
        self.path_problems: dict[str, Problem] = {}
        self.originals: list[str] = []
        self.directory = self._read_authors()
        self.now = self._now()

    def survey(self) -> Survey:
        for docname in sorted(self.env.found_docs):
            self._read(docname)
        candidates = [
            translations.Candidate(name, self.layout.prefix_of(name) or "", one.lang, one.date)
            for name, one in self.result.headers.items()
        ]
        pairing = translations.pair(candidates, languages.normalise(self.env.config.language))
        for version, other in pairing.clashes:
            message = f'{other.docname} is already the "{version.lang}" version of this post'
            remedy = "give each its own 'lang:', or rename one"
            self.problems[version.docname].append(Problem(Kind.TRANSLATION, message, remedy))
        self.originals = [family[0].docname for family in pairing.families]
        for family in pairing.families:
            self._add(family)
        for docname, problems in self.problems.items():
            self._keep(problems, Path(self.env.doc2path(docname)) if problems else None)
        self.result.problems += unread_posts(
            self.env, self.layout.prefixes, partial(source_text, self.env)
        )
        return self.result

    def _keep(self, problems: list[Problem], path: Path | None) -> None:
        self.result.problems += [replace(problem, path=path) for problem in dict.fromkeys(problems)]

    def _now(self) -> datetime:
        epoch = os.environ.get("SOURCE_DATE_EPOCH", "")
        try:
            return datetime.fromtimestamp(int(epoch), UTC) if epoch else datetime.now(UTC)
        except (ValueError, OverflowError, OSError):
            message = f'SOURCE_DATE_EPOCH is "{epoch}"'
            self._keep([Problem(Kind.DATE, message, "set it to whole seconds since 1970")], None)
            return datetime.now(UTC)

    def _read_authors(self) -> Directory:
        authors = []
        for folder in dict.fromkeys(("", *self.layout.prefixes)):
            for path in (Path(self.env.srcdir, folder, name) for name in _AUTHORS_FILES):
                problems: list[Problem] = []
                try:
                    if path.is_file():
                        text = files.read_text(path, 1)
                        authors += parse_directory(text, problems, folder + path.name)
                except InputError as error:
                    problems.append(error.problem)
                self._keep(problems, path)
        return Directory(authors)

    def _read(self, docname: str) -> None:
        matter = page_header(self.env, docname)
        problems = self.problems[docname] = []
        values = Values(matter.fields, Kind.FRONT_MATTER, problems)
        is_home = docname == self.env.config.root_doc
        is_post = self.layout.is_post(docname) and not is_home
        if drafts.is_draft(values) or drafts.is_in_drafts_folder(docname):
            self.result.drafts.add(docname)
            if not self.preview:
                self.result.withheld[docname] = "it is a draft"
        elif marking := self._find_marking(docname, matter):
            self.result.withheld[docname] = "it seems meant to be a draft"
            problems.append(_as_withheld(marking))
        # A post is withheld on suspicion; another page only if it seems to say so.
        if not matter.is_readable and (is_post or _DRAFT.search(source_text(self.env, docname))):
            self.result.withheld[docname] = "its front matter cannot be read"
            problems += map(_as_withheld, matter.problems)
        if is_home and (docname in self.result.withheld or docname in self.result.drafts):
            raise InputError(self._home_page_problem(docname, matter))
        if not (docname in self.result.withheld or existing.is_existing_page(self.env, docname)):
            known = key_typos.POST_KEYS if is_post else key_typos.PAGE_KEYS
            text = partial(source_text, self.env, docname)
            problems += key_typos.find_typos(matter.fields, known, text)
        if not is_post:
            return
        if docname in self.result.withheld:  # A draft may well say "date: TBD".
            values = replace(values, problems=[])
        header = read_header(values, docname, self.directory)
        self.result.headers[docname] = (
            header if header.date else self._dated_by_path(docname, header)
        )

    def _find_marking(self, docname: str, matter: FrontMatter) -> Problem | None:
        # An existing site's own pages may have a "status" or the like for reasons of their own.
        now = None if existing.is_existing_page(self.env, docname) else self.now
        is_rst = self.env.doc2path(docname, base=False).suffix == ".rst"
        if marking := drafts.find_marking(matter.fields, now):
            return marking
        if matter.line_count or matter.fields.get("draft"):
            return None
        return drafts.find_misplaced_marking(source_text(self.env, docname), now, is_rst=is_rst)

    def _home_page_problem(self, docname: str, matter: FrontMatter) -> Problem:
        message = "the home page is marked as a draft, and there is no site without it"
        remedy = "remove the marking; to keep the whole site private, do not deploy it"
        lines = (problem.line for problem in self.problems[docname])
        line = next(lines, matter.fields.line_of("draft"))
        return Problem(Kind.FRONT_MATTER, message, remedy, line, Path(self.env.doc2path(docname)))

    def _dated_by_path(self, docname: str, header: Header) -> Header:
        try:
            path = docname[len(self.layout.prefix_of(docname) or "") :]
            return replace(header, date=date_in_path(path))
        except UnreadableDateError as error:
            self.path_problems[docname] = error.problem
            return replace(header, due=header.due or error.latest)

    def _add(self, family: list[translations.Version]) -> None:
        headers, withheld = self.result.headers, self.result.withheld
        first = family[0].docname
        date = next(filter(None, (headers[version.docname].date for version in family)), None)
        posts = []
        for version in family:
            name = version.docname
            reason = "" if name in withheld else self._why_not_due(name, date)
            if reason and not self.preview:
                withheld[name] = reason
            if first in withheld:
                withheld.setdefault(name, "its original is withheld")
            if name not in withheld:
                status: Status = "scheduled" if reason else "published"
                is_unfinished = name in self.result.drafts or first in self.result.drafts
                posts.append(self._post(version, first, "draft" if is_unfinished else status))
        if posts and not date:
            date = self._commit_date(posts[0])
        versions = [Translation(post.docname, post.lang, post.link) for post in posts]
        for post in posts:
            others = tuple(one for one in versions if one.docname != post.docname)
            self.result.posts[post.docname] = replace(post, date=date, translations=others)

    def _why_not_due(self, docname: str, original_date: PostDate | None) -> str:
        """Why a post may be dated in the future, or "". A doubt gets a warning too."""
        header, problems = self.result.headers[docname], self.problems[docname]
        dates = filter(None, (original_date, header.date))
        if date := max((one for one in dates if one.is_after(self.now)), default=None):
            if date == header.date and date.depends_on_zone(self.now):
                line = page_header(self.env, docname).fields.line_of("date")
                problems.append(_as_withheld(replace(doubt_about_zone(date), line=line)))
            return f"it is dated {date.isoformat()}"
        is_from_path = docname in self.path_problems and not original_date
        has_own_doubt = bool(page_header(self.env, docname).fields.get("date"))
        if not (header.due and header.due.is_after(self.now) and (is_from_path or has_own_doubt)):
            return ""
        if not has_own_doubt and docname not in self.result.drafts:
            problems.append(self.path_problems[docname])
        problems[:] = [_as_withheld(one) if one.kind is Kind.DATE else one for one in problems]
        return "its date cannot be read, and may be in the future"

    def _post(self, version: translations.Version, first: str, status: Status) -> Post:
        name = version.docname
        own, original = self.result.headers[name], self.result.headers[first]
        is_link_only = bool(own.link) and not self._has_text(name)
        if is_link_only:  # No parser will see it.
            self.problems[name] += page_header(self.env, name).problems
        return Post(
            name,
            own.title,
            updated=own.updated,
            authors=own.authors or original.authors,
            tags=own.tags or original.tags,
            lang=version.lang,
            pinned=own.pinned or original.pinned,
            link=own.link if is_link_only else "",
            elsewhere="" if is_link_only else own.link,
            original="" if name == first else first,
            status=status,
        )

    def _has_text(self, docname: str) -> bool:
        lines = source_text(self.env, docname).split("\n")
        body = "\n".join(lines[page_header(self.env, docname).line_count :])
        return bool(_COMMENT.sub("", body).strip())

    @cached_property
    def _history(self) -> git.History:
        cache = cache_folder(self.env) / "git-dates.json"
        return git.read_history(Path(self.env.srcdir), self.env.config.source_suffix, cache)

    @cached_property
    def _commit_dates(self) -> dict[str, git.CommitDate]:
        names = {self.env.doc2path(name, False).as_posix(): name for name in self.originals}
        return {names[path]: one for path, one in git.commit_dates(self._history, names).items()}

    def _commit_date(self, post: Post) -> PostDate | None:
        added = self._commit_dates.get(post.docname)
        if added and not added.doubt:
            return parse_date(added.date)
        problems = self.problems[post.docname]
        if post.status == "draft" or any(problem.kind is Kind.DATE for problem in problems):
            return None
        message, remedy = "the post has no date", "add 'date: YYYY-MM-DD' to its front matter"
        if unclear := self.path_problems.get(post.docname):
            message += f" (in its path, {unclear.message})"
        if added:
            message += f", and git cannot give one: {added.doubt}"
        if self._history.is_shallow:
            remedy += ", or run 'git fetch --unshallow' so that git can date it"
        problems.append(Problem(Kind.UNDATED, message, remedy))
        return None
