import pytest

BAD_READ = "# Home\n\n```{no-such-directive}\n```\n"
BAD_WRITE = "# Home\n\n{ref}`no-such-label`\n"


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("source", [BAD_READ, BAD_WRITE])
def test_a_cached_build_gives_the_same_warnings(site, source, jobs):
    others = {f"p{n}.md": "---\norphan: true\n---\n# Page\n" for n in range(8)}
    site.write({"index.md": source, **others})
    first = site.build(jobs=jobs).warnings
    assert len(first) == 1
    assert site.build(jobs=jobs).warnings == first
    assert site.build(jobs=jobs).warnings == first
    assert site.write({"index.md": "# Home\n"}).build(jobs=jobs).warnings == []


def test_an_unusable_setting_is_located_and_replaced(site):
    build = site.configure(benchpost_blog_dirs="posts", benchpost_feed_lenght=3).build()
    assert build.warnings == [
        "conf.py:3: WARNING: benchpost_blog_dirs is 'posts'; make it a list of strings"
        " [benchpost.setting]",
        "conf.py:4: WARNING: there is no setting benchpost_feed_lenght; did you mean"
        ' "benchpost_feed_length"? [benchpost.setting]',
    ]
    assert build.app.config.benchpost_blog_dirs == ["blogs"]


def test_a_page_in_no_toctree_warns_on_every_build(site):
    site.write({"lost.md": "# Lost\n"})
    assert [len(site.build().warnings) for _ in range(3)] == [1, 1, 1]


def test_a_warning_goes_when_its_cause_in_another_page_does(site):
    page = "---\norphan: true\n---\n(twice)=\n# Page\n"
    assert "duplicate label" in site.write({"a.md": page, "b.md": page}).build().warnings[0]
    assert site.write({"a.md": None}).build().warnings == []
