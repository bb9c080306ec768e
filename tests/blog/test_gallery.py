import pytest

from tests.blog.helpers import destination, texts, titles
from tests.sites import picture


def lesson(title, fields=""):
    return f"---\norphan: true\n{fields}\n---\n# {title}\n\nAbout {title}.\n"


@pytest.fixture
def lessons(site):
    return site.write(
        {
            "index.md": "# Home\n\n```{gallery}\n```\n\n```{toctree}\ntutorials/index\n```\n",
            "tutorials/index.md": "# Tutorials\n\n```{toctree}\nz\na\n```\n",
            "tutorials/z.md": lesson("Z", "summary: Before [A](a.md).\nimage: z.png"),
            "tutorials/z.png": picture(),
            "tutorials/a.md": lesson("A"),
            "tutorials/part10.md": lesson("Ten"),
            "tutorials/part2/README.md": lesson("Two"),
            "tutorials/secret.md": lesson("Secret", "draft: true"),
        }
    )


def test_the_tutorials_are_shown_in_reading_order_and_kept_up_to_date(lessons):
    build = lessons.build()
    assert (build.warnings, titles(build, "index")) == ([], ["Z", "A", "Two", "Ten"])
    card = build.body().select_one(".bp-cards .bp-card")
    urls = [card.img["src"], *(link["href"] for link in card.select("a"))]
    assert [destination(build, "index", url) for url in urls] == [
        *("_images/z.png", "tutorials/z.html", "tutorials/a.html")
    ]
    build = lessons.write({"tutorials/part10.md": lesson("Ten", "summary: New.")}).build()
    assert texts(build.body(), ".bp-card-summary")[1:] == ["About A.", "About Two.", "New."]


def test_entries_choose_and_order_the_pages(lessons):
    entries = "part2/\na.md\nsecret\npart[2]\n/tutorials/part*\nzz\n"
    build = lessons.write(
        {"tutorials/pick.md": f"{lesson('Pick')}\n```{{gallery}}\n{entries}```\n"}
    )
    build = build.build()
    assert titles(build, "tutorials/pick") == ["Two", "A", "Ten"]
    [warning] = build.warnings
    assert warning.startswith('tutorials/pick.md:9: WARNING: the gallery finds no "zz"; did you')
