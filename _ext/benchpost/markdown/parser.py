"""The Markdown parser: MyST's, with lenient front matter, GitHub's syntax and one title a page."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING, Any

from myst_parser.config.main import merge_file_level
from myst_parser.parsers.mdit import create_md_parser
from myst_parser.parsers.sphinx_ import MystParser

from benchpost.captions.adopt import AdoptCaptions
from benchpost.core.pipeline import Phase
from benchpost.core.reporting import report
from benchpost.core.state import known_from
from benchpost.markdown import footnotes, metadata, outline, rules
from benchpost.markdown.anchors import AssignAnchors
from benchpost.markdown.renderer import Renderer
from benchpost.markdown.rules.variables import VARIABLES
from benchpost.markdown.tokens import REPORT, SOURCE
from benchpost.site import existing
from benchpost.util import frontmatter, yamltree
from benchpost.util.math_delimiters import PAGE
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from docutils import nodes
    from markdown_it import MarkdownIt
    from myst_parser.config.main import MdParserConfig
    from sphinx.environment import BuildEnvironment

    from benchpost.util.frontmatter import FrontMatter

_TOML = re.compile(r"\+\+\+\s*\n[\w-]+ *=")


class Parser(MystParser):
    """Parses a page, or a single translated message, into a document."""

    def get_transforms(self) -> list[Any]:
        return [*super().get_transforms(), AdoptCaptions, AssignAnchors]  # type: ignore[no-untyped-call]

    def parse(self, inputstring: str, document: nodes.document) -> None:
        env: BuildEnvironment = document.settings.env
        # Sphinx also sends single translated messages this way.
        is_page = document["source"] == str(env.doc2path(env.docname))
        matter = frontmatter.parse(inputstring) if is_page else frontmatter.FrontMatter()
        for problem in matter.problems:
            report(env, problem)
        if is_page and _TOML.match(inputstring):
            remedy = "write it in YAML between '---' lines, or use 'benchpost import'"
            report(env, Problem(Kind.FRONT_MATTER, "front matter in TOML is not read", remedy, 1))
        *head, body = inputstring.split("\n", matter.line_count)
        if len(head) < matter.line_count:  # The file ends with the front matter.
            head, body = [*head, body], ""
        elif body.startswith("---") and not head:
            body = body.replace("-", "*", len(body) - len(body.lstrip("-")))  # A horizontal rule.
        values = metadata.as_text(matter)
        if is_page:
            env.metadata[env.docname].update(metadata.for_sphinx(values))

        config = _page_config(env, matter)
        md = _take_parser(env, config)
        md.options["document"] = document
        renderer = md.renderer
        assert isinstance(renderer, Renderer)
        context = {
            REPORT: partial(renderer.report, document),
            VARIABLES: _variables(env, matter),
            PAGE: body,
            SOURCE: body if is_page else None,
        }
        rules.enable_needed(md, body)
        md.render("\n" * len(head) + body, context)

        if is_page:
            # An existing site's extensions, such as ABlog, read front matter from the doctree.
            keys = values if existing.reads_markdown(env.config) else metadata.SHOWN_KEYS
            if fields := {key: values[key] for key in keys if values.get(key, "").strip()}:
                document.insert(0, renderer.dict_to_fm_field_list(fields, "en", line=1))
            if not existing.is_existing_page(env, env.docname):
                footnotes.drop_unused(document)
            outline.ensure_title(document, " ".join(matter.text("title").split()))
            outline.fix_transitions(renderer.transitions)
        if config is env.myst_config:  # type: ignore[attr-defined]
            del md.options["document"], md.renderer  # Or the page would stay in memory.
            _idle_parsers(env).append(md)


@known_from(Phase.SET_UP)
def _idle_parsers(env: BuildEnvironment) -> list[MarkdownIt]:
    """The pool of parsers with the site's settings. An include needs a second one at once."""
    return []


def _take_parser(env: BuildEnvironment, config: MdParserConfig) -> MarkdownIt:
    idle = _idle_parsers(env)
    if idle and idle[-1].options["myst_config"] is config:
        md = idle.pop()
        md.renderer = Renderer(md)
        rules.disable_optional(md)
    else:
        rules.install(md := create_md_parser(config, Renderer), config)
    return md


def _variables(env: BuildEnvironment, matter: FrontMatter) -> dict[str, object]:
    # With no host or prefix, "{{ site.url }}{{ site.baseurl }}/x" is a link within the site.
    site = {"title": env.config.project, "url": "", "baseurl": ""}
    return {
        "site": site | env.config.benchpost_site_variables,
        "page": yamltree.plain(matter.fields),
    }


def _page_config(env: BuildEnvironment, matter: FrontMatter) -> MdParserConfig:
    config: MdParserConfig = env.myst_config  # type: ignore[attr-defined]
    if keys := sorted(metadata.MYST_KEYS & matter.fields.keys()):

        def warn(_: object, message: str) -> None:
            line = matter.fields.line_of(keys[-1])
            remedy = "see MyST's configuration reference"
            report(env, Problem(Kind.FRONT_MATTER, message, remedy, line))

        try:
            config = merge_file_level(config, yamltree.typed(matter.fields), warn)
        except ValueError as error:
            warn(None, str(error).partition("\n")[0])
    # Without substitutions, "{{ x }}" stays text, as on GitHub.
    if config.substitutions and "substitution" not in config.enable_extensions:
        config = config.copy(enable_extensions={*config.enable_extensions, "substitution"})
    return config
