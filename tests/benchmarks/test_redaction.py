"""Private text in result files, and downloads of tables that are left out."""

import json

import pytest

from benchpost.benchmarks.model import Cell, Column, Table
from benchpost.benchmarks.read.redaction import redact


def public(*texts):
    table = redact(Table((Column("Name", tuple(map(Cell, texts))),)))
    return [cell.text for cell in table.columns[0].cells]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("/home/ann/models/a", "~/models/a"),
        ("run --model=/nfs/home/ann/a -I/Users/ann/b", "run --model=~1/a -I~2/b"),
        (r"C:\Users\Ann Lee\bench.exe", r"~\bench.exe"),
        ("file:///root/a /users/ann/b", "file://~1/a ~2/b"),
        ("__home__ann__ckpt", "~__ckpt"),
        ("KEY=abc OMP_NUM_THREADS=8 GPUS=0,1 run", "KEY=… OMP_NUM_THREADS=8 GPUS=0,1 run"),
        ("PIN=12345678 DIR=/home/ann/x run", "PIN=… DIR=… run"),
        ("A_B='a b' C_D=$(cat key) run", "A_B=… C_D=… run"),
        ("cd a && n=1 http_proxy=u:p@h curl x", "cd a && n=1 http_proxy=… curl x"),
        ('docker run -e "KEY=a b" --env=ID=c image', 'docker run -e "KEY=…" --env=ID=… image'),
        ("srun --export=ALL,KEY=abc run", "srun --export=ALL,KEY=… run"),
        ('$env:key="abc"; run', "$env:key=…; run"),
    ],
)
def test_private_text_is_hidden(text, expected):
    assert public(text) == [expected]


@pytest.mark.parametrize(
    "text",
    [
        "Join/kind=fast",
        "dtype=bf16 mode=eager",
        "dd if=a of=b",
        "https://example.org/home/a",
        "N=x",
    ],
)
def test_other_text_stays(text):
    assert public(text) == [text]


def test_rows_that_differ_only_in_hidden_text_stay_apart():
    assert public("KEY=a x", "KEY=b x", "KEY=a y") == ["KEY=…1 x", "KEY=…2 x", "KEY=…1 y"]


def test_no_output_holds_private_text_or_the_csv_of_a_table_that_is_left_out(site):
    results = [
        {"command": f"TOKEN=SECRET{n} /home/SECRET/run", "mean": n, "stddev": 0.1} for n in (1, 2)
    ]
    page = """
        # Home

        ```{benchmark} Shown
        :name: shown
        :data: r.json
        :baseline: TOKEN=*2 *
        :compare: speedup
        :chart: bar
        ```

        ````{only} internal
        ```{benchmark} Left out
        :data: r.json
        ```
        ````
    """
    build = site.write({"index.md": page, "r.json": json.dumps({"results": results})}).build()
    assert build.warnings == []
    assert "Baseline: TOKEN=…2 ~/run." in build.body().text
    assert "hid the value of TOKEN in r.json" in build.log
    for each in (build, site.build()):
        assert [name for name in each.files() if name.endswith(".csv")] == [
            "_downloads/benchmarks/index/shown.csv"
        ]
    written = (path for path in (site.root / "build").rglob("*") if path.is_file())
    assert [path.name for path in written if b"SECRET" in path.read_bytes()] == []
