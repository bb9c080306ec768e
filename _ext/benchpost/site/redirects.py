"""Read a site's old addresses from ``redirect_from`` and ``benchpost_redirects``."""

from __future__ import annotations

import ast
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

from benchpost.core import compat, pages
from benchpost.core.conf_file import assignments
from benchpost.core.pipeline import Phase
from benchpost.core.settings import site_url
from benchpost.core.state import known_from
from benchpost.site.layout import introduction, layout
from benchpost.site.survey import page_header, survey
from benchpost.util.problems import InputError, Kind, Problem, did_you_mean
from benchpost.util.urls import is_web_address
from benchpost.util.yamltree import Items, Scalar

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

    from benchpost.util.yamltree import Value

SETTING = "benchpost_redirects"
MAX_PATH_BYTES = 512
MAX_NAME_BYTES = 200

_REMEDY = 'write the path from the root of the site, such as "/2020/09/08/name.html"'
_HAS_ORIGIN = re.compile(r"[a-z][a-z\d+.-]*:|//", re.IGNORECASE)
_UNUSABLE = re.compile(r"[\\\x00-\x1f\x7f]")


@dataclass(frozen=True)
class OldPath:
    """A URL path from the root of the site, with its leading slash and no percent escapes."""

    path: str
    line: int

    @property
    def files(self) -> tuple[str, ...]:
        """What to write, from the output folder, for any host to answer at this path."""
        name = self.path[1:]
        if not name or name.endswith("/"):
            return (f"{name}index.html",)
        if name.lower().endswith((".html", ".htm")):
            return (name,)
        # Jekyll wrote the second for GitHub Pages to serve; other hosts look only for the first.
        return (f"{name}/index.html", f"{name}.html")


def read_paths(
    value: Value, site_url: str, key: str = "redirect_from"
) -> tuple[list[OldPath], list[Problem]]:
    """The usable paths of a ``redirect_from`` value, and what is wrong with the others."""
    paths, problems = [], []
    for item in value if isinstance(value, Items) else [value]:
        if not isinstance(item, Scalar):
            message = "redirect_from takes a path or a list of paths"
            problems.append(Problem(Kind.REDIRECT, message, _REMEDY, item.line))
        elif item.strip():
            try:
                paths.append(OldPath(_normalise(item, site_url, key), item.line))
            except InputError as error:
                problems.append(error.problem)
    return paths, problems


def _normalise(written: Scalar, site_url: str, key: str) -> str:
    def refuse(fault: str, remedy: str = _REMEDY) -> InputError:
        message = f"{key} {written[:80]!r} {fault}"
        return InputError(Problem(Kind.REDIRECT, message, remedy, written.line))

    url = written.strip()
    if site_url and url.startswith(site_url):
        url = "/" + url.removeprefix(site_url).lstrip("/")
    if _HAS_ORIGIN.match(url):
        raise refuse("is not on this site")
    if "?" in url or "#" in url:
        raise refuse("has a query or fragment", "remove that part; the redirect passes both on")
    path = unquote(url)
    names = [name for name in path.split("/") if name not in ("", ".")]
    if ".." in names:
        raise refuse("may lead outside the site")
    if _UNUSABLE.search(path):
        raise refuse("holds a backslash or a control character")
    if len(path.encode()) > MAX_PATH_BYTES or any(len(n.encode()) > MAX_NAME_BYTES for n in names):
        limits = f"{MAX_PATH_BYTES} bytes, and each name in it within {MAX_NAME_BYTES}"
        raise refuse("is too long", f"keep it within {limits}")
    return "/" + "/".join([*names, ""] if path.endswith("/") else names)


@dataclass(frozen=True)
class Redirect:
    old: OldPath
    docname: str
    source: Path
    is_to_listing: bool = False

    @property
    def is_feed(self) -> bool:
        return self.is_to_listing and self.old.path.endswith((".xml", ".atom", ".rss", ".json"))

    @property
    def files(self) -> tuple[str, ...]:
        return (self.old.path[1:],) if self.is_feed else self.old.files

    def problem(self, fault: str, remedy: str) -> Problem:
        key = SETTING if self.source.suffix == ".py" else "redirect_from"
        message = f'{key} "{self.old.path}" {fault}'
        return Problem(Kind.REDIRECT, message, remedy, self.old.line, self.source)


@dataclass
class Declared:
    redirects: list[Redirect] = field(default_factory=list)
    docnames: dict[str, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


@known_from(Phase.CATALOGUE)
def declared(env: BuildEnvironment) -> Declared:
    """The paths in ``redirect_from`` and ``benchpost_redirects``, and what is wrong with them."""
    return read_declared(env, pages.generated(env))


def read_declared(env: BuildEnvironment, generated: frozenset[str]) -> Declared:
    """The redirects of a site that generates these pages."""
    result, blog = Declared(), layout(env)
    # A link-only post is no document.
    names = {*env.found_docs, *survey(env).posts}
    readme = introduction(env) if blog.index in generated else None
    for docname in sorted(names - survey(env).withheld.keys()):
        if value := page_header(env, docname).fields.get("redirect_from"):
            source = Path(env.doc2path(docname))
            page = blog.index if docname == readme else docname
            paths, problems = read_paths(value, site_url(env.config))
            result.redirects += [Redirect(old, page, source, page == blog.index) for old in paths]
            result.problems += [replace(problem, path=source) for problem in problems]
    _add_setting(env, generated, result)
    result.docnames = {each.old.path: each.docname for each in reversed(result.redirects)}
    return result


def _add_setting(env: BuildEnvironment, generated: frozenset[str], result: Declared) -> None:
    if not env.config[SETTING]:
        return
    conf = compat.builder_of(env).confdir / "conf.py"
    statement = assignments(conf).get(SETTING)
    keys = (node for node in ast.walk(statement or ast.Pass()) if isinstance(node, ast.Constant))
    lines = {node.value: node.lineno for node in keys}
    listings = {name for name in generated if not name.endswith((".xml", ".json", ".pdf"))}
    known = {"search", *listings, *env.found_docs, *survey(env).posts}
    for written, target in env.config[SETTING].items():
        value, page = Scalar(written), str(target)
        value.line = lines.get(written, statement.lineno if statement else 1)
        paths, problems = read_paths(value, site_url(env.config), SETTING)
        result.problems += [replace(problem, path=conf) for problem in problems]
        for old in paths:
            redirect = Redirect(old, page, conf, page in listings)
            if page in known or is_web_address(page):
                result.redirects.append(redirect)
            elif page not in survey(env).withheld:
                remedy = did_you_mean(page, known, "name a page, without its suffix")
                result.problems.append(
                    redirect.problem(f'leads to "{page}", which is no page', remedy)
                )
