"""Each tool's output, written here in its format, gives the numbers that the tool prints."""

import json
import random

import pytest

from benchpost.benchmarks.model import Better
from tests.benchmarks.files import load
from tests.benchmarks.tables import FIXTURES, problem, quote, shown


def rows(table):
    columns = shown(table)
    return [" | ".join(row) for row in (columns, *zip(*columns.values(), strict=True))]


def ways(table, name):
    column = next(c for c in table.columns if c.name == name)
    return "".join(cell.better.value if cell.better else "-" for cell in column.cells)


def serving(**fields):
    return {
        "date": "20260105-101500",
        "backend": "vllm",
        "model_id": "acme/tiny",
        "num_prompts": 4,
        "request_rate": "inf",
        "max_concurrency": 1,
        "duration": 2.0,
        "completed": 4,
        "request_throughput": 2.0,
        "output_throughput": 256.004,
        "mean_ttft_ms": 40.126,
        "median_ttft_ms": 39.0,
        "itls": [[0.1], [0.2]],
        **fields,
    }


SUMMARY = """INFO starting, please wait
============ Serving Benchmark Result ============
Successful requests:                     4
Maximum request concurrency:             8
Benchmark duration (s):                  2.00
Output token throughput (tok/s):         256.00
---------------Time to First Token----------------
Mean TTFT (ms):                          40.13
==================================================
"""
EVALUATION = {
    "results": {
        "quiz": {"alias": "quiz", "acc,none": 0.51234, "acc_stderr,none": 0.01},
        "prose": {"word_perplexity,none": 12.5, "word_perplexity_stderr,none": "N/A"},
    },
    "higher_is_better": {"quiz": {"acc": True}, "prose": {"word_perplexity": False}},
    "config": {"model_args": "pretrained=acme/tiny,dtype=float16"},
}
EVALUATION_TEXT = """hf (pretrained=acme/tiny,dtype=float16), limit: None
|Tasks|Version|Filter|n-shot|    Metric     |   | Value |   |Stderr|
|-----|------:|------|-----:|---------------|---|------:|---|-----:|
|quiz |      1|none  |     0|acc            |↑  | 0.5123|±  |0.0100|
|prose|      1|none  |     0|word_perplexity|↓  |12.5000|±  |   N/A|

|Groups|Version|Filter|n-shot|Metric|   |Value |   |Stderr|
|------|------:|------|------|------|---|-----:|---|-----:|
|quiz  |      1|none  |      |acc   |↑  |0.5123|±  |0.0100|
"""
EVALUATION_ROWS = [
    "Task | Metric | Value ± standard error",
    "quiz | acc | 0.5123 ± 0.0100",
    "prose | word_perplexity | 12.5000",
]
LLAMA = [
    {"build_commit": "0123456", "build_number": 7, "model_type": "tiny Q4", "n_threads": 4}
    | {"n_prompt": prompt, "n_gen": generated, "avg_ts": rate, "stddev_ts": 1.254}
    for prompt, generated, rate in ((512, 0, 900.123456), (0, 128, 45.678912))
]
LLAMA_ROWS = ["test | Speed", "pp512 | 900.12 ± 1.25 tokens/s", "tg128 | 45.68 ± 1.25 tokens/s"]
LLAMA_TEXT = """  Device 0: Acme 9000, compute capability 8.0
| model   |     size | params | backend |  test |           t/s |
| ------- | -------: | -----: | ------- | ----: | ------------: |
| tiny Q4 | 1.00 GiB | 1.10 B | CUDA    | pp512 | 900.12 ± 1.25 |
| tiny Q4 | 1.00 GiB | 1.10 B | CUDA    | tg128 |  45.68 ± 1.25 |

build: 0123456 (7)
"""
NCCL = """#  Rank  0 Group  0 Pid 1 on a device  0 [0x07] Acme 9000
#  Rank  1 Group  0 Pid 1 on a device  1 [0x0f] Acme 9000
#    size   count   type  redop  root   time  algbw  busbw #wrong   time  algbw  busbw #wrong
#     (B) (elements)                    (us) (GB/s) (GB/s)          (us) (GB/s) (GB/s)
        0       0  float    sum    -1   0.20   0.00   0.00      0   0.20   0.00   0.00      0
  1048576  262144  float    sum    -1a:1:1 [0] NCCL INFO Launch mode Parallel
  50.00  20.97  20.97      0  49.00  21.40  21.40      0
  2097152  524288  float    sum    -1  80.00  26.21  26.21      3  79.00  26.55  26.55      0
"""
NCCL_ROWS = [
    "Size | Time | Algorithm bandwidth | Bus bandwidth",
    "1 MiB | 50.00 µs | 20.97 GB/s | 20.97 GB/s",
    "2 MiB | failed | failed | failed",
]
NCCL_JSON = {
    "nccl_version": 22705,
    "results": [
        {"size": size, "count": size // 4, "type": "float", "in_place": None}
        | {"out_of_place": {"time": 50.0, "alg_bw": 20.9715, "bus_bw": 20.9715, "nwrong": wrong}}
        for size, wrong in ((2**20, 0), (2**21, 3))
    ],
}
GO = """goos: linux
cpu: Acme 1
BenchmarkJoin/n=8-4 \t 1000\t 120.0 ns/op\t 50.00 MB/s\t 16 B/op\t 1 allocs/op
BenchmarkJoin/n=8-4 \t 1000\t 122.0 ns/op\t 50.00 MB/s\t 16 B/op\t 1 allocs/op
BenchmarkLoud-4 \t hello: world
    2000\t 240.5 ns/op
--- FAIL: BenchmarkBad
FAIL
"""
GO_ROWS = [
    "Benchmark | Time/op | Throughput | Memory/op | Allocations/op",
    "Join/n=8 | 121.0 ± 1.4 ns | 50 ± 0 MB/s | 16 ± 0 B | 1 ± 0",
    "Loud | 240.5 ns | – | – | –",
    "Bad | failed | failed | failed | failed",
]
JMH = [
    {"benchmark": "org.acme.Maps.get", "mode": mode, "params": {"size": "8"}}
    | {
        "primaryMetric": {
            "score": 2.512,
            "scoreError": 0.5012,
            "scoreUnit": unit,
            "rawData": [[2.512]],
        }
    }
    for mode, unit in (("thrpt", "ops/us"), ("avgt", "us/op"))
]
JMH_ROWS = [
    "Benchmark | Mode | Score | Error (99.9%)",
    "Maps.get | thrpt | 2.512 ops/µs | 0.5012 ops/µs",
    "Maps.get | avgt | 2.512 µs/op | 0.5012 µs/op",
]
JMH_TEXT = """# JMH version: 1.37

Benchmark               (size)   Mode  Cnt  Score   Error   Units
Maps.get                     8  thrpt    5    2,512 ± 0,5012  ops/us
Maps.get:gc.alloc.rate       8  thrpt    5  ≈ 10⁻⁴         MB/sec
Maps.get                     8   avgt    5    2,512 ± 0,5012   us/op
"""
JMH_CSV = """"Benchmark","Mode","Threads","Samples","Score","Score Error (99.9%)","Unit"
"org.acme.Maps.get","thrpt",1,5,2.512000,0.501200,"ops/us"
"org.acme.Maps.get","avgt",1,5,2.512000,0.501200,"us/op"
"""
CRITERION = """Benchmarking parse/a very long name indeed: Analyzing
parse/a very long name indeed
                        time:   [990.00 ns 1.0000 µs 1.0200 µs]
                        thrpt:  [950.00 MiB/s 976.56 MiB/s 980.00 MiB/s]
                 change:
                        time:   [-1.0000% +0.5000% +2.0000%] (p = 0.40 > 0.05)
                        thrpt:  [-2.0000% -0.5000% +1.0000%]
"""
ESTIMATE = {"estimate": 1500.0, "lower_bound": 1400.0, "upper_bound": 1600.0, "unit": "ns"}
DOTNET = {
    "HostEnvironmentInfo": {"BenchmarkDotNetVersion": "0.15.0", "ProcessorName": "Acme 1"},
    "Benchmarks": [
        {"Method": "Hash", "Parameters": "N=1", "Memory": {"BytesAllocatedPerOperation": 2048}}
        | {"Statistics": {"N": 15, "Mean": 1500.0, "StandardDeviation": 100.0}},
        {"Method": "Hash", "Parameters": "N=2", "Statistics": None},
    ],
}
DOTNET_TEXT = """```
BenchmarkDotNet v0.15.0, Linux
Acme 1, 1 CPU, 2 logical cores
```
| Method | N | Mean | Error | StdDev | Allocated |
|------- |-- |-----:|------:|-------:|----------:|
| **&#39;Hash it&#39;** | **1** | **1,500.0 μs** | **9.0 μs** | **8.0 μs** | **2 KB** |
|        |   |      |       |        |           |
| &#39;Hash it&#39; | 2 | NA | NA | NA | - |
"""
CASES = {
    "vllm": (
        [
            serving(),
            serving(max_concurrency=2, completed=3),
            serving(max_concurrency=4, completed=0),
        ],
        [
            "Concurrency | Requests | Output | Mean TTFT",
            "1 | 2.00 req/s | 256.00 tokens/s | 40.13 ms",
            "2 | 2.00 req/s‡ | 256.00 tokens/s‡ | 40.13 ms‡",
            "4 | failed | failed | failed",
        ],
    ),
    "serving summary": (
        SUMMARY,
        ["Concurrency | Output | Mean TTFT", "8 | 256.00 tokens/s | 40.13 ms"],
    ),
    "lm-eval": (EVALUATION, EVALUATION_ROWS),
    "lm-eval table": (EVALUATION_TEXT, EVALUATION_ROWS),
    "llama-bench": (LLAMA, LLAMA_ROWS),
    "llama-bench table": (LLAMA_TEXT, LLAMA_ROWS),
    "llama-bench csv": (
        "\n".join(",".join(map(str, row)) for row in (LLAMA[0], *map(dict.values, LLAMA))),
        LLAMA_ROWS,
    ),
    "nccl": (NCCL, NCCL_ROWS),
    "nccl json": (NCCL_JSON, NCCL_ROWS),
    "go": (GO, GO_ROWS),
    "go json": ([{"Action": "output", "Output": x} for x in (GO[:50], GO[50:])], GO_ROWS),
    "jmh": (JMH, JMH_ROWS),
    "jmh summary": (JMH_TEXT, JMH_ROWS),
    "jmh csv": (JMH_CSV, JMH_ROWS),
    "cargo": (
        "test a ... bench:   1,250.50 ns/iter (+/- 12.25) = 800 MB/s\ntest b ... FAILED\n",
        ["Benchmark | Time | Throughput", "a | 1250.50 ± 12.25 ns | 800 MB/s", "b | failed | –"],
    ),
    "criterion": (
        CRITERION,
        [
            "Benchmark | Time | Lower bound | Upper bound | Throughput",
            "parse/a very long name indeed | 1.0000 µs | 990.00 ns | 1.0200 µs | 976.56 MiB/s",
        ],
    ),
    "cargo criterion": (
        [
            {"reason": "benchmark-complete", "id": "a"}
            | dict.fromkeys(("typical", "mean", "median"), ESTIMATE),
            {"reason": "group-complete"},
        ],
        ["Benchmark | Time | Lower bound | Upper bound", "a | 1.5 µs | 1.4 µs | 1.6 µs"],
    ),
    "dotnet": (
        DOTNET,
        [
            "Method | N | Mean | Allocated",
            "Hash | 1 | 1.5 ± 0.1 µs | 2048 B",
            "Hash | 2 | failed | –",
        ],
    ),
    "dotnet table": (
        DOTNET_TEXT,
        [
            "Method | N | Mean | Allocated",
            "Hash it | 1 | 1500.0 ± 8.0 µs | 2048 B",
            "Hash it | 2 | failed | 0 B",
        ],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_tool_gives_its_own_numbers(tmp_path, name):
    content, expected = CASES[name]
    assert rows(load(tmp_path, {"r": content}, data="r")) == expected


@pytest.mark.parametrize(
    ("name", "column", "expected", "provenance"),
    [
        ("vllm", "mean_ttft_ms", "↓↓↓", {"model": "acme/tiny", "date": "2026-01-05"}),
        ("vllm", "output_throughput", "↑↑↑", {}),
        ("lm-eval", "Value", "↑↓", {"model": "acme/tiny"}),
        ("lm-eval table", "Value", "↑↓", {"model": "acme/tiny"}),
        ("llama-bench table", "t/s", "↑↑", {"hardware": "Acme 9000", "commit": "0123456"}),
        ("nccl", "Bus bandwidth", "↑↑", {"hardware": "2 × Acme 9000"}),
        ("go", "Throughput", "↑↑↑", {"hardware": "Acme 1"}),
        ("jmh summary", "Score", "↑↓", {"software": "JMH 1.37"}),
        ("dotnet table", "Mean", "↓↓", {"hardware": "Acme 1"}),
    ],
)
def test_a_tool_gives_directions_and_provenance(tmp_path, name, column, expected, provenance):
    table = load(tmp_path, {"r": CASES[name][0]}, data="r")
    assert ways(table, column) == expected
    assert provenance.items() <= table.provenance.items()


@pytest.mark.parametrize(
    ("content", "line", "said"),
    [
        (GO + "BenchmarkCut-4 \t 1000\t 12", 9, "cut short"),
        (NCCL + "  4194304 1048576 float sum -1  90.00  46.60", 9, "cut short"),
        (JMH_TEXT + "Maps.put   8   avgt    5", 7, "cut short"),
        (CRITERION + "next   time:   [1.0 ns 1.", 8, "cut short"),
        (SUMMARY[:-60], 1, "the end of a summary"),
        ([serving(), {"note": "again"}], 1, "'completed' is missing"),
        ("Starting\nsort took 5 ms\nall done\n", 1, "neither a table nor"),
        ("sort x 1,431 ops/sec\nscan x 2,200 ops/sec\n", 1, "neither a table nor"),
        ("a,1.5\nb,2.5\n", 1, "has no header"),
        ("a\t1000\t120.5 ns/op\nb\t2000\t60.1 ns/op\n", 1, "has no header"),
    ],
)
def test_a_file_is_never_half_read(tmp_path, content, line, said):
    found = problem(load, tmp_path, {"r": content}, data="r")
    assert (said in found.text, found.line) == (True, line), found.text


def test_repeats_are_numbered_unless_they_are_merged(tmp_path):
    files = {"r": [serving(mean_ttft_ms=10), serving(mean_ttft_ms=20)]}
    assert shown(load(tmp_path, files, data="r"))["Run"] == ["1", "2"]
    merged = shown(load(tmp_path, files, data="r", runs="mean_ttft_ms"))
    assert merged["Mean TTFT"] == ["15.00 ± 7.07 ms"]


def test_criterion_s_folder_gives_the_latest_slope(tmp_path):
    def estimates(slope):
        interval = {"lower_bound": slope - 100, "upper_bound": slope + 100}
        other = {"point_estimate": 1.0, "confidence_interval": interval}
        keys = ("mean", "median", "median_abs_dev", "std_dev")
        return dict.fromkeys(keys, other) | {"slope": other | {"point_estimate": slope}}

    files = {
        "c/a_b/new/estimates.json": estimates(2000),
        "c/a_b/new/benchmark.json": {"full_id": "a:b", "throughput": {"Elements": 1000}},
        "c/a_b/new/sample.json": {},
        "c/a_b/base/estimates.json": estimates(9000),
        "c/report/index.html": "",
    }
    assert rows(load(tmp_path, files, data="c"))[1:] == [
        "a:b | 2 µs | 1.9 µs | 2.1 µs | 500 Melem/s"
    ]


def test_asv_gives_its_history_in_order(tmp_path):
    def run(commit, day, time):
        columns = ["result", "params", "stats_q_25", "stats_q_75"]
        found = {
            "a.speed": [[time, None], [["'x'", "'y'"]], [time - 0.5, None], [time + 0.5, None]]
        }
        fields = {"commit_hash": commit, "date": day * 86_400_000, "params": {"machine": "m"}}
        return fields | {"result_columns": columns, "results": found}

    files = {
        "results/benchmarks.json": {"a.speed": {"unit": "seconds", "param_names": ["kind"]}},
        "results/m/machine.json": {"machine": "m"},
        "results/m/1.json": run("00000012", 2, 2.5),
        "results/m/2.json": run("1e300000", 1, 4.5),
    }
    assert rows(load(tmp_path, files, data="results", filter="kind = x")) == [
        "Benchmark | Commit | Date | Value",
        "a.speed(x) | 1e300000 | 1970-01-02 00:00:00 | 4.5 ± 0.5 s",
        "a.speed(x) | 00000012 | 1970-01-03 00:00:00 | 2.5 ± 0.5 s",
    ]
    assert shown(load(tmp_path, {}, data="results/m/1.json"))["Value"][1] == "failed"


def test_data_js_gives_the_latest_commit_unless_history_is_asked_for(tmp_path):
    runs = [
        {"commit": {"id": name * 40, "timestamp": f"2026-01-0{day}T09:00:00+09:00"}, "date": 0}
        | {"tool": "jmh", "benches": [{"name": "get", "value": day, "unit": "ops/s"}]}
        for name, day in (("a", 1), ("b", 2))
    ]
    script = "window.BENCHMARK_DATA = " + json.dumps({"lastUpdate": 0, "entries": {"S": runs}})
    latest = load(tmp_path, {"data.js": script}, data="data.js")
    assert rows(latest) == ["Benchmark | Value", "get | 2 ops/s"]
    assert (latest.provenance["commit"], ways(latest, "Value")) == ("bbbbbbbb", "↑")
    history = shown(load(tmp_path, {}, data="data.js", sort="Date"))
    assert history["Date"] == ["2026-01-01 00:00:00", "2026-01-02 00:00:00"]


def test_google_benchmark_s_rates_are_better_when_higher(tmp_path):
    entries = [
        {"name": name, "real_time": 1, "cpu_time": 1, "time_unit": "ns", "bytes_per_second": rate}
        for name, rate in (("old", 2**30), ("new", 2**31))
    ]
    files = {"r": {"context": {}, "benchmarks": entries}}
    table = load(tmp_path, files, data="r", baseline="old", compare="speedup of bytes_per_second")
    assert list(shown(table).values())[-1][1].startswith("2.00×")
    rates = next(column for column in table.columns if column.name == "bytes_per_second")
    assert (rates.better, rates.cells[1].quantity.unit.symbol) == (Better.HIGHER, "GiB/s")


def test_a_counter_has_no_direction_until_it_is_given_one(tmp_path):
    entries = [
        {"name": name, "real_time": 1, "cpu_time": 1, "time_unit": "ns", "hits": hits}
        for name, hits in (("old", 1), ("new", 2))
    ]
    files = {"r": {"context": {}, "benchmarks": entries}}
    options = {"data": "r", "baseline": "old", "compare": "speedup of hits"}
    assert "which way is better" in problem(load, tmp_path, files, **options).text
    assert shown(load(tmp_path, files, better="hits = higher", **options))["Speedup"][1] == "2.00×"


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_files_and_runs_changes_no_result(tmp_path, seed):
    chance, files = random.Random(seed), {}
    for name, factor in (("old", 4), ("new", 2), ("next", 1)):
        runs = [serving(max_concurrency=c, mean_ttft_ms=factor * c) for c in (1, 8, 64)]
        files[name] = chance.sample(runs, 3)
    data = ", ".join(chance.sample(list(files), 3))
    table = load(tmp_path, files, data=data, baseline="old", compare="speedup of mean_ttft_ms")
    speedups = {"old": "1.00×", "new": "2.00×", "next": "4.00×"}
    assert dict(zip(table.keys(), shown(table)["Speedup"], strict=True)) == {
        (c, name): speedup for c in ("1", "8", "64") for name, speedup in speedups.items()
    }


def test_hyperfine_leaves_out_the_runs_that_failed(tmp_path):
    content = json.loads((FIXTURES / "hyperfine.json").read_bytes())
    content["results"][0] |= {"times": [1.0, 0.001, 3.0], "exit_codes": [0, 1, 0]}
    table = load(tmp_path, {"r": content}, data="r", unit="s", decimals="1")
    assert shown(table)["Mean"][0] == "2.0 ± 1.4 s‡"


SCORES = {"exam": 0.5, " - maths": 0.4, "  - algebra": 0.3, "  - geometry": 0.5, "quiz": 0.9}
GROUPED = {
    "results": {name.lstrip(" -"): {"acc,none": score} for name, score in SCORES.items()},
    "group_subtasks": {"exam": ["maths"], "maths": ["algebra", "geometry"], "quiz": []},
}
ALIASED = {"results": {x.lstrip(" -"): {"acc,none": y, "alias": x} for x, y in SCORES.items()}}
GROUPED_TEXT = "|Tasks|Version|Filter|Metric|Value|Stderr|\n|-|-|-|-|-|-|\n" + "".join(
    f"|{name}|1|none|acc|{score}|0.01|\n" for name, score in SCORES.items()
)


@pytest.mark.parametrize(
    "content", [GROUPED, ALIASED, GROUPED_TEXT, GROUPED_TEXT.replace("Tasks", "Groups")]
)
@pytest.mark.parametrize(
    ("options", "mean"),
    [
        ({}, 0.7),
        ({"rows": "exam as Exam, maths as Maths, *"}, 0.7),
        ({"filter": "Task != exam"}, 0.65),
        ({"filter": "Group = maths"}, 0.4),
    ],
)
def test_a_summary_counts_a_group_or_its_tasks_and_never_both(tmp_path, content, options, mean):
    table = load(tmp_path, {"r": content}, data="r", summary="mean", **options)
    assert table.footers[0].cells["Value"].quantity.value == pytest.approx(mean)
    assert float(quote(table, "[*][Value][mean]")) == pytest.approx(mean)


@pytest.mark.parametrize("options", [{"data": "s"}, {"data": "s/summary.csv", "reader": "vllm"}])
def test_a_sweep_gives_each_run_once(tmp_path, options):
    runs = [serving(run_number=n, output_throughput=100.0 + n, itls=None) for n in range(3)]
    lines = [["", *runs[0]], *([n, *run.values()] for n, run in enumerate(runs))]
    files = {f"s/SERVE-a/run={n}.json": run for n, run in enumerate(runs)}
    files["s/SERVE-a/summary.json"] = runs
    files["s/summary.csv"] = "\n".join(",".join(map(str, x)) for x in lines).replace("None", "")
    table = load(tmp_path, files, runs="output_throughput", **options)
    [rate] = table.column("output_throughput").quantities
    assert (rate.value, rate.runs, rate.unit.symbol) == (101, 3, "tokens/s")


def test_sglang_runs_on_different_servers_are_not_merged(tmp_path):
    runs = [
        serving(server_info={"tp_size": size, "random_seed": seed}, errors=["", error])
        for size, seed, error in ((1, 7, ""), (1, 8, ""), (2, 9, "timeout"))
    ]
    table = load(tmp_path, {"r": runs}, data="r", runs="output_throughput")
    cells = table.column("output_throughput").cells
    assert [(x.quantity.runs, x.is_partial) for x in cells] == [(2, False), (1, True)]


def test_embedding_results_count_inputs_and_have_no_output(tmp_path):
    run = serving(input_sequence_throughput=12.5, output_throughput=0.0, probe_completed=3)
    files = {"r": [run, run | {"probe_completed": 4}]}
    table = load(tmp_path, files, data="r", runs="input_sequence_throughput")
    [rate] = table.column("input_sequence_throughput").quantities
    assert (rate.runs, rate.unit.symbol) == (2, "inputs/s")
    assert not table.column("output_throughput").is_numeric


def test_sglang_logs_are_told_apart_by_its_misspelt_concurrency(tmp_path):
    log = "".join(
        f"==== Serving Benchmark Result ====\nMax reqeuest concurrency:  {n}\n"
        f"Successful requests:  9\nOutput token throughput (tok/s):  {n}0.5\n{'=' * 50}\n"
        for n in (1, 8)
    )
    assert shown(load(tmp_path, {"r": log}, data="r"))["Concurrency"] == ["1", "8"]
