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
