"""Read the labels that authors type: "Table 1:", "Fig. 2.", "图 3"."""

from __future__ import annotations

import re
from dataclasses import dataclass

_WORDS = {
    "table": "Table|Tab\\.|Tabelle|Tableau|Tabla|Tabela|Tabella|Таблица|表|표",
    "figure": "Figure|Fig\\.?|Figura|Abbildung|Abb\\.|Рисунок|Рис\\.|图|圖|図|그림",
    "code-block": "Listing",
}
WORD = "(?i:" + "|".join(f"(?P<{key.replace('-', '_')}>{x})" for key, x in _WORDS.items()) + ")"
# "2a" is a part of figure 2, but "2x" is a ratio.
NUMBER = r"(?:[A-Z][.-]?)?\d{1,4}(?:[.-]\d{1,3}(?![\w-]))*(?:[a-w](?![a-z]))?|[IVX]+\b|[A-Z]\b"

# Asterisks are left as text where emphasis is unclosed, or touches CJK punctuation.
_LABEL = re.compile(
    rf"\s*\*{{0,3}}(?P<label>{WORD}(?:\s*(?P<number>{NUMBER})(?P<part>\s?\([a-z]\)(?=\s*[:：.]))?)?)"
    r"(?P<separator>\s*[:：．|]|\.(?!\d)|\s+[-–—]+(?=\s)|\s*[–—](?!\d))?\*{0,3}(?P<space>\s*)"
)
# "图 1 展示了…" and "図1 は…" are sentences.
_CJK_SENTENCE = re.compile(
    "展示|显示|顯示|所示|给出|列出|总结|描述|说明|表明|表示|呈现|是|为|中|的|和|与|及|则|.{0,3}了"
    "|[はにでをのがとも]|から|より|[은는이가을를에의와과]"
)


@dataclass(frozen=True)
class Label:
    """The label at the start of a caption."""

    series: str
    """What is counted: ``table``, ``figure`` or ``code-block``."""
    number: str
    """As typed, or "" for a caption such as "Table: Results"."""
    text: str
    length: int
    """How many characters the label and its separator take."""
    is_certain: bool
    """True if punctuation follows it. Otherwise it is a caption only next to a table or picture."""


def series_of(match: re.Match[str]) -> str:
    """The series that the ``WORD`` in a match names."""
    return next(series for series in _WORDS if match[series.replace("-", "_")])


def normalise_number(number: str) -> str:
    """One spelling for "３" and "3", and for "2(a)" and "2a"."""
    return re.sub(r"\d+", lambda digits: str(int(digits[0])), re.sub(r"[\s()]", "", number))


def read_label(text: str) -> Label | None:
    """The label that starts a caption, or None if the text is prose."""
    match = _LABEL.match(text)
    if not match:
        return None
    separator, rest = (match["separator"] or "").strip(), text[match.end() :]
    if not match["number"]:
        if separator not in {":", "："} or not rest:
            return None
    elif not separator and rest and not (match["space"] and _reads_as_a_title(rest)):
        return None
    number = normalise_number((match["number"] or "") + (match["part"] or ""))
    label = " ".join(match["label"].split())
    return Label(series_of(match), number, label, match.end(), is_certain=bool(separator))


def _reads_as_a_title(text: str) -> bool:
    if re.search(r"[\u3040-\u9fff\uac00-\ud7af]", text):
        return not _CJK_SENTENCE.match(text) and not text.rstrip().endswith(("。", "：", ":"))
    return text[0].isupper() and not text.rstrip().endswith(":")
