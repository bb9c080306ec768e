import json

import pytest
from click.testing import CliRunner

from benchpost.cli import main
from tests.sites import picture


@pytest.fixture
def check(site, monkeypatch):
    monkeypatch.chdir(site.src)
    return lambda *options: CliRunner().invoke(main, ["check", *options], catch_exceptions=False)


def test_advice_does_not_fail_and_nothing_is_written(site, check):
    site.write({"index.md": "# Home\n\n![](a.png)\n", "a.png": picture()})
    result = check()
    assert result.exit_code == 0
    assert result.stdout.startswith('index.md:3: alt_text: "a.png" has no alternative text; ')
    assert sorted(path.name for path in site.src.iterdir()) == ["a.png", "conf.py", "index.md"]


def test_json_is_all_that_is_printed(site, check):
    site.write({"conf.py": 'print("noise")\nextensions = ["benchpost"]'})
    site.write({"index.md": "# Home\n\n[x](gone.md)\n"})
    result = check("--format", "json")
    content = json.loads(result.stdout)
    assert (result.exit_code, content["version"]) == (1, 1)
    [problem] = content["problems"]
    assert problem.keys() == {"path", "line", "kind", "message", "remedy", "advice"}
    assert (problem["path"], problem["line"], problem["kind"]) == ("index.md", 3, "link")


def test_a_kind_can_be_turned_off_for_the_site(site, check):
    site.configure(suppress_warnings=["benchpost.invalid_code", "toc"])
    site.write({"index.md": "[On](stray.md)"})
    site.write({"stray.md": '# Stray\n\n```json\n{"a" 1}\n```\n\n[x](gone.md)\n'})
    assert [line.split(": ")[1] for line in check().stdout.splitlines()] == ["link"]


def test_a_cached_build_changes_nothing(site, check):
    site.write({"index.md": "(x)=\n# Home\n\n[x](gone.md)\n", "z.md": "(x)=\n# Z\n"})
    CliRunner().invoke(main, ["build"])
    assert (site.src / "_build/doctrees").is_dir()
    site.write({"index.md": "# Home\n\n[x](gone.md)\n"})  # The label in z.md is now unique.
    kinds = [line.split(": ")[:2] for line in check().stdout.splitlines()]
    assert kinds == [["index.md:3", "link"], ["z.md:1", "unlinked"]]


def test_with_a_baseline_only_new_problems_fail(site, check):
    site.write({"index.md": "# Home\n\n[x](gone.md)\n\n[y](fixed.md)\n"})
    assert check("--update-baseline").exit_code == 0
    site.write({"index.md": "# Home\n\nNew: [x](gone.md)\n\n[x](gone.md)\n"})
    result = check()
    assert (result.exit_code, result.stdout.split(": ")[0]) == (1, "index.md:3")
    assert "1 new problem; 1 known in check-baseline.json; 1 fixed" in result.stderr
    assert len(check("--no-baseline").stdout.splitlines()) == 2


@pytest.mark.parametrize(
    ("content", "said"),
    [('{"version": 2}', "upgrade"), ("{\n<<<<<<<", "json:2: "), ("[]", "not a baseline")],
)
def test_an_unusable_baseline_is_an_error(site, check, content, said):
    site.write({"check-baseline.json": content})
    result = check()
    assert (result.exit_code, said in result.stderr) == (1, True)


def test_a_missing_baseline_is_a_wrong_call(check):
    assert check("--baseline", "none.json").exit_code == 2


def test_a_broken_conf_py_is_located(site, check):
    site.write({"conf.py": 'project = "x"\nextensions = nonesuch\n'})
    result = check()
    assert result.exit_code == 1
    assert "conf.py:2: setting: " in result.stderr
    assert "Traceback" not in result.stderr
