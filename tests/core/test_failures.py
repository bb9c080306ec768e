"""A bad setting, a full disk or a fault in a handler gives one located message."""

import errno
import json
import os
import subprocess
import sys

import pytest
from sphinx.errors import ExtensionError

from benchpost.core.session import sphinx_session
from benchpost.serve.builds import notice_from_error
from benchpost.util.problems import InputError, Kind, Problem

HEAD = 'extensions = ["benchpost"]\n'
UNUSABLE = [
    "templates_path = None",
    "exclude_patterns = 'secret.md'",
    "html_theme_options = []",
    "html_baseurl = 'example.org'",
    "suppress_warnings = None",
    "html_static_path = [None]",
    "html_css_files = 'a.css'",
    "copyright = 2025",
    "toc_object_entries_show_parents = 3",
    "benchpost_feed_length = '3'",
]


def handler(statement):
    return f"""{HEAD}
def fail(app):
    import errno
    from benchpost.util.problems import InputError, Kind, Problem
    {statement}

def setup(app):
    from benchpost.core import pipeline
    pipeline.PATCH_BUILDER.connect(app, fail)
"""


def failure(site, conf):
    with pytest.raises((InputError, OSError)) as caught, sphinx_session(site.src):
        site.write({"conf.py": conf}).build()
    return caught.value


def test_each_unusable_setting_names_itself_and_its_line(site):
    build = site.write({"conf.py": HEAD + "\n".join(UNUSABLE), "secret.md": "# Secret"}).build()
    expected = [
        f"conf.py:{line}: WARNING: {setting.replace(' = ', ' is ')}"
        for line, setting in enumerate(UNUSABLE, 2)
    ]
    assert sorted(warning.split(";")[0] for warning in build.warnings) == sorted(expected)
    assert "secret.html" not in build.files()


def test_the_line_is_that_of_the_last_assignment(site):
    conf = HEAD + "html_baseurl = ''\nif True:\n    html_baseurl: str = 3\n"
    (warning,) = site.write({"conf.py": conf}).build("dummy").warnings
    assert warning.startswith("conf.py:4: WARNING: html_baseurl is 3; make it a full address")


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("extensions = None", "NoneType"),
        ("extensions = ['absent']", "No module named 'absent'"),
        ("html_theme = 'absent'", "no theme named 'absent'"),
        ("source_suffix = 3", "source_suffix"),
        ("language = 3", "int"),
        ("pygments_style = 'absent'", "pygments.styles.absent"),
        ("html_sidebars = {'**': ['absent.html']}", "absent.html"),
    ],
)
def test_a_setting_that_stops_the_build_gives_its_cause_and_no_traceback(site, setting, words):
    problem = failure(site, HEAD + setting).problem
    assert problem.path.name == "conf.py"
    assert words in problem.message
    assert "sphinx-build -T" in problem.remedy


def test_a_fault_in_the_sites_own_handler_is_located(site):
    problem = failure(site, handler("1 / 0")).problem
    assert (problem.line, problem.message) == (6, "ZeroDivisionError: division by zero")


def test_a_problem_raised_in_a_handler_is_itself(site):
    conf = handler("raise InputError(Problem(Kind.LINK, 'it is wrong', 'mend it'))")
    assert failure(site, conf).problem == Problem(Kind.LINK, "it is wrong", "mend it")
    with pytest.raises(ExtensionError, match=r"^link: it is wrong; mend it$"):
        site.build()


def test_a_full_disk_says_so(site):
    error = failure(site, handler("raise OSError(errno.ENOSPC, 'No space', 'a.html')"))
    assert error.errno == errno.ENOSPC
    assert notice_from_error(error, site.src).text.startswith("a.html: the disk is full")


@pytest.mark.e2e
@pytest.mark.parametrize("form", ["text", "json"])
def test_a_console_that_is_not_utf8(site, form):
    site.write({"index.md": "# Home\n\n[A post](速é.md)\n"})
    command = [sys.executable, "-m", "benchpost", "check", site.src, "--format", form]
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    result = subprocess.run(command, capture_output=True, env=environment, check=False)
    assert (result.returncode, result.stderr.strip()) == (1, b"1 problem.")
    if form == "json":
        assert "速é.md" in json.loads(result.stdout)["problems"][0]["message"]
    else:
        assert "\\u901fé.md" in result.stdout.decode("cp1252")
