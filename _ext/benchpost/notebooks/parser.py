"""MyST-NB's parser, made to treat a notebook in the blog as a post."""

from __future__ import annotations

import json
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from myst_nb.core.read import create_nb_reader
from myst_nb.core.render import get_mime_priority
from myst_nb.sphinx_ import Parser as NotebookParser

from benchpost.core.compat import is_set_by_user
from benchpost.core.pages import front_matter
from benchpost.core.reporting import report
from benchpost.markdown import metadata, outline
from benchpost.markdown.parser import Parser as MarkdownParser
from benchpost.notebooks import outputs
from benchpost.site.existing import is_existing_page
from benchpost.site.survey import survey
from benchpost.util import frontmatter, notebooks, yamltree
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Iterator

    from docutils import nodes


class Parser(NotebookParser):  # type: ignore[misc]
    """Reads notebooks, giving those in the blog front matter and a title as any post has."""

    def parse(self, inputstring: str, document: nodes.document) -> None:
        env = document.settings.env
        path = env.doc2path(env.docname)
        if document["source"] != str(path):  # A translated message.
            self.parse_markdown(inputstring, document)
        elif create_nb_reader(str(path), env.myst_config, env.mystnb_config, inputstring):
            self.parse_notebook(inputstring, document)
        else:
            self.parse_markdown(inputstring, document)

    def parse_markdown(self, inputstring: str, document: nodes.document) -> None:
        """Parse a file that is not a notebook."""
        super().parse(inputstring, document)

    def parse_notebook(self, inputstring: str, document: nodes.document) -> None:
        """Parse a Jupyter or MyST notebook."""
        env = document.settings.env
        matter, is_post = front_matter(env, env.docname), env.docname in survey(env).posts
        notebook = None
        if env.doc2path(env.docname).suffix == notebooks.SUFFIX:
            try:
                notebook = notebooks.load(inputstring)
            except InputError as error:
                report(env, error.problem)
                return
            if is_post:
                known = get_mime_priority("html", env.config.nb_mime_priority_overrides)
                outputs.drop_unusable_forms(notebook, {*known, "application/pdf"})
                inputstring = json.dumps(notebooks.without_front_matter(notebook))
        elif is_post:
            inputstring = _with_dates_as_text(inputstring)
        if is_post:
            for problem in matter.problems:
                report(env, problem)
            env.metadata[env.docname].update(metadata.for_sphinx(metadata.as_text(matter)))
            with _settings_for_a_post(env):
                super().parse(inputstring, document)
            title = " ".join(matter.text("title").split())
            outline.put_under_one_title(document, title, env.docname)
        else:
            super().parse(inputstring, document)
        if notebook and not is_existing_page(env, env.docname):
            outputs.describe_pictures(document, notebook)
        outputs.mark_formulas_as_alternatives(document)
        outputs.add_printable_tables(document)


class ParserWithMarkdown(Parser):
    """MyST-NB claims every ``.md`` file. This passes plain ones to Benchpost's parser."""

    def get_transforms(self) -> list[Any]:
        return MarkdownParser().get_transforms()

    def parse_markdown(self, inputstring: str, document: nodes.document) -> None:
        MarkdownParser().parse(inputstring, document)


def _with_dates_as_text(source: str) -> str:
    """Quote dates in front matter: MyST-NB saves it as JSON, and fails on a date."""
    matter = frontmatter.parse(source)
    if not matter.fields:
        return source
    line = json.dumps(yamltree.typed(matter.fields), ensure_ascii=False)
    body = source.split("\n", matter.line_count)[-1]
    return f"---\n{line}" + "\n" * (matter.line_count - 2) + f"---\n{body}"


@contextmanager
def _settings_for_a_post(env: Any) -> Iterator[None]:
    """A post shows the results that were saved, and its ``<img>`` tags are pictures."""
    markdown, notebook = env.myst_config, env.mystnb_config
    env.myst_config = markdown.copy(enable_extensions={*markdown.enable_extensions, "html_image"})
    if not is_set_by_user(env.config, "nb_execution_mode"):
        env.mystnb_config = notebook.copy(execution_mode="off")
    try:
        yield
    finally:
        env.myst_config, env.mystnb_config = markdown, notebook
