"""What a re-run does to tables, and to the sentences that quote them."""

import pytest

from benchpost.diff.report import Change
from tests.diff.test_compare import differences

PAGE = """\
# Home

:::{%s} Time to load
:name: load
:data: load.csv
:labels: Size, Mode
:runs: Time (ms)
:better: lower
:baseline: plain
:compare: %s
:::

Nothing here changes. The cache gives {bench}`load[small, cached][%s]` on small projects.

A large project takes {bench}`load[large, plain][Time]` without it.

```{toctree}
other
```
"""
OTHER = "# Other\n\nElsewhere we quote {bench}`load[small, cached][%s]` too.\n"
TIMES = {"small,plain": 100, "small,cached": 80, "large,plain": 900, "large,cached": 450}


def runs(**changed):
    times = TIMES | {name.replace("_", ","): time for name, time in changed.items()}
    rows = (f"{name},{time + off}" for name, time in times.items() if time for off in (-2, 0, 2))
    return "\n".join(["Size,Mode,Time (ms)", *rows])


def rerun(tmp_path, data, form="speedup", directive="benchmark", page=None):
    pages = {"index.md": PAGE % (directive, form, form), "other.md": OTHER % form}
    before = {**pages, "load.csv": runs()} | ({"index.md": page} if page else {})
    found = differences(tmp_path, before, {"load.csv": data})
    return {kind: [one for one in found if one.kind == kind] for kind in {x.kind for x in found}}


def test_a_verdict_comes_with_the_sentences_that_quote_it(tmp_path):
    found = rerun(tmp_path, runs(small_cached=99, large_plain=950))
    [verdict] = found[Change.VERDICT]
    assert (verdict.path.name, verdict.line) == ("index.md", 4)
    assert verdict.message.startswith("load[small, cached][Speedup]: better → within the noise")
    assert [line.rpartition("/")[2] for line in verdict.details] == [
        'index.md:13: was "The cache gives 1.25× on small projects."',
        'index.md:13: now "The cache gives 1.01×† on small projects."',
        'other.md:3: was "Elsewhere we quote 1.25× too."',
        'other.md:3: now "Elsewhere we quote 1.01×† too."',
    ]
    [quote] = found[Change.QUOTE]
    assert (quote.line, quote.message.count("950")) == (15, 2)
    rows = [cell.message.partition(":")[0] for cell in found[Change.CELL]]
    assert rows == ["load[small, cached]", "load[large, plain]", "load[large, cached]"]
    assert not [kind for kind in found if kind.heading in ("Lost", "Newly public")]


@pytest.mark.parametrize("form", ["gain", "relative", "ratio", "change", "reduction", "difference"])
def test_each_form_knows_which_way_is_better(tmp_path, form):
    verdicts = [
        one.message for one in rerun(tmp_path, runs(small_cached=150), form)[Change.VERDICT]
    ]
    assert sum("better → worse" in message for message in verdicts) == 1
    assert any(message.startswith("load[small, plain][Time]: now the best") for message in verdicts)


def test_a_comparison_that_only_a_sentence_makes(tmp_path):
    page = (PAGE % ("benchmark", "speedup", "speedup")).replace(
        "large, plain][Time]", "large, cached / small, plain][Time][speedup]"
    )
    verdicts = rerun(tmp_path, runs(large_cached=50), page=page)[Change.VERDICT]
    [verdict] = (one for one in verdicts if one.details)
    assert verdict.message.startswith("worse → better")
    assert verdict.line == 15


def test_a_chart_with_its_own_data(tmp_path):
    found = rerun(tmp_path, runs(small_cached=99), directive="benchmark-chart")
    cell, *sentences = sorted(found[Change.VERDICT], key=lambda one: len(one.details))
    assert cell.message.startswith("load[small, cached][Speedup]: better → within the noise")
    assert [len(one.details) for one in sentences] == [2, 2]
    assert "a chart or diagram is drawn differently" in [x.message for x in found[Change.CHANGED]]


def test_a_row_that_is_gone(tmp_path):
    [lost] = rerun(tmp_path, runs(large_cached=0))[Change.LOST_TABLE]
    assert lost.message == "the row large, cached of load"


def test_a_claim_that_turns_false_is_listed_first(tmp_path):
    claims = (
        "It {claim}`always helps if load[cached][Speedup][min] > 1`.\n\n"
        "It {claim}`can halve the time if load[cached][Speedup][max] >= 2`.\n"
    )
    before = {"index.md": PAGE % ("benchmark", "speedup", "speedup"), "load.csv": runs()}
    before["other.md"] = f"# Other\n\n{claims}"
    found = differences(tmp_path, before, {"load.csv": runs(small_cached=150)})
    [claim] = [one for one in found if one.path.name == "other.md"]
    assert (claim.kind, claim.line) == (next(iter(Change)), 3)
    assert claim.message == '"always helps" is now false'
