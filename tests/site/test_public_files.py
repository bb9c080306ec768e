SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'


def test_public_files_are_served_at_their_paths_until_they_are_removed(site):
    site.configure(benchpost_public_files=["files", "CNAME"])
    site.write({"files/a/b.pdf": b"1", "files/.env": b"2", "CNAME": "example.org"})
    site.write({"files/draft.md": "---\ndraft: true\n---\n# Draft\n"})
    build = site.build()
    assert [name for name in build.files() if name.startswith("files/")] == ["files/a/b.pdf"]
    assert build.text("CNAME") == "example.org"
    assert "files/a/b.pdf" not in site.write({"files/a/b.pdf": None}).build().files()


def test_a_path_that_is_not_in_the_site_is_refused(site):
    warnings = site.configure(benchpost_public_files=["..", ".", "missing"]).build().warnings
    assert len(warnings) == 3
    assert all(warning.startswith("conf.py:3: ") for warning in warnings)


def test_moved_files_are_served_at_their_old_paths_and_only_there(site):
    site.configure(benchpost_moved_files={"/2020/a/": "new", "/old.txt": "one.txt"})
    site.write({"new/in/p.svg": SVG, "one.txt": "1"})
    site.write({"new/page.md": "---\norphan: true\n---\n# Page\n\n![Plot](in/p.svg)\n"})
    build = site.build()
    assert (build.warnings, build.text("old.txt")) == ([], "1")
    assert [name for name in build.files() if name.endswith("p.svg")] == ["2020/a/in/p.svg"]
    assert build.body("new/page").img["src"].endswith("../2020/a/in/p.svg")


def test_a_moved_file_needs_a_source_and_an_address_in_the_website(site):
    moved = {"/a/": "missing", "/../b.txt": "b.txt", "/": "b.txt", "https://x.example/b": "b.txt"}
    build = site.configure(benchpost_moved_files=moved).write({"b.txt": "1"}).build()
    assert len(build.warnings) >= 2
    assert not [name for name in build.files() if "b.txt" in name]
    assert not (build.app.outdir.parent / "b.txt").exists()
