"""The options of ``{benchmark}``, each with its parser and its help, and the values they are given.

The directives, ``benchpost results`` and the manual's reference are all made from ``OPTIONS``.
"""

from __future__ import annotations

import re
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, cast

from benchpost.benchmarks.model import Comparison, Test, error
from benchpost.util.problems import InputError, did_you_mean

if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
    from pathlib import Path

    from benchpost.benchmarks.model import Doubt

T = TypeVar("T")

FORMS = ("speedup", "gain", "relative", "ratio", "change", "reduction", "difference")
DIRECTED_FORMS = FORMS[:3]
AGGREGATES = ("mean", "median", "geomean", "min", "max", "sum")
CHART_FLAGS = {
    **dict.fromkeys(("bar", "column"), ("stacked", "log", "log x", "log y")),
    **dict.fromkeys(("line", "scatter"), ("log", "log x", "log y", "frontier", "fit")),
    "heatmap": ("log",),
    **dict.fromkeys(("box", "cdf"), ("log", "log x", "log y")),
}
MAX_DECIMALS = 12

_QUOTED = re.compile(r'"[^"]*"')
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_MAX_DEPTH = 20
_INLINE = re.compile(r'(?:^| )inline(?= of | as |$)(?!(?:[^"]*"[^"]*")*[^"]*"[^"]*$)')
_PERCENTILE = re.compile(r"[pP]?(100|\d{1,2}(?:\.\d{1,4})?)")
_NEEDS_QUOTES = re.compile(r'^$|^\s|\s$|[,"=<>*\[\]()]|\.\.| (?:as|or|of|by|over|/) ')
_BREAKS_YAML = re.compile(r"""^["'|>#]| #""")

# The grammar that the options share: lists, quoted names, "as" and "name = value".


def mask(text: str) -> str:
    """The text with whatever is quoted or bracketed blanked out."""

    def blank(match: re.Match[str]) -> str:
        return "\0" * len(match[0])

    text = _QUOTED.sub(blank, text)
    for _ in range(_MAX_DEPTH):
        text, count = _BRACKETED.subn(blank, text)
        if not count:
            break
    return text


def split(text: str, separator: str = ",") -> list[str]:
    """The non-empty items of a list, still quoted."""
    items, start = [], 0
    for piece in mask(text).split(separator):
        items.append(text[start : start + len(piece)].strip())
        start += len(piece) + len(separator)
    return [item for item in items if item]


def cut(text: str, word: str, *, last: bool = False) -> tuple[str, str]:
    """What stands before and after a word such as `` as ``; without one, the text and ""."""
    masked = mask(text)
    at = masked.rfind(word) if last else masked.find(word)
    return (text.strip(), "") if at < 0 else (text[:at].strip(), text[at + len(word) :].strip())


def is_quoted(text: str) -> bool:
    return re.fullmatch(r'"(?:[^"]|"")*"', text) is not None


def unquote(text: str) -> str:
    return text[1:-1].replace('""', '"') if is_quoted(text) else text


def quote(name: str) -> str:
    """A name as an option must write it."""
    plain = re.sub(r"\([^()\",]*\)|\[[^\[\]\",]*\]$", "_", name)
    return '"' + name.replace('"', '""') + '"' if _NEEDS_QUOTES.search(plain) else name


def parse_renaming(item: str) -> tuple[str, str]:
    """``old as new`` as the old name, still quoted, and the new one or ""."""
    old, new = cut(item, " as ", last=True)
    return old, unquote(new)


def choose(word: str, known: Collection[str], what: str) -> str:
    """One of the known words, in any letter case."""
    if (plain := word.lower().replace("–", "-")) not in known:
        remedy = did_you_mean(word, known, f"choose from {', '.join(known)}")
        raise error(f'"{word}" is not {what}', remedy)
    return plain


# The parsers. The names in what they return are still quoted, as a quoted name is no pattern.


class Declaration(NamedTuple):
    """``Name = value`` or a condition. A bare value has no name."""

    name: str
    value: str
    sign: str = "="
    is_inherited: bool = False
    """Whether it is from front matter or ``conf.py``, and so may name what a table lacks."""


class Baseline(NamedTuple):
    """A name, and what it lists if it reads ``best of A, B``."""

    name: str
    best_of: list[str]

    @property
    def names(self) -> list[str]:
        """All that may be the name of a row or column."""
        return [self.name, *self.best_of]


class ChartRequest(NamedTuple):
    kind: str
    columns: list[str]
    over: str
    flags: frozenset[str]


def _declarations(check: Callable[[str], str] = str) -> Callable[[str], list[Declaration]]:
    def parse(text: str) -> list[Declaration]:
        pairs = (cut(item, "=", last=True) for item in split(text))
        return [Declaration(a if b else "", check(unquote(b or a))) for a, b in pairs]

    return parse


def _direction(text: str) -> str:
    word, across = text.removesuffix(" across"), " across" * text.endswith(" across")
    return choose(word, ("lower", "higher", "neither"), "a direction") + across


def _reading(word: str) -> str:
    return choose(word, ("leading", "number", "version", "text"), "a way to read numbers")


def check_decimals(text: str) -> str:
    if text not in map(str, range(MAX_DECIMALS + 1)):
        raise error(f'"{text}" is not a number of decimals', f"give one from 0 to {MAX_DECIMALS}")
    return text


def _conditions(text: str) -> list[Declaration]:
    def condition(item: str) -> Declaration:
        cuts = (Declaration(*cut(item, sign), sign) for sign in ("!=", "<=", ">=", "=", "<", ">"))
        if not (found := [each for each in cuts if each.name and each.value]):
            raise error(
                f'"{item}" is not a condition', 'write it like "Batch >= 8" or "GPU = A100"'
            )
        return min(found, key=lambda each: len(each.name))

    return list(map(condition, split(text)))


def _renamings(text: str) -> list[tuple[str, str]]:
    return list(map(parse_renaming, split(text)))


def _runs(text: str) -> tuple[str, list[str]]:
    """``median of Time, Memory`` as the statistic and its columns."""
    kind, names = cut(text, " of ")
    kind, names = (kind, names) if names and kind in ("mean", "median") else ("mean", text)
    if not split(names):
        raise error("no column is named", 'list the results, as in "Time, Memory"')
    return kind, split(names)


def _pivot(text: str) -> tuple[list[str], str]:
    names, key = cut(text, " by ", last=True)
    if not key:
        raise error(f'"{text}" does not say what to pivot', 'write it like "Time by Tool"')
    return split(names), key


def _summaries(text: str) -> tuple[list[tuple[list[str], str]], bool]:
    """``A, B as X, C, D`` as each set of columns with its name, and whether they are runs."""
    sets: list[tuple[list[str], str]] = []
    for old, new in _renamings(text):
        if old != "no spread":
            earlier = sets.pop()[0] if sets and not sets[-1][1] else []
            sets.append(([*earlier, old], new))
    return sets, "no spread" not in split(text)


def _percentiles(text: str) -> tuple[list[str], list[str]]:
    numbers, names = cut(text, " of ")
    for item in split(numbers):
        if not _PERCENTILE.fullmatch(item):
            raise error(f'"{item}" is not a percentile', 'write numbers up to 100, as in "50, 99"')
    return [item.lstrip("pP") for item in split(numbers)], split(names)


def _formulas(text: str) -> list[tuple[str, str]]:
    for item in split(text):
        if not all(cut(item, "=")):
            raise error(f'"{item}" is not a formula', 'write it like "Total = Weights + Gradients"')
    return [(unquote(name), formula) for name, formula in (cut(x, "=") for x in split(text))]


def _baseline(text: str) -> Baseline:
    word, names = cut(text, " of ")
    return Baseline(text, split(names) if word.lower() == "best" else [])


def _comparisons(text: str) -> list[tuple[Comparison, str]]:
    """``speedup of Time as Faster``, perhaps with ``inline``, as the comparison and its name."""

    def comparison(item: str) -> tuple[Comparison, str]:
        without = _INLINE.sub("", item)
        is_name = not without or without.endswith((" of", " as")) or " of as " in without
        is_inline = without != item and not is_name
        rest, name = parse_renaming(without if is_inline else item)
        form, source = cut(rest, " of ")
        if form == "inline":
            raise error('"inline" belongs to a comparison', 'write it like "change inline"')
        form = choose(form, FORMS, "a way to compare")
        return Comparison(form, source, is_inline), name or form.capitalize()

    return list(map(comparison, split(text)))


def _sort_keys(text: str) -> list[tuple[str, bool]]:
    """Each column, and whether it is sorted in descending order."""
    return [(re.sub(r" (?:a|de)scending$", "", x), x.endswith(" descending")) for x in split(text)]


def _footers(text: str) -> list[tuple[str, list[str], str]]:
    """``mean of A, B as Average, max`` as each row's aggregate, columns and name."""
    footers: list[tuple[str, list[str], str]] = []
    for item, name in _renamings(text):
        kind, first = cut(item, " of ")
        if kind not in AGGREGATES and footers and footers[-1][1]:
            kind, names, _ = footers.pop()
            footers.append((kind, [*names, item], name))
        else:
            footers.append((choose(kind, AGGREGATES, "a summary"), split(first), name))
    return footers


def _chart(text: str) -> ChartRequest:
    """``line of A, B over X, log y``."""
    known = dict.fromkeys(flag for flags in CHART_FLAGS.values() for flag in flags)
    first, *items = split(text) or [""]
    flags = {item for item in items if item in known}
    rest, over = cut(", ".join([first, *(x for x in items if x not in flags)]), " over ", last=True)
    head, columns = cut(rest, " of ")
    (kind, *strays), (over, *after) = split(head) or [""], split(over) or [""]
    kind = choose(kind, CHART_FLAGS, "a kind of chart")
    for stray in strays + after:
        remedy = did_you_mean(stray, known, f'to choose columns, write "{kind} of {stray}"')
        raise error(f'"{stray}" is not a setting of charts', remedy)
    for flag in sorted(flags - set(CHART_FLAGS[kind])):
        kinds = " and ".join(name for name, each in CHART_FLAGS.items() if flag in each)
        raise error(f'only {kinds} charts take "{flag}"', "remove it")
    if "log" in flags or ("log x" in flags and kind not in ("line", "scatter")):
        flags = flags - {"log"} | {"log y"}
    if {"stacked", "log y"} <= flags:
        raise error("only bars on a plain scale can be stacked", "remove one of the settings")
    return ChartRequest(kind, split(columns), over, frozenset(flags))


def _annotations(text: str) -> list[tuple[list[str], str]]:
    """``8, Ours as Knee, 64 as Peak`` as the names of each mark, and its text."""
    annotations, names = [], []
    for name, words in _renamings(text):
        names.append(name)
        if words:
            annotations.append((names, words))
            names = []
    if names:
        remedy = 'write it like "64, Ours as Peak", and put a text with a comma in quotes'
        raise error(f'"{", ".join(names)}" has no text', remedy)
    return annotations


def _guides(text: str) -> list[str]:
    return split(text, ", ")  # With its space, since a limit may be 1,500.


@dataclass(frozen=True)
class Option(Generic[T]):
    name: str
    parse: Callable[[str], T]
    example: str
    help: str


OPTIONS: dict[str, Option[Any]] = {}
"""By name, in the order in which they apply."""


def _option(name: str, parse: Callable[[str], T], example: str, help: str) -> Option[T]:
    OPTIONS[name] = option = Option(name, parse, example, help)
    return option


# fmt: off
DATA = _option("data", _renamings, "before, after",
    "Reads files, folders or patterns in place of the body")
READER = _option("reader", unquote, "csv",
    "Names the reader of the data, built in or your own")
RECORDS = _option("records", unquote, "results.tasks",
    "Says where in the file the rows are")
NUMBERS = _option("numbers", _declarations(_reading), "leading, Python = version",
    "Reads cells by their `leading` number, or as a `number`, a `version` or `text`")
FILTER = _option("filter", _conditions, "Batch >= 8, GPU = A100 or H100",
    "Keeps the rows that meet all conditions: `=`, `!=`, `<`, `<=`, `>`, `>=`")
LABELS = _option("labels", split, "Batch, Engine",
    "Names the rows by these columns. Rows that differ only in the last one compete")
OK = _option("ok", _conditions, "Status = done, Failures = 0",
    "Takes a row that fails a condition for a failed run, which is in no figure")
SPREAD = _option("spread", lambda text: choose(text, ("sd", "ci95"), "a kind of spread"), "ci95",
    "Makes ± a confidence interval")
RUNS = _option("runs", _runs, "Time, Memory",
    "Merges repeated rows into means, or with `median of Time` into medians")
PIVOT = _option("pivot", _pivot, "Time, Memory by Tool",
    "Makes a column of each result for each tool")
ROWS = _option("rows", _renamings, "gzip -9 as Smallest, *",
    "Chooses, orders and renames rows")
MEAN = _option("mean", _summaries, "Run * as Time",
    "Adds the arithmetic mean of columns, with their spread unless `no spread` is listed")
MEDIAN = _option("median", _summaries, "Run 1 .. Run 3",
    "Adds the median of columns")
GEOMEAN = _option("geomean", _summaries, "Task *",
    "Adds the geometric mean of columns")
PERCENTILES = _option("percentiles", _percentiles, "50, 99 of Latency",
    "Adds percentiles of the runs")
TEST = _option("test", lambda x: Test(choose(x, [t.value for t in Test], "a test")), "mann-whitney",
    "Chooses the test for noise")
COMPUTE = _option("compute", _formulas, "Total = Weights + Gradients",
    "Adds a formula")
BASELINE = _option("baseline", _baseline, "No binding",
    "Names the row or column to compare with, `best of` several, or `previous` for the row above")
BETTER = _option("better", _declarations(_direction), "Time = lower, Batch = neither",
    "Says which way is better, and marks the best values")
COMPARE = _option("compare", _comparisons, "speedup, change of Memory as Growth",
    "Adds comparisons with the baseline, as columns or `inline`")
SORT = _option("sort", _sort_keys, "Mean descending",
    "Sorts rows, within their groups")
COLUMNS = _option("columns", split, "Mean as Time, INT4 [Fine, Coarse], *",
    "Chooses, orders and renames columns. Brackets give them a shared header")
UNIT = _option("unit", _declarations(), "ms, Memory = GiB",
    "Gives bare numbers a unit, and converts the others to it")
DECIMALS = _option("decimals", _declarations(check_decimals), "1, Gain = 0",
    "Rounds, for display only. A bare number applies to results, and not to comparisons")
SUMMARY = _option("summary", _footers, "geomean of Speedup",
    "Adds a row at the foot")
TABLE_OPTIONS = tuple(OPTIONS.values())

CHART = _option("chart", _chart, "scatter of Latency over Throughput, log x",
    "Draws a chart: its kind, its columns and any flags")
SERIES = _option("series", split, "Engine",
    "Gives each value of these columns its own colour and shape")
PANELS = _option("panels", split, "GPU",
    "Gives each value of these columns its own panel, or with `columns` each column")
RULE = _option("rule", _guides, "Latency = 200 ms as Target",
    "Draws up to four reference lines")
RANGE = _option("range", _guides, "0 .. 100, Throughput = 0 ..",
    "Sets the ends of an axis")
HIGHLIGHT = _option("highlight", split, "Ours",
    "Gives these series or rows the accent colour, and mutes the rest")
VALUES = _option("values", split, "Speedup",
    "Prints this column on the marks")
ANNOTATE = _option("annotate", _annotations, "64, Ours as Cache is full",
    "Points at up to four marks, each named by its row")
FROM = _option("from", str, "blogs/post:serving",
    "Draws a named table of any page. Only `{benchmark-chart}` takes it")
CHART_OPTIONS = (CHART, SERIES, PANELS, RULE, RANGE, HIGHLIGHT, VALUES, ANNOTATE)

PROVENANCE = (
    _option("model", str, "Qwen2.5-3B", "States the model in the caption"),
    _option("hardware", str, "2×A100 40 GB", "States the hardware in the caption"),
    _option("software", str, "PyTorch 2.4", "States the software in the caption"),
    _option("commit", str, "1d7b90ad", "States the commit in the caption"),
    _option("command", str, "make bench", "States the command in the caption"),
    _option("date", str, "2025-10-01", "States the date in the caption"),
    _option("source", str, "The paper's Table 2", "States the source in the caption"),
)
NOTES = _option("notes", str, "Three runs each.", "Goes below the table")
NAME = _option("name", str, "binding", "Names the table for `{bench}`, `{numref}` and `{ref}`")
CLASS = _option("class", str.split, "wide", "Adds CSS classes")
# fmt: on

# Their items about single columns add up, from conf.py to front matter to the directive.
_PER_COLUMN = (NUMBERS, OK, BETTER, UNIT, DECIMALS)
_LISTS_OF_NAMES = (LABELS, RUNS, ROWS, MEAN, MEDIAN, GEOMEAN, SORT, COLUMNS, SERIES, PANELS)


@dataclass(frozen=True)
class Value:
    """An option's text, and where it was set."""

    text: str
    line: int | None = None
    path: Path | None = None
    is_inherited: bool = False

    @property
    def own_line(self) -> int | None:
        """Its line, if it stands in the directive."""
        return None if self.is_inherited else self.line

    @contextmanager
    def blamed(self) -> Iterator[str]:
        """Yield the text on one line, and put any error that has no place of its own here."""
        try:
            yield " ".join(self.text.split())
        except InputError as failure:
            if not failure.problem.line and not failure.problem.path:
                failure.problem = replace(failure.problem, line=self.line, path=self.path)
            raise


@dataclass(frozen=True)
class Options:
    """The options of one table."""

    values: Mapping[str, tuple[Value, ...]] = field(default_factory=dict)
    """By name, the nearest last."""
    is_yaml: bool = True
    """Whether the page's parser reads options as YAML, as MyST does."""

    def overridden(self, layer: Mapping[str, Value]) -> Options:
        """These options below nearer ones. An empty value turns an option off."""
        values = dict(self.values)
        for name, value in layer.items():
            values[name] = (*values.get(name, ()), value) if value.text.strip() else ()
        return replace(self, values={name: each for name, each in values.items() if each})

    def __contains__(self, option: Option[Any]) -> bool:
        return option.name in self.values

    def value(self, option: Option[Any]) -> Value:
        return self.values.get(option.name, (Value(""),))[-1]

    def text(self, option: Option[Any]) -> str:
        return " ".join(self.value(option).text.split())

    def __getitem__(self, option: Option[T]) -> T:
        """The parsed value. That of a list which is not set is empty."""
        if option not in _PER_COLUMN:
            with self.value(option).blamed() as text:
                return option.parse(text)
        found: list[Declaration] = []
        for value in self.values.get(option.name, ()):
            with value.blamed() as text:
                nearer = cast("list[Declaration]", option.parse(text))
            names = {"", *(each.name.casefold() for each in nearer)}
            found = [each for each in found if each.name.casefold() not in names]
            found += [each._replace(is_inherited=value.is_inherited) for each in nearer]
        return cast("T", found)

    @contextmanager
    def using(self, option: Option[T]) -> Iterator[T]:
        """Yield the parsed value, and put any error that has no place of its own at the option."""
        with self.value(option).blamed():
            yield self[option]

    def with_names_quoted(self, names: Collection[str]) -> Options:
        """Put back the quotes that YAML takes off a value that is one name, such as ``"a, b"``."""
        values = dict(self.values)
        for option in (*_LISTS_OF_NAMES, HIGHLIGHT, VALUES):
            if option in self and self.text(option) in names:
                values[option.name] = (replace(self.value(option), text=quote(self.text(option))),)
        return replace(self, values=values)

    def with_answers(self, doubts: Iterable[Doubt]) -> Options:
        """The options as if the author had accepted what the hints suggest."""
        values = dict(self.values)
        for doubt in doubts:
            option, layers = OPTIONS[doubt.option], values.get(doubt.option, ())
            inherited = tuple(value for value in layers if value.is_inherited)
            items = split(layers[-1].text) if layers else []
            if option in _PER_COLUMN and layers == inherited:  # Only a bare item must be repeated.
                items = [item for item in items if option is not OK and not cut(item, "=")[1]]
            elif option not in (*_PER_COLUMN, FILTER):
                items = []
            if doubt.answer not in items:
                items.insert(0 if option is UNIT else len(items), doubt.answer)
            values[option.name] = (*inherited, Value(", ".join(items), self.value(option).line))
        return replace(self, values=values)

    def line_of(self, option: Option[Any]) -> str:
        """An option as it is written in a directive."""
        text = self.text(option)
        if self.is_yaml and _BREAKS_YAML.search(text):
            text = "'" + text.replace("'", "''") + "'"
        return f":{option.name}: {text}"

    def lines_for(self, doubts: Iterable[Doubt]) -> list[str]:
        """The lines of the options that answer these doubts."""
        names = {doubt.option for doubt in doubts}
        return [self.line_of(option) for name, option in OPTIONS.items() if name in names]
