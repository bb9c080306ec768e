"""A footnote that nothing refers to is left out."""

PAGE = """\
# T

Kept[^kept] and numbered[^1].

<!-- Cut[^cut]. -->

[^cut]: Withheld, with a note[^inner] and another[^kept].
[^inner]: Withheld too.
[^2]: Withheld by number.
[^kept]: Shown.
[^1]: Shown by number.
"""


def test_an_unused_footnote_is_in_no_output_and_is_reported(site):
    build = site.write({"index.md": PAGE}).build()
    assert [note.p.text for note in build.body().select("aside.footnote")] == [
        "Shown by number.",
        "Shown.",
    ]
    published = (path for path in build.out.rglob("*") if path.is_file())
    assert [path for path in published if b"ithheld" in path.read_bytes()] == []
    ids = {f"#{node['id']}" for node in build.body().select("[id]")}
    assert {link["href"] for link in build.body().select("aside a")} <= ids
    assert sorted(warning.split(":")[1] for warning in build.warnings) == ["7", "8", "9"]
