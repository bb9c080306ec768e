"""Render the Jinja templates in each feature's folder. ``templates_path`` may replace each."""

from __future__ import annotations

import traceback
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined
from markupsafe import Markup, escape
from sphinx.errors import ExtensionError

from benchpost.core import cache, ledger
from benchpost.core.compat import builder_of
from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from
from benchpost.util.labels import translate, translate_plural
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from sphinx.environment import BuildEnvironment

_PREFIX = "benchpost"


def _user_folders(env: BuildEnvironment) -> list[Path]:
    return [Path(builder_of(env).confdir, folder) for folder in env.config.templates_path]


@known_from(Phase.SURVEY)
def _templates(env: BuildEnvironment) -> Environment:
    own = FileSystemLoader(sorted(Path(__file__).parents[1].glob("*/templates")))
    # As with a theme's templates, "!" names the one that the user's replaces.
    built_in = PrefixLoader({_PREFIX: own, f"!{_PREFIX}": own})
    return Environment(
        loader=ChoiceLoader([FileSystemLoader(_user_folders(env), "utf-8-sig"), built_in]),
        autoescape=True,
        auto_reload=False,
        bytecode_cache=cache.compiled_templates(builder_of(env), "own-templates"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def user_templates_digest(env: BuildEnvironment) -> list[tuple[str, str]]:
    """Stands for the user's templates, among the inputs of a generated page."""
    files = (path for folder in _user_folders(env) for path in sorted(folder.rglob("*")))
    return [(path.name, ledger.of(env).digests.of(path)) for path in files if path.is_file()]


def fill(env: BuildEnvironment, template: str, lang: str, /, **values: object) -> str:
    """Render ``benchpost/<template>`` with its labels in a language."""

    def gettext(label: str, /, **parts: object) -> Markup:
        return escape(translate(label, lang)).format(**parts)  # A part may be HTML.

    ngettext = partial(translate_plural, lang=lang)
    try:
        found = _templates(env).get_template(f"{_PREFIX}/{template}")
        return found.render(values, _=gettext, ngettext=ngettext)
    except Exception as error:  # A template can raise whatever Python can.
        if problem := _users_mistake(env, template, error):
            raise ExtensionError(str(problem)) from error
        raise


def _users_mistake(env: BuildEnvironment, template: str, error: Exception) -> Problem | None:
    """Jinja puts a template's file and line in the traceback."""
    folders = _user_folders(env)
    places = [(Path(one.filename), one.lineno) for one in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, UnicodeDecodeError):
        files = (folder / _PREFIX / template for folder in folders)
        places += [(path, 1) for path in files if path.is_file()]
    for path, line in reversed(places):
        if any(map(path.is_relative_to, folders)):
            remedy = "correct it, or remove it to get Benchpost's own"
            return Problem(Kind.SETTING, f"the template fails: {error}", remedy, line, path)
    return None
