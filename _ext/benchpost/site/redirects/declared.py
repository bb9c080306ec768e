"""The ``redirect_from`` paths of a site, read once in each build."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core.pages import generated
from benchpost.core.pipeline import Phase
from benchpost.core.settings import site_url
from benchpost.core.state import known_from
from benchpost.site.posts import introduction, layout
from benchpost.site.redirects.paths import read_paths
from benchpost.site.redirects.plan import Redirect
from benchpost.site.survey import page_header, survey

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

    from benchpost.base.problems import Problem


@dataclass
class Declared:
    redirects: list[Redirect] = field(default_factory=list)
    docnames: dict[str, str] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)


@known_from(Phase.CATALOGUE)
def declared(env: BuildEnvironment) -> Declared:
    """Every published page's ``redirect_from`` paths, and what is wrong with them."""
    result, blog = Declared(), layout(env)
    # A link-only post is no document.
    names = {*env.found_docs, *survey(env).posts}
    readme = introduction(env) if blog.index in generated(env) else None
    for docname in sorted(names - survey(env).withheld.keys()):
        if value := page_header(env, docname).fields.get("redirect_from"):
            source = Path(env.doc2path(docname))
            page = blog.index if docname == readme else docname
            paths, problems = read_paths(value, site_url(env.config))
            result.redirects += [Redirect(old, page, source, page == blog.index) for old in paths]
            result.problems += [replace(problem, path=source) for problem in problems]
    result.docnames = {each.old.path: each.docname for each in reversed(result.redirects)}
    return result
