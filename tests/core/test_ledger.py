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
