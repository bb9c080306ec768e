import json

import pytest

from benchpost.graphics.maths import dialect, mathml
from benchpost.util.formulas import as_text
from tests.blog.helpers import post, texts, titles


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\sqrt{d_k}", "√dₖ"),
        (r"\sqrt{2n}", "√(2n)"),
        (r"O(n \log n)", "O(n log n)"),
        (r"\sin(x)", "sin(x)"),
        (r"\frac{a+b}{2}", "(a+b)/2"),
        (r"\frac{1}{2x}", "1/(2x)"),
        (r"\frac12 x", "(1/2)x"),
        (r"\mathbb{R}^{d\times k}", "ℝ^(d×k)"),
        (r"\mathcal{L}_{\text{KL}}", "ℒ_KL"),
        (r"QK^\top", "QKᵀ"),
        (r"\hat{y} < \mathbf{x}^2", "y\u0302 < x²"),
    ],
)
def test_a_formula_as_text(tex, text):
    rows = mathml.parse_rows(dialect.read(tex))
    assert as_text(mathml.convert(rows, display=False, numbers={})) == text


def test_a_formula_is_readable_wherever_a_title_or_summary_is_plain_text(site):
    site.configure(html_baseurl="https://example.org/")
    build = site.write(
        {
            "index.md": "# Home\n\n```{news}\n```\n",
            "blogs/a.md": post(r"Why $\sqrt{d_k}$ matters", r"It is $\alpha^2$ or so."),
            "blogs/b.md": post("Other", date="2023-01-01", description=r"'About $\beta_1$.'"),
            "blogs/c.md": "---\ndate: 2022-01-01\ntitle: In $O(n^2)$\nlink: https://example.com/\n---\n",
        }
    ).build()
    title = "Why √dₖ matters"
    assert build.warnings == []
    assert titles(build) == [title, "Other", "In O(n²)"]
    assert title in texts(build.body(), ".bp-news a")
    assert texts(build.body("blogs/b"), "[rel=next] [lang]") == [title]
    page = build.page("blogs/a")
    assert page.title.string.startswith(title)
    assert page.select_one("[property='og:title']")["content"] == title
    assert page.select_one("h1 math")
    assert "sqrt" not in build.text("searchindex.js").partition('"titles"')[2]
    items = json.loads(build.text("blogs/feed.json"))["items"][:2]
    assert [(item["title"], item["summary"]) for item in items] == [
        (title, "It is α² or so."),
        ("Other", "About β₁."),
    ]
