import json
import shutil
from urllib.parse import unquote

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from benchpost.cli import main
from tests.importer import themes
from tests.importer.sources import page, write
from tests.sites import CORPUS, needs_corpus


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def snapshot(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


def landing(out, url):
    """The file that a reader ends at, from the output folder."""
    path = out / url.lstrip("/")
    path = path / "index.html" if path.is_dir() else path
    if b"This page has moved" not in path.read_bytes():
        return path.relative_to(out).as_posix()
    href = BeautifulSoup(path.read_bytes(), "html.parser").a["href"]
    return (
        href
        if "://" in href
        else (path.parent / unquote(href)).resolve().relative_to(out).as_posix()
    )


OLD_URLS = {
    "minima": {
        "/jekyll/update/2020/01/05/hello.html": "blogs/2020-01-05-hello.html",
        "/jekyll/update/2020/01/06/hello.html": "blogs/2020-01-05-hello.html",
        "/about/": "about.html",
        "/assets/talk.pdf": "assets/talk.pdf",
        "/feed.xml": "feed.xml",
    },
    "minimal-mistakes": {
        "/edge case/one/": "blogs/2021-03-04-one.html",
        "/two/": "https://example.net/two",
        "/quick/": "docs/01-start.html",
        "/year-archive/": "blogs/index.html",
        "/page2/": "blogs/index.html",
    },
    "chirpy": {
        "/posts/Text_and_Type/": "blogs/2019-08-08-Text_and_Type.html",
        "/about/": "tabs/about.html",
        "/tags/typography/": "blogs/tags/typography.html",
    },
    "just-the-docs": {"/docs/ui": "docs/ui/index.html", "/docs/setup/": "docs/setup.html"},
}


@pytest.mark.parametrize("theme", themes.ALL)
def test_a_themes_site_builds_cleanly_and_its_old_addresses_answer(site, tmp_path, theme):
    source = write(tmp_path / "old", themes.ALL[theme])
    before = snapshot(source)
    shutil.rmtree(site.src)
    assert run("import", source, site.src).exit_code == 0
    assert snapshot(source) == before
    build = site.build()
    assert build.warnings == []
    assert {url: landing(build.out, url) for url in OLD_URLS[theme]} == OLD_URLS[theme]
    assert not any(b"Unfinished" in content for content in build.files().values())


def test_wrong_calls_write_nothing(tmp_path):
    source = write(tmp_path / "old", {"_config.yml": ""})
    full = write(tmp_path / "full", {".keep": ""})
    before = snapshot(tmp_path)
    for arguments, said in [
        ((source, full), "is not empty"),
        ((source, source / "new"), "is inside SRC"),
        ((full, tmp_path / "new"), "has no _config.yml"),
    ]:
        result = run("import", *arguments)
        assert (result.exit_code, said in result.stderr) == (2, True)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("config", "said"),
    [("a: 1\nb: c: d", "_config.yml:2: "), ("- a", "no settings"), ("source: ..", "no folder")],
)
def test_a_broken_config_is_located(tmp_path, config, said):
    result = run("import", write(tmp_path / "old", {"_config.yml": config}), tmp_path / "new")
    assert (result.exit_code, said in result.stderr) == (1, True)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("exists", [True, False])
def test_a_failure_while_writing_leaves_nothing(tmp_path, monkeypatch, exists):
    source = write(tmp_path / "old", themes.MINIMA)
    if exists:
        (tmp_path / "a/new").mkdir(parents=True)
    before = snapshot(tmp_path)

    def fail(page):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("benchpost.importer.output.page_text", fail)
    assert run("import", source, tmp_path / "a/new").exit_code == 1
    assert snapshot(tmp_path) == before


def test_what_cannot_be_read_is_copied_and_reported(tmp_path):
    files = {"a.md": page(title="x: y: z").encode(), "b.md": b"---\n---\ncaf\xe9"}
    (dest := tmp_path / "new").mkdir()
    result = run("import", write(tmp_path / "old", {"_config.yml": "", **files}), dest)
    assert {name: (dest / name).read_bytes() for name in files} == files
    report = (dest / "import-report.txt").read_text()
    assert [line.split(": ")[0] for line in report.splitlines()] == ["a.md:2", "b.md:3"]
    assert report in result.stdout


@needs_corpus
def test_the_corpus_imports_and_its_known_faults_are_named(tmp_path, monkeypatch):
    assert run("import", CORPUS, tmp_path / "new").exit_code == 0
    monkeypatch.chdir(tmp_path / "new")
    problems = json.loads(run("check", "--format", "json").stdout)["problems"]
    found = [(problem["kind"], problem["path"]) for problem in problems]
    assert sum(kind == "invalid_code" for kind, _ in found) == 18
    assert set(found) >= {
        ("caption", "blogs/2020-09-09-onebit-adam-blog-post.md"),
        ("caption", "blogs/2021-05-05-inference-kernel-optimization.md"),
        ("caption", "tutorials/megatron.md"),
        ("fragment", "blogs/deepspeed-chat/chinese/README.md"),
        ("fragment", "blogs/deepspeed-superoffload/README_cn.md"),
        ("link_syntax", "blogs/deepspeed-ucp/README.md"),
        ("link_syntax", "blogs/deepspeed-ulysses/README.md"),
        ("front_matter", "blogs/2023-09-12-ZeRO-Inference.md"),
    }
    assert not {kind for kind, _ in found} & {"image", "variable", "liquid", "math", "redirect"}
