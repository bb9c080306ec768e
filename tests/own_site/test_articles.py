"""The training articles: their data, their configs and the claims of their prose."""

import csv
import json
import re
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from scipy.stats import ttest_ind

from tests.own_site.articles import blocks, source
from tests.sites import CORPUS, ROOT, needs_corpus

TRAINING = ["tutorials/zero", "tutorials/zero-offload"]
TRAINING += ["blogs/core-binding", "blogs/pipeline-parallelism"]
ARTICLES = [*TRAINING, "blogs/fp6", "blogs/fp6.zh"]
CONFIGS = {b.path: b.text for page in TRAINING for b in blocks(page) if b.language == "json"}
SVG = "{http://www.w3.org/2000/svg}"


def table(path):
    """A data file, as ``{row: {column: number}}``."""
    header, *rows = csv.reader((ROOT / path).read_text("utf-8").splitlines())
    return {name: dict(zip(header[1:], map(float, rest), strict=True)) for name, *rest in rows}


def model_state(billions, gpus, stage):
    """GB of weights, gradients and optimizer state on one GPU."""
    first_split_at = ((2, 3), (2, 2), (12, 1))
    return [billions * size / (gpus if stage >= first else 1) for size, first in first_split_at]


def bubble(stages, micro_batches):
    return 100 * (stages - 1) / (micro_batches + stages - 1)


def test_zero_tables_follow_from_the_formula():
    parts = {name: list(row.values()) for name, row in table("tutorials/zero/parts.csv").items()}
    assert parts == {f"Stage {stage}": model_state(1.5, 8, stage) for stage in range(4)}
    assert table("tutorials/zero/scaling.csv") == {
        str(2**n): {f"Stage {stage} [GB]": sum(model_state(7, 2**n, stage)) for stage in range(4)}
        for n in range(7)
    }


def test_pipeline_tables_follow_from_the_formulas():
    assert table("blogs/pipeline-parallelism/bubble.csv") == {
        str(2**n): {f"{p} stages [%]": round(bubble(p, 2**n), 4) for p in (2, 4, 8, 16)}
        for n in range(8)
    }
    assert table("blogs/pipeline-parallelism/traffic.csv") == {
        str(batch): {
            "Data parallel [GB]": 4 * 1.5 * 7 / 8,
            "Pipeline [GB]": round(4 * batch * 1024 * 1600 / 1e9, 6),
            "Bubble [%]": round(bubble(8, batch), 4),
        }
        for batch in (16, 64, 256, 1024)
    }


def test_the_drawn_schedule_can_run_and_has_the_formulas_bubble():
    drawn = {}
    for group in ElementTree.parse(ROOT / "blogs/pipeline-parallelism/schedule.svg").iter(
        f"{SVG}g"
    ):
        box, number = group
        drawn[group.get("class"), int(box.get("y")), int(number.text)] = int(box.get("x"))
    stages = sorted({stage for _, stage, _ in drawn})
    for number in range(1, 7):
        way = [("forward", s) for s in stages] + [("backward", s) for s in reversed(stages)]
        assert all(drawn[*a, number] < drawn[*b, number] for a, b in pairwise(way))
    busy = {(stage, slot) for (_, stage, _), slot in drawn.items()}
    assert len(busy) == len(drawn)
    idle = 1 - len(busy) / (len(stages) * len(set(drawn.values())))
    assert 100 * idle == pytest.approx(bubble(4, 6))


@pytest.mark.parametrize(
    ("one", "other", "is_shown"),
    [
        ("Offload + flag", "Offload", False),
        ("ZenFlow new", "ZenFlow old", False),
        ("ZenFlow flag only", "ZenFlow old", True),
        ("ZenFlow new + flag", "ZenFlow new", True),
        ("ZenFlow new + flag", "ZenFlow flag only", True),
    ],
)
def test_the_verdicts_on_core_binding(one, other, is_shown):
    runs = table("blogs/core-binding/runs.csv")
    result = ttest_ind(list(runs[one].values()), list(runs[other].values()), equal_var=False)
    assert (result.pvalue < 0.05) == is_shown


def test_the_offload_estimate_uses_the_measured_step_times():
    times = dict(re.findall(r"\| (\w[\w +]*?) +\| (\d+) ms", source("blogs/core-binding")))
    alone, offloaded = times["No offload"], times["Offload + flag"]
    formula = f'{alone} * "Micro-batches" / ({alone} * "Micro-batches" + {offloaded} - {alone})'
    assert formula in source("tutorials/zero-offload")


@needs_corpus
def test_the_runs_are_the_published_ones():
    study = (CORPUS / "blogs/zenflow-corebinding/README.md").read_text("utf-8")
    rows = re.findall(r"\| ([\d.]+)ms \| ([\d.]+)ms \| ([\d.]+)ms \|", study)
    ours = [list(row.values()) for row in table("blogs/core-binding/runs.csv").values()]
    assert ours == [list(map(float, row)) for row in rows]


def test_every_config_is_json_and_is_the_file_that_a_command_names():
    for text in CONFIGS.values():
        assert json.loads(text)["train_micro_batch_size_per_gpu"]
    commands = "".join(b.text for page in TRAINING for b in blocks(page) if b.language == "sh")
    launched = set(re.findall(r"\S+\.json", commands))
    assert launched
    assert launched <= set(CONFIGS)


def keys(config, parents=()):
    for key, value in config.items():
        yield (*parents, key)
        if isinstance(value, dict):
            yield from keys(value, (*parents, key))


def undocumented(config):
    """The keys that DeepSpeed's reference does not give in the section of their parent."""
    reference = (CORPUS / "docs/_pages/config-json.md").read_text("utf-8")
    sections = dict(part.split("\n", 1) for part in reference.split("\n### ")[1:])
    zenflow = (CORPUS / "docs/_tutorials/zenflow.md").read_text("utf-8")
    under = {
        "bf16": sections["BFLOAT16 training options"],
        "optimizer": sections["Optimizer Parameters"],
        "params": sections["Optimizer Parameters"],
        "zero_optimization": sections["ZeRO Optimizations for FP16 Training"] + zenflow,
        "offload_param": sections["Parameter offloading"],
        "offload_optimizer": sections["Optimizer offloading"],
        "zenflow": zenflow,
    }
    return [
        key
        for *parents, key in keys(config)
        if not re.search(rf'\*\*{key}\*\*|"{key}" ?:', under[parents[-1]] if parents else reference)
    ]


@needs_corpus
@pytest.mark.parametrize("name", CONFIGS)
def test_configs_use_documented_keys(name):
    assert undocumented(json.loads(CONFIGS[name])) == []


@needs_corpus
def test_a_mistyped_or_misplaced_key_is_not_documented():
    assert undocumented({"bf16": {"enable": True, "stage": 2}}) == ["enable", "stage"]


@needs_corpus
@pytest.mark.parametrize("path", [*(f"{page}.md" for page in ARTICLES), "news.yml"])
def test_links_into_deepspeeds_repository_name_its_files(path):
    text = (ROOT / path).read_text("utf-8")
    linked = re.findall(r"github\.com/deepspeedai/DeepSpeed/blob/master/([^\s)]+)", text)
    assert linked
    assert [name for name in linked if not (CORPUS / name).is_file()] == []


@pytest.mark.parametrize("page", ARTICLES)
def test_each_article_says_whose_work_it_reports(page):
    opening = " ".join(source(page).split("\n## ")[0].split())
    assert "https://github.com/deepspeedai/DeepSpeed/" in opening
    assert re.search("This site is not DeepSpeed's|本站不是 DeepSpeed", opening)


def test_the_translation_is_labelled_and_keeps_up_with_its_original():
    def outline(page):
        """Headings, directives, data files, formulas, links and the table of each quote."""
        pattern = r"^## |^:::\{bench[\w-]+\}|^```\{\w+\}|^:data: .*|\$[^$]+\$|https://[^\s)]+"
        return re.findall(rf"{pattern}|\{{bench\}}`[^[]+", source(page), re.MULTILINE)

    assert "model-translated" in source("blogs/fp6.zh")
    assert outline("blogs/fp6.zh") == outline("blogs/fp6")
