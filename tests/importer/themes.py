"""Sites laid out as the common themes ask."""

from tests.importer.sources import page
from tests.sites import picture

MINIMA = {
    "_config.yml": """
        title: Plain "blog"
        description: Notes on speed.
        url: https://ann.github.io
        baseurl: /notes
        theme: minima
        author: {name: The maintainers}
        header_pages: [zebra.md, about.markdown]
        docs: {latest: "https://example.org/v2"}
    """,
    "index.markdown": page("", layout="home"),
    "about.markdown": page(
        """
        See [the post]({{ site.baseurl }}{% post_url 2020-01-05-hello %}#code),
        [zebras](../zebra.html), [the docs]({{ site.docs.latest }}) and
        [slides]({{ "/assets/talk.pdf" | relative_url }}).
        """,
        layout="page",
        title="About",
        permalink="/about/",
    ),
    "zebra.md": page(title="Zebra"),
    "404.html": page("<h1>404</h1>", permalink="/404.html"),
    "assets/talk.pdf": b"%PDF-1.4",
    "assets/a b.png": picture(),
    "assets/main.scss": page('@import "minima";'),
    "_posts/2020-01-05-hello.markdown": page(
        """
        ![A plot]({{ site.url }}{{ site.baseurl }}/assets/a b.png)

        ## Code

        {% highlight ruby linenos %}
        puts "{{ site.title }}"
        {% endhighlight %}

        Write {% raw %}{{ site.nothing }} or `{% if x %}`{% endraw %}.
        """,
        title="Hello",
        date="2020-01-05 23:30:00 -0500",
        categories="jekyll update",
    ),
    "_posts/2020-2-1-in-html.html": page(
        "<p>One</p>\n\n<div>\n\n      <p>Two *stars*</p>\n</div>\n<pre>a\n\n  b</pre>"
    ),
    "_drafts/secret.md": page("Unfinished.", title="Secret"),
    "README.md": "# The repository\n",
}

MINIMAL_MISTAKES = {
    "_config.yml": """
        title: Mistakes
        url: https://example.org
        permalink: /:categories/:title/
        paginate: 1
        paginate_path: /page:num/
        timezone: Asia/Tokyo
        include: [_pages]
        plugins: [jekyll-feed]
        collections:
          docs: {output: true, permalink: "/:collection/:path/"}
          snippets: {}
        defaults:
          - scope: {path: "", type: posts}
            values: {layout: single, author: keeper}
    """,
    "_data/authors.yml": """
        keeper:
          name: The keeper
          bio: Keeps things.
          links: [{label: Site, url: "https://example.org/keeper"}]
    """,
    "_data/navigation.yml": """
        main:
          - {title: Guide, url: /docs/start/}
          - {title: Posts, url: /year-archive/}
        docs:
          - title: "First: steps"
            children:
              - {title: Start here, url: /docs/start/}
              - {title: Installing, url: /docs/install/}
    """,
    "index.html": page("", layout="home"),
    "_pages/years.md": page("", title="By year", permalink="/year-archive/", layout="posts"),
    "_pages/about.md": page("{% include toc %}\n\nAbout us.", title="About", permalink="/about/"),
    "_docs/01-start.md": page(
        """
        {% capture tip %}Read [this](../install/).{% endcapture %}
        <div class="notice">{{ tip | markdownify }}</div>

        {% include figure image_path="/assets/p.png" alt="Plot" caption="A *plot*." %}
        """,
        title="Start",
        permalink="/docs/start/",
        redirect_from="/quick/",
    ),
    "_docs/02-install.md": page(title="Install", permalink="/docs/install/"),
    "_snippets/a.md": page(),
    "assets/p.png": picture(),
    "_posts/2021-03-04-one.md": page(
        title="One", categories="[Edge Case]", header="{teaser: /assets/p.png}"
    ),
    "_posts/2021-03-05-two.md": page("", title="Two", link="https://example.net/two"),
}

CHIRPY = {
    "_config.yml": """
        title: Chirps
        lang: en
        timezone:
        url: ""
        baseurl: ""
        collections:
          tabs: {output: true, sort_by: order}
        defaults:
          - scope: {path: "", type: posts}
            values: {layout: post, permalink: "/posts/:title/"}
          - scope: {path: "", type: tabs}
            values: {layout: page, permalink: "/:title/"}
        jekyll-archives:
          enabled: [categories, tags]
          permalinks: {tag: "/tags/:name/", category: "/categories/:name/"}
    """,
    "index.html": "---\nlayout: home\n# Index page\n---\n",
    "_tabs/about.md": page("> Hello.\n{: .prompt-tip }", order=4),
    "_tabs/work.md": page(order=2, title="Work"),
    "_tabs/tags.md": page("", layout="tags", order=1),
    "assets/img/one/p.png": picture(),
    "_posts/2019-08-08-Text_and_Type.md": page(
        '![Plot](p.png){: width="40" }\n\n{% include embed/youtube.html id="abc" %}',
        title="Text",
        date="2019-08-08 11:33:00 +0800",
        categories="[Blogging, Demo]",
        tags="[typography]",
        pin="true",
        media_subpath="/assets/img/one",
        image="{path: p.png, alt: Plot}",
    ),
    "_posts/2019-08-09-liquid.md": page(
        "Use {{ site.x }} or `{% tag %}`.", title="Liquid", render_with_liquid="false"
    ),
}

JUST_THE_DOCS = {
    "_config.yml": """
        title: Docs
        url: https://team.github.io
        baseurl: /tool
        permalink: pretty
        exclude: [lib/, "*.gemspec"]
        aux_links:
          On GitHub: ["https://github.com/team/tool"]
    """,
    "index.md": page("# Docs\n\n[Go]({% link docs/ui/buttons.md %}).", layout="home", nav_order=1),
    "docs/setup.md": page(
        "# Setup\n{: .no_toc }\n\n1. TOC\n{:toc}\n\nSee [code](../lib/tool.rb).",
        title="Setup",
        nav_order=2,
    ),
    "docs/ui/ui.md": page(
        "# UI", title="UI", nav_order=10, has_children="true", permalink="/docs/ui"
    ),
    "docs/ui/buttons.md": page("# Buttons", title="Buttons", parent="UI", nav_order=2),
    "docs/ui/type.md": page("# Type", title="Type", parent="UI", nav_order=1),
    "docs/ui/fonts.md": page("# Fonts", title="Fonts", parent="Type", grand_parent="UI"),
    "docs/hidden.md": page("# Hidden", title="Hidden", nav_exclude="true"),
    "lib/tool.rb": "puts 1",
    "tool.gemspec": "",
}

ALL = {
    "minima": MINIMA,
    "minimal-mistakes": MINIMAL_MISTAKES,
    "chirpy": CHIRPY,
    "just-the-docs": JUST_THE_DOCS,
}
