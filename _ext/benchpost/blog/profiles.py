"""The picture and biography at the top of an author's page."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from benchpost.blog import summaries
from benchpost.blog.catalogue import catalogue
from benchpost.core import pipeline
from benchpost.core.pages import FORMULA_TEXT
from benchpost.core.pipeline import Phase
from benchpost.core.reporting import report
from benchpost.core.state import known_from
from benchpost.pictures.sources import (
    NO_PAGE,
    add_named_picture,
)
from benchpost.site.links.targets import Attachment, Dead, attach, locate
from benchpost.site.posts import Post
from benchpost.util.problems import InputError, Kind, Problem

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

    from benchpost.site.posts import Profile


@known_from(Phase.CATALOGUE)
def portraits(env: BuildEnvironment) -> dict[str, Post]:
    """Each author's picture and biography, by slug, in the form that the parts of a card take."""
    return {slug: _portrait(env, one.profile) for slug, one in catalogue(env).people.items()}


def _portrait(env: BuildEnvironment, profile: Profile) -> Post:
    portrait = Post(profile.file, "", excerpt=summaries.from_markdown(profile.bio), lang="")
    if not profile.picture:
        return portrait
    try:
        return replace(portrait, image=add_named_picture(env, profile.file, profile.picture))
    except InputError as error:
        report(env, replace(error.problem, line=profile.picture_line), env.srcdir / profile.file)
        return portrait


def _add_pictures(app: Sphinx, env: BuildEnvironment) -> None:
    portraits(env)


def _check_biographies(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Report their broken formulas and dead links, and have the files that they link to copied."""
    for slug, portrait in portraits(env).items():
        line = catalogue(env).people[slug].profile.bio_line
        for tex in (run.text for runs in portrait.excerpt for run in runs if "math" in run.styles):
            if env.events.emit(FORMULA_TEXT, tex) == [None]:
                problem = Problem(Kind.MATH, f'cannot typeset "{tex}"', "correct its TeX", line)
                report(env, problem, env.srcdir / portrait.docname)
        for href in (run.href for runs in portrait.excerpt for run in runs if run.href):
            target = locate(env, portrait.docname, href)
            if isinstance(target, Dead):
                report(env, replace(target.problem, line=line), env.srcdir / portrait.docname)
            elif isinstance(target, Attachment):
                attach(env, NO_PAGE, target)
    return []


def register(app: Sphinx) -> None:
    pipeline.FIND_PORTRAITS.connect(app, _add_pictures)
    pipeline.CHECK_LINKS_OUTSIDE_PAGES.connect(app, _check_biographies)
