"""The kinds of warning that Benchpost gives, and the value that carries one."""

from __future__ import annotations

from dataclasses import dataclass
from difflib import SequenceMatcher, get_close_matches
from enum import Enum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable
    from pathlib import Path


class Kind(Enum):
    """Each is the Sphinx warning type ``benchpost.<code>``; the value is its help text."""

    ENCODING = "A file cannot be read as text, or is over its size limit."
    SETTING = "A setting in `conf.py` has a value that cannot be used."
    OUTPUT = "Someone else's file or link in the output folder is in the way of the site's."
    FRONT_MATTER = "Front matter is broken, lacks its opening `---`, or holds an unusable value."
    UNREAD = "A file in a blog folder looks like a post, but no parser takes it."
    UNLINKED = "Nothing leads to a page, so it is withheld."
    MARKUP = "Markup is nested too deeply, is another generator's, or cannot be shown as written."
    VARIABLE = "A `{{ site.name }}` variable, or a variable in a link, is not defined."
    LIQUID = "A Liquid tag or filter has no equivalent here."
    IMAGE = "A picture or video is missing or corrupt."
    LINK = "A link leads to no page or file."
    FRAGMENT = "A link's `#fragment` is not on the page it leads to."
    LETTER_CASE = "A link or picture is found only when letter case is ignored."
    LINK_SYNTAX = "A link is empty, a placeholder, or mistyped."
    CAPTION = "A caption's number is repeated or skipped, or a reference needs a caption."
    MENTION = "The text mentions a table or figure that the page does not have."
    CITATION = "A `{cite}` role, or the `bibliography` that it draws on, is wrong."
    DATE = "A date is impossible or ambiguous."
    UNDATED = "A post has no date in its front matter or path, and git has none to trust."
    AUTHORS = "`authors.yml` is wrong."
    TRANSLATION = "A translation has an unknown language, or clashes with another."
    NEWS = "`news.yml` or a `{news}` directive is wrong."
    README = "The README's news block is stale, or its markers are wrong."
    REDIRECT = "A `redirect_from` path loops, clashes or leaves the site."
    BENCHMARK = "A `{benchmark}`, its data, a `{bench}` or a `{claim}` is wrong."
    BENCHMARK_MISMATCH = "A number typed by hand does not follow from its table."
    CLAIM = "A `{claim}` is false, or a quoted loss stands beside a word for a win."
    DIAGRAM = "A Mermaid diagram cannot be drawn."
    MATH = "A formula cannot be typeset, or is left as text."
    GLYPH = "No font for the PDF has a character."
    PDF = "Something cannot be printed as written, or Typst warns of it."
    INVALID_CODE = "A JSON, YAML or TOML code block does not parse."
    INVISIBLE = "Code or a link holds an invisible character."
    COMMENT = "Advice: a line that GitHub shows is hidden, as MyST takes it for a comment."
    ALT_TEXT = "Advice: a picture has no alternative text."
    IMAGE_SIZE = "Advice: a picture's file is very large."

    @property
    def code(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Problem:
    """What is wrong with some input, and what to do about it.

    ``message`` and ``remedy`` are clauses with no capital or full stop. Code that does not know
    the ``path`` or ``line`` leaves them for ``core.reporting.report`` to fill in.
    """

    kind: Kind
    message: str
    remedy: str
    line: int | None = None
    path: Path | None = None

    @property
    def text(self) -> str:
        return f"{self.message}; {self.remedy}"

    def __str__(self) -> str:
        place = f"{self.path}:{self.line or 1}: " if self.path else ""
        return f"{place}{self.kind.code}: {self.text}"


class InputError(Exception):
    """A problem that stops the work on one input."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.problem = problem


def did_you_mean(wrong: str, known: Iterable[str], otherwise: str) -> str:
    """A remedy that offers the nearest known names, if any is near."""
    by_folded = {name.casefold(): name for name in sorted(known)}
    nearest = get_close_matches(wrong.casefold(), by_folded, n=3)
    likeness = {name: SequenceMatcher(None, wrong.casefold(), name).ratio() for name in nearest}
    # Leave out names that are clearly worse than the best.
    nearest = [name for name in nearest if likeness[name] > max(likeness.values()) - 0.1]
    if not nearest:
        return otherwise
    return "did you mean " + " or ".join(f'"{by_folded[name]}"' for name in nearest) + "?"
