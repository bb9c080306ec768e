import random

import pytest

from benchpost.checks.run import check_site
from tests.sites import Site, picture

LARGE = picture() + random.Random(0).randbytes(1_100_000)
TABLE = "| a |\n|---|\n| 1 |"

FAULTY = {
    "json": ('```json\n{\n"a": 1\n"b": 2\n}\n```', "invalid_code", 4, "invalid JSON"),
    "nested": ("- x\n\n  > ```YAML\n  > a: 1\n  > b: c: d\n  > ```", "invalid_code", 5, "YAML"),
    "directive": (
        "```{code-block} toml\n:linenos:\n\na = 1\nb = x\n```",
        "invalid_code",
        5,
        "invalid TOML",
    ),
    "hidden": ('```json\n{\n"a":\u200b 1}\n```', "invisible", 3, "U+200B ZERO WIDTH SPACE"),
    "span": ("Run `ls\xa0-l`.", "invisible", 1, "type a plain space"),
    "url": ("[x](https://example.org/a\u200bb)", "invisible", 1, "a link holds"),
    "override": ("Open \u202egpj.exe", "invisible", 1, "RIGHT-TO-LEFT OVERRIDE"),
    "mention": (f"Table 1: One\n\n{TABLE}\n\nSee Table 2, Table 2.", "mention", 7, "table 2"),
    "nothing": ("See Figure 1.", "mention", 1, "figure 1"),
    "unparsed": ("See [v1]((https://example.org/v1) now", "link_syntax", 1, "shown as text"),
    "swapped": ("See (v1)[https://example.org/v1]", "link_syntax", 1, "shown as text"),
    "spaced": ("One\nsee [v1] (https://example.org/v1)", "link_syntax", 2, "shown as text"),
    "wide": ("见[v1]（https://example.org/v1）", "link_syntax", 1, "shown as text"),
    "label": ("One\nsee [the guide][gide].", "link_syntax", 2, '"[gide]: address"'),
    "heading": ("## On [v1](a b.md)", "link_syntax", 1, "shown as text"),
    "later": ("One\ntwo\nsee Figure 1.", "mention", 3, "figure 1"),
    "output": ("By {{ post.author }}", "liquid", 1, "{{ post"),
    "indexed": ("Get {{site.data['a'].b}}", "liquid", 1, "{{site"),
    "liquid": ("One\n{% if a %}b{% endif %}", "liquid", 2, "{% if"),
    "included": ("One\n{% include a.html %}", "liquid", 2, "{% include"),
    "percent": ("It grew by ten\n% in a year.", "comment", 2, "% in a year."),
    "magic": ("{sub}`a`\n\n%timeit f()", "comment", 3, "%timeit"),
    "diff": ("+++ b/setup.py", "comment", 1, "+++ b/setup.py"),
    "alt": ("One\n\n![](small.png)", "alt_text", 3, "small.png"),
    "large": ("![A](large.png)", "image_size", 1, "1.1 MB"),
    "dead": ("[x](jsno.md)", "link", 1, "did you mean"),
    "myst": ("```{nonesuch}\n```", "myst.directive_unknown", 1, "add its extension"),
    "sphinx": ("{ref}`nowhere`", "ref.ref", 1, "nowhere"),
}
FINE = {
    "fragment": '```json\n"a": {\n  ...\n}\n```\n\n```text\n{"a" 1}\n```',
    "scripts": "גרסה \u2066v1\u2069, 👩\u200d💻 and `👩\u200d💻`, 10\xa0ms.",
    "uncaptioned": f"Table 1 has it; see [a paper](https://example.org/), Table 7.\n\n{TABLE}",
    "shown": "Write `{% if %}`, \\{% raw %} or &#123;% x %}, and `[a]((https://example.org)`.",
    "brackets": "a[i][j], [1][2], [Bug fix][Core], \\[a b\\]\\[c], [3] (https://example.org) {{a}}",
    "others": "The paper's Figure 4, Table 1 in Lee et al., and a page table 4 levels deep.",
    "transcript": '```json\n$ curl example.org\n{"a": 1}\n```',
    "remark": '{sub}`a`\n\n% A remark.\n\n+++\n\n+++ {"tags": []}\n\n<!-- % b -->',
    "decorative": '<img src="small.png" alt="">',
    "large-again": "![A](large.png)",
}
SILENCED = """\
---
suppress_warnings: [invalid_code, myst.directive_unknown, alt-text]
---
# Silenced

```json
{"a" 1}
```

```{nonesuch}
```
"""


@pytest.fixture(scope="module")
def checked(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("rules")).configure(
        benchpost_feed_lenght=1, suppress_warnings=["liquid", "image", "benchpost.glyph"]
    )
    bodies = {name: body for name, (body, *_) in FAULTY.items()}
    bodies |= {
        f"more/{name}": body.replace("](l", "](../l").replace('"small', '"../small')
        for name, body in FINE.items()
    }
    site.write({f"{name}.md": f"# Page\n\n{body}\n".encode() for name, body in bodies.items()})
    site.write(
        {
            "index.md": "# Home\n\n```{toctree}\n:glob:\n\n*\nmore/*\n```\n",
            "silenced.md": SILENCED,
            "rst.rst": 'Page\n====\n\n.. code-block:: json\n\n   {"a": 1\n    "b": 2}\n',
            "news.yml": "- {date: 2020-01, text: Out now}",
            "README.md": "# Tool\n\n<!-- news:start -->\nOld\n<!-- news:end -->\n",
            "small.png": picture(),
            "large.png": LARGE,
        }
    )
    by_file = {}
    for finding in check_site(site.src):
        by_file.setdefault(finding.path.relative_to(site.src).as_posix(), []).append(finding)
    return by_file


@pytest.mark.parametrize("name", FAULTY)
def test_each_fault_is_reported_once_at_its_line(checked, name):
    _, kind, line, said = FAULTY[name]
    [finding] = checked[f"{name}.md"]
    assert (finding.kind, finding.line) == (kind, line + 2)
    assert said in finding.text
    assert finding.is_advice == (kind in ("comment", "alt_text", "image_size"))


def test_the_other_files_have_just_their_own_faults(checked):
    others = {
        name: [(finding.kind, finding.line) for finding in findings]
        for name, findings in checked.items()
        if name.removesuffix(".md") not in FAULTY
    }
    assert others == {
        "README.md": [("readme", 3)],
        "conf.py": [("setting", 3), ("setting", 4)],
        "silenced.md": [("front_matter", 2)],
        "rst.rst": [("invalid_code", 7)],
    }


def test_the_rules_never_fail_a_build(site):
    site.write({"index.md": "# Home\n\n" + "\n\n".join(FAULTY[n][0] for n in ("json", "span"))})
    assert site.build().warnings == []
