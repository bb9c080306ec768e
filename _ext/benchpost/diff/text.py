"""Compare the words of two versions of an article."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from benchpost.diff.report import Change, excerpt
from benchpost.diff.words import (
    FORMULA_END,
    FORMULA_START,
    QUOTE_END,
    QUOTE_START,
    TOKEN,
    split_date,
    words,
)

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from benchpost.diff.pages import Block

MAX_ALIGNED = 3000
"""In a longer run of changed words or blocks, common ones are passed over to save time."""

_LOST = {"text": Change.LOST_TEXT, "code": Change.LOST_CODE, "table": Change.LOST_TABLE}
_LOST |= {"tab": Change.LOST_TEXT}
# Each generator curls quotation marks and joins dashes in its own way.
_TYPOGRAPHY = dict.fromkeys('‘’“”"«»', "'") | dict.fromkeys(["–", "—", "--", "---"], "-")
_TYPOGRAPHY |= {"…": "..."}
_MARKUP_SIGN = re.compile(r"[][{}<>*`|\\$~^]|\b_|_\b|#(?!\d)|[:!=]{2}")
_TAG = re.compile(r"\{[^\w\s]+ ?\w+")
_MIN_RAW_SIGNS = 2
_MIN_SENTENCE = 5
_CONTEXT = 3
_QUOTE = re.compile(f"{QUOTE_START}[^{QUOTE_END}]*{QUOTE_END}")
_FORMULA = re.compile(f"{FORMULA_START}[^{FORMULA_END}]*{FORMULA_END}")
_LIST_NUMBER = re.compile(r"\d{1,2}[.)]")
_EMOJI_NAME = re.compile(r"(?::[\w+-]+: ?)+")
_CURLY = re.compile('[‘’“”"]')


class Edit(NamedTuple):
    """A difference in a page, with passages by which to find its line, the likeliest first."""

    kind: Change
    message: str
    near: Sequence[str] = ()
    cause: str = ""


class _Token(NamedTuple):
    key: str
    block: Block
    start: int
    end: int


@dataclass
class TextComparison:
    """``is_exact`` is for two sites of one generator, where typography and formulas compare."""

    old: list[Block]
    new: list[Block]
    is_exact: bool

    def __post_init__(self) -> None:
        self.tokens = cache(lambda block: list(self._tokenise(block)))
        self.keys = {block: self._key(block) for block in (*self.old, *self.new)}
        self.lost: set[Block] = set()
        self.added: set[Block] = set()
        """With ``lost``, the blocks that ``edits`` has reported whole."""

    def _key(self, block: Block) -> str:
        """Equal for blocks with equal tokens, in most cases, and far quicker to make."""
        if self.is_exact:
            return _QUOTE.sub(QUOTE_START, block.text)
        day, rest = split_date(block.text) if len(block.links) == 1 else ("", "")
        if day and words(rest) == words(block.links[0].text):
            return f"{day} {words(rest)}"  # Each list of posts writes its dates in its own way.
        key = _CURLY.sub("'", " ".join(block.text.split())).replace("…", "...")
        return key.lower() if key.isalpha() and block.kind != "code" else key  # As in "NOTE".

    def _tokenise(self, block: Block) -> Iterator[_Token]:
        text = (
            block.text if self.is_exact else re.sub(f"[{QUOTE_START}{QUOTE_END}]", " ", block.text)
        )
        for match in TOKEN.finditer(text):
            key = match[0]
            if key[0] == QUOTE_START:
                key = QUOTE_START  # Its value is compared with the results.
            elif not self.is_exact:
                key = FORMULA_START if key[0] == FORMULA_START else _TYPOGRAPHY.get(key, key)
                key = unicodedata.normalize("NFKC", key).strip("\u200b\ufe0f \t")
            if key:
                yield _Token(key, block, *match.span())

    def edits(self) -> Iterator[Edit]:
        """What was lost, changed, added or moved."""
        # Themes put each tab's label above its content, or all of them in a row.
        for are_tabs in (False, True):
            sides = (self.old, self.new)
            old, new = (
                [b for b in s if self.keys[b] and (b.kind == "tab") == are_tabs] for s in sides
            )
            yield from self._edits_between(old, new)

    def _edits_between(self, old: list[Block], new: list[Block]) -> Iterator[Edit]:
        runs = []
        for tag, i, j, k, m in _align([self.keys[b] for b in old], [self.keys[b] for b in new]):
            if tag == "equal":
                yield from _flattened(zip(old[i:j], new[k:m], strict=True))
            else:
                runs.append((old[i:j], new[k:m], new[max(k - 1, 0) : k]))
        moves = self._find_moves(runs)
        for before, after, previous in runs:
            if arrived := next((block for block in after if block in moves), None):
                yield Edit(Change.MOVED, excerpt(arrived.text), [arrived.text], "moved")
            before, after = (
                [b for b in side if b not in moves and self.tokens(b)] for side in (before, after)
            )
            yield from self._edits_in_run(before, after, [b.text for b in (*previous, *after)])

    def _find_moves(self, runs: list[tuple[list[Block], list[Block], list[Block]]]) -> set[Block]:
        """The blocks, old and new, that left one run of changes and arrived in another."""

        def key(block: Block) -> str:
            said = words(block.text)
            if self.is_exact or not said:
                return self.keys[block]
            # A caption that has moved may have got a number, after its first word.
            return " ".join(w for i, w in enumerate(said) if not (i == 1 and w.isdecimal()))

        departures: dict[str, list[Block]] = defaultdict(list)
        arrivals = []
        for before, after, _ in runs:
            leaving = defaultdict(list)
            for block in before:
                leaving[key(block)].append(block)
            for block in after:
                if twins := leaving[key(block)]:
                    twins.pop(0)  # It has stayed, even if the page says the same elsewhere.
                else:
                    arrivals.append(block)
            for said, blocks in leaving.items():
                departures[said] += blocks
        moves = set()
        for block in arrivals:
            if waiting := departures[key(block)]:
                moves |= {waiting.pop(0), block}
        return moves

    def _edits_in_run(self, old: list[Block], new: list[Block], near: list[str]) -> Iterator[Edit]:
        """Compare by word, since one generator may split a block that another keeps whole."""
        before, after, steps = self._align_words(old, new)
        kept: Counter[Block] = Counter()
        for _, i, j, k, m in (step for step in steps if step[0] == "equal"):
            kept.update(t.block for t in (*before[i:j], *after[k:m]) if _is_word(t.key))
        lost, added = ([b for b in side if self._is_unmatched(b, kept[b])] for side in (old, new))
        if len(old) == len(new) == 1 and not (lost and added):
            lost, added = [], []  # One was only shortened or extended.
        elif lost == old or added == new:
            lost, added = old, new  # What they share is chance.
        self.lost.update(lost)
        self.added.update(added)
        for edit in _losses([block for block in lost if not _is_within(block, added)], near):
            # Themes put labels on code and boxes.
            is_label = not self.is_exact and len(lost) == 1 and len(self.tokens(lost[0])) == 1
            yield edit._replace(cause="label") if is_label and not lost[0].heading_level else edit
        if added:
            is_raw = any(_count_markup(self.tokens(block)) >= _MIN_RAW_SIGNS for block in added)
            kind = Change.RAW_MARKUP if is_raw else Change.ADDED
            cause = _markup_name(self.tokens(added[0])) if is_raw and not self.is_exact else ""
            yield Edit(kind, _summary(added), [added[0].text, *near], cause)
        if lost or added:
            old, new = (
                [b for b in old if b not in self.lost],
                [b for b in new if b not in self.added],
            )
            before, after, steps = self._align_words(old, new)
        for tag, i, j, k, m in _joined(steps):
            if tag != "equal":
                yield self._word_edit(before, after, slice(i, j), slice(k, m), near)

    def _word_edit(
        self, before: list[_Token], after: list[_Token], old: slice, new: slice, near: list[str]
    ) -> Edit:
        gone, come = before[old], after[new]
        was, now = (
            side[max(part.start - _CONTEXT, 0) : part.stop + _CONTEXT]
            for side, part in ((before, old), (after, new))
        )
        old_keys, new_keys = (Counter(token.key for token in side) for side in (gone, come))
        removed, inserted = sorted(old_keys - new_keys), sorted(new_keys - old_keys)
        formulas = [sum(token.key[0] == FORMULA_START for token in side) for side in (gone, come)]
        if formulas[0] > formulas[1]:
            kind = Change.LOST_FORMULA
        elif _count_markup(now) - _count_markup(was) >= _MIN_RAW_SIGNS:
            kind = Change.RAW_MARKUP
        elif any(map(_is_word, removed)) and not any(map(_is_word, inserted)):
            kind = _LOST[gone[0].block.kind]
        else:
            kind = Change.CHANGED
        context = _passage(after[max(new.start - _CONTEXT, 0) : new.stop + 3 * _CONTEXT])
        near = [context, *(token.block.text for token in after[new.start : new.start + 1]), *near]
        message = " → ".join(excerpt(self._shown(side)) for side in (was, now))
        if self.is_exact:
            return Edit(kind, message, near, repr((removed, inserted)))
        is_tidier = _count_markup(was) - _count_markup(now) >= _MIN_RAW_SIGNS
        said = [key for key in (*removed, *inserted) if _is_word(key)]
        # Two generators differ in the same few ways all over a site.
        if kind == Change.RAW_MARKUP:
            return Edit(kind, message, near, _markup_name(come) or repr(inserted))
        if _is_caption_label(gone, come, after[new.start : new.start + 1] or now):
            usual = "a caption's label"
        elif _is_now_markup(gone, come) or (is_tidier and _are_targets(said, gone, now)):
            usual = "markup no longer shows"
        elif kind == Change.CHANGED and not said:
            usual = f"punctuation in {'code' if (gone or come)[0].block.kind == 'code' else 'text'}"
        else:
            return Edit(kind, message, near, repr(said))
        return Edit(Change.CHANGED, f"{usual}, {message}", near, usual)

    def _shown(self, tokens: list[_Token]) -> str:
        """In a move, one side has a formula's TeX and the other only its glyphs."""
        text = _passage(tokens)
        return text if self.is_exact else _FORMULA.sub(f"{FORMULA_START}…{FORMULA_END}", text)

    def _is_unmatched(self, block: Block, kept: int) -> bool:
        label = 2 if block.is_caption else 0  # Such as "Figure 1".
        return 2 * kept < max(sum(_is_word(token.key) for token in self.tokens(block)) - label, 1)

    def _align_words(
        self, old: list[Block], new: list[Block]
    ) -> tuple[list[_Token], list[_Token], list[tuple[str, int, int, int, int]]]:
        before, after = ([t for block in side for t in self.tokens(block)] for side in (old, new))
        return before, after, _align([t.key for t in before], [t.key for t in after])


def _align(old: Sequence[object], new: Sequence[object]) -> list[tuple[str, int, int, int, int]]:
    return list(SequenceMatcher(None, old, new, autojunk=len(new) > MAX_ALIGNED).get_opcodes())


def _joined(steps: list[tuple[str, int, int, int, int]]) -> list[tuple[str, int, int, int, int]]:
    """The steps, with changes that lie only a few words apart made one."""
    joined: list[tuple[str, int, int, int, int]] = []
    for step in steps:
        if step[0] != "equal" and len(joined) > 1 and joined[-1][2] - joined[-1][1] < 2 * _CONTEXT:
            first = joined[-2]
            joined[-2:] = [("replace", first[1], step[2], first[3], step[4])]
        else:
            joined.append(step)
    return joined


def _flattened(pairs: Iterator[tuple[Block, Block]]) -> Iterator[Edit]:
    """The code and tables whose words are all there, but as plain text."""
    for kinds, run in groupby(pairs, key=lambda pair: (pair[0].kind, pair[1].kind)):
        if kinds in (("code", "text"), ("table", "text")):
            text = next(run)[1].text
            yield Edit(_LOST[kinds[0]], f"{excerpt(text)} is now plain text", [text])


def _is_caption_label(gone: list[_Token], come: list[_Token], nearest: list[_Token]) -> bool:
    """Whether a caption only got a label, such as "Figure 2", or lost the sign after it."""
    block = nearest[0].block if nearest else None
    label = block and block.is_caption and re.match(r"\D{1,12}\d+\w? ?", block.text)
    if not label or any(_is_word(token.key) for token in gone):
        return False
    return all(t.block is block and t.start <= label.end() for t in come or nearest[:1])


def _is_now_markup(gone: list[_Token], come: list[_Token]) -> bool:
    """Whether what was typed as a list's number or an emoji's name has become one."""
    if not come:
        return bool(_LIST_NUMBER.fullmatch(_passage(gone)))
    return bool(_EMOJI_NAME.fullmatch(_passage(gone))) and not words(_passage(come))


def _are_targets(said: list[str], gone: list[_Token], now: list[_Token]) -> bool:
    """Whether words that left with some markup only named a footnote or a link's address."""
    names = re.findall(r"\[\^[^][]*\]", _passage(gone))
    urls = (link.url for token in now for link in token.block.links)
    return {*words(" ".join(said))} <= {*words(" ".join([*names, *urls]))}


def _is_word(key: str) -> bool:
    return key[0].isalnum() or key[0] in (FORMULA_START, QUOTE_START)


def _is_within(block: Block, others: list[Block]) -> bool:
    """Whether a sentence stands whole in a longer block of its kind, such as between raw tags."""
    is_sentence = len(words(block.text)) >= _MIN_SENTENCE
    return is_sentence and any(block.text in one.text for one in others if one.kind == block.kind)


def _losses(lost: list[Block], near: list[str]) -> Iterator[Edit]:
    """One edit for each kind in a lost passage, or for all of it if it has text."""
    by_kind = defaultdict(list)
    for block in lost:
        by_kind[_kind_of_loss(block)].append(block)
    if Change.LOST_TEXT in by_kind:
        others = " and ".join(kind.label for kind in by_kind if kind != Change.LOST_TEXT)
        message = _summary(lost) + (f", with its {others}" if others else "")
        yield Edit(Change.LOST_TEXT, message, [lost[0].text, *near])
    else:
        for kind, blocks in by_kind.items():
            yield Edit(kind, _summary(blocks), [blocks[0].text, *near])


def _kind_of_loss(block: Block) -> Change:
    is_formula = block.text.startswith(FORMULA_START) and len(TOKEN.findall(block.text)) == 1
    return Change.LOST_FORMULA if is_formula else _LOST[block.kind]


def _summary(blocks: list[Block]) -> str:
    text = " ".join(block.text for block in blocks)
    shown = excerpt(text)
    return f"{shown} ({len(words(text))} words)" if shown.endswith('…"') else shown


def _count_markup(tokens: list[_Token]) -> int:
    """The number of signs outside code that markup uses, and prose seldom does."""
    text = _passage([token for token in tokens if token.block.kind != "code"])
    for span in {span for token in tokens for span in token.block.code_spans}:
        text = text.replace(span, "")
    return len(_MARKUP_SIGN.findall(text))


def _markup_name(tokens: list[_Token]) -> str:
    """The first tag in a passage, such as ``{% note``, whatever its arguments; or ""."""
    tag = _TAG.search(_passage(tokens))
    return tag[0] if tag else ""


def _passage(tokens: list[_Token]) -> str:
    runs = (list(run) for _, run in groupby(tokens, key=lambda token: token.block))
    return " ".join(run[0].block.text[run[0].start : run[-1].end] for run in runs)
