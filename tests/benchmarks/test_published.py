"""Figures published by the DeepSpeed authors, recomputed from their own raw numbers."""

import pytest

from benchpost.util.problems import Kind
from tests.benchmarks.tables import make, quote, shown
from tests.sites import CORPUS, needs_corpus

BINDING = """
    | Set-up         | Run 1   | Run 2   | Run 3   | Mean   | Speedup |
    | Offload        | 2707.32 | 3127.24 | 2826.04 | 2887ms | 1x      |
    | Offload, bound | 2649.06 | 2641.82 | 2200.76 | 2497ms | 1.16x   |
    | Original       | 1337.66 | 1443.87 | 1475.04 | 1419ms | 2.03x   |
    | Bound          | 1233.6  | 1228.36 | 1235    | 1232ms |         |
    | New            | 1321.21 | 1269.83 | 1384.47 | 1325ms |         |
    | Both           | 1111.68 | 1125.38 | 1111.91 | 1116ms | 2.59x   |
"""
FP6 = """
    | Model         | Metric     | FP16  | FP6   | INT4, fine | INT4, coarse |
    | CodeGeeX2-6B  | pass@1     | 31.50 | 31.61 | 28.35      | 25.15        |
    | StarCoder-15B | pass@1     | 33.67 | 33.6  | 32.32      | 32.18        |
    | CodeLLaMA-34B | pass@1     | 45.05 | 44.51 | 43.22      | 43.45        |
    | LLaMA-1B      | perplexity | 24.13 | 24.83 | 564.73     | 288.22       |
    | LLaMA-13B     | perplexity | 13.16 | 13.09 | 14.19      | 14.13        |
    | LLaMA-65B     | perplexity | 6.41  | 6.42  | 6.61       | 7.17         |
"""


@pytest.fixture(scope="module")
def binding():
    options = {"mean": "Run *", "better": "lower", "baseline": "Offload", "compare": "speedup"}
    return make(BINDING, unit="Run * = ms", **options)


def test_core_binding_means_and_speedups(binding):
    columns = shown(binding)
    assert columns["Mean"] == [
        *("2887 ± 216 ms", "2497 ± 257 ms", "1419 ± 72 ms"),
        *("1232 ± 4 ms", "1325 ± 57 ms", "1116 ± 8 ms*"),
    ]
    assert columns["Speedup"][:3] == ["1.00×", "1.16× ± 0.15†", "2.03× ± 0.18"]


@pytest.mark.parametrize(
    ("brackets", "published"),
    [
        ("[Both][Speedup]", "2.59×"),
        ('["Offload, bound" / Both][Mean]', "2.24×"),
        ("[New / Original][Mean][gain, 0]", "7%†"),
        ("[Both / Bound][Mean][gain, 0]", "10%"),
        ("[Both / Bound][Mean][change]", "−9.4%"),
        ('["Offload, bound" / Offload][Mean][gain]', "15.6%†"),
        ("[Bound / Original][Mean][gain, 0]", "15%"),
    ],
)
def test_core_binding_prose(binding, brackets, published):
    assert quote(binding, brackets) == published


def test_core_binding_share_of_the_speed_without_offloading():
    source = "| S | Time |\n| ZeRO-2 | 240ms |\n| Offload | 1365ms |\n| ZenFlow | 569ms |"
    table = make(source, better="lower", baseline="ZeRO-2", compare="relative")
    assert shown(table)["Relative"] == ["100.0%", "17.6%", "42.2%"]


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (FP6, {"better": "pass@1 = higher, perplexity = lower"}),
        (FP6, {"better": "higher, LLaMA-* = lower"}),
        (FP6.replace("@1", "@1 ↑").replace("ity", "ity, lower is better"), {}),
    ],
)
def test_fp6_has_a_direction_for_each_row(source, options):
    table = make(source, **options)
    best = [[c.name for c in table.columns if c.cells[row].is_best] for row in range(6)]
    assert best == [["FP6"], ["FP16"], ["FP16"], ["FP16"], ["FP6"], ["FP16"]]


@needs_corpus
def test_the_wrong_accuracy_column_is_caught():
    lines = (CORPUS / "docs/_posts/2021-05-05-MoQ.md").read_text("utf-8").splitlines()
    start = next(index for index, line in enumerate(lines) if "ACC+" in line)
    warnings = []
    make(
        "\n".join(lines[start : start + 5]),
        warnings,
        mean="STSB .. SQuAD, no spread",
        baseline="w/o QAT(FP16)",
        compare="difference as ACC+",
    )
    assert [(w.kind, w.line) for w in warnings] == [(Kind.BENCHMARK_MISMATCH, n) for n in (4, 5)]
    for warning, typed, exact in zip(warnings, ("-0.87", "0.75"), ("-0.628", "0.645"), strict=True):
        assert f'"{typed}"' in warning.message
        assert warning.message.endswith(f"gives {exact}")
