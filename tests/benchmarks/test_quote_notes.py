"""A quote's mark is explained on its page, also to a reader who cannot point at it."""

from tests.sites import Site

TABLE = """
```{benchmark}
:name: t
:mean: A, B
:better: lower
:baseline: old
:compare: speedup

| E   | A  | B  |
|-----|----|----|
| old | 10 | 12 |
| new | 11 | 12 |
```
"""
QUOTES = "It is {bench}`t[new][Speedup]`, or {bench}`t[new / old][Mean]`.\n"


def test_a_mark_is_explained_once_on_each_page(tmp_path):
    index = f"# Home\n\n{QUOTES}\n```{{toctree}}\nown\n```\n\n## Later\n\n{QUOTES}"
    built = Site(tmp_path).write({"index.md": index, "own.md": f"# Own\n\n{QUOTES}{TABLE}"}).build()
    assert built.warnings == []
    for page in ("index", "own"):
        assert built.body(page).text.count("† Within the noise") == 1
    assert built.body().select_one(".bp-benchmark-notes + section")["id"] == "later"
