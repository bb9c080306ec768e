"""What names suggest. A hint makes a build ask and fills in the answer, but never decides.

So a word that is missing here costs a question that would have helped, and a word too many costs
a question. Neither can change a number or a mark on a page that builds clean.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from benchpost.benchmarks.model import Better, Role
from benchpost.benchmarks.options import quote
from benchpost.benchmarks.ordering import infinity_in
from benchpost.benchmarks.stats import AGGREGATORS
from benchpost.benchmarks.units import CURRENCIES, NUMBER, split_ending

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from benchpost.benchmarks.model import Column, Table
    from benchpost.benchmarks.units import Unit

_WORD = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z]+(?:s(?![a-z])|(?![a-z]))\d*|\d+|[^\W\d_]+|#")
_COUNTED = (
    "gpus|cpus|nodes?|threads?|workers?|cores|clients?|connections?|users|devices|ranks|procs?"
    "|processes|replicas|shards|layers|heads|experts|prompts|shots?|fewshot|beams|streams|jobs"
)
_SIZED = (
    "batch|micro ?batch|seq|sequence|context|ctx|prompt|input|output|hidden|block|chunk|window"
    "|message|msg|payload|buffer|world|model|image|problem|matrix|vocab|page|group"
)
_SETTING = re.compile(
    rf"(?:(?:#|n|num|no|number of) )?(?:\w+ )?(?<!max )(?<!peak )(?:{_COUNTED})(?: count)?"
    r"|(?:#|n|num|number of) (?:gpu|cpu|core)|(?:gpu|cpu|core) count|nproc|nthreads|ngl"
    r"|(?:(?:global|micro|mini|total|effective|train|eval|per device) )*"
    r"(?:batch(?: ?sizes?)?|microbatch|bsz|bs|mbs|gbs)(?: per \w+)?"
    rf"|(?:max )?(?:{_SIZED}) ?(?:len|length|dim|dimension)s?|seq|isl|osl"
    r"|(?:\w+ )?(?:hidden|block|chunk|window|message|msg|payload|world|problem|input) sizes?"
    r"|(?:max )?concurrency|request rate|(?:tp|pp|dp|ep|sp|mp)(?: size| degree)"
    r"|(?:tensor|pipeline|data) parallel(?:ism| size)?|(?:zero )?stage|zero|level|queue depth"
    r"|learning rate|(?:\w+ )?lr|dropout|top [kp]|(?:\w+ )?version|year"
    r"|批大小|批量大小|并发数?|线程数|序列长度|バッチサイズ|スレッド数"
)
_PERHAPS_SETTING = re.compile(
    r"(?:\w+ )*(?:sizes?|length|len|rate|params|parameters|depth|width|height|bits|scale)"
    r"|[nmk]|qps|rps|tp|pp|dp|ep|sp|tokens|bytes|elements|rows|count|epochs?|steps|temperature"
)
_WIN = r"fast|quick|better|cheap|speeds|sped|improv|boost|outperform|beat"
_FALL = r"cut|reduc|sav"
_ENDING = r"(?:e[sdr]?|est|s|t?ing|ings|ly|ements?|tions?)?"
_CLAUSE_END = re.compile(r"[.,;:!?()。，；：！？（）、]| (?:and|but|while) ")
_RUN = re.compile(
    r"(?:run|trial|rep|repeat|repetition|attempt|round|iter|iteration|sample)"
    r"(?: (?:id|no|number|index|#))?|seed|id|index|idx|#|timestamp"
)
_RUN_COUNT = re.compile(
    r"(?:(?:#|n|num|number of) )?(?:runs|rounds|repeats|repetitions|trials|iterations|iters|cnt)"
)
_SPREAD = re.compile(
    r"(?:.+ )?(?:std|stdev|stddev|std dev|stderr|std err|standard (?:deviation|error))(?: .+)?"
    r"|sd|sem|ci|ci ?95|cv|variance|iqr|score error"
)
_STATISTIC = re.compile(
    r"(?:primary metric )?(?:value|score|result|mean|avg|average|median|min|max|p\d+|error|range)"
)
_COMPARISON = re.compile(
    r"(?:.+ )?(?:speed ?up|ratio|gain|change|improvement|reduction|savings?|delta|diff|difference"
    r"|加速比)(?: .+)?"
)
_SERIES = re.compile(
    r"(?:.+ )?(?:shapes?|dims|dimensions|sizes|ids|indices|seeds|lens|lengths|strides?|kernel"
    r"|resolution|range|interval|bounds|ci|confidence|percentiles|quantiles|quartiles|histogram"
    r"|buckets|bins|curve|history|timestamps|steps|epochs|betas|codes|args|params|mesh|grid)"
)
_REVISION = re.compile(
    r"(?:.+ )?(?:commit|revision|version|ver|release|tag|sha|hash)s?(?: id)?|版本|バージョン"
)
_SOFTWARE = re.compile(
    r"c?python|py|py ?torch|torch|cuda|rocm|go|node|ruby|php|rust|java|jdk|gcc|clang|llvm|linux"
    r"|kernel|ubuntu|numpy|tensor ?flow|jax|postgre(?:s| ?sql)|julia|kotlin|swift|scala|perl"
)
_UNIT = re.compile(r"(?:.+ )?units?|单位|単位")
_LOWER = re.compile(
    r"\b(?:errors?|fail\w*|drop\w*|los[st]|retr(?:y|ies)|reject\w*|timeouts?|miss\w*|wast\w+"
    r"|overhead|penalty|idle|perplexity|ppl|wer|mse|rmse|mae|fid)\b"
)
_HIGHER = re.compile(
    r"\b(?:throughput|goodput|bandwidth|speed|speedup|gain|improvement|saved|savings?|reduction"
    r"|accuracy|acc|recall|precision|f1|bleu|rouge\w*|auc|pass|qps|rps|tps|fps|iops|[gt]flops"
    r"|uptime|battery|between)\b|加速比"
)
_COST = re.compile(
    r"\b(?:time|latency|delay|duration|elapsed|runtime|ttft|tpot|itl|cost|price|memory|mem|rss"
    r"|allocs?|allocations)\b"
)
_VERDICT = re.compile(
    r"(?:\w+ )?(?:status|state|outcome)|result|verdict|check|ok|success|succeeded|passed|valid"
)
_FAULT = re.compile(
    r"(?:\w+ )?(?:fail\w*|crashed|timed out|timeouts?|oom|errors?|skipped)(?: \w+)?"
)
_EXIT_CODE = re.compile(r"(?:exit|return) ?(?:code|status)|exit|rc|retcode")
_GOOD = re.compile(r"ok|pass(?:ed)?|success\w*|succeeded|completed?|finished|done|true|yes|1|200")
_NO_FAULT = re.compile(r"|none|null|n/a|-|false|no|0")
_BAD = re.compile(
    r"(?:fail(?:ed|ure)?|error(?:ed)?|crash(?:ed)?|time[d _-]*out|oom|out of memory|killed"
    r"|abort(?:ed)?|cancell?ed|segfault|segmentation fault)\b.*"
)
_TOTAL = re.compile(
    r"(?:grand )?totals?|sum|all|overall|aggregated?|average|avg\.?|(?:geo\.? ?|geometric )?mean"
    r"|median|合计|总计|合計|平均值?",
    re.IGNORECASE,
)


@lru_cache(maxsize=1024)
def _words(name: str) -> str:
    """``numGPUs`` and ``Num. GPUs (K)`` as ``num gpus``."""
    title = re.sub(r"\s*[(\[].*[)\]]$", "", name[:100]) or name[:100]
    return " ".join(_WORD.findall(title)).lower()


def _is_named(name: str, *patterns: re.Pattern[str]) -> bool:
    return any(pattern.fullmatch(_words(name)) for pattern in patterns)


def _is_whole(column: Column) -> bool:
    return not any(quantity.in_base_units % 1 for quantity in column.quantities)


def role_of(column: Column) -> Role | None:
    """What a column of numbers may be, if not a result."""
    is_count = column.dimensions <= {"", "B"} and all(q.spread is None for q in column.quantities)
    is_whole = is_count and _is_whole(column)
    is_fractional = is_count and re.search(r"rate|lr|dropout|top.?p", column.name, re.IGNORECASE)
    if _is_named(column.name, _SETTING) and (is_whole or is_fractional):
        return Role.SETTING
    if _is_named(column.name, _PERHAPS_SETTING) and any(infinity_in(x.text) for x in column.cells):
        return Role.SETTING
    if _is_named(column.name, _SPREAD) or (is_whole and _is_named(column.name, _RUN, _RUN_COUNT)):
        return Role.DETAIL
    return None


def is_margin(column: Column, table: Table) -> bool:
    """Whether a column may be the margin of another, as ``Error`` is beside ``Score``."""
    others = (each.name for each in table.columns if each.name != column.name)
    return _words(column.name) == "error" and any(_is_named(x, _STATISTIC) for x in others)


def numbers_runs(column: Column) -> bool:
    """Whether a column may only tell repeated runs apart, as a seed or a timestamp does."""
    return _is_named(column.name, _RUN)


def is_no_rival(column: Column, rivals: Sequence[Column]) -> bool:
    """Whether a column may not belong among those that compete: a speedup, or 8, 16, 32."""
    if _is_named(column.name, _COMPARISON):
        return len(rivals) > 2
    values = [quantity.value for quantity in column.quantities if quantity.unit == NUMBER]
    if len(values) < len(column.cells) or len(rivals) < 3:
        return False
    if not all(v >= 1 and not v % 1 and int(v).bit_count() == 1 for v in values):
        return False

    def is_similar(rival: Column) -> bool:
        pairs = (
            (x.quantity.value, v) for x, v in zip(rival.cells, values, strict=True) if x.quantity
        )
        return all(not own % 1 and value / 2 <= own <= value * 2 for own, value in pairs)

    is_alone = len(set(values)) > 2 and not any(is_similar(c) for c in rivals if c is not column)
    return is_alone or _is_named(column.name, _PERHAPS_SETTING)


def varies_like_setting(column: Column, groups: Sequence[Sequence[int]]) -> bool:
    """Whether rows that would be merged as runs differ in this column as in a setting."""
    counts = [Counter(column.cells[r].text or column.cells[r].quantity for r in g) for g in groups]
    varying = [(rows, each) for rows, each in zip(groups, counts, strict=True) if len(each) > 1]
    quantities, is_whole = column.quantities, not any(q.value % 1 for q in column.quantities)
    # 1, 1, 8, 8 are no run's own numbers. Nor is a 1, 8 that comes back in every group.
    is_recurring = len(varying) > 1 and len({frozenset(each) for _, each in varying}) == 1
    is_doubling = len(quantities) > 2 and all(int(q.value).bit_count() == 1 for q in quantities)
    is_named_so = is_whole and _is_named(column.name, _PERHAPS_SETTING)
    has_few_values = 4 * len({q.value for q in quantities}) <= len(quantities)
    for rows, each in varying:
        values = {q.in_base_units for row in rows if (q := column.cells[row].quantity)}
        is_counter = numbers_runs(column) or (
            is_whole and len(values) == len(rows) and max(values) - min(values) == len(rows) - 1
        )
        # A size that runs measure differs a little, and one that they were given differs a lot.
        is_likely = is_named_so and (has_few_values or not values or max(values) >= 2 * min(values))
        is_swept = not is_counter and (is_recurring or (is_whole and is_doubling))
        if min(each.values()) > 1 or is_likely or is_swept:
            return True
    return False


def holds_revisions(column: Column, *, is_label: bool) -> bool:
    """Whether a column may name versions or commits, as ``Python`` or ``Python 3.9`` may."""
    texts = [cell.text for cell in column.cells if not cell.is_gap]
    if not texts or column.dimensions - {""}:
        return False
    if _is_named(column.name, _REVISION):
        return is_label or any("." in text for text in texts)
    stems = {re.split(r"[\s_-]*\d", text, maxsplit=1)[0] for text in texts if "." in text}
    if any(_is_named(stem, _SOFTWARE, _REVISION) for stem in stems):
        return True
    if not _is_named(column.name, _SOFTWARE) or not all(
        re.match(r"\d+\.\d\d?\b", x) for x in texts
    ):
        return False
    # Beside "Rust", "Python" may well hold timings.
    return is_label or len({text.partition(".")[0] for text in texts}) <= 2


def holds_no_runs(column: Column) -> bool:
    """Whether a column's lists of numbers may be shapes, sweeps or the like."""
    lists = [quantity.samples for quantity in column.quantities if len(quantity.samples) > 1]
    is_sweep = all(
        len(each) > 2 and all(b == 2 * a > 0 and not a % 1 for a, b in pairwise(each))
        for each in lists
    )
    return bool(lists) and (is_sweep or _is_named(column.name, _SERIES, _SETTING))


def ends_in_unit(name: str, table: Table) -> bool:
    """Whether an ending such as ``_s`` or ``_min`` is more likely a unit than a word."""
    if not (ending := split_ending(name)):
        return False
    siblings = (c.name for c in table.columns if c.name != name and c.name.startswith(ending.stem))
    endings = {other.removeprefix(ending.stem).lower()[1:] for other in siblings}
    if any(re.fullmatch(r"[a-z]{1,2}|max|mean|avg|median", other) for other in endings):
        return False
    is_word = ending.unit.symbol not in ("s", "µs")
    return not is_word or bool(re.search(r"time|duration|elapsed|power|energy", name, re.I))


def holds_units(column: Column) -> bool:
    return _is_named(column.name, _UNIT)


def columns_in_unit(source: Column, columns: Sequence[Column]) -> list[Column]:
    """Those of the columns to which a column of units may belong."""
    columns = [c for c in columns if not _is_named(c.name, _COMPARISON)]
    columns = [c for c in columns if not role_of(c) or _is_named(c.name, _SPREAD)]
    if subject := _words(source.name).rpartition(" ")[0]:  # As "time" in "time_unit".
        columns = [c for c in columns if f" {subject} " in f" {_words(c.name)} "] or columns
    if any(_is_named(column.name, _STATISTIC) for column in columns):
        return [column for column in columns if _is_named(column.name, _STATISTIC, _SPREAD)]
    return [column for column in columns if not _is_named(column.name, _PERHAPS_SETTING)] or columns


def direction_of(name: str, unit: Unit) -> Better | None:
    """The direction that a name or a rate suggests."""
    words = _words(name)
    if _LOWER.search(words) and "between" not in words:
        return Better.LOWER
    is_rate = unit.powers.get("s") == -1 and not unit.powers.keys() & {"J", *CURRENCIES}
    if is_rate or _HIGHER.search(words):
        return Better.HIGHER
    return Better.LOWER if _COST.search(words) else None


def likely_direction(name: str, unit: Unit) -> Better | None:
    """The same with weaker evidence, to fill in an answer: less time, space or money is better."""
    is_spent = any(unit.powers.get(base, 0) > 0 for base in ("s", "B", "J", *CURRENCIES))
    is_score = re.search(r"\bscore\b|\bper s(?:ec\w*)?$", _words(name))
    weak = Better.LOWER if is_spent else Better.HIGHER if is_score else None
    return direction_of(name, unit) or weak


def success_condition(column: Column) -> str | None:
    """A condition for ``:ok:``, if a column may say that some of the runs failed."""
    texts = list(dict.fromkeys(cell.text for cell in column.cells))
    good_words = _GOOD
    if _is_named(column.name, _EXIT_CODE):
        good_words = _NO_FAULT
    elif _is_named(column.name, _FAULT):
        # An error of 0.3 is a margin, and a count that is never zero is a result.
        if column.is_numeric and (not _is_whole(column) or "0" not in texts):
            return None
        good_words = _NO_FAULT
    elif column.is_numeric:
        is_flag = set(texts) <= {"0", "1"} or all(re.fullmatch(r"[1-5]\d\d", x) for x in texts)
        if not is_flag or not _is_named(column.name, _VERDICT):
            return None
    elif not _is_named(column.name, _VERDICT):
        has_good = any(_GOOD.fullmatch(text.lower()) for text in texts)
        if not has_good or not any(_BAD.fullmatch(text.lower()) for text in texts):
            return None
    good = [text for text in texts if good_words.fullmatch(text.lower())]
    bad = [text for text in texts if _BAD.fullmatch(text.lower())]
    if len(good) == len(texts):
        return None
    if good:
        return f"{quote(column.name)} = {' or '.join(map(quote, good))}"
    return f"{quote(column.name)} " + (f"!= {' or '.join(map(quote, bad))}" if bad else "= *")


def total_rows(table: Table) -> dict[int, Column]:
    """The rows that may sum up the others, each with the label that suggests it."""
    named = {
        row: label
        for label in table.labels
        for row, cell in enumerate(label.cells)
        if _TOTAL.fullmatch(cell.text)
    }

    def sums_up(column: Column, row: int, kinds: Sequence[str]) -> bool:
        own, label = column.cells[row].quantity, named.get(row, table.labels[-1])
        keys = table.keys([each for each in table.labels if each.name != label.name])
        others = [r for r in range(table.height) if r != row and r not in named]
        for rows in (others, [r for r in others if keys[r] == keys[row]]):
            values = [q.in_base_units for r in rows if (q := column.cells[r].quantity)]
            if own and len(values) > 1 and min(values) >= 0:
                low, high = (end * own.unit.scale for end in own.bounds)
                totals = [AGGREGATORS[k](values) for k in kinds if k != "geomean" or min(values)]
                if any(low <= x <= high or math.isclose(low, x, rel_tol=0.01) for x in totals):
                    return True
        return False

    kinds, results, last = ("mean", "median", "sum", "geomean"), table.results, table.height - 1
    found = {
        row: label
        for row, label in list(named.items())[-100:]
        if any(sums_up(column, row, kinds) for column in results)
    }
    # Whatever its name, a last row that is the sum in several columns is no coincidence.
    if last > 2 and len(results) > 1 and all(sums_up(c, last, ["sum"]) for c in results):
        found.setdefault(last, table.labels[-1])
    return found


def win_beside(before: str, after: str, translations: Iterable[str], *, is_fall: bool) -> str:
    """A word such as "faster" or "cuts" that is close to a number and in its clause, or "".

    "Cuts" is true of a fall. A word that is part of a name, as in CUTLASS, does not count.
    """
    near = _CLAUSE_END.split(before)[-1].split()[-4:], _CLAUSE_END.split(after)[0].split()[:2]
    if near[1][:1] == ["as"]:  # "0.8× as fast" is true.
        return ""
    stems = _WIN if is_fall else f"{_WIN}|{_FALL}"
    wins = "|".join([rf"(?<![\w-])(?:{stems}){_ENDING}\b", *map(re.escape, translations)])
    match = re.search(
        rf"(?:{wins})(?-i:(?<![a-z])|(?![A-Z]))", " ".join(near[1] + near[0]), re.IGNORECASE
    )
    return match[0] if match else ""
