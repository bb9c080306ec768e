"""Conditions on tables, and the selections that let a sentence follow the winner."""

import operator
import random

import pytest

from benchpost.benchmarks.present import claims, conditions
from benchpost.benchmarks.present.legend import reading, words_for
from tests.benchmarks.tables import answered, make, problem, quote, rows, shown

WORDS = words_for("en")
SERVING = ["1|A|100", "1|B|90", "1|Ours|110", "16|A|900", "16|B|1000", "16|Ours|1500"]
BEST_OF = {"labels": "Clients, Engine", "better": "higher", "baseline": "best of A, B"}


def serving(*lines, **options):
    source = rows("Clients|Engine|Rate (tokens/s)", *(lines or SERVING))
    return make(source, **BEST_OF | {"compare": "speedup"} | options)


def runs(**times):
    """Each ``Case_Kernel`` with three runs, as (mean, deviation)."""
    lines = (
        f"{name.replace('_', '|')}|{mean - off} ms|{mean} ms|{mean + off} ms"
        for name, (mean, off) in times.items()
    )
    options = {"mean": "R1, R2, R3", "better": "lower", "baseline": "old", "compare": "speedup"}
    return make(rows("Case|Kernel|R1|R2|R3", *lines), labels="Case, Kernel", **options)


def why(table, text):
    condition = conditions.parse_condition(text)
    tables = dict.fromkeys(conditions.quotes_in(condition), table)
    return "; ".join(claims.objections(condition, tables, WORDS))


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("t[Ours][Speedup][min] > 1", True),
        ("t[Ours][Speedup][min] > 1.1", False),
        ("t[Ours][Speedup][min] >= 1.1x", True),
        ("t[Ours][Speedup][max] > 1.4", True),
        ("t[Ours][Speedup][max] < 1.4", False),
        ("t[Ours][Speedup][min] < 1.4", True),
        ("1.4 < t[16, Ours][Speedup] ≤ 1.5", True),
        ("1.4 < t[1, Ours][Speedup] < 1.6", False),
        ("t[Ours][Speedup][geomean] = 1.3", True),
        ("t[Ours][Speedup][geomean] == 1.30", False),
        ("t[Ours][Speedup][geomean] != 1", True),
        ("t[1, Ours][Rate] > 0.1 ktok/s", True),
        ("t[1, Ours][Rate] > t[1, A][Rate]", True),
        ("t[Ours][Rate][min] > t[A][Rate][max]", False),
        ("t[Ours][Rate][best] > t[A][Rate][best]", True),
        ("t[Ours / A][Rate][gain, worst] >= 10%", True),
        ("t[16][Rate][best, name] = ours", True),
        ("t[16][Rate][worst, name] = B", False),
        ("B != t[16][Rate][worst, name]", True),
        ('t[*][Rate][best, name] = "16, Ours" and t[*][Rate][best, name] = Ours', True),
        ("t[Ours][Speedup][max, name] >= 8", True),
        ("t[Ours][Speedup][max, name] < 8", False),
        ("t[1, A][Rate] < 0 and t[1, A][Rate] < 0 or t[1, A][Rate] > 0", True),
        ("t[1, A][Rate] < 0 and (t[1, A][Rate] < 0 or t[1, A][Rate] > 0)", False),
        ("t[Geomean, Ours][Speedup] > 1.2", True),
        ("t[Geomean, Ours][Speedup] > 1.3", False),
    ],
)
def test_conditions(condition, holds):
    assert (why(serving(summary="geomean of Speedup"), condition) == "") == holds


def test_a_false_claim_gives_the_value_and_its_row():
    assert why(serving(), "t[Ours][Speedup][min] > 1.2").endswith("as it is 1.10× (1, Ours)")
    assert why(serving(), "t[1][Rate][best, name] = A").endswith('as it is "Ours"')
    close = serving("1|A|1000", "1|B|900", "1|Ours|999")
    assert why(close, "t[Ours][Speedup] >= 1").endswith("as it is 0.999 ×")


def test_extremes_agree_with_plain_arithmetic():
    generator = random.Random(7)
    signs = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
    for _ in range(100):
        values = [generator.randint(1, 6) for _ in range(4)]
        table = make(rows("Name|Time", *(f"n{at}|{x} ms" for at, x in enumerate(values))))
        sign, limit = generator.choice(list(signs)), generator.randint(1, 6)
        for extreme in (min, max):
            found = why(table, f"t[*][Time][{extreme.__name__}] {sign} {limit / 1000} s")
            assert (found == "") == signs[sign](extreme(values), limit)


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("t[steady, new][Speedup] > 1", True),
        ("t[noisy, new][Speedup] > 1", False),
        ("t[noisy, new][Speedup] > 1.2", False),
        ("t[noisy, new][Speedup] = 1.25", False),
        ("t[noisy, new][Speedup] < 1.1", False),
        ("t[noisy, new][Speedup] >= 1 and t[noisy, new][Speedup] = 1", True),
        ("t[new][Speedup][min] > 1", False),  # The least is beyond the noise, but not all are.
        ("t[new][Speedup][min] > 0.95", True),
        ("t[new][Speedup][max] > 1.05", True),
        ("t[noisy, new][Mean] < t[noisy, old][Mean]", False),
        ("t[noisy, new][Mean] = t[noisy, old][Mean]", True),
        ("t[steady, new][Mean] < t[steady, old][Mean]", True),
        ("t[noisy][Mean][best, name] = new", False),
        ("t[steady][Mean][best, name] = new", True),
        ("t[new][Speedup][best, name] = noisy", False),
    ],
)
def test_noise_is_no_win(condition, holds):
    table = runs(steady_old=(110, 1), steady_new=(100, 1), noisy_old=(125, 40), noisy_new=(100, 40))
    assert (why(table, condition) == "") == holds


def test_a_typed_spread_is_noise_too():
    source = rows("Name|Time (ms)", "old|100 ± 5", "close|98 ± 5", "far|80 ± 5")
    table = make(source, better="lower", baseline="old", compare="speedup")
    assert "within the noise" in why(table, "t[close][Speedup] > 1")
    assert "within the noise" in why(table, "t[close][Time] < t[old][Time]")
    assert why(table, "t[far][Speedup] > 1 and t[*][Time][best, name] = far") == ""


def test_the_noise_of_a_shared_baseline_does_not_hide_a_winner():
    table = runs(a_old=(300, 40), a_new=(101, 0.2), a_newer=(100, 0.2))
    assert why(table, "t[*][Speedup][best, name] = newer") == ""


@pytest.mark.parametrize(
    "lines",
    [
        [*SERVING, "64|A|1", "64|B|1", "64|Ours|OOM"],
        [*SERVING, "64|A|1", "64|B|1"],
        [*SERVING, "64|A|1", "64|B|OOM", "64|Ours|2"],
        [*SERVING, "64|A|1", "64|Ours|2"],
    ],
)
def test_a_gap_makes_every_false_unless_it_is_allowed(lines):
    table = serving(*lines)
    assert 'missing for "64' in why(table, "t[Ours][Speedup][min] > 1")
    assert "missing" in why(table, "t[Ours][Speedup][geomean] > 1")
    assert why(table, "t[Ours][Speedup][min, ignore gaps] > 1") == ""
    assert why(table, "t[Ours][Speedup][max, ignore gaps] > 1") == ""


def test_a_typed_spread_that_covers_a_lead_makes_it_noise():
    table = times("old|100 ± 5", "close|99 ± 5", "far|50 ± 5")
    verdicts = [answered(table, f"[{name}][Speedup]").verdicts for name in ("close", "far")]
    assert verdicts == [("noise",), ("better",)]


def test_a_cell_without_a_result_meets_no_condition():
    table = serving("1|A|1", "1|B|1", "1|Ours|OOM", *SERVING[3:])
    for sign in ("<", "!=", ">"):
        assert "no result" in why(table, f"t[1, Ours][Rate][ignore gaps] {sign} 0")


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("", "has no condition"),
        ("t[1, A][Rate]", "is not a comparison"),
        ("t[1, A][Rate] >", "is not a comparison"),
        ("()", "has no condition"),
        ("2 > 1", "quotes no table"),
        ("t[1, A][Rate] > 5", "cannot be compared with a value in tokens/s"),
        ("t[1, A][Rate] > 5 ms", "cannot be compared"),
        ("t[1, Ours][Speedup] > 5%", "cannot be compared"),
        ("t[1, A][Rate] > t[1, Ours][Speedup]", "cannot be compared"),
        ("t[1, A][Rate] > __import__('os').getpid()", "is not a number"),
        ("t[*][Rate][range] > 0", "not one number"),
        ("t[1, A][Rate][name] = A", "needs to know which row"),
        ("t[1][Rate][best, name] != Ourz", 'no row or column "Ourz"'),
        ("t[1][Rate][best, name] > 3", "is not one number"),
        ("(" * 12 + "t[1, A][Rate] > 0" + ")" * 12, "brackets deep"),
        (" and ".join(["t[1, A][Rate] > 0"] * 60), "1,000 characters"),
    ],
)
def test_a_bad_condition_names_its_fault(condition, message):
    assert message in problem(why, serving(), condition).message


def test_the_words_end_at_the_last_bare_if():
    text = 'wins if\nwarm if t["only if cold"][what if] > 1'
    assert conditions.split_claim(text) == ("wins if warm", 't["only if cold"][what if] > 1')


def test_best_of_takes_the_best_rival_of_each_group():
    table = serving(summary="geomean of Speedup")
    assert shown(table)["Speedup"] == ["1.00×", "0.90×", "1.10×", "0.90×", "1.00×", "1.50×"]
    assert [footer.rival for footer in table.footers] == ["Ours"]
    assert quote(table, "[*][Speedup][min]") == "1.10×"
    assert "against 16, B (1000 tokens/s)" in answered(table, "[16, Ours][Speedup]").about
    assert reading(table, WORDS)[-1] == "Baseline: the best of A, B, in each group."


def test_best_of_takes_the_best_column_of_each_row():
    source = rows("Batch|Ours (ms)|A (ms)|B (ms)", "4|10|20|30", "8|10|50|40", "16|10|OOM|60")
    table = make(source, better="lower", baseline="best of A, B", compare="speedup")
    assert shown(table)["Speedup"] == ["2.00×", "4.00×", "6.00×‡"]
    assert quote(table, "[8][A .. B][best, name]") == "B"


def test_best_of_chooses_for_each_result():
    source = rows("Name|Time (ms)|Rate (req/s)", "A|10|100", "B|20|200", "Ours|5|300")
    options = {"better": "Time = lower, Rate = higher", "compare": "speedup"}
    table = make(source, baseline="best of A, B", **options)
    assert [quote(table, f"[Ours][{x} speedup]") for x in ("Time", "Rate")] == ["2.00×", "1.50×"]


def test_a_row_named_best_of_wins_and_faults_are_named():
    source = rows("Name|Time (ms)", "best of 3|10", "3|20", "x|5")
    table = make(source, better="lower", baseline="best of 3", compare="speedup")
    assert quote(table, "[x][Speedup]") == "2.00×"
    for names, message in (
        ("x, y", 'no row or column "y"'),
        ("x, Time", "not rivals of one kind"),
        ("x, 3", "which way is better"),
    ):
        assert (
            message in problem(make, source, baseline=f"best of {names}", compare="ratio").message
        )


def test_best_and_worst_follow_the_direction():
    source = rows("Name|Time (ms)", "old|10", "a|5", "b|20", "c|5")
    table = make(source, better="lower", baseline="old", compare="change, reduction, speedup")
    for column in ("Time", "Change", "Reduction", "Speedup"):
        assert quote(table, f"[*][{column}][best, name]") == "a or c"
        assert quote(table, f"[*][{column}][worst, name]") == "b"
    assert quote(table, "[*][Change][best, words]") == "50.0% lower"
    assert "one direction" in problem(quote, make(source), "[*][Time][best]").message


def test_a_name_says_when_it_leads_only_within_the_noise():
    found = answered(runs(a_old=(125, 40), a_new=(100, 40)), "[a][Mean][best, name]")
    assert (found.text, found.marks, found.notes) == ("new", "†", ("† Within the noise of old.",))


def test_min_and_max_in_formulas_convert_units():
    source = rows("Name|A|B|max", "x|1.5 s|900 ms|2 s", "y|OOM|1 ms|1 s")
    table = make(source, compute="Low (ms) = min(A, B), High (s) = max(A, B, max) * 2")
    assert (shown(table)["Low"], shown(table)["High"]) == (["900 ms", "OOM"], ["4 s", "OOM"])
    for formula in ("max(A)", "abs(A, B)", "max(A, B, key=A)", "min(A, exit())"):
        assert "cannot read" in problem(make, source, compute=f"X = {formula}").message
    assert "compares s and a plain" in problem(make, source, compute="X = max(A, 3)").message


def times(*lines, **options):
    options = {"better": "lower", "baseline": "old", "compare": "speedup"} | options
    return make(rows("Name|Time (ms)", *lines), **options)


def test_zero_bounds_any_unit_and_a_percentage_is_a_fraction():
    source = rows("Name|A|B|P", "x|1.5 s|900 ms|10%", "y|2 ms|3 ms|70%")
    table = make(source, compute="Over = max(A - B, 0), Capped = min(P, 0.5)")
    assert (shown(table)["Over"], shown(table)["Capped"]) == (["600 ms", "0 ms"], ["10%", "50%"])
    assert "written as 0.5" in problem(make, source, compute="X = min(P, 50)").message


def test_best_of_takes_full_names():
    table = serving(baseline='best of "1, A", "1, B"')
    assert quote(table, "[16, Ours][Speedup]") == "15.00×"


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("t[*][Speedup][best, name] = new", "can never fail"),
        ("t[*][Time][best, name] = *", "can never fail"),
        ("t[new][Speedup] > 0", "can never fail"),
        ("t[new / old][Time][relative] >= 0", "can never fail"),
        ("t[old][Speedup] >= 1", "the baseline itself"),
        ("t[new][Time] <= t[new][Time]", "with itself"),
        ("t[*][Time][best, name] = sort[small]", "a name cannot be compared"),
    ],
)
def test_a_condition_that_tests_nothing_is_an_error(condition, message):
    assert message in problem(why, times("old|100", "new|125"), condition).message


def test_the_best_of_some_losses_is_no_gain():
    table = times("old|100", "a|110", "b|125", compare="speedup, change")
    for column in ("Speedup", "Change"):
        assert "does not beat the baseline" in why(table, f"t[*][{column}][best, name] = a")
    assert why(table, "t[*][Speedup][max, name] = a and t[*][Speedup][worst, name] = b") == ""
    assert why(times("old|100", "a|90", "b|125"), "t[*][Speedup][best, name] = a") == ""


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("t[new][Speedup] = 2", False),
        ("t[new][Speedup] = 1.5", True),
        ("t[new][Passed] = 100%", False),
        ("t[new][Typed] = 1", False),
        ("t[old][Passed] = 100% and t[old][Typed] = 1", True),
        ("t[old][Time] = 0.15 s", True),
    ],
)
def test_rounding_does_not_stretch_a_round_number(condition, holds):
    source = rows("Name|Time (ms)|Passed (%)|Typed", "old|152|100|1.0×", "new|100|99.6|1.04×")
    better = "Time = lower, Passed = neither, Typed = neither"
    table = make(source, better=better, baseline="old", compare="speedup")
    assert (why(table, condition) == "") == holds


@pytest.mark.parametrize(
    "condition",
    [
        "t[new][Speedup][geomean] > 1",
        "t[new][Speedup][median] > 1",
        "t[new / old][Mean][gain, mean] > 0",
        "t[new][Mean][mean] < t[old][Mean][mean]",
        "t[new][Mean][sum] < t[old][Mean][sum]",
        "t[new][Mean][geomean] < t[old][Mean][geomean]",
    ],
)
def test_a_mean_does_not_win_by_its_noisy_parts(condition):
    noisy = {"b_old": (105, 8), "b_new": (100, 8)}
    assert "noise" in why(runs(a_old=(100, 0.1), a_new=(101, 0.1), **noisy), condition)
    assert why(runs(a_old=(200, 0.1), a_new=(101, 0.1), **noisy), condition) == ""


def test_an_extreme_within_the_noise_does_not_hide_a_real_loss():
    table = runs(a_old=(100, 0.1), a_new=(105, 0.1), b_old=(100, 40), b_new=(130, 40))
    assert why(table, "t[new][Speedup][min] = 1").endswith("0.95× (a, new)")


def test_medians_and_percentiles_without_a_test_have_noise_too():
    source = rows("Name|R1|R2|R3", "old|61|101|141", "close|60|100|140", "far|9|10|11")
    options = {"better": "lower", "baseline": "old", "compare": "speedup", "percentiles": "99"}
    table = make(source, median="R1, R2, R3", **options)
    for name, holds in (("close", False), ("far", True)):
        for condition in (f"t[{name}][Speedup] > 1", f"t[{name}][P99] < t[old][P99]"):
            assert (why(table, condition) == "") == holds


def test_a_footer_is_judged_by_its_rows():
    options = {"labels": "Case, Name", "better": "lower", "baseline": "old", "compare": "speedup"}
    options["summary"] = "geomean of Speedup, min of Speedup"
    lines = ["Case|Name|Time (ms)", "a|old|100 ± 5", "a|new|98 ± 5", "b|old|100 ± 5"]
    close = make(rows(*lines, "b|new|99 ± 5"), **options)
    assert "noise" in why(close, "t[Geomean][Speedup] > 1")
    assert "noise" in why(close, "t[Min, new][Speedup] > 1")
    lacking = serving(*SERVING, "64|A|1", "64|B|1", summary="min of Speedup")
    assert 'missing for "64"' in why(lacking, "t[Min][Speedup] > 1")


def test_a_missing_row_is_a_gap_though_the_quote_names_no_rival():
    table = serving(*SERVING, "64|A|1", "64|B|1")
    assert 'missing for "64, Ours"' in why(table, "t[*][Speedup][min] > 1")
    assert why(serving(), "t[*][Speedup][min] > 1") == ""


def test_a_win_over_a_rival_that_failed_is_no_witness():
    table = serving("1|A|100", "1|B|90", "1|Ours|80", "16|A|OOM", "16|B|10", "16|Ours|20")
    assert 'missing for "16, Ours"' in why(table, "t[Ours][Speedup][max] > 1")
    assert why(table, "t[Ours][Speedup][max, ignore gaps] > 1") == ""
    assert why(table, "t[16, A][Rate] = OOM") == ""
    assert why(table, "t[16, B][Rate] = OOM").endswith("it is 10 tokens/s")
    assert why(table, "t[16, A][Rate] = failed").endswith('it is "OOM"')


def test_names_match_as_in_a_filter():
    cased = make(rows("Name|Time (ms)", "a|3", "A|1"), better="lower")
    assert why(cased, "t[*][Time][best, name] = a").endswith('it is "A"')
    sizes = make(rows("Size (MB)|Time (s)", "16|3", "1024|1"), labels="Size", better="lower")
    for test in ("= 1,024 MB", "> 64", "> 1 GB"):
        assert why(sizes, f"t[*][Time][best, name] {test}") == ""
    source = rows("Version|Time (s)", "3.9|3", "3.10|1", "3.11|2")
    assert why(make(source, better="lower"), "t[*][Time][best, name] > 3.9") == ""
    wide = make(rows("Name|1|8|64", "x|9 ms|2 ms|5 ms"), better="lower")
    assert why(wide, "t[x][1 .. 64][best, name] <= 8") == ""
    assert why(wide, "t[x][1 .. 64][max] < 9 ms").endswith("(x, 1)")


def test_a_name_that_two_labels_hold_must_be_given_whole():
    source = rows("Threads|Batch|Time (ms)", "8|8|3", "8|16|1", "16|8|4", "16|16|5")
    table = make(source, labels="Threads, Batch", better="lower")
    assert '"Threads", "Batch"' in problem(why, table, "t[*][Time][best, name] = 16").message
    assert why(table, "t[*][Time][best, name] = 8, 16 and t[8, *][Time][best, name] = 16") == ""


def test_a_ratio_of_negative_numbers_has_no_direction():
    source = rows("Name|Reward", "old|-10", "new|-5", "newer|-1")
    table = make(source, better="higher", baseline="old", compare="ratio")
    assert "one direction" in problem(quote, table, "[*][Ratio][best, name]").message
    assert "worse" not in answered(table, "[new][Ratio]").verdicts
