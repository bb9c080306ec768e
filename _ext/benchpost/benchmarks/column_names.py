"""What the name of a column says about it: a unit, a setting, a spread, a verdict."""

from __future__ import annotations

import re
from functools import lru_cache

from benchpost.benchmarks.units import COUNTS, SECOND, Unit, known_unit, split_header

_WORD = re.compile(r"[A-Z]?[a-z]+\d*|[A-Z]+(?:s(?![a-z])|(?![a-z]))\d*|\d+|[^\W\d_]+|#")
_SEPARATED = re.compile(r"[^\s_.,:-]+")
_CAMEL_END = re.compile(
    r"(?<=[a-z\d])(?=(?:Ms|Us|Ns|Secs?|Seconds|Bytes)$)|(?<=[a-z])(?=[KMGT]i?B$)"
)
_STATISTIC_END = re.compile(
    r"(?<=\w)[\s_.,:-]+(?:mean|avg|average|median|min|max|std|stdev|stddev|p\d+|\d+%)$", re.I
)
_SIZES = ("kB", "MB", "GB", "TB", "KiB", "MiB", "GiB", "TiB")
_SUFFIXES = {
    **{symbol.lower(): symbol for symbol in (*_SIZES, "kWh", "Wh", "kW", "MHz", "GHz")},
    **{word: word for word in ("ns", "us", "µs", "μs", "ms", "s", "usec", "msec", "sec", "secs")},
    **{word: word for word in ("nanoseconds", "microseconds", "milliseconds", "seconds")},
    **{word: word for word in ("mins", "minutes", "hours", "hrs", "bytes")},
    "millis": "ms",
    "micros": "µs",
    "nanos": "ns",
    "watts": "W",
    "joules": "J",
}
_SHORT_RATES = ("tok", "toks", "tokens", "req", "img", "ops", "it")
# A letter may mean anything, such as width or height, unless the name says what it measures.
_SUFFIXES_AFTER = {("power", "w"): "W", ("energy", "j"): "J", ("time", "h"): "h"}


def _words(name: str) -> str:
    """``numGPUs`` and ``Num. GPUs (K)`` as ``num gpus``."""
    title = re.sub(r"\s*[(\[].*[)\]]$", "", name) or name
    return " ".join(_WORD.findall(title)).lower()


@lru_cache(maxsize=1024)
def split_suffix(name: str) -> tuple[str, Unit | None]:
    """``ttft_ms``, ``latencyMs`` or ``tokens_per_sec`` as its stem and unit.

    A statistic may follow the unit, as in ``time_ms mean``.
    """
    plain = _STATISTIC_END.sub("", name.rstrip("↑↓ "))
    at = match.start() if (match := _CAMEL_END.search(plain)) else len(plain)
    spans = [*_SEPARATED.finditer(plain, 0, at), *_SEPARATED.finditer(plain, at)]
    length, unit = _ending([span[0] for span in spans]) if spans else (0, None)
    is_start = length == len(spans) and plain != name.rstrip("↑↓ ")  # As in "ms_max" or "s_min".
    if not unit or is_start or split_header(name)[1]:
        return name, None
    before = plain[: spans[-length].start()]
    # "A100 80 GB" and "ViT-s" name what was measured.
    if re.search(r"(?:^|[\s_-])[\d.]+[ _]?$", before) or (before[-1:] == "-" and unit == SECOND):
        return name, None
    stem = before.rstrip(" _.,:-").removesuffix(" in")
    return stem + name[len(plain) :], unit


def _ending(written: list[str]) -> tuple[int, Unit | None]:
    """How many of the last words are a unit, and which."""
    words = [word.lower() for word in written]
    second, last = ["", *words][-2:]
    if "/" in last:  # But "Pass/Fail" is no rate.
        is_rate = any(part in _SUFFIXES for part in last.split("/"))
        return 1, known_unit(written[-1]) if is_rate else None
    if second == "per":
        is_whole = len(words) > 2 and "per" not in words[:-2]
        return 3, _rate(written[-3], last) if is_whole else None
    if last in ("s", "sec") and second in _SHORT_RATES:
        return 2, _rate(second, last)
    # "step_s" is the time of a step, but "steps_s" may be a rate, and "mb_s" be bits or bytes.
    is_unclear = last in ("s", "sec") and (
        second in _SUFFIXES or COUNTS.get(second, second) != second
    )
    is_word = written[-1] in ("S", "US", "MS", "NS") or words in (["s"], ["us"])
    symbol = _SUFFIXES.get(last) or _SUFFIXES_AFTER.get((second, last))
    return 1, known_unit(symbol) if symbol and not (is_unclear or is_word) else None


def _rate(above: str, below: str) -> Unit | None:
    """``tokens per sec`` or ``ms per token``: at least one of the two must measure."""
    top = above.lower() if above.lower() in COUNTS else _SUFFIXES.get(above.lower())
    top = above if re.fullmatch("[KMGT]b", above) else top
    is_measured = below in _SUFFIXES or known_unit(below) or (below in COUNTS and top not in COUNTS)
    return known_unit(f"{top}/{_SUFFIXES.get(below, below)}") if top and is_measured else None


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
    r"(?:\w+ )?(?:sizes?|length|len|rate|params|parameters|depth|width|height|bits|scale)"
    r"|[nmk]|qps|rps|tp|pp|dp|ep|sp|tokens|bytes|elements|rows|count|epochs?|steps|temperature"
)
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
_VERSION = re.compile(r"(?:.+ )?(?:version|ver|release)|版本|バージョン")
_SOFTWARE = re.compile(
    r"c?python|py|py ?torch|torch|cuda|rocm|go|node|ruby|php|rust|java|jdk|gcc|clang|llvm|linux"
    r"|kernel|ubuntu|numpy|tensor ?flow|jax|postgre(?:s| ?sql)|julia|kotlin|swift|scala|perl"
)
_COST = re.compile(
    r"(?:.+ )?(?:miss(?:es)?|faults|errors?|allocs?|allocations|cycles|instructions|stalls|bytes"
    r"|mem|memory|rss|size|time|latency|comparisons|copies|collisions)(?: used| per (?!s)\w+)?"
)
_KINDS = {
    "setting": _SETTING,
    "perhaps setting": _PERHAPS_SETTING,
    "run": _RUN,
    "run count": _RUN_COUNT,
    "spread": _SPREAD,
    "statistic": _STATISTIC,
    "comparison": _COMPARISON,
    "series": _SERIES,
    "version": _VERSION,
    "software": _SOFTWARE,
    "throughput": re.compile(r"(?:.+ )?(?:throughput|goodput)"),
    "latency": re.compile(r"(?:.+ )?latency"),
    "delay": re.compile(
        r"(?!.*\b(?:battery|up|between|before)\b)"
        r"(?:.+ )?(?:time|latency|delay|duration|ttft|tpot|itl|p\d+)(?: .+)?"
    ),
    "waste": re.compile(
        r"(?:.+ )?(?:errors?|fail\w*|drop\w*|los[st]|retr\w+|reject\w*|timeouts?|miss\w*|wast\w+"
        r"|overhead|penalty|background|idle)(?: .+)?"
    ),
    "cost": _COST,
    "unit": re.compile(r"(?:.+ )?units?|单位|単位"),
    "status": re.compile(r"(?:run |exit )?(?:status|state|outcome)"),
    "exit code": re.compile(r"(?:exit|return) ?(?:code|status)|exit|rc|retcode"),
    "verdict": re.compile(r"result|verdict|check"),
    "success": re.compile(r"ok|success|succeeded|passed"),
    "failure": re.compile(r"failed|crashed|timed out|oom|error"),
}


@lru_cache(maxsize=1024)
def is_named(name: str, *kinds: str) -> bool:
    """Whether the whole name is one that people give to a column of one of these kinds."""
    words = _words(name[:100])
    return any(_KINDS[kind].fullmatch(words) for kind in kinds)


def subject_of_unit(name: str) -> str:
    """``time`` for ``time_unit``, and nothing for ``Unit``."""
    return _words(name).rpartition(" ")[0]


def mentions(name: str, subject: str) -> bool:
    """Whether the name holds these words, as ``cpuTime`` holds ``time``."""
    return f" {subject} " in f" {_words(name)} "
