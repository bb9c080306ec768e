import re
import subprocess
import sys

import pytest

pytestmark = pytest.mark.e2e


def build(*arguments):
    command = [sys.executable, "-m", "benchpost", "build", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_warnings_fail_only_a_strict_build_and_do_so_every_time(site):
    site.write({"index.md": "# Home\n\n[dead](nowhere.md)\n"})
    results = [build(site.src), build(site.src, "--strict"), build(site.src, "-W", "-j", "2")]
    assert [result.returncode for result in results] == [0, 1, 1]
    assert len({result.stderr for result in results}) == 1
    assert "index.md:3: WARNING" in results[0].stderr


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"conf.py": "project = 'x'\nextensions = [\n"}, "conf.py:2: "),
        ({"conf.py": "project = 'x'\n\nproject = nothing\n"}, "conf.py:3: "),
        ({"index.md": None}, "no home page; write index.md"),
    ],
)
def test_a_site_that_cannot_be_built_gives_no_traceback(site, files, words):
    result = build(site.write(files).src)
    assert result.returncode == 1
    assert words in result.stderr
    assert "Traceback" not in result.stderr


def test_a_folder_that_is_no_site_is_a_wrong_call(tmp_path):
    result = build(tmp_path)
    assert result.returncode == 2
    assert "benchpost init" in result.stderr


def test_the_output_is_brief_unless_more_is_asked_for(site):
    site.write({"index.md": "# Home\n\n[dead](nowhere.md)\n", "a.md": "---\ndraft: true\n---\n"})
    withheld, summary = build(site.src).stdout.splitlines()
    assert withheld == "a.md is withheld: it is a draft"
    assert re.fullmatch(r"Built 1 page into \S+html in [\d.]+ s, with 1 warning\.", summary)
    assert "updating environment" in build(site.src, "-v").stdout
    assert build(site.src, "--strict").stdout.endswith("The build failed, with 1 warning.\n")
