"""Options that a page's front matter or ``conf.py`` gives to every benchmark."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.benchmarks.options import NAMES, Option
from benchpost.core.pages import front_matter
from benchpost.core.reporting import report
from benchpost.core.settings import setting_problem
from benchpost.util.problems import Kind, Problem, did_you_mean
from benchpost.util.yamltree import Fields

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

SETTING = "benchpost_benchmark_defaults"
KEY = "benchmark"

_SHARED = [name for name in NAMES if name != "name"]


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    return "" if value is None else str(value)


def _fault(name: str, value: object) -> tuple[str, str] | None:
    if name not in _SHARED:
        return f'"{name}" is no option that benchmarks can share', did_you_mean(
            name, _SHARED, "remove it"
        )
    if isinstance(value, dict):
        return f'the default for "{name}" is not text', "write it as you would in the directive"
    return None


def site_defaults(env: BuildEnvironment) -> dict[str, Option]:
    given = env.config[SETTING].items()
    return {name: Option(_text(value)) for name, value in given if not _fault(name, value)}


def page_defaults(env: BuildEnvironment) -> dict[str, Option]:
    """Its problems are reported for the page's first benchmark only."""
    fields, path = front_matter(env, env.docname).fields, env.doc2path(env.docname)
    given = fields.get(KEY) or Fields()
    problems, options = [], {}
    if not isinstance(given, Fields):
        remedy = 'indent lines such as "hardware: 2×A100" below it'
        problems.append((f'"{KEY}" holds no options', remedy, fields.line_of(KEY)))
        given = Fields()
    for name, value in given.items():
        if fault := _fault(name, value):
            problems.append((*fault, given.line_of(name)))
        else:
            options[str(name)] = Option(_text(value), given.line_of(name), path)
    for message, remedy, line in problems if not env.new_serialno("benchmark-defaults") else ():
        report(env, Problem(Kind.BENCHMARK, message, remedy, line, path))
    return options


def check_setting(app: Sphinx) -> None:
    for name, value in app.config[SETTING].items():
        if fault := _fault(name, value):
            report(None, setting_problem(app, SETTING, *fault))
