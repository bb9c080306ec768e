"""The order of the sidebar, from each way of writing a menu."""

from tests.importer.sources import page

DROPDOWN = """
    ---
    title: Chapters
    nav: true
    nav_order: 2
    dropdown: true
    children:
      - {title: Part 1, permalink: /setup/}
      - {title: divider}
      - {title: Part 2, permalink: /end/}
      - {title: Part 3, permalink: /lost/}
    ---
    """


def test_a_dropdown_orders_its_pages_and_is_no_page_itself(imported):
    site = imported(
        {
            "index.md": page(title="Home"),
            "menu.md": DROPDOWN,
            "end.md": page(title="End", permalink="/end/"),
            "setup.md": page(title="Setup", permalink="/setup/"),
            "team.md": page(title="Team", nav="true", nav_order=1),
            "about.md": page(title="About", nav="true", nav_order=10),
        }
    )
    lines = [line for line in site.body("index.md").split("\n")[1:] if line and line[0] != "`"]
    assert [line for line in lines if line != ":hidden:"] == [
        *("team", ":caption: 'Chapters'", "Part 1 <setup>", "Part 2 <end>", "about")
    ]
    assert "menu.md" not in site.pages
    assert any(note.startswith("menu.md:10:") and "/lost/" in note for note in site.notes)


def test_a_mkdocs_section_may_be_a_mapping(imported):
    nav = "site_name: N\nnav:\n- index.md\n- Ideas:\n    Two: b.md\n    One: a.md\n"
    site = imported({"mkdocs.yml": nav} | {f"docs/{n}.md": f"# {n}" for n in ("index", "a", "b")})
    assert ":caption: 'Ideas'\n\nTwo <b>\nOne <a>" in site.body("index.md")
    assert "orphan" not in site.text("a.md")
