"""Give a page exactly one title, with everything else beneath it."""

from __future__ import annotations

import re

from docutils import nodes

from benchpost.captions.doctree import text_of
from benchpost.core.nodes import html_block
from benchpost.markdown.anchors import slugify
from benchpost.site.existing import is_existing_page
from benchpost.util.docnames import title_from_path

_ABOVE_THE_TITLE = (nodes.meta, nodes.field_list, nodes.substitution_definition)
_INVISIBLE = (nodes.Invisible, nodes.system_message, *_ABOVE_THE_TITLE)


def ensure_title(document: nodes.document, title: str) -> None:
    """Give a page one title. An existing site's page is left alone unless it sets ``title``."""
    env = document.settings.env
    has_heading = any(isinstance(node, nodes.section) for node in document.children)
    if title or not has_heading or not is_existing_page(env, env.docname):
        put_under_one_title(document, title, env.docname)


def put_under_one_title(document: nodes.document, title: str, docname: str) -> None:
    """Nest the page in one section, titled by ``title``, the first heading or the page's path."""
    children = list(document.children)
    first = next((node for node in children if isinstance(node, nodes.section)), None)
    if first is None or (title and not _repeats_title(first, title)):
        top = _new_section(document, title or title_from_path(docname))
        cut = next((i for i, n in enumerate(children) if not _stays_above(n)), len(children))
        above, before, after = children[:cut], [], children[cut:]
    else:
        top, cut = first, children.index(first)
        start = cut
        while start and isinstance(children[start - 1], _INVISIBLE):
            start -= 1  # Labels of the title.
        above = [node for node in children[:start] if _stays_above(node)] + children[start:cut]
        before = [node for node in children[:start] if not _stays_above(node)]
        after = children[cut + 1 :]
    top[1:1] = before
    top.extend(after)
    document[:] = [*above, top]


def _repeats_title(section: nodes.section, title: str) -> bool:
    """A ``##`` that follows text starts a section, even if it has the title's words."""
    before = section.parent.children[: section.parent.index(section)]
    follows_text = any(isinstance(node, nodes.paragraph) and text_of(node) for node in before)
    is_section = follows_text and section.get("typed_level", 1) > 1
    return not is_section and _words(title) == _words(text_of(section[0]))


def _stays_above(node: nodes.Node) -> bool:
    return isinstance(node, _ABOVE_THE_TITLE)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _new_section(document: nodes.document, title: str) -> nodes.section:
    section = nodes.section("", nodes.title(title, title), permalink=slugify(title) or "top")
    section.source, section.line = document["source"], 1
    env = document.settings.env
    if not is_existing_page(env, env.docname):  # There it would take a caption's published "id1".
        document.set_id(section)
    return section


def fix_transitions(rules: list[nodes.transition]) -> None:
    """Replace or drop horizontal rules that docutils forbids: it allows them only mid-section."""
    for rule in rules:
        parent = rule.parent
        if not isinstance(parent, nodes.section):
            parent.replace(rule, html_block(tag="hr"))
            continue
        index = parent.index(rule)
        gone = (*_INVISIBLE, nodes.footnote)  # Footnotes move to the end of the page.
        before = (n for n in reversed(parent.children[:index]) if not isinstance(n, gone))
        if isinstance(next(before), nodes.title | nodes.transition) or _ends_the_page(rule):
            parent.remove(rule)


def _ends_the_page(rule: nodes.transition) -> bool:
    later = rule.findall(include_self=False, descend=False, ascend=True)
    return all(isinstance(node, (*_INVISIBLE, nodes.transition, nodes.footnote)) for node in later)
