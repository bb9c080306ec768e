"""Keep the news in a README equal to the news on the site."""

from __future__ import annotations

import os
import shlex
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from benchpost.core.settings import site_url
from benchpost.news import gather
from benchpost.news.gather import OWNER
from benchpost.news.query import OPTIONS, parse_query
from benchpost.news.readme.lines import news_lines
from benchpost.news.readme.markers import fill_blocks, find_readme
from benchpost.site.layout import layout
from benchpost.site.links.targets import Attachment, Dead, External, Page, attach
from benchpost.util.problems import InputError, Kind, Problem, did_you_mean

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

    from benchpost.news.readme.markers import Block, Readme
    from benchpost.site.links.targets import Output, Target

_OPTIONS = (*OPTIONS, "builder")


def synced_text(env: BuildEnvironment, readme: Readme) -> str:
    """The README with today's news. Raises ``InputError`` if a marker's options are wrong."""
    return fill_blocks(readme.text, readme.blocks, partial(_lines, env, readme))


def readme_problem(env: BuildEnvironment) -> Problem | None:
    """A problem if the README's news is stale or its markers are wrong. Call after a build."""
    try:
        readme = find_readme(Path(env.srcdir))
        if readme is None or gather.problems(env):  # The right news is unknown.
            return None
        for block in readme.blocks:
            if synced_text(env, replace(readme, blocks=[block])) != readme.text:
                remedy = "run 'benchpost news sync'"
                return Problem(Kind.README, "the news is stale", remedy, block.line, readme.path)
    except InputError as error:
        return error.problem
    return None


def _lines(env: BuildEnvironment, readme: Readme, block: Block) -> list[str]:
    news = gather.news(env)
    options, problems = _options(block.options)
    query, more_problems = parse_query(options, Kind.README)
    for problem in (*problems, *more_problems):
        raise InputError(replace(problem, line=block.line, path=readme.path))
    url_of = partial(_readme_url, env, readme.path.parent, options.get("builder", "html"))
    return news_lines(news.select(query), url_of, query.lang or news.lang)


def _options(text: str) -> tuple[dict[str, str], list[Problem]]:
    example = 'write options as in: limit=5 tags="release, talk"'
    try:
        words = shlex.split(text)
    except ValueError:
        return {}, [Problem(Kind.README, "the marker has an unclosed quote", example)]
    options, problems = {}, []
    for name, equals, value in (word.partition("=") for word in words):
        if not equals or not value:
            problems.append(Problem(Kind.README, f'"{name}" has no value', example))
        elif name not in _OPTIONS:
            remedy = did_you_mean(name, _OPTIONS, f"use {', '.join(_OPTIONS)}")
            problems.append(Problem(Kind.README, f'unknown option "{name}"', remedy))
        elif name == "builder" and value not in ("html", "dirhtml"):
            problems.append(Problem(Kind.README, f'builder is "{value}"', "use html or dirhtml"))
        options[name] = value
    return options, problems


def _readme_url(env: BuildEnvironment, folder: Path, builder: str, target: Target) -> str:
    """A URL on the site or, if it has no address, the source file's path from ``folder``."""
    if isinstance(target, Dead):
        return ""
    if isinstance(target, External):
        return target.url
    fragment = f"#{target.fragment}" if target.fragment else ""
    if site := site_url(env.config):
        return site + quote(_site_path(env, builder, target)) + fragment
    source = _source(env, target)
    if not source.exists():  # A generated page or file.
        return ""
    return quote(Path(os.path.relpath(source, folder)).as_posix()) + fragment


def _site_path(env: BuildEnvironment, builder: str, target: Page | Output | Attachment) -> str:
    if not isinstance(target, Page):
        return attach(env, OWNER, target) if isinstance(target, Attachment) else target.path
    if builder == "dirhtml":
        is_index = target.name.rpartition("/")[2] == "index"
        return target.name.removesuffix("index") if is_index else f"{target.name}/"
    suffixes = (env.config.html_link_suffix, env.config.html_file_suffix, ".html")
    return target.name + next(suffix for suffix in suffixes if suffix is not None)


def _source(env: BuildEnvironment, target: Page | Output | Attachment) -> Path:
    if not isinstance(target, Page):
        return Path(env.srcdir, target.path)
    if target.name == layout(env).index and target.name not in env.all_docs:
        return Path(env.srcdir, layout(env).root)
    return Path(env.doc2path(target.name))
