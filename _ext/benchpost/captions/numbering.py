"""Number captions page by page, the same in every output.

Sphinx's own numbers run across pages, skip those in no toctree, cannot be "表 1" on one page
and "Table 1" on the next, and cost a walk through every doctree on every build.
"""

from __future__ import annotations

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx.util.nodes import clean_astext

from benchpost.core import pipeline
from benchpost.core.compat import is_set_by_user
from benchpost.core.pages import language_of
from benchpost.core.reporting import report
from benchpost.core.sphinx_labels import sphinx_translations
from benchpost.core.state import PageStore
from benchpost.site.existing import is_existing_page
from benchpost.util.problems import Kind, Problem

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from sphinx.environment import BuildEnvironment

    from benchpost.captions.labels import Label

_SPHINX_FORMATS = {"figure": "Fig. %s", "table": "Table %s", "code-block": "Listing %s"}
SERIES = frozenset(_SPHINX_FORMATS)


@dataclass(frozen=True)
class Numbered:
    """A table, figure or listing. Without a caption, its ``number`` and ``label`` are ""."""

    series: str
    number: str = ""
    label: str = ""
    title: str = ""


class Numbers(PageStore[dict[str, Numbered]]):
    """Each page's tables, figures and listings, by id."""

    name = "benchpost-captions"


class Unnumbered(PageStore[bool]):
    """The pages of an existing site that do not use Benchpost's numbers."""

    name = "benchpost-unnumbered"


def follows_sphinx(env: BuildEnvironment, docname: str) -> bool:
    """Whether a page's captions take Sphinx's numbers, which are known only once all are read."""
    return bool(env.config.numfig) and docname in Unnumbered.of(env)


def caption_of(node: nodes.Element) -> nodes.TextElement | None:
    """A table's title, or the caption of a figure or listing."""
    return next((c for c in node.children if isinstance(c, nodes.title | nodes.caption)), None)


def _series(node: nodes.Node) -> str:
    if not isinstance(node, nodes.Element):
        return ""
    if "typed_label" in node.attributes:
        return str(node["typed_label"].series)
    if isinstance(node, nodes.table | nodes.figure):
        return "table" if isinstance(node, nodes.table) else "figure"
    return "code-block" if isinstance(node, nodes.container) and node.get("literal_block") else ""


class NumberCaptions(SphinxTransform):
    """Set ``caption_label`` and an id on every node that has a caption.

    A paragraph with a ``typed_label`` is a caption without a subject. It only reserves its number.
    """

    default_priority = pipeline.NUMBER_CAPTIONS

    def apply(self, **kwargs: object) -> None:
        self.by_id: dict[str, Numbered] = {}
        Numbers.of(self.env)[self.env.docname] = self.by_id
        captioned: dict[str, list[nodes.Element]] = defaultdict(list)
        for node in self.document.findall(nodes.Element):
            if series := _series(node):
                if "typed_label" in node.attributes or caption_of(node) is not None:
                    captioned[series].append(node)
                else:
                    self.by_id.update(dict.fromkeys(node["ids"], Numbered(series)))
        for series, members in captioned.items():
            self.number(series, members)

    def number(self, series: str, members: list[nodes.Element]) -> None:
        """Number the members of one series, and report repeated or skipped numbers."""
        typed: list[Label | None] = [node.attributes.pop("typed_label", None) for node in members]
        numbers = fill_numbers([label.number if label else "" for label in typed])
        pattern = _pattern(self.env, series)
        labels = []
        for node, label, number in zip(members, typed, numbers, strict=True):
            if label and label.number:
                text = label.text
            elif label and not label.text.isascii():  # "Table:" is pandoc's marker in any language.
                text = f"{label.text} {number}"
            else:
                text = pattern.replace("%s", number)
            labels.append(text)
            self.give_id(node, f"{series}-{number}".replace("code-block", "listing").lower())
            caption = caption_of(node)
            if caption is not None:
                node["caption_label"] = text
                node["caption_key"] = (self.env.docname, node["ids"][0])
            title = "" if caption is None else clean_astext(caption)
            self.by_id.update(dict.fromkeys(node["ids"], Numbered(series, number, text, title)))
        for position, problem in find_numbering_problems(numbers, labels):
            node = members[position]
            report(self.env, problem, caption_of(node) or node)

    def give_id(self, node: nodes.Element, wanted: str) -> None:
        """Add an id such as ``table-1``, in place of a meaningless one that docutils made up."""
        if not is_existing_page(
            self.env, self.env.docname
        ):  # An existing site has published those.
            named = {self.document.nameids.get(name) for name in node["names"]}
            node["ids"] = [i for i in node["ids"] if i in named or not re.fullmatch(r"id\d+", i)]
        while self.document.ids.setdefault(wanted, node) is not node:
            wanted += "-caption"
        if wanted not in node["ids"]:
            node["ids"].append(wanted)


def _pattern(env: BuildEnvironment, series: str) -> str:
    """The label of a caption that has none typed, such as "Table %s", in the page's language."""
    config = env.config
    if is_set_by_user(config, "numfig") and not config.numfig:
        return ""
    language = language_of(env, env.docname)
    if language.replace("-", "_") != config.language:
        pattern = sphinx_translations(language).gettext(_SPHINX_FORMATS[series])
    else:
        pattern = str(config.numfig_format[series])
    is_stock = pattern == "Fig. %s" and not is_set_by_user(config, "numfig_format")
    return "Figure %s" if is_stock else pattern


def _integer_part(number: str) -> int | None:
    """2 for "2" and "2b"; None for schemes such as "A1" and "2.1", which are not counted."""
    match = re.fullmatch(r"(\d+)[a-z]?", number)
    return int(match[1]) if match else None


def fill_numbers(typed: Sequence[str]) -> list[str]:
    """Replace each "" with the next number that the author has not typed."""
    taken = set(map(_integer_part, typed))
    numbers, last = [], 0
    for number in typed:
        if number:
            last = _integer_part(number) or last
        else:
            while (last := last + 1) in taken:
                pass
            taken.add(last)
        numbers.append(number or str(last))
    return numbers


def find_numbering_problems(
    numbers: Sequence[str], labels: Sequence[str]
) -> Iterator[tuple[int, Problem]]:
    """Each repeated or skipped number, with the position of the caption to blame."""
    present = set(map(_integer_part, numbers)) | {0}
    seen = set()
    for position, (number, label) in enumerate(zip(numbers, labels, strict=True)):
        whole = _integer_part(number)
        if number in seen:
            remedy = "renumber it, or leave out the number to have it counted"
            yield position, Problem(Kind.CAPTION, f'"{label}" is used twice', remedy)
        elif whole and whole - 1 not in present:
            present.add(whole - 1)
            message = f'there is "{label}" but no number {whole - 1}'
            yield (
                position,
                Problem(Kind.CAPTION, message, "renumber it, or add the missing caption"),
            )
        seen.add(number)
