"""Pictures on the website: sized, lazy, in variants, and enlarged on request."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchpost.core import METADATA, pipeline
from benchpost.core.assets import add_static_folder
from benchpost.core.builders import website_builder
from benchpost.html.labels import labels_of
from benchpost.html.pictures import variants
from benchpost.html.pictures.markup import Page
from benchpost.site.posts import introduction

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def _improve_pictures(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    builder = website_builder(app)
    if builder and "<img" in context.get("body", ""):
        # Only these pages are written again when a picture changes.
        owner = page if page in app.env.all_docs else introduction(app.env)
        context["body"] = Page(
            url=builder.get_target_uri(page),
            find=partial(variants.find, app.env, owner),
            may_link=app.config.html_scaled_image_link,
            link_label=labels_of(app.env, page)["enlarge"],
        ).improve(context["body"])


def _take_over_links(app: Sphinx) -> None:
    """Sphinx links only the pictures that are given a size, and gives those links no name."""
    if builder := website_builder(app):
        builder.html_scaled_image_link = False


def setup(app: Sphinx) -> ExtensionMetadata:
    for part in ("pictures", "site.posts", "html.labels"):
        app.setup_extension(f"benchpost.{part}")
    add_static_folder(app, Path(__file__).parent / "static")
    pipeline.ADAPT_TO_BUILDER.connect(app, _take_over_links)
    pipeline.MAKE_VARIANTS.connect(app, variants.publish)
    pipeline.IMPROVE_PICTURES.connect(app, _improve_pictures)
    return METADATA
