import errno
import json
import os
import shutil
from pathlib import Path

import pytest
from sphinx.errors import ExtensionError
from sphinx.util.console import strip_escape_sequences

from benchpost.core.ledger import digests, manifest
from tests.sites import picture

ORPHAN = "---\norphan: true\n---\n# Page\n\n![A](a.png)\n"


def test_a_deleted_page_leaves_nothing_behind(site):
    before = site.build().files().keys()
    site.write({"old/page.md": ORPHAN, "old/a.png": picture()})
    assert {"old/page.html", "_images/a.png"} <= site.build().files().keys()
    build = site.write({"old/page.md": None}).build()
    assert build.files().keys() == before
    assert not (build.out / "old").exists()


def test_files_that_others_put_in_the_output_stay(site):
    (site.build().out / "CNAME").write_text("example.org")
    assert site.build().text("CNAME") == "example.org"


def test_pictures_of_one_name_are_named_as_in_a_clean_build(site):
    site.write({"z/page.md": ORPHAN, "z/a.png": picture(colour="red")}).build()
    site.write({"b/page.md": ORPHAN, "b/a.png": picture(colour="blue")})
    incremental, clean = site.build(), site.build(into="clean")
    assert incremental.files().keys() == clean.files().keys()
    for name in ("b", "z"):
        source = incremental.body(f"{name}/page").img["src"]
        assert source == clean.body(f"{name}/page").img["src"]
        shown = (incremental.out / name / source).read_bytes()
        assert shown == (site.src / name / "a.png").read_bytes()


POST = "---\ndate: 2024-01-02\ntags: [{word}]\nredirect_from: /old-{word}/\n{more}---\n# {word}\n"
USES_FILES = """
# Home

![A](a.png)

```{include} part.txt
```

```{benchmark} Times
:data: r.csv
```
"""
INPUTS = {"index.md": USES_FILES, "a.png": picture(), "part.txt": "old", "r.csv": "K,Time\nA,111 s"}


def rewritten(site):
    """The pages that a build reads, and those that it writes."""
    log = site.build().log
    return [
        f"{verb}... [" in strip_escape_sequences(log)
        for verb in ("reading sources", "writing output")
    ]


def test_a_changed_file_is_seen_whatever_its_date_and_size(site, monkeypatch):
    monkeypatch.setattr(digests, "_CLOCK_TICK_NANOSECONDS", 0)  # Trust every stamp at once.
    site.write(INPUTS).build()
    for name, content in {
        "r.csv": b"K,Time\nA,987 s",
        "part.txt": b"new",
        "index.md": USES_FILES.replace("Home", "Hone").lstrip().encode(),
    }.items():
        before = (site.src / name).stat()
        (site.src / name).write_bytes(content)
        os.utime(site.src / name, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert rewritten(site) == [True, True], name
    assert {"987", "new", "Hone"} <= set(site.build().body().stripped_strings)


def test_a_cache_restored_onto_a_fresh_clone_is_warm(site):
    site.configure(html_static_path=["_static"], templates_path=["_templates"])
    site.write({**INPUTS, "_static/a.css": "a {}", "_templates/a.html": ""})
    expected = site.build().files()
    for folder in (site.root / "build", site.src):
        shutil.copytree(folder, site.root / "copy", copy_function=shutil.copyfile)
        shutil.rmtree(folder)
        (site.root / "copy").rename(folder)
    assert rewritten(site) == [False, False]
    shutil.rmtree(site.root / "build/html")
    assert rewritten(site) == [False, True]
    assert site.build().files() == expected


def test_an_output_from_another_build_is_put_right(site):
    site.configure(html_baseurl="https://example.org/").write(INPUTS)
    site.write({"blogs/a.md": POST.format(word="first", more="")})
    shutil.copytree(site.build().out, site.root / "older")
    site.write({"blogs/a.md": POST.format(word="second", more=""), "a.png": picture(colour="red")})
    build = site.build()
    expected = build.files()
    shutil.rmtree(build.out)
    (site.root / "older").rename(build.out)
    assert site.build().files() == expected


def test_a_file_that_is_saved_while_its_page_is_read_counts_as_changed(site):
    conf = """
        extensions = ["benchpost"]
        def setup(app):
            app.connect("doctree-read", lambda *_: (app.srcdir / "part.txt").write_text("new"))
    """
    assert "old" in site.write({**INPUTS, "conf.py": conf}).build().body().stripped_strings
    assert "new" in site.build().body().stripped_strings


def test_a_withdrawn_post_goes_without_the_cache(site):
    site.configure(html_baseurl="https://example.org/", html_static_path=["_static"])
    site.write({f"blogs/{word}.md": POST.format(word=word, more="") for word in ("kept", "secret")})
    out = site.write({"_static/secret.css": "", "_static/a.css": ""}).build().out
    theirs = {"CNAME": b"example.org", "mine.html": b"<p>", "_static/mine.js": b";"}
    theirs |= {f"v1/{name}": (out / name).read_bytes() for name in ("index.html", "objects.inv")}
    (out / "v1").mkdir()
    for name, content in theirs.items():
        (out / name).write_bytes(content)
    shutil.rmtree(site.root / "build/doctrees")
    site.write({"blogs/secret.md": POST.format(word="secret", more="draft: true\n")})
    build = site.write({"_static/secret.css": None}).build()
    assert build.warnings == []
    assert build.files() == site.build(into="clean").files() | theirs
    assert {name for name, data in build.files().items() if b"secret" in data} <= theirs.keys()
    assert str(site.root) not in build.text(manifest.NAME)


def test_without_a_manifest_nothing_is_deleted_and_leftovers_stop_the_build(site):
    out = site.write({"page.md": ORPHAN, "a.png": picture()}).build().out
    (out / "_static/mine.css").write_text("mine")
    (out / manifest.NAME).unlink()
    assert site.build().warnings == []  # Its pages and pictures are all part of the site.
    (out / manifest.NAME).unlink()
    site.write({"page.md": None})
    for _ in range(2):
        with pytest.raises(ExtensionError, match=r"_images/a\.png, page\.html.*make clean"):
            site.build()
    (out / manifest.NAME).touch()
    for _ in range(2):
        build = site.build()
        assert build.warnings == []
        assert {"page.html", "_images/a.png", "_static/mine.css"} <= build.files().keys()


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_repointed_link_is_followed(site, jobs):
    for run, colour in (("one", "red"), ("two", "blue")):
        site.write({f"{run}/r.csv": f"K,Time\n{run},1 s", f"{run}/a.png": picture(colour=colour)})
    uses = ("![A](latest/a.png)", "```{benchmark} T\n:data: latest/r.csv\n```")
    uses += ("```{literalinclude} /latest/r.csv\n```", "```{include} latest/r.csv\n```")
    site.write({f"{n}.md": f"---\norphan: true\n---\n# A\n\n{use}" for n, use in enumerate(uses)})
    for run in ("one", "two"):
        (site.src / "latest").unlink(missing_ok=True)
        (site.src / "latest").symlink_to(run)
        build = site.build(jobs=jobs)
    assert "two" in build.body("1").get_text()
    assert build.files() == site.build(into="clean").files()


def test_a_better_format_replaces_a_picture(site):
    site.write({"index.md": "# Home\n\n![A](star.*)", "star.png": picture()}).build()
    files = site.write({"star.svg": '<svg xmlns="http://www.w3.org/2000/svg"/>'}).build().files()
    assert [name for name in files if "star" in name] == ["_images/star.svg"]
    assert files == site.build(into="clean").files()


def test_the_manifest_cannot_name_a_file_elsewhere(site):
    out = site.build().out
    (out / "link").symlink_to(site.src)
    names = ["../../src/index.md", str(site.src / "index.md"), "link/index.md"]
    with (out / manifest.NAME).open("a") as file:
        file.writelines(["<<<<<<< HEAD\n", *(f"{json.dumps(name)}\n" for name in names)])
    assert site.build().warnings == []
    assert (site.src / "index.md").is_file()


@pytest.mark.parametrize("name", ["page.html", "sub", "_static"])
def test_nothing_is_written_through_a_link_that_leaves_the_output(site, name):
    site.write({"page.md": "# A", "sub/page.md": "# B"})
    (site.root / "build/html").mkdir(parents=True)
    (site.root / "elsewhere").mkdir()
    target = site.root / "elsewhere" / ("page.html" if "." in name else "")
    (site.root / "build/html" / name).symlink_to(target)
    with pytest.raises(ExtensionError, match="a link that leaves the output folder"):
        site.configure(extensions=["myst_parser", "benchpost.core"]).build()
    assert list((site.root / "elsewhere").iterdir()) == []


def test_files_of_others_are_not_overwritten(site):
    out = site.build().out
    for name in ("page.html", "old-a/index.html", "sitemap.xml"):
        (out / name).parent.mkdir(exist_ok=True)
        (out / name).write_text("mine")
    site.configure(html_baseurl="https://example.org/")
    build = site.write({"blogs/a.md": POST.format(word="a", more="")}).build()
    assert ["did not write" in warning for warning in build.warnings] == [True, True]
    with pytest.raises(ExtensionError, match="did not write"):
        site.write({"page.md": "---\norphan: true\n---\n# Page"}).build()
    build = site.write({"page.md": None, "blogs/a.md": None}).configure().build()
    assert {build.text(n) for n in ("page.html", "old-a/index.html", "sitemap.xml")} == {"mine"}


def test_hidden_files_are_copied_from_extra_folders_but_not_from_public_ones(site):
    site.configure(
        html_extra_path=["extra"], html_static_path=["_static"], benchpost_public_files=["assets"]
    )
    copied = ["extra/.htaccess", "extra/.well-known/a.txt", "_static/node_modules/a.js", "assets/a"]
    site.write(dict.fromkeys([*copied, "assets/.git/config", "assets/.b", ".venv/page.md"], "x"))
    build = site.build()
    assert build.warnings == []
    found = {name for name, content in build.files().items() if content == b"x"}
    assert found == {name.removeprefix("extra/") for name in copied}
    assert rewritten(site) == [False, False]


def test_a_file_and_a_folder_can_swap_names(site):
    site.configure(html_extra_path=["extra"]).write({"extra/a": "1", "extra/b/c": "2"}).build()
    shutil.rmtree(site.src / "extra")
    build = site.write({"extra/a/c": "3", "extra/b": "4"}).build()
    assert (build.warnings, build.text("a/c"), build.text("b")) == ([], "3", "4")


def test_a_page_cut_short_by_a_full_disk_fails_the_build_and_is_written_again(site, monkeypatch):
    write_text = Path.write_text

    def fill_disk(path, text, **options):
        if path.name == "index.html":
            write_text(path, text[:100], **options)
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write_text(path, text, **options)

    with monkeypatch.context() as patched:
        patched.setattr(Path, "write_text", fill_disk)
        failed = site.build()
    assert failed.app.statuscode == 1
    assert "No space left" in failed.warnings[0]
    assert site.build().files() == site.build(into="clean").files()
