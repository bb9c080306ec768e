"""Benchpost's design, laid over Furo. Other themes get only the title and the copy buttons."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchpost.core import METADATA, compat, ledger, pipeline
from benchpost.core.settings import set_default
from benchpost.graphics.fonts import INTER_FILE, INTER_PACKAGE, write_woff
from benchpost.html.look import frame
from benchpost.site.existing import is_existing_site
from benchpost.util.urls import host_name

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.builders import Builder
    from sphinx.config import Config
    from sphinx.util.typing import ExtensionMetadata

# Inter's Latin letters and common signs, a tenth of the whole font. Most pages need only the first.
_FONT_FILES = {
    "benchpost-inter.woff": (
        "U+20-7E, U+A0-FF, U+152-153, U+3BC, U+2002-2026, U+2030-203A, U+20AC, U+2122, "
        "U+2190-2193, U+2197, U+2212, U+2248, U+2260, U+2264-2265"
    ),
    "benchpost-inter-extended.woff": (
        "U+100-151, U+154-17F, U+1A0-1A1, U+1AF-1B0, U+218-21B, U+1EA0-1EF9"
    ),
}
_EXTENDED_LETTER = re.compile("[\u0100-\u0151\u0154-\u021b\u1ea0-\u1ef9]")
_FONT_RULE = """\
@font-face {{
  font-display: swap;
  font-family: "Benchpost Inter";
  font-weight: 100 900;
  src: url("{file}") format("woff");
  unicode-range: {characters};
}}
"""

_STYLESHEET, _SCRIPT = "benchpost-look.css", "benchpost-look.js"
_STYLES = ("variables", "furo", "frame", "text", "blocks", "cards", "post", "direction", "print")
_AFTER_FURO_BEFORE_USER = 700
_ACCESSIBLE = {
    # Safari gives no focus to a box just because it scrolls.
    '"highlight"><pre>': '"highlight"><pre tabindex="0">',
    # docutils gives a citation a role that ARIA has withdrawn.
    ' role="doc-biblioentry">': ' role="listitem">',
    # Sphinx makes a toctree's caption a heading of no level.
    '"caption" role="heading">': '"caption" role="heading" aria-level="2">',
}
# The start of a link around nothing but a picture with no alternative text.
_NAMELESS_LINK = re.compile(
    r'<a(?![^>]* (?:aria-label|title)=)[^>]* href="(?P<href>[^"]+)"[^>]*+'
    r'(?=>\s*<img(?=[^>]* alt="")[^>]*>\s*</a>)'
)


def _set_defaults(app: Sphinx, config: Config) -> None:
    if not is_existing_site(config, app.srcdir):
        set_default(config, "html_title", f"{config.project} {config.release}".strip())
    set_default(config, "html_show_copyright", bool(config.copyright))
    set_default(config, "copybutton_exclude", ".linenos, .gp")
    if config.html_theme == "furo":
        set_default(config, "pygments_style", f"{__name__}.syntax.Light")
        set_default(config, "pygments_dark_style", f"{__name__}.syntax.Dark")
        # The look styles the button itself, which saves a request.
        compat.remove_stylesheet(app, "copybutton.css")


def _load_assets(app: Sphinx) -> None:
    if frame.is_furo(app.builder):
        app.add_css_file(_STYLESHEET, priority=_AFTER_FURO_BEFORE_USER)
        app.add_js_file(_SCRIPT, loading_method="defer")


def _write_assets(app: Sphinx, builder: Builder) -> None:
    """Before any page is written, as pages name the stylesheet by its checksum."""
    if not frame.is_furo(builder):
        return
    folder = Path(__file__).parent / "styles"
    parts = [(folder / f"{name}.css").read_bytes() for name in _STYLES]
    if _has_our_font(app):
        for file, characters in _FONT_FILES.items():
            write_woff(app, file, INTER_PACKAGE, INTER_FILE, characters, "kern tnum")
            parts.insert(0, _FONT_RULE.format(file=file, characters=characters).encode())
    ledger.write_output(app, f"_static/{_STYLESHEET}", b"\n".join(parts))
    ledger.write_output(app, f"_static/{_SCRIPT}", (folder.parent / "look.js").read_bytes())


def _has_our_font(app: Sphinx) -> bool:
    variables = app.config.html_theme_options.get("light_css_variables") or {}
    return frame.is_furo(app.builder) and "font-stack" not in variables


def _preload_font(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """A font that arrives after the first paint wraps the title anew, and the page jumps."""
    if not _has_our_font(app):
        return
    basic, extended = _FONT_FILES
    is_extended = _EXTENDED_LETTER.search(context.get("body", ""))
    for file in (basic, extended) if is_extended else (basic,):
        url = context["pathto"](f"_static/{file}", resource=True)
        link = f'<link rel="preload" href="{url}" as="font" type="font/woff" crossorigin>'
        context["metatags"] = f"{context.get('metatags', '')}\n{link}"


def _make_accessible(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    if "body" in context:
        for markup, better in _ACCESSIBLE.items():
            context["body"] = context["body"].replace(markup, better)
    if ' alt=""' in context.get("body", ""):
        context["body"] = _NAMELESS_LINK.sub(_name_link, context["body"])


def _name_link(link: re.Match[str]) -> str:
    """Name it after where it leads, as its author has said nothing else about it."""
    name = host_name(link["href"]) or link["href"].rstrip("/").rpartition("/")[2]
    return f'{link[0]} aria-label="{name}"'


def setup(app: Sphinx) -> ExtensionMetadata:
    app.setup_extension("benchpost.blog.catalogue")
    app.setup_extension("benchpost.html.language")
    app.setup_extension("sphinx_copybutton")
    pipeline.SET_THEME_DEFAULTS.connect(app, _set_defaults)
    app.connect("builder-inited", _load_assets)
    app.connect("write-started", _write_assets)
    pipeline.DECORATE_PAGE.connect(app, _preload_font)
    pipeline.MAKE_ACCESSIBLE.connect(app, _make_accessible)
    frame.register(app)
    return METADATA
