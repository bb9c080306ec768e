"""Links between the site's own pages and files."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.core import METADATA

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.util.typing import ExtensionMetadata


def setup(app: Sphinx) -> ExtensionMetadata:
    from benchpost.core.ledger import PAGE_INPUTS
    from benchpost.links import index, objects, pictures, public_files, resolve, targets

    app.setup_extension("benchpost.core")
    app.setup_extension("benchpost.links.redirects")
    app.add_domain(index.LinkIndex)
    app.add_transform(index.ClaimOwnLinks)
    app.add_transform(pictures.FindPictures)
    app.add_post_transform(resolve.ResolveLinks)
    app.connect("doctree-read", index.record_page, priority=900)
    app.connect("env-updated", targets.forget, priority=0)
    app.connect("env-updated", objects.forget, priority=0)
    app.connect(PAGE_INPUTS, resolve.check_links)
    public_files.register(app)
    return METADATA
