"""The old paths of a site, read once in each build."""

from __future__ import annotations

import ast
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import compat, pages
from benchpost.core.conf_file import assignments
from benchpost.core.pipeline import Phase
from benchpost.core.settings import site_url
from benchpost.core.state import known_from
from benchpost.site.posts import introduction, layout
from benchpost.site.redirects.paths import read_paths
from benchpost.site.redirects.plan import SETTING, Redirect
from benchpost.site.survey import page_header, survey
from benchpost.util.problems import did_you_mean
from benchpost.util.urls import is_web_address
from benchpost.util.yamltree import Scalar

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

    from benchpost.util.problems import Problem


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
