"""Maths as MathML, for the website and the PDF."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx.locale import _
from sphinx.util.math import get_node_equation_number

from benchpost.core import METADATA, compat, pipeline
from benchpost.core.assets import add_static_folder
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.pages import FORMULA_TEXT
from benchpost.core.reporting import report
from benchpost.core.settings import set_default
from benchpost.graphics.maths import dialect, font, mathml
from benchpost.graphics.maths.page import (
    RENDERER,
    Cited,
    Maths,
    TypesetPage,
    cited_numbers,
    is_renderer,
    site_macros,
)
from benchpost.graphics.maths.tex import expand
from benchpost.site.existing import is_existing_site
from benchpost.util import formulas
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.config import Config
    from sphinx.environment import BuildEnvironment
    from sphinx.util.typing import ExtensionMetadata
    from sphinx.writers.html5 import HTML5Translator

_SYMBOLS_ON_A_PHONE = 20


def to_mathml(env: BuildEnvironment, tex: str, display: bool) -> str:
    """Convert a formula that belongs to no page. Raises ``InputError``."""
    rows = mathml.parse_rows(expand(dialect.read(tex), site_macros(env.config)))
    return mathml.convert(rows, display=display, numbers={})


def mathml_of(env: BuildEnvironment, node: Maths) -> str | None:
    """A node's MathML, or None if its TeX is invalid. The error is reported once."""
    if "mathml" not in node:  # It was made after its page was read.
        try:
            node["mathml"] = to_mathml(env, node.astext(), isinstance(node, nodes.math_block))
        except InputError as error:
            node["mathml"], node["problem"] = None, error.problem
    if problem := node.attributes.pop("problem", None):
        report(env, problem, node)
    result: str | None = node["mathml"]
    return result


def _as_text(app: Sphinx, tex: str) -> str | None:
    try:
        return formulas.as_text(to_mathml(app.env, tex, display=False))
    except InputError:  # The pages that show it report it.
        return None


def _markup(translator: HTML5Translator, node: Maths, fallback_tag: str) -> str:
    markup = mathml_of(translator.builder.env, node)
    if markup is None:
        source = translator.encode(node.astext())
        return f'<{fallback_tag} class="bp-undrawn">{source}</{fallback_tag}>'
    # EPUB is XHTML, which needs the namespace.
    rare = ' data-bp-font="whole"' if font.needs_whole_font(markup) else ""
    return markup.replace("<math", f'<math xmlns="http://www.w3.org/1998/Math/MathML"{rare}', 1)


def _visit_inline(translator: HTML5Translator, node: nodes.math) -> None:
    markup = _markup(translator, node, "code")
    is_long = len(re.sub(r"<[^>]*>", "", markup)) > _SYMBOLS_ON_A_PHONE
    classes = "math bp-math notranslate" + " bp-long" * is_long
    translator.body += [translator.starttag(node, "span", "", CLASS=classes), markup, "</span>"]
    raise nodes.SkipNode


def _visit_block(translator: HTML5Translator, node: nodes.math_block) -> None:
    translator.body.append(translator.starttag(node, "div", CLASS="math bp-math notranslate"))
    markup = _markup(translator, node, "pre")
    translator.body.append(f'<div class="bp-formula" tabindex="0">{markup}</div>')
    if node.get("number"):
        number = get_node_equation_number(translator, node) or node["number"]
        translator.body.append(f'<span class="eqno">({translator.encode(str(number))})')
        translator.add_permalink_ref(node, _("Link to this equation"))
        translator.body.append("</span>")
    translator.body.append("</div>\n")
    raise nodes.SkipNode


def _choose_renderer(app: Sphinx, config: Config) -> None:
    if not (config.numfig and is_existing_site(config, app.srcdir)):
        set_default(config, "math_numfig", False)  # Numbers restart on each page, as captions' do.
    # Sphinx always loads MathJax, so only conf.py can tell whether that one is wanted.
    has_another = compat.math_renderers(app) - {"mathjax"}
    wants_mathjax = "sphinx.ext.mathjax" in config.extensions or (
        # Our renderer counts equations by page, and cannot keep an existing site's numbers.
        config.numfig and config.math_numfig and is_existing_site(config, app.srcdir)
    )
    if not (config.html_math_renderer or has_another or wants_mathjax):
        config.html_math_renderer = RENDERER
    if is_renderer(config):
        app.add_html_math_renderer(RENDERER, (_visit_inline, None), (_visit_block, None))


def _ask_for_mathjax(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Load MathJax on generated pages too. Sphinx does so only for pages with a source."""
    if 'class="math ' in context.get("body", ""):
        context["has_maths_elements"] = True


def setup(app: Sphinx) -> ExtensionMetadata:
    """Typeset formulas while reading, and publish the maths font if there are any."""
    app.setup_extension("benchpost.core")
    add_static_folder(app, Path(__file__).parent / "static")
    app.add_transform(TypesetPage)
    app.add_domain(Cited)
    app.connect(PAGE_INPUTS, cited_numbers)
    app.connect(FORMULA_TEXT, _as_text)
    pipeline.SET_DEFAULTS.connect(app, _choose_renderer)
    pipeline.ASK_FOR_MATHJAX.connect(app, _ask_for_mathjax)
    publisher = font.Publisher()
    pipeline.NOTE_RESOLVED_PAGE.connect(app, publisher.note_page)
    app.connect("html-collect-pages", publisher.publish)
    return METADATA
