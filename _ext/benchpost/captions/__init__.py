"""Recognise, number and cross-reference the captions of tables and figures."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from benchpost.core import METADATA, pipeline

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    """Number captions, and resolve ``{numref}``.

    ``benchpost.markdown`` adds the two transforms that read an author's prose: ``AdoptCaptions``
    and ``LinkMentions``.
    """
    from benchpost.captions import display, numbering, numfig, numref
    from benchpost.core.assets import add_static_folder
    from benchpost.core.ledger import PAGE_INPUTS

    app.setup_extension("benchpost.core")
    app.add_domain(numbering.Numbers)
    app.add_transform(numbering.NumberCaptions)

    app.add_post_transform(display.ShowLabels)
    app.add_post_transform(display.WrapTables)
    app.add_latex_package("caption", "labelformat=empty")  # LaTeX would add numbers of its own.
    add_static_folder(app, Path(__file__).parent / "static")

    app.add_domain(numfig.References)
    app.add_domain(numbering.Unnumbered)
    app.add_transform(numfig.FindUnnumbered)
    app.add_post_transform(numfig.Relabel)
    pipeline.RESTORE_FIGURE_NUMBERS.connect(app, numfig.restore_sphinx_numbers)
    pipeline.HIDE_FIGURE_NUMBERS.connect(app, numfig.hide_sphinx_numbers)
    pipeline.NUMBER_EQUATIONS_OF_POSTS.connect(app, numfig.number_equations_of_posts)
    app.connect(PAGE_INPUTS, lambda app: numfig.relabelled(app.env))

    app.add_post_transform(numref.ResolveNumbers)
    app.connect("doctree-read", numref.record_references)
    app.connect(PAGE_INPUTS, numref.check_references)
    return METADATA
