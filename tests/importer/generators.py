"""A small site for each generator but Jekyll, with the addresses that the generator gives it."""

# ruff: noqa: SIM905

from tests.sites import picture

HUGO = {
    "hugo.toml": """
        baseURL = "https://old.example/proj/"
        title = "Widgets"
        copyright = "&copy; 2024 The Widget team"
        [pagination]
        pagerSize = 2
        [permalinks]
        posts = "/:year/:month/:slug/"
        [services.disqus]
        shortname = "widgets"
        [params]
        version = "1.2"
        math = true
        logo = "img/logo.png"
        [languages.en]
        weight = 1
        [languages.fr]
        weight = 2
        [[menus.main]]
        name = "Manual"
        pageRef = "/docs"
        """,
    "static/img/logo.png": picture(),
    "layouts/shortcodes/badge.html": '<span class="badge">{{ .Get "text" }}</span>',
    "content/_index.md": "---\ntitle: Home\n---\nWelcome.\n",
    "content/posts/First Post/index.md": r"""
        +++
        title = "Hello, Wide World!"
        date = 2024-03-01T10:00:00+01:00
        tags = ["C++", "Deep Learning"]
        categories = ["News"]
        aliases = ["/old/hello"]
        author = "Team"
        +++
        Version {{< param version >}} costs \(a_1\). {{< badge text="new" >}}

        {{< figure src="plot.png" caption="Figure 1: A *plot*" alt="Plot" >}}

        See [the guide]({{< relref "docs/Guide.md#use" >}}) and [the paper](paper.pdf).

        1. Run it:

           {{< highlight go "linenos=true" >}}
           run()
           {{< /highlight >}}

        {{< tabs >}}
        {{% tab name="Linux" %}}
        {{% alert color="warning" title="Careful" %}}
        Boxed.
        {{% /alert %}}
        {{% /tab %}}
        {{% tab name="Mac" %}}Brewed.{{% /tab %}}
        {{< /tabs >}}

        {{< youtube abc123 >}}

        {{< card image="/img/logo.png" >}}
        Own words.
        {{< /card >}}

        Write `{{</* ref "x" */>}}`.
        """,
    "content/posts/First Post/plot.png": picture(),
    "content/posts/First Post/paper.pdf": b"%PDF-1.4",
    "content/posts/First Post/index.fr.md": "---\ntitle: Salut\ndate: 2024-03-01\n---\nTexte.\n",
    "content/posts/b.md": '{"title": "B", "date": "2023-01-02", "slug": "Be", "tags": ["C++"]}\nB.',
    "content/posts/c.md": "---\nTitle: C\nDate: 2022-01-02\nurl: /c.html\n---\nC.\n",
    "content/posts/d.md": "---\ntitle: D\ndate: 2022-01-02\ndraft: true\ntags: [secret]\n---\nD.\n",
    "content/docs/Guide.md": "---\ntitle: Guide\n---\n## Use\n\n![Logo](/img/logo.png)\n",
}
# As Hugo 0.168 wrote them, but for the feed and further pages of docs/.
HUGO_URLS = """
/ /2023/01/be/ /2024/03/hello-wide-world/ /c.html /categories/ /categories/index.xml
/categories/news/ /categories/news/index.xml /categories/news/page/1/ /categories/page/1/ /docs/
/docs/guide/ /en/ /fr/ /fr/2024/03/salut/ /fr/categories/ /fr/categories/index.xml
/fr/categories/page/1/ /fr/index.xml /fr/page/1/ /fr/posts/ /fr/posts/index.xml /fr/posts/page/1/
/fr/tags/ /fr/tags/index.xml /fr/tags/page/1/ /index.xml /old/hello/ /page/1/ /posts/
/posts/index.xml /posts/page/1/ /posts/page/2/ /tags/ /tags/c++/ /tags/c++/index.xml
/tags/c++/page/1/ /tags/deep-learning/ /tags/deep-learning/index.xml /tags/deep-learning/page/1/
/tags/index.xml /tags/page/1/
""".split()

MKDOCS = {
    "mkdocs.yml": """
        site_name: Widgets
        site_url: https://old.example/proj/
        theme: {name: material, logo: img/logo.png}
        extra:
          analytics: {provider: google, property: G-1}
          social: [{icon: fontawesome/brands/github, link: "https://github.com/me"}]
        plugins:
          - blog: {pagination_per_page: 1, authors_profiles: true}
          - rss: {match_path: blog/posts/.*, use_git: false}
          - redirects: {redirect_maps: {old.md: guide/use.md}}
        markdown_extensions:
          - admonition
          - attr_list
          - pymdownx.keys
          - pymdownx.snippets
          - pymdownx.arithmatex: {generic: true}
          - pymdownx.emoji:
              emoji_index: !!python/name:material.extensions.emoji.twemoji
        nav: [{Home: index.md}, {Guide: [guide/use.md]}, {Blog: [blog/index.md]}]
        """,
    "sample.py": "skipped()\n# --8<-- [start:main]\nrun()\n# --8<-- [end:main]\n",
    "docs/img/logo.png": picture(),
    "docs/index.md": "# Home\n",
    "docs/guide/use.md": "# Use\n\n## In & out\n",
    "docs/blog/index.md": "# Blog\n",
    "docs/blog/.authors.yml": "authors:\n  team: {name: Team, description: All, avatar: a.png}\n",
    "docs/blog/posts/first.md": r"""
        ---
        date: {created: 2024-03-01, updated: 2024-04-01}
        authors: [team]
        categories: [Deep Learning]
        ---
        # Hello & `wide` world!

        Press ++ctrl+c++ :material-check: for \(a_1\).

        === "Linux"

            !!! warning "Careful"

                Boxed. See [the guide](../../guide/use.md#in-out).

        === "Mac"

            ``` python title="run.py" hl_lines="1"
            --8<-- "sample.py:main"
            ```

        ??? tip
            ![Plot](first/plot.png){ width=300 loading=lazy }
        """,
    "docs/blog/posts/first/plot.png": picture(),
    "docs/blog/posts/b.md": "---\ndate: 2023-01-02\nslug: Be\n---\n# B\n",
}
# As MkDocs wrote them, with Material and these plugins.
MKDOCS_URLS = """
/ /blog/ /blog/2023/01/02/Be/ /blog/2024/03/01/hello--wide-world/ /blog/archive/2023/
/blog/archive/2024/ /blog/author/team/ /blog/category/deep-learning/ /blog/page/2/
/feed_json_created.json /feed_json_updated.json /feed_rss_created.xml /feed_rss_updated.xml
/guide/use/ /old/
""".split()

DOCUSAURUS = {
    "website/docusaurus.config.ts": """
        import type {Config} from '@docusaurus/types';
        const name = 'Widgets';
        const config: Config = {
          title: name, url: process.env.URL ?? 'https://old.example', baseUrl: `/${'proj'}/`,
          i18n: {defaultLocale: 'en', locales: ['en', 'fr']},
          presets: [['classic', {
            blog: {postsPerPage: 1}, gtag: {trackingID: 'G-1'}, // A comment, with a }.
          } satisfies Preset.Options]],
          themeConfig: {navbar: {logo: {src: 'img/logo.png'}}},
        };
        export default config;
        """,
    "website/static/img/logo.png": picture(),
    "website/src/pages/index.js": "export default function Home() {}",
    "website/docs/01-guide/02-use.md": "# Use\n",
    "website/docs/01-guide/_category_.yml": "label: Guide\nlink: {type: generated-index}\n",
    "website/blog/authors.yml": "team: {name: Team, page: true}\n",
    "website/blog/_shared.mdx": "Shared by {props.who}.\n",
    "website/blog/2024-03-01-first/index.mdx": """
        ---
        title: Hello
        authors: team
        tags: [DeepLearning]
        ---
        import Tabs from '@theme/Tabs';
        import plot from './plot.png';
        import Shared from '../_shared.mdx';

        <Shared who="all" />

        {/* truncate */}

        <div style={{textAlign: 'center', maxWidth: 300}}>
            <img src={plot} alt="Plot" />
        </div>

        ![Logo](@site/static/img/logo.png)

        :::note
        <Tabs>
          <TabItem value="linux" label="Linux">
            <Admonition type="warning" title="Careful">Boxed.</Admonition>
          </TabItem>
          <TabItem value="Mac">
            ```go {1} showLineNumbers
            run(List<T>{})
            ```
          </TabItem>
        </Tabs>
        :::

        <Card href="/docs/guide/use">Own words.</Card>
        """,
    "website/blog/2024-03-01-first/plot.png": picture(),
    "website/blog/2023-01-02-b.md": "---\nslug: be\n---\n# B\n",
    "website/i18n/fr/docusaurus-plugin-content-blog/2023-01-02-b.md": "---\nslug: be\n---\n# Bé\n",
}
# By Docusaurus's manual, since running it needs Node.
DOCUSAURUS_URLS = """
/ /blog /blog/page/2 /blog/2024/03/01/first /blog/be /blog/tags /blog/tags/deep-learning
/blog/archive /blog/authors/team /blog/rss.xml /blog/atom.xml /docs/guide/use /docs/category/guide
/fr/blog /fr/blog/be /fr/blog/2024/03/01/first
""".split()

ABLOG = {
    "docs/conf.py": """
        import os
        project = "Widgets"
        extensions = ["ablog", "myst_parser"]
        blog_baseurl = "https://old.example/" + "proj/"
        blog_feed_archives = True
        blog_authors = {"team": ("Team", "https://team.example")}
        disqus_shortname = "widgets"
        html_logo = "img/logo.png"
        html_title = os.getcwd()
        """,
    "docs/img/logo.png": picture(),
    "docs/index.rst": """
        Home
        ====

        Read :ref:`first` and :doc:`posts/2023/b`.

        .. postlist:: 5

        .. toctree::
           :glob:

           about
           posts/*/*
        """,
    "docs/about.md": "# About\n",
    "docs/posts/2024/first.rst": """
        Hello
        =====

        .. post:: Mar 1, 2024
           :author: team
           :tags: Deep Learning, GPU
           :redirect: old/hello

        .. image:: ../../img/logo.png
           :alt: Logo

        Write::

           .. post:: Jan 1, 2000
        """,
    "docs/posts/2023/b.md": "# B\n\n```{post} 2nd January 2023\n:category: News\n```\n\nText.\n",
    "docs/posts/2023/notes.md": "---\norphan: true\n---\n# No post\n",
}
# As ABlog wrote them.
ABLOG_URLS = """
/ /about.html /blog.html /blog/2023.html /blog/2023/atom.xml /blog/2024.html /blog/2024/atom.xml
/blog/archive.html /blog/atom.xml /blog/author.html /blog/author/team.html
/blog/author/team/atom.xml /blog/category.html /blog/category/news.html
/blog/category/news/atom.xml /blog/drafts.html /blog/tag.html /blog/tag/deep-learning.html
/blog/tag/deep-learning/atom.xml /blog/tag/gpu.html /blog/tag/gpu/atom.xml /old/hello.html
/posts/2023/b.html /posts/2023/notes.html /posts/2024/first.html
""".split()
