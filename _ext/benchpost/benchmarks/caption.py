"""What a caption adds to the author's words: the direction, the baseline and the provenance."""

from __future__ import annotations

from typing import TYPE_CHECKING

from docutils import nodes
from sphinx.transforms import SphinxTransform

from benchpost.benchmarks.markup import literal_text
from benchpost.benchmarks.options import PROVENANCE
from benchpost.benchmarks.store import Benchmarks
from benchpost.captions.numbering import caption_of
from benchpost.core import pipeline

if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from sphinx.application import Sphinx

    from benchpost.benchmarks.markup import Markup
    from benchpost.benchmarks.options import Option, Options

_DETAIL = "bp-caption-detail"


def details(
    sentences: list[str],
    options: Options,
    from_file: Mapping[str, str],
    words: Mapping[str, str],
    markup: Markup,
) -> Iterator[nodes.paragraph]:
    """The further lines of a caption. They wait among the notes until ``JoinCaptions`` runs."""
    if sentences:
        yield nodes.paragraph("", "", literal_text(" ".join(sentences)), classes=[_DETAIL])
    line = nodes.paragraph(classes=[_DETAIL, "bp-provenance"])
    for key in PROVENANCE:
        option = options.get(key)
        text = " ".join(option.text.split()) if option else from_file.get(key, "")
        if not text:
            continue
        value: list[nodes.Node]
        if _is_code(key, text):
            code = text[1:-1] if text[0] == text[-1] == "`" and text.count("`") == 2 else text
            value = [nodes.literal(code, code)]
        else:
            value = (
                markup.parsed(text, None if option.path else option.line)
                if option
                else [literal_text(text)]
            )
        line += [nodes.Text(" · ")] if line.children else []
        line += [nodes.inline("", f"{words[key]}:", classes=["bp-key"]), nodes.Text(" "), *value]
    if line.children:
        yield line


def _is_code(key: str, text: str) -> bool:
    return key == "command" or (key == "commit" and text.replace("-", "").isalnum())


def plain(key: str, option: Option, markup: Markup) -> str:
    """What an option of provenance says, without its markup."""
    text = " ".join(option.text.split())
    line = (None if option.path else option.line) or markup.directive.lineno
    return text if _is_code(key, text) else markup.plain(text, line)


class JoinCaptions(SphinxTransform):
    default_priority = pipeline.JOIN_CAPTIONS

    def apply(self, **kwargs: object) -> None:
        if self.env.docname not in Benchmarks.of(self.env):
            return
        for line in list(self.document.findall(nodes.paragraph)):
            if _DETAIL not in line["classes"]:
                continue
            subject = line.parent.parent[0]
            if isinstance(subject, nodes.Element) and (title := caption_of(subject)):
                line.parent.remove(line)
                title += nodes.inline("", " ", *line.children, classes=line["classes"])


def register(app: Sphinx) -> None:
    app.add_transform(JoinCaptions)
