"""Check the links in front matter, which no parser sees."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.blog import profiles
from benchpost.core import pipeline
from benchpost.core.reporting import report
from benchpost.site import pictures, summaries
from benchpost.site.header import SUMMARY_KEYS, read_summary
from benchpost.site.links.targets import Attachment, Dead, attach, locate
from benchpost.site.posts import catalogue, other_pages
from benchpost.site.survey import page_values

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment


def _check(app: Sphinx, env: BuildEnvironment) -> list[str]:
    env.dlfiles.purge_doc(pictures.OWNER)
    for post in (*catalogue(env).everything, *other_pages(env).values()):
        values = page_values(env, post.docname)
        excerpt = summaries.from_markdown(read_summary(values))
        summary_key = values.first_key(*SUMMARY_KEYS)
        links = {run.href: summary_key for runs in excerpt for run in runs}
        links[post.link or post.elsewhere] = "link"
        for href in filter(None, links):
            target = locate(env, post.docname, href)
            if isinstance(target, Dead):
                problem = replace(target.problem, line=values.fields.line_of(links[href]))
                report(env, problem, Path(env.doc2path(post.docname)))
            found = target.instead if isinstance(target, Dead) else target
            if isinstance(found, Attachment):
                attach(env, pictures.OWNER, found)
    profiles.check_biographies(env)
    return []


def register(app: Sphinx) -> None:
    pipeline.CHECK_LINKS_OUTSIDE_PAGES.connect(app, _check)
