"""A draft leaves by no route, and a slip does not publish it."""

import pytest
from sphinx.errors import ExtensionError

from benchpost.site.drafts import find_marking, find_misplaced_marking
from benchpost.util import frontmatter
from tests.pdf.printed import toctree

DRAFT = "---\ndate: 2024-01-02\ndraft: true\n---\n# SECRET\n"
ROUTES = {
    "download.md": "{download}`it <blogs/d.md>`",
    "include.md": "```{include} blogs/d.md\n```",
    "literal.md": "```{literalinclude} /blogs/d.md\n```",
    "diff.md": "```{literalinclude} index.md\n:diff: blogs/d.md\n```",
    "raw.md": "```{raw} html\n:file: blogs/d.md\n```",
    "csv.md": "```{csv-table}\n:file: blogs/d.md\n```",
    "picture.md": "![it](blogs/d.md)",
    "link.md": "```{include} alias.txt\n```",
    "embedded.md": "```{eval-rst}\n.. include:: blogs/d.md\n```",
    "include_rst.rst": ".. include:: blogs/d.md",
    "raw_rst.rst": ".. raw:: html\n   :file: blogs/d.md",
}


def leaks(build):
    return [name for name, content in build.files().items() if b"secret" in content.lower()]


def test_no_role_or_directive_copies_a_draft_out(site):
    site.write({"blogs/d.md": DRAFT, "index.md": toctree(*ROUTES)})
    (site.src / "alias.txt").symlink_to("blogs/d.md")
    site.write({name: f"Title\n=====\n\n{text}\n" for name, text in ROUTES.items()})
    build = site.build()
    assert leaks(build) == []
    assert sorted(warning.split(":")[0] for warning in build.warnings) == sorted(ROUTES)
    assert all("is withheld: it is a draft" in warning for warning in build.warnings)
    assert any(warning.startswith("include.md:4:") for warning in build.warnings)
    published = site.write({"blogs/d.md": DRAFT.replace("true", "false")}).build()
    assert "SECRET" in published.body("literal").text
    assert leaks(site.write({"blogs/d.md": DRAFT}).build()) == []


def test_another_extension_that_reads_a_draft_stops_the_build(site):
    conf = """
        extensions = ["benchpost"]
        def setup(app):
            app.connect("source-read", lambda *_: app.env.note_dependency("blogs/d.md"))
    """
    with pytest.raises(ExtensionError, match=r"blogs/d\.md is withheld"):
        site.write({"conf.py": conf, "blogs/d.md": DRAFT}).build()


def test_no_setting_copies_a_draft_out(site):
    site.configure(
        html_extra_path=["extra", "blogs/one.md"],
        html_static_path=["_static"],
        benchpost_public_files=["blogs"],
    )
    drafts = ["extra/d[1].md", "extra/in/d.md", "_static/d.md", "blogs/one.md", "blogs/two.md"]
    site.write(dict.fromkeys(drafts, DRAFT) | {"extra/notes.md": "Notes"})
    site.write({"_drafts/d.md": "# SECRET", "blogs/_drafts/d.csv": "SECRET"})
    build = site.write({"extra/_drafts/d.csv": "SECRET"}).build()
    assert (leaks(build), build.warnings, build.text("notes.md")) == ([], [], "Notes")


def slip_in(text):
    matter = frontmatter.parse(text)
    if matter.line_count:
        return find_marking(matter.fields, None)
    return find_misplaced_marking(text, None, is_rst=False)


@pytest.mark.parametrize(
    "text",
    [
        *(f"---\n{line}\n---\n" for line in ("Draft: true", "darft: yes", "drafts: true")),
        *(f"---\n{line}\n---\n" for line in ("daft: True", "Published: false", "publised: no")),
        *(f"{opening}\ndraft: true\n\n---\n# A" for opening in ("--", "—", " ---", "- - -")),
        "+++\ndraft = true\n+++\n",
        "<!-- note -->\n\n---\ndraft: true\n---\n",
        "--\nDraft: true\n--\n",
    ],
)
def test_a_slip_is_recognised(text):
    line = text.split("\n")[slip_in(text).line - 1]
    assert line.lower().endswith(("true", "yes", "false", "no"))


@pytest.mark.parametrize(
    "text",
    [
        *(f"---\n{line}\n---\n" for line in ("draft: true", "Draft: false", "drift: 0.5")),
        "---\ndate: true\npublished: 2024-01-02\n---\n",
        "# Drafts\n\ndraft: true\n",
        "Write this:\n\n```yaml\ndraft: true\n```\n",
        "Write this:\n\n    draft: true\n",
    ],
)
def test_what_only_looks_like_one_is_not(text):
    assert slip_in(text) is None


def test_a_slip_withholds_the_page_and_is_named(site):
    pages = {"blogs/a.md": DRAFT.replace("draft", "darft"), "b.md": DRAFT[1:].replace("d", "D")}
    build = site.write(pages).build()
    assert leaks(build) == []
    assert [warning.split(": ")[0] for warning in build.warnings] == ["b.md:3", "blogs/a.md:3"]
    assert '"darft" looks like a slip for "draft"' in build.warnings[1]
