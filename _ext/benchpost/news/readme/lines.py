"""The news as lines of a README on GitHub."""

from __future__ import annotations

from typing import TYPE_CHECKING

from benchpost.util.inline import Span
from benchpost.util.markdown import markdown

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

    from benchpost.news.items import Item
    from benchpost.news.query import Selection
    from benchpost.site.links.targets import Target


def news_lines(selection: Selection, url_of: Callable[[Target], str], lang: str) -> list[str]:
    """The lines that go between two markers."""
    lines = list(_item_lines(selection.shown, url_of, lang))
    if folded := list(_item_lines(selection.folded, url_of, lang)):
        # The blank lines are what makes GitHub read Markdown inside the HTML.
        lines += [""] if lines else []
        lines += ["<details>", "<summary>More news</summary>", "", *folded, "", "</details>"]
    return lines


def _item_lines(items: Iterable[Item], url_of: Callable[[Target], str], lang: str) -> Iterator[str]:
    for item in items:
        date = (Span("strong", (item.date.format(lang),)), " · ") if item.date else ()
        yield f"- {markdown((*date, *item.line(url_of)))}"
        yield from (f"  {line}" for line in _item_lines(item.items, url_of, lang))
