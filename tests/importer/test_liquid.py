import pytest

from tests.importer.sources import page

SITE = {
    "_config.yml": "url: https://example.org\nbaseurl: /base\nname: Tool\nversion: 1.10",
    "_posts/2020-01-02-first.md": page(),
    "guide.md": page(permalink="/how/"),
    "assets/a.pdf": b"x",
    "_includes/note.md": "**{{ include.who | default: 'Note' }}:** {{ site.name }}",
    "_includes/loop.md": "{% for x in y %}{% endfor %}",
    "_includes/self.md": "{% include self.md %}" * 20,
    "_includes/base": "{% if site.url %}{% assign root = site.url | append: site.baseurl %}"
    "{% endif %}{% if include.more %}more{% endif %}",
    "_data/team.yml": "lead: The maintainers",
}


@pytest.fixture
def converted(imported):
    return lambda body: imported({**SITE, "a.md": page(body, title="A")})


@pytest.mark.parametrize(
    ("liquid", "markdown"),
    [
        ("[x]({% link guide.md %}#y)", "[x](/guide.md#y)"),
        ("[x]({{ site.baseurl }}{% link /assets/a.pdf %})", "[x](/assets/a.pdf)"),
        (
            "[x]({{site.url}}{{site.baseurl}}/{%- post_url 2020-01-02-first -%})",
            "[x](/blogs/2020-01-02-first.md)",
        ),
        ("[x]({{ '/how/' | relative_url }})", "[x](/how/)"),
        ('[x]({{ "/how/" | prepend: site.baseurl }})', "[x](/how/)"),
        ("<{{ 'how/' | absolute_url }}>", "<https://example.org/base/how/>"),
        ("[x]({{ site.baseurl }})", "[x](/)"),
        ("{{ page.title | downcase | append: '|' }}", "a|"),
        ("{{ site.version }} `{{ site.version }}`", "{{ site.version }} `1.10`"),
        ("{% highlight js %}\n  a\n    b\n{% endhighlight %}", "```js\na\n  b\n```"),
        ("See {% highlight c %}a{% endhighlight %} here", "See \n\n```c\na\n```\n\n here"),
        ("- x\n\n  {% highlight c %}\na\n{% endhighlight %}", "- x\n\n  ```c\n  a\n  ```"),
        (
            "{% highlight md %}\n{% raw %}\n```\n{{ site.a }}\n{% endraw %}\n{% endhighlight %}",
            "````md\n```\n{{ site.a }}\n````",
        ),
        ("```\n{% raw %}\n{% if a %}\n{% endraw %}\n```", "```\n{% if a %}\n```"),
        ("{% raw %}{{ site.a }} $x^{{2}}${% endraw %}", "&#123;{ site.a }} $x^{{2}}$"),
        ("```\ntitle={{Kept}} ${{ matrix.os }}\n```", "```\ntitle={{Kept}} ${{ matrix.os }}\n```"),
        ("{% comment %}a --> b{% endcomment %}", "<!--a - -> b-->"),
        ("{% assign v = site.name | upcase %}{{ v }}", "TOOL"),
        ("{% include note.md who='Tip' %}", "**Tip:** {{ site.name }}"),
        ("{% include note.md %}", "**Note:** {{ site.name }}"),
        ("{% if site.name == 'x' %}a{% elsif site.name %}b{% else %}c{% endif %}", "b"),
        ("{% unless site.name %}{% if a %}{% else %}{% endif %}{% else %}c{% endunless %}", "c"),
        ("{% include base %}[x]({{ root }}/assets/a.pdf)", "[x](/assets/a.pdf)"),
    ],
)
def test_common_liquid_is_converted(converted, liquid, markdown):
    result = converted(liquid)
    assert result.body("a.md") == markdown
    assert result.notes == []


@pytest.mark.parametrize(
    "liquid",
    [
        "{% if page.x %}{{ a }}{% if b %}{% endif %}{% endif %}",
        "{% gist 123 %}",
        "{% if site.posts %}a{% endif %}",
        "{% include missing.html %}",
        "{% include ../../outside.md %}",
        "{% include loop.md %}",
        "{% include self.md %}",
        "{% link nowhere.md %}",
        "{% highlight c %}",
        "{{ site.undefined }}",
        "{{ site.name | number_of_words }}",
        "{{ unknown }}",
    ],
)
def test_the_rest_stays_and_is_listed_once_with_its_line(converted, tmp_path, liquid):
    (tmp_path / "outside.md").write_text("Not the site's.")
    result = converted(f"First.\n\n{liquid}")
    assert result.body("a.md") == f"First.\n\n{liquid}"
    [note] = result.notes
    assert note.startswith("a.md:6: liquid: {")


def test_the_variables_in_use_become_a_setting(converted):
    result = converted("{{ site.version }} by {{ site.data.team.lead }}")
    variables = {"version": "1.10", "data": {"team": {"lead": "The maintainers"}}}
    assert result.settings["benchpost_site_variables"] == variables


def test_a_loop_over_the_posts_becomes_news(converted):
    loop = "<ul>\n{% for p in site.posts limit:3 %}<li>{{ p.title }}</li>{% endfor %}\n</ul>"
    result = converted(f"Lately:\n\n{loop}")
    assert result.body("a.md").split() == ["Lately:", "```{news}", ":limit:", "3", "```"]
    assert "became a {news} list" in result.notes[0]


def test_github_posts_never_went_through_liquid(imported):
    text = "# Post\n\n{% raw %}{{ x }}{% endraw %}\n"
    result = imported({"docs/_config.yml": "", "blogs/2020-01-01-a/README.md": text})
    assert result.text("blogs/2020-01-01-a/README.md") == text
