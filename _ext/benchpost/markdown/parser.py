"""The Markdown parser: MyST's, with forgiving front matter, GitHub's rules and one title."""

from __future__ import annotations

import json
from functools import partial
from typing import TYPE_CHECKING, Any

import yaml
from myst_parser.config.main import merge_file_level
from myst_parser.parsers.mdit import create_md_parser
from myst_parser.parsers.sphinx_ import MystParser

from benchpost.base import frontmatter, yamltree
from benchpost.base.problems import Kind, Problem
from benchpost.captions.adopt import AdoptCaptions
from benchpost.core.reporting import report
from benchpost.markdown import outline, rules
from benchpost.markdown.anchors import AssignAnchors
from benchpost.markdown.renderer import Renderer
from benchpost.markdown.rules.variables import VARIABLES
from benchpost.markdown.tokens import REPORT, SOURCE

if TYPE_CHECKING:
    from docutils import nodes
    from myst_parser.config.main import MdParserConfig
    from sphinx.environment import BuildEnvironment

    from benchpost.base.frontmatter import FrontMatter

_MYST_KEYS = frozenset({"myst", "substitutions", "html_meta"})
_SHOWN_KEYS = ("dedication", "abstract")


class Parser(MystParser):
    def get_transforms(self) -> list[Any]:
        return [*super().get_transforms(), AdoptCaptions, AssignAnchors]  # type: ignore[no-untyped-call]

    def parse(self, inputstring: str, document: nodes.document) -> None:
        env: BuildEnvironment = document.settings.env
        # Sphinx also sends single translated messages this way.
        is_page = document["source"] == str(env.doc2path(env.docname))
        matter = frontmatter.parse(inputstring) if is_page else frontmatter.FrontMatter()
        for problem in matter.problems:
            report(env, problem)
        *head, body = inputstring.split("\n", matter.line_count)
        if len(head) < matter.line_count:  # The file ends with the front matter.
            head, body = [*head, body], ""
        elif body.startswith("---") and not head:
            body = body.replace("-", "*", len(body) - len(body.lstrip("-")))  # A rule, then.
        if is_page:
            env.metadata[env.docname].update(_metadata(matter))

        config = _page_config(env, matter, head)
        md = create_md_parser(config, Renderer)
        md.options["document"] = document
        rules.install(md, config)
        renderer = md.renderer
        assert isinstance(renderer, Renderer)
        context = {
            REPORT: partial(renderer.report, document),
            VARIABLES: _variables(env, matter),
            SOURCE: body if is_page else None,
        }
        md.render("\n" * len(head) + body, context)

        if is_page:
            if shown := {key: matter.text(key) for key in _SHOWN_KEYS if matter.text(key)}:
                document.insert(0, renderer.dict_to_fm_field_list(shown, "en", line=1))
            outline.put_under_one_title(
                document, " ".join(matter.text("title").split()), env.docname
            )
            outline.tidy_rules(renderer.rules_drawn)


def _metadata(matter: FrontMatter) -> dict[str, object]:
    """Front matter as Sphinx and its themes expect it: ``orphan``, ``hide-toc`` and the like."""
    values: dict[str, object] = {
        str(key): str(value) if isinstance(value, str) else json.dumps(value)
        for key, value in matter.fields.items()
        if key not in _MYST_KEYS and key != "tocdepth"
    }
    if matter.text("tocdepth").isdecimal():
        values["tocdepth"] = int(matter.text("tocdepth")[:3])
    return values


def _variables(env: BuildEnvironment, matter: FrontMatter) -> dict[str, object]:
    # With no host or prefix, "{{ site.url }}{{ site.baseurl }}/x" is a link within the site.
    site = {"title": env.config.project, "url": "", "baseurl": ""}
    return {
        "site": site | env.config.benchpost_site_variables,
        "page": yamltree.plain(matter.fields),
    }


class _DatelessLoader(yaml.SafeLoader):
    """An impossible date elsewhere in the front matter must not cost MyST its settings."""


_DatelessLoader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def _page_config(env: BuildEnvironment, matter: FrontMatter, head: list[str]) -> MdParserConfig:
    config: MdParserConfig = env.myst_config  # type: ignore[attr-defined]
    if keys := sorted(_MYST_KEYS & matter.fields.keys()):

        def warn(_: object, message: str) -> None:
            line = matter.fields.line_of(keys[-1])
            remedy = "see MyST's configuration reference"
            report(env, Problem(Kind.FRONT_MATTER, message, remedy, line))

        try:
            typed = yaml.load("\n".join(head[:-1]), _DatelessLoader)
            config = merge_file_level(config, typed, warn)
        except (yaml.YAMLError, ValueError) as error:
            warn(None, str(error).partition("\n")[0])
    # Without any, "{{ x }}" is text, as on GitHub.
    if config.substitutions and "substitution" not in config.enable_extensions:
        config = config.copy(enable_extensions={*config.enable_extensions, "substitution"})
    return config
