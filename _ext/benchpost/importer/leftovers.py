"""Report each setting and template of the old site that the new one goes without."""

from __future__ import annotations

import posixpath
import re
from collections import defaultdict
from typing import TYPE_CHECKING

from benchpost.importer.sources import find_line

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from benchpost.importer.data import Data
    from benchpost.importer.model import Site

MATHS_REMEDY = "the build typesets formulas itself, with the macros in mathjax3_config"
_PASTE = (
    "paste the provider's snippet into _templates/benchpost/{}, "
    'and add templates_path = ["_templates"] to conf.py'
)
_BY_TOPIC = {
    r"analytics|gtag|gtm|tag_?manager|plausible|matomo|umami|goatcounter|posthog|fathom|consent": (
        f"visits are no longer counted; {_PASTE.format('analytics.html')}"
    ),
    r"comments|disqus|giscus|utterances|discourse|gitalk|staticman|waline|valine": (
        f"comments are no longer shown; {_PASTE.format('comments.html')}"
    ),
    r"algolia|docsearch|gcs_engine|(?<![a-z])search|lunr": "the new site has a search of its own",
    r"intersphinx": "links to other manuals need the network; copy these to conf.py to keep them",
    r"extensions\.sphinx|plugins\.mkdocstrings|auto(?:doc|api|summary)": (
        "install what you need, and add it to extensions in conf.py"
    ),
    r"^plugins\..*(?:exclude|filter|draft|publish|private|hid|crypt)": (
        "any pages that these kept from readers are now published; give them 'draft: true'"
    ),
    r"^hooks$": "what these programs put in pages is missing; write it there",
    r"verification": f"the site is no longer verified; {_PASTE.format('analytics.html')}",
    r"(?<![a-z])math|katex|passthrough": MATHS_REMEDY,
    r"css|stylesheets?|javascript|scripts|js_files|head_?tags": (
        'copy the files that you still need to _static, add html_static_path = ["_static"] to '
        "conf.py, and list their names in html_css_files or html_js_files"
    ),
    r"announcement|banner": 'set "announcement" in html_theme_options',
    r"palette|colou?r|fonts?\b|skin": 'set "light_css_variables" in html_theme_options',
    r"footer(?:$|.*link)|social|_username": 'add any links to "footer_icons" in html_theme_options',
    r"redirects?\b": "add the addresses that you need to benchpost_redirects",
}
_HOST_FILES = ("netlify.toml", "vercel.json", "firebase.json")
_HOST_RULE = re.compile(r'(?m)^[ \t]*\[\[redirects\]\]|"redirects"\s*:\s*\[\s*\{')
_OTHERWISE = "they steered the old generator or theme; set in conf.py what you miss"


def note_settings(
    site: Site, sources: list[str], values: Data, kept: str, groups: str = ""
) -> None:
    """Report the settings whose dotted names do not match ``kept``, by what to do about them.

    The settings within those that match ``groups`` are taken one by one.
    """
    by_remedy = defaultdict(list)
    for name in _dropped_names(values, kept, groups):
        remedies = (text for topic, text in _BY_TOPIC.items() if re.search(topic, name, re.I))
        by_remedy[next(remedies, _OTHERWISE)].append(name)
    for remedy, names in by_remedy.items():
        *parents, key = names[0].split(".")
        source, line = find_line(site, sources, key, after=parents[-1] if parents else "")
        site.note(source, "setting", f"not carried over: {', '.join(names)}; {remedy}", line)


def _dropped_names(values: Data, kept: str, groups: str, prefix: str = "") -> Iterator[str]:
    for key, value in values.items():
        name = prefix + key
        if not _is_on(value) or re.fullmatch(kept, name, re.IGNORECASE):
            continue
        if isinstance(value, dict) and re.fullmatch(groups, name, re.IGNORECASE):
            yield from _dropped_names(value, kept, groups, f"{name}.")
        else:
            yield name


def _is_on(value: object) -> bool:
    """A setting that is empty or switched off did nothing that could be missed."""
    if isinstance(value, dict):
        return any(map(_is_on, value.values()))
    return bool(value) and str(value).lower() != "false"


def note_host_redirects(site: Site, settings_file: str) -> None:
    """Report the rules that a host read from the repository's top or the site's."""
    for folder in {"", posixpath.dirname(settings_file.replace("config/_default/", ""))}:
        for source in (posixpath.join(folder, name) for name in _HOST_FILES):
            text = site.read_text(source) or ""
            if rule := _HOST_RULE.search(text):
                remedy = "keep them at your host, or add their addresses to benchpost_redirects"
                line = text.count("\n", 0, rule.start()) + 1
                site.note(source, "redirect", f"the host's redirects are not read; {remedy}", line)


def note_folder(site: Site, folder: str, text: str, but: Iterable[str] = ()) -> None:
    """Report the files below a folder, whose names fill the ``{}`` in ``text``."""
    folder = folder and posixpath.normpath(folder)
    top = site.root / folder
    paths = sorted(top.rglob("[!.]*")) if folder and site.holds(folder) else []
    sources = {path.relative_to(site.root).as_posix() for path in paths if path.is_file()}
    if names := [source.removeprefix(f"{folder}/") for source in sorted(sources - {*but})]:
        rest = f" and {len(names) - 12} more" if len(names) > 12 else ""
        site.note(folder, "left_out", text.format(", ".join(names[:12]) + rest))


def note_wrong_types(site: Site, sources: list[str], values: Data, texts: str, groups: str) -> None:
    """Report each setting that is not the text, or the list or mapping, that its name calls for."""
    for name, value in values.items():
        if name in texts.split() and isinstance(value, list | dict):
            fault = "a list or mapping, not text"
        elif name in groups.split() and isinstance(value, str) and value not in ("", "false"):
            fault = "a single value, not a list or mapping"
        else:
            continue
        source, line = find_line(site, sources, name)
        site.note(source, "setting", f'"{name}" is {fault}; correct it and import again', line)
