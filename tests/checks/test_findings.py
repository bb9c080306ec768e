from dataclasses import replace

from benchpost.checks import baseline
from benchpost.checks.findings import FORMATS, Finding


def test_a_message_cannot_break_out_of_its_line(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    findings = [
        Finding(tmp_path / "a,b.md", 2, "link", "100%\n::error::\x1b[2J", "fix it"),
        Finding(tmp_path / "c.md", 3, "alt_text", "no text", "add some"),
    ]
    assert FORMATS["github"](findings).splitlines() == [
        "::error file=a%2Cb.md,line=2,title=link::100%25%0A::error::\\x1b[2J; fix it",
        "::notice file=c.md,line=3,title=alt_text::no text; add some",
    ]
    assert FORMATS["text"](findings).splitlines() == [
        "c.md:3: alt_text: no text; add some (advice)",
        "a,b.md:2: link: 100%\\n::error::\\x1b[2J; fix it",
    ]


def test_an_entry_outlives_an_edit_or_a_new_wording_but_not_both(tmp_path):
    page, file = tmp_path / "a.md", tmp_path / "baseline.json"
    page.write_text("faulty\n")
    old = Finding(page, 1, "link", "dead", "fix it")
    baseline.write(file, [old], tmp_path)
    known = baseline.read(file)
    page.write_text("\nfaulty\nedited\n")
    for finding, is_new in [
        (replace(old, line=3), False),
        (replace(old, line=2, message="reworded"), False),
        (replace(old, line=3, message="another"), True),
        (replace(old, line=2, kind="image"), True),
    ]:
        assert baseline.subtract([finding], known, tmp_path) == ([finding] * is_new, is_new)
