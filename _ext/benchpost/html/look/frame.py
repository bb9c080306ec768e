"""What surrounds a page under Furo: the header, the sidebar and the contents.

The templates in ``theme/`` lie between the user's and Furo's, and read a ``Frame``.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from sphinx.builders.html import StandaloneHTMLBuilder

from benchpost.blog.catalogue import catalogue
from benchpost.blog.sidebar import blog_links
from benchpost.core import compat, pipeline
from benchpost.core.builders import is_website, website_builder
from benchpost.core.ledger import PAGE_INPUTS
from benchpost.core.pipeline import Phase
from benchpost.core.state import known_from
from benchpost.html.look.navigation import PageNavigation
from benchpost.html.project import project_links
from benchpost.pictures.sizes import natural_size, view_box_size
from benchpost.site.existing import extends_existing_site, is_existing_page
from benchpost.site.layout import layout

if TYPE_CHECKING:
    from collections.abc import Sequence

    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.environment import BuildEnvironment

_WORDMARK_RATIO = 2.5
"""A logo that is this many times as wide as it is high is taken to spell the name."""
_SOURCE_BUTTONS = ("view", "edit")


@dataclass(frozen=True)
class Logo:
    """``html_logo``, or one of Furo's pair for light and dark."""

    name: str
    mode: str
    """The class that shows it in one mode, or ""."""
    size: tuple[int, int] | None

    @property
    def is_wordmark(self) -> bool:
        return bool(self.size and self.size[0] >= _WORDMARK_RATIO * self.size[1])


@dataclass(frozen=True)
class Frame:
    """The values of ``theme/frame.html``. Each string is HTML."""

    logos: Sequence[Logo]
    shows_name: bool
    sections: str
    project_links: str
    sidebar: str
    has_sidebar: bool
    is_post: bool
    is_listing: bool
    source_buttons: Sequence[str]


def is_furo(builder: Builder) -> bool:
    """Whether a builder writes pages with Furo. That for EPUB has a theme of its own."""
    return isinstance(builder, StandaloneHTMLBuilder) and builder.get_theme_config()[0] == "furo"


def _is_furo_website(app: Sphinx) -> bool:
    return is_website(app.builder) and is_furo(app.builder)


def _has_frame(env: BuildEnvironment, page: str) -> bool:
    """On an existing site, only the blog's pages have it."""
    if not extends_existing_site(env):
        return True
    is_in_blog = layout(env).prefix_of(page) is not None
    return is_in_blog and not (page in env.all_docs and is_existing_page(env, page))


@known_from(Phase.RESOLVE)
def _logos(env: BuildEnvironment) -> list[Logo]:
    config, confdir = env.config, compat.builder_of(env).confdir

    def logo(name: str, mode: str, folders: Sequence[str]) -> Logo:
        files = (Path(confdir, folder, name) for folder in reversed(folders))
        file = next(filter(Path.is_file, files), None)
        return Logo(name, mode, (natural_size(file) or view_box_size(file)) if file else None)

    pair = {mode: config.html_theme_options.get(f"{mode}_logo") for mode in ("light", "dark")}
    if all(pair.values()):
        return [logo(name, f"only-{mode}", config.html_static_path) for mode, name in pair.items()]
    return [logo(str(config.html_logo), "", ["."])] if config.html_logo else []


def _shows_name(env: BuildEnvironment) -> bool:
    logos = _logos(env)
    is_spelled = any(logo.is_wordmark for logo in logos)
    return not (logos and env.config.html_theme_options.get("sidebar_hide_name", is_spelled))


def _source_buttons(context: dict[str, Any]) -> list[str]:
    """Furo's ``top_of_page_buttons``, and the older ``top_of_page_button = None``."""
    wanted = context.get("theme_top_of_page_buttons", "")
    if wanted == "":
        wanted = _SOURCE_BUTTONS if context.get("theme_top_of_page_button") else ()
    return list(wanted or ())


def _add_templates(app: Sphinx) -> None:
    if is_furo(app.builder):
        compat.extend_theme(app.builder, Path(__file__).with_name("theme"))


def _inputs(app: Sphinx) -> dict[str, object]:
    logos = _logos(app.env) if _is_furo_website(app) else []
    return dict.fromkeys(app.env.all_docs, logos) if logos else {}


def _hide_toctree(
    app: Sphinx, page: str, template: str, context: dict[str, Any], _: object
) -> None:
    """Give Furo's handler nothing to make a sidebar of. Templates still get the real tree."""
    if _is_furo_website(app) and (toctree := context.get("toctree")):
        context["toctree"] = lambda **options: (
            toctree(**options) if "furo_navigation_tree" in context else ""
        )


def _add_frame(app: Sphinx, page: str, template: str, context: dict[str, Any], _: object) -> None:
    if not (_is_furo_website(app) and (builder := website_builder(app))):
        return
    env, navigation = app.env, PageNavigation(app.env, page)
    blog = blog_links(app, page)
    links = project_links(env, page, context, lambda url: navigation.links_to(url, in_header=False))
    context["furo_navigation_tree"] += navigation.whole_tree() + blog + links
    if not _has_frame(env, page):
        return
    is_post = page in catalogue(env).by_docname
    sidebar = "" if is_post else navigation.sidebar() + blog
    has_own_parts = not set(context["sidebars"]) <= set(builder.theme.sidebar_templates)
    context["frame"] = Frame(
        logos=_logos(env),
        shows_name=_shows_name(env),
        sections=navigation.header(),
        project_links=project_links(
            env, page, context, lambda url: navigation.links_to(url, in_header=True)
        ),
        sidebar=sidebar,
        has_sidebar=bool(sidebar) or has_own_parts,
        is_post=is_post,
        is_listing=navigation.is_in_blog and page not in env.all_docs,
        source_buttons=_source_buttons(context),
    )


def register(app: Sphinx) -> None:
    app.connect("builder-inited", _add_templates)
    app.connect(PAGE_INPUTS, _inputs)
    pipeline.HIDE_TOCTREE.connect(app, _hide_toctree)
    pipeline.ADD_FRAME.connect(app, _add_frame)
