"""Whatever the old generator withheld stays withheld, and all else is still served."""

import os
import re
import shutil
import subprocess

import pytest

from benchpost.importer import plan
from benchpost.util.problems import InputError
from tests.importer import private_sites
from tests.importer.private_sites import FUTURE, PAST, dated, titled
from tests.importer.sources import build_import, page, write

SITES = ("HUGO", "JEKYLL", "MKDOCS", "MKDOCS_LANGUAGES", "DOCUSAURUS", "ABLOG")
COMMANDS = {
    "HUGO": "hugo",
    "JEKYLL": "jekyll build",
    "MKDOCS": "mkdocs build",
    "MKDOCS_LANGUAGES": "mkdocs build",
}
HUGO = 'baseURL = "https://old.example/"\n'


def docusaurus(options):
    return f"export default {{presets: [['classic', {{docs: {{{options}}}}}]]}}"


def markers(texts, kinds="SHOWN|DOUBTFUL|HIDDEN"):
    return {found.lower() for text in texts for found in re.findall(f"(?i)(?:{kinds})[a-z]+", text)}


def markers_served(folder, planted):
    paths = list(folder.rglob("*"))
    texts = [path.read_text("latin-1") for path in paths if path.is_file()]
    return markers([*texts, *(str(path.relative_to(folder)) for path in paths)]) & planted


@pytest.fixture(scope="module", params=SITES)
def moved(request, tmp_path_factory):
    files = getattr(private_sites, request.param)
    return files, *build_import(tmp_path_factory.mktemp("moved"), files)


def test_the_new_site_serves_what_was_shown_and_nothing_else(moved):
    files, _, build = moved
    served = markers_served(build.out, markers(files.values()))
    assert served == markers(files.values(), "SHOWN")


def test_the_report_names_each_file_with_something_withheld(moved):
    files, planned, _ = moved
    lines = planned.texts[plan.REPORT].splitlines() if planned.notes else []
    named = re.findall(r"([^\s:]+):\d+", " ".join(one for one in lines if ": withheld: " in one))
    private = [name for name, text in files.items() if markers([text], "HIDDEN|DOUBTFUL")]
    # These were never part of the old site, or never had an address.
    unnamed = {"docs/next/raw.csv", "i18n/de/docusaurus-plugin-content-docs"}
    assert [name for name in private if not name.startswith((*named, *unnamed))] == []


@pytest.mark.e2e
@pytest.mark.parametrize("name", COMMANDS)
def test_the_generator_itself_serves_what_the_markers_say(tmp_path, name):
    command = [*COMMANDS[name].split(), "-d", tmp_path / "out"]
    if not shutil.which(command[0]):
        pytest.skip(f"install {command[0]} to compare with it")
    files = getattr(private_sites, name)
    environment = os.environ | {"JEKYLL_ENV": "production"}
    source = write(tmp_path / "old", files)
    run = subprocess.run(command, cwd=source, env=environment, capture_output=True, text=True)
    if missing := re.search("plugin is not installed|Unrecognised theme", run.stderr):
        pytest.skip(f"MkDocs says: {missing[0]}")
    assert run.returncode == 0, run.stderr
    served = markers_served(tmp_path / "out", markers(files.values()))
    assert served == markers(files.values(), "SHOWN|DOUBTFUL")


@pytest.mark.parametrize(
    ("setting", "fields", "reason"),
    [
        ("", {"published": "false"}, "it was one before"),
        ("", {"publishDate": "Spring 2999"}, "may be still to come"),
        ("buildDrafts = true", {"draft": "true"}, "although the old site served it"),
        ('disableKinds = ["page"]', {}, "disableKinds"),
        ("buildFuture = true", {"date": FUTURE}, ""),
        ("buildExpired = true", {"expiryDate": PAST}, ""),
        (
            "cascade = {draft = true, target.sites.matrix.languages = ['en']}",
            {},
            "it was one before",
        ),
        ("cascade = {draft = true, target.sites.matrix.languages = ['! en']}", {}, ""),
    ],
)
def test_hugos_settings_decide_what_is_withheld(imported, setting, fields, reason):
    result = imported({"hugo.toml": HUGO + setting, "content/a.md": titled("Text.", **fields)})
    notes = [note for note in result.notes if note.startswith("content/a.md:1: withheld: ")]
    assert result.pages["a.md"].is_draft == bool(reason)
    assert [reason in note for note in notes] == [True] * bool(reason)


def test_a_future_post_stays_scheduled_and_a_future_expiry_is_reported(imported):
    later, expiring = dated("Text.", date=FUTURE), dated("Text.", expiryDate=FUTURE)
    result = imported(
        {"hugo.toml": HUGO, "content/posts/a.md": later, "content/posts/b.md": expiring}
    )
    assert not result.pages["blogs/a.md"].is_draft
    report = "\n".join(result.notes)
    assert f"a.md:1: withheld: scheduled: the first build from {FUTURE}" in report
    assert f"b.md:1: date: Hugo would have withdrawn it on {FUTURE}" in report


def test_a_draft_that_cannot_be_read_is_not_copied(imported):
    result = imported({"_drafts/a.md": "---\ntitle: Café\n---\n".encode("latin-1")})
    assert list(result.pages) == ["index.md"]


def test_a_page_behind_a_password_is_withheld(imported):
    files = {"docs/a.md": page(password="x"), "docs/b.md": page()}
    result = imported({"mkdocs.yml": "plugins: [encryptcontent]", **files})
    assert [result.pages[name].is_draft for name in ("a.md", "b.md")] == [True, False]


@pytest.mark.parametrize(
    "files",
    [
        {"mkdocs.yml": "exclude_docs: '!'", "docs/a.md": ""},
        {"hugo.toml": HUGO + f"cascade.target.path = '{'{a,b}' * 30}'", "content/a.md": ""},
        {
            "docusaurus.config.js": docusaurus(f"exclude: ['{'{a,b}' * 30}']"),
            "docs/a.md": "",
        },
    ],
)
def test_a_pattern_that_cannot_be_used_stops_the_import(imported, files):
    with pytest.raises(InputError, match="a pattern that decides what is published"):
        imported(files)


@pytest.mark.parametrize(
    "files",
    [
        {"index.md": titled("Secret.", published="false")},
        {"conf.py": "extensions = ['ablog']", "index.rst": ":draft: true\n\nSecret.\n"},
        {
            "docusaurus.config.js": docusaurus("routeBasePath: '/'"),
            "sidebars.js": "export default {main: ['a']}",
            "docs/a.md": titled("Secret.", slug="/", draft="true"),
        },
    ],
)
def test_a_new_home_page_replaces_a_draft(imported, files):
    result = imported(files)
    assert not result.pages["index.md"].is_draft
    assert [one.is_draft for one in result.site.pages if "Secret" in one.body] == [True]


def test_unpublished_news_stays_out(imported):
    news = f"- {{date: {PAST}, text: Open}}\n- {{date: {PAST}, text: Next, published: false}}"
    assert "Next" not in imported({"_data/news.yml": news}).site.texts["news.yml"]
