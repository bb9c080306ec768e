import pytest

from tests.importer.sources import page

SITE = {
    "_config.yml": "url: https://example.org\nbaseurl: /base\nname: Tool\nversion: 1.10",
    "_posts/2020-01-02-first.md": page(tags="gpu"),
    "guide.md": page(permalink="/how/"),
    "assets/a.pdf": b"x",
    "_includes/note.md": "**{{ include.who | default: 'Note' }}:** {{ site.name }}",
    "_includes/plugin.md": "{% if site.name %}{% cite x %}{% endif %}",
    "_includes/picture.html": """
        {% comment %}Usage: give it a src.{% endcomment %}
        <img src="{{ include.src | relative_url }}"
            {% if include.alt and include.alt != "" %}alt="{{ include.alt }}"{% endif %}
            title="{{ include.title }}">
    """,
    "_includes/self.md": "{% include self.md %}" * 20,
    "_includes/base": "{% if site.url %}{% assign root = site.url | append: site.baseurl %}"
    "{% endif %}{% if include.more %}more{% endif %}",
    "_data/team.yml": "lead: The maintainers",
    "_data/runs/cpu.csv": "name,ms\nslow,12\nfast,7\n",
}


@pytest.fixture
def converted(imported):
    def convert(body):
        result = imported({**SITE, "a.md": page(body, title="A")})
        result.notes = [note for note in result.notes if note.startswith("a.md")]
        return result

    return convert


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
        ("{% raw %}{{ a | b }} {{c.d}}{% endraw %}", "&#123;{ a | b }} &#123;{c.d}}"),
        ("{% assign v = site.name | upcase %}{{ v }}", "TOOL"),
        ("{% include note.md who='Tip' %}", "**Tip:** {{ site.name }}"),
        ("{% include note.md %}", "**Note:** {{ site.name }}"),
        ("{% if site.name == 'x' %}a{% elsif site.name %}b{% else %}c{% endif %}", "b"),
        ("{% unless site.name %}{% if a %}{% else %}{% endif %}{% else %}c{% endunless %}", "c"),
        ("{% include base %}[x]({{ root }}/assets/a.pdf)", "[x](/assets/a.pdf)"),
        ("[x]({% post_url 2020-1-2-first %})", "[x](/blogs/2020-01-02-first.md)"),
        ('`{{ "{{" }} x }}`', "`{{ x }}`"),
        ("{{ site.data['team'].lead }}, {{ site.posts.size }}", "The maintainers, 1"),
        ("{{ site.data.runs.cpu | sort: 'ms' | map: 'name' | join: ' < ' }}", "fast < slow"),
        ("{{ site.data.runs.cpu | where: 'ms', 7 | size | plus: 1 }}", "2"),
        ("{{ site.data.runs.cpu | where_exp: 'r', 'r.ms < 10' | map: 'name' }}", "fast"),
        ("{{ 7 | times: 1.6 | round }} {{ 'a,b,c' | split: ',' | slice: 1, 2 | join }}", "11 b c"),
        ("{{ 'a,b,' | split: ',' | size }} {{ 'abcde' | truncate: 5 }}", "2 abcde"),
        ("{{ 'abcdefgh' | truncate: 5 }}", "ab..."),
        ("[x]({{ site.posts.first.url }})", "[x](/2020/01/02/first.html)"),
        ("{% if page.x or site.posts.size > 0 and page.title %}a{% endif %}", "a"),
        ("{% if page.x and site.time %}a{% else %}b{% endif %}", "b"),
        ("{% case page.title %}{% when 'x' %}a{% when 'y', 'A' %}b{% endcase %}", "b"),
        ("a \n{%- if true -%}\n b \n{%- endif -%}\n c {{- 1 }}", "abc1"),
        ("{% include picture.html src='x.png' %}", '<img src="/x.png"\ntitle="">'),
        (r'{% include note.md who="\"A\"" %}', '**"A":** {{ site.name }}'),
        (
            "- a\n\n  {% include figure path='x.png' alt='X' %}",
            '- a\n\n  \n  <figure>\n  <img src="/x.png" alt="X">\n  </figure>',
        ),
    ],
)
def test_common_liquid_is_converted(converted, liquid, markdown):
    result = converted(liquid)
    assert result.body("a.md") == markdown
    assert result.notes == []


@pytest.mark.parametrize(
    "liquid",
    [
        "{% if page.title %}{{ a }}{% if b %}{% endif %}{% endif %}",
        "{% plantuml 123 %}",
        "{% if site.time %}a{% endif %}",
        "{% if site.github.is_project_page %}a{% endif %}",
        "{% for x in site.from_a_plugin %}{{ x }}{% endfor %}",
        "{% for x in (1..99999999) %}{% endfor %}",
        "{% tabs a %}{% tab b %}{% endtab %}{% endtabs %}",
        "{% include missing.html %}",
        "{% include ../../outside.md %}",
        "{% include plugin.md %}",
        "{% include self.md %}",
        "{% link nowhere.md %}",
        "{% highlight c %}",
        "{{ site.undefined }}",
        "{{ site.name | number_of_words }}",
        "{{ 1 | divided_by: 0 }}",
        "{{ unknown }}",
    ],
)
def test_the_rest_stays_and_is_listed_once_with_its_line(converted, tmp_path, liquid):
    (tmp_path / "outside.md").write_text("Not the site's.")
    result = converted(f"First.\n\n{liquid}")
    assert result.body("a.md") == f"First.\n\n{liquid}"
    [note] = result.notes
    assert note.startswith("a.md:6: liquid: {")


@pytest.mark.parametrize(
    ("liquid", "markdown"),
    [
        (
            "| ms |\n|---|\n{% for run in site.data.runs.cpu -%}\n| {{ run.ms }} |\n{% endfor %}",
            "| ms |\n|---|\n| 12 |\n| 7 |",
        ),
        ("{% for i in (1..4) reversed offset:1 limit:2 %}{{ i }}{% endfor %}", "32"),
        (
            "{% for i in (1..2) %}{{ i }}{% unless forloop.last %},{% endunless %}{% endfor %}",
            "1,2",
        ),
        ("{% for i in (1..5) %}{% if i == 3 %}{% break %}{% endif %}{{ i }}{% endfor %}", "12"),
        ("{% for i in (1..3) %}{% if i == 2 %}{% continue %}{% endif %}{{ i }}{% endfor %}", "13"),
        ("{% for pair in site.data.team %}{{ pair[0] }}{{ pair.nothing }}{% endfor %}", "lead"),
        ("{% for i in page.tags %}a{% else %}b{% endfor %}", "b"),
    ],
)
def test_a_loop_over_fixed_data_is_written_out_and_named(converted, liquid, markdown):
    result = converted(liquid)
    assert result.body("a.md") == markdown
    [note] = result.notes
    assert "a loop is written out" in note


@pytest.mark.parametrize(
    ("liquid", "markdown"),
    [
        ("a{% comment %}b --> c{% endcomment %}d", "ad"),
        ("a{% # b %}c", "ac"),
        ("<!--\n{% comment %}Licence{% endcomment %}\n-->", "<!--\n\n-->"),
        ('<a href="#x" {% comment %}id="y"{% endcomment %}>a</a>', '<a href="#x" >a</a>'),
        ("{::comment}\nHidden.\n{:/comment}\n\n`{::comment}a{:/}`", "`{::comment}a{:/}`"),
    ],
)
def test_a_comment_is_left_out_and_reported(converted, liquid, markdown):
    result = converted(liquid)
    assert result.body("a.md") == markdown
    [note] = result.notes
    assert ": withheld: a comment" in note


def test_a_name_that_unconverted_liquid_defines_decides_nothing(converted):
    liquid = "{% assign a = site.time %}{% if a %}x{% endif %}"
    assert converted(liquid).body("a.md") == liquid


def test_a_loop_cannot_grow_without_end(converted):
    double = "{% assign a = 'x' %}{% for i in (1..99) %}{% assign a = a | append: a %}{% endfor %}"
    [note] = converted(double).notes
    assert "too large" in note


@pytest.mark.parametrize(
    ("liquid", "options"),
    [
        ("{% for p in site.tags.gpu %}{% endfor %}", ":tags: gpu\n"),
        ("{% assign all = site.posts | reverse %}{% for p in all %}{% endfor %}", ""),
        (
            "{% for p in paginator.posts %}{% endfor %}{% if paginator.next_page %}>{% endif %}",
            ":limit: 10\n",
        ),
    ],
)
def test_other_loops_over_posts_become_news_too(converted, liquid, options):
    assert converted(f"Lately:{liquid}").body("a.md") == f"Lately:\n\n```{{news}}\n{options}```"


def test_a_themes_gallery_shows_the_pictures_of_the_front_matter(imported):
    pictures = "[{image_path: a.png, alt: A}, {image_path: /b.png, title: B}]"
    result = imported({"a.md": page("{% include gallery %}", gallery=pictures)})
    assert '<img src="/a.png" alt="A">\n<img src="/b.png" alt="B">' in result.body("a.md")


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
