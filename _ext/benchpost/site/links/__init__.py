"""Links between the site's own pages and files."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA, pipeline

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.core.ledger import PAGE_INPUTS
    from benchpost.site import conditional, needs
    from benchpost.site.links import index, pictures, public_files, resolve

    app.setup_extension("benchpost.core")
    app.setup_extension("benchpost.pictures")
    app.setup_extension("benchpost.site.redirects")
    app.setup_extension("benchpost.site.sources")
    app.add_domain(index.LinkIndex)
    app.add_transform(index.ClaimOwnLinks)
    app.add_transform(pictures.FindPictures)
    app.add_post_transform(resolve.ResolveLinks)
    pipeline.RECORD_PAGE.connect(app, index.record_page)
    app.connect(PAGE_INPUTS, resolve.check_links)
    for module in (public_files, conditional, needs):
        module.register(app)
    return METADATA
