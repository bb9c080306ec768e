"""For each generator, a site full of things that it withholds.

The generator serves every word that starts with SHOWN, and none that starts with HIDDEN.
It also serves those that start with DOUBTFUL, which the import withholds.
"""

from tests.importer.sources import page

PAST, FUTURE = "2020-01-02", "2999-01-02"


def dated(body, **fields):
    return page(body, **{"title": "Post", "date": PAST, **fields})


def titled(body, **fields):
    return page(body, **{"title": "Page", **fields})


HUGO = {
    "hugo.toml": """
        baseURL = "https://old.example/"
        title = "Lab"
        ignoreFiles = ['\\.notes\\.md$']
        disableLanguages = ["de"]
        [frontmatter]
        publishDate = ["embargo", ":default"]
        [languages.en]
        weight = 1
        [languages.fr]
        weight = 2
        [languages.de]
        weight = 3
        [languages.es]
        disabled = true
        [[cascade]]
        draft = true
        [cascade.target]
        path = "{/internal,/internal/**}"
        [[cascade]]
        draft = true
        [cascade.target]
        environment = "development"
        [[module.mounts]]
        source = "content"
        target = "content"
        [[module.mounts]]
        source = "static"
        target = "static"
        files = ["! {raw,old}/**", "! **.bak"]
        [[menus.main]]
        name = "Terms"
        url = "/terms/"
    """,
    "layouts/all.html": "{{ .Title }} {{ .Content }}",
    "layouts/_shortcodes/todo.html": "{{ if .Inner }}{{ end }}",
    "layouts/_shortcodes/local.html": "{{ if hugo.IsServer }}<p>{{ .Inner }}</p>{{ end }}",
    "layouts/_shortcodes/comment.html": "{{ $_ := .Inner }}",
    "layouts/_shortcodes/aside.html": "{{ with .Inner }}<aside>{{ . }}</aside>{{ end }}",
    "layouts/_shortcodes/part.html": '{{ $_ := .Parent.Store.Set "text" .Inner }}',
    "layouts/_shortcodes/whole.html": '{{ $_ := .Inner }}<p>{{ .Store.Get "text" }}</p>',
    "content/stored.md": titled("{{< whole >}}{{< part >}}SHOWNstored{{< /part >}}{{< /whole >}}"),
    "static/a.txt": "SHOWNstatic",
    "static/raw/a.txt": "HIDDENmount",
    "static/deep/a.bak": "HIDDENmountsuffix",
    "content/_index.md": titled("HIDDENhome", draft="true", menus="main"),
    "content/posts/_index.md": page(
        "", title="Posts", cascade="[{draft: true, target: {path: /posts/wip/*, kind: page}}]"
    ),
    "content/posts/open.md": dated(
        "SHOWNpost {{< comment >}}HIDDENcomment\n\nHIDDENparagraph{{< /comment >}}\n\n"
        "{{< todo >}}HIDDENtodo{{< /todo >}} {{< local >}}HIDDENlocal{{< /local >}}\n\n"
        "{{< aside >}}SHOWNaside{{< /aside >}} [Thanks](/thanks/)"
    ),
    "content/posts/open.fr.md": dated("SHOWNfrench"),
    "content/posts/open.de.md": dated("HIDDENgerman"),
    "content/posts/open.es.md": dated("HIDDENspanish"),
    "content/posts/open.md~": "HIDDENbackup",
    "content/posts/open.notes.md": dated("HIDDENignored"),
    "content/posts/wip/next.md": dated("HIDDENcascade"),
    "content/posts/wip/done.md": dated("SHOWNoverride", draft="false"),
    "content/posts/publishdate.md": dated("HIDDENpublishdate", publishDate=FUTURE),
    "content/posts/pubdate.md": dated("HIDDENpubdate", pubdate=FUTURE),
    "content/posts/published.md": dated("HIDDENpublished", published=FUTURE),
    "content/posts/embargo.md": dated("HIDDENembargo", embargo=FUTURE),
    "content/posts/expired.md": dated("HIDDENexpired", expiryDate=PAST),
    "content/posts/unpublishdate.md": dated("HIDDENunpublishdate", unpublishdate=PAST),
    "content/posts/expiring.md": dated("SHOWNexpiring", expiryDate=FUTURE),
    "content/posts/later/index.md": dated("HIDDENlater", date=FUTURE, tags="[HIDDENtag]"),
    "content/posts/later/raw.csv": "HIDDENlaterfile",
    "content/posts/draft/index.md": dated("HIDDENdraft", draft="true"),
    "content/posts/draft/raw.csv": "HIDDENdraftfile",
    "content/posts/study/index.md": dated("SHOWNstudy", build="{publishResources: false}"),
    "content/posts/study/raw.csv": "HIDDENresource",
    "content/posts/bundle/index.md": dated("SHOWNbundle"),
    "content/posts/bundle/raw.csv": "SHOWNresource",
    "content/posts/bundle/raw.de.csv": "HIDDENgermanfile",
    "content/posts/bundle/notes.markdown": dated("HIDDENpageresource"),
    "content/posts/bundle/inner/index.md": dated("HIDDENinnerbundle"),
    "content/posts/draft.org": "#+TITLE: Org\n#+DRAFT: true\n\nHIDDENorg\n",
    "content/roadmap.md": titled("HIDDENfuturepage", date=FUTURE),
    "content/event.md": titled("SHOWNevent", date=FUTURE, publishDate=PAST),
    "content/unrendered.md": titled("HIDDENrender", build="{render: never}"),
    "content/headless/index.md": titled("HIDDENheadless", headless="true"),
    "content/unlisted.md": titled("DOUBTFULunlisted", build="{list: never}"),
    "content/thanks.md": titled("SHOWNlinked", build="{list: never}"),
    "content/terms.md": titled("SHOWNinmenu", build="{list: never}"),
    "content/internal/plan.md": titled("HIDDENsettingscascade"),
    "content/guide/_index.md": titled("HIDDENsection", draft="true"),
    "content/guide/raw.csv": "HIDDENsectionfile",
    "content/guide/one.md": titled("SHOWNbelowdraft"),
    "content/guide/_index.fr.md": titled("HIDDENfrenchsection", cascade="{draft: true}"),
    "content/guide/one.fr.md": titled("HIDDENfrenchcascade"),
}

JEKYLL = {
    "_config.yml": """
        title: Lab
        url: https://old.example
        exclude: [internal, "*.bak", blogs/secret, _posts/old]
        collections: {talks: {output: true}}
        defaults:
          - {scope: {path: wip}, values: {published: false}}
          - {scope: {path: _talks/raw}, values: {published: false}}
    """,
    "index.md": titled(
        "SHOWNhome {% comment %}HIDDENcomment\n\nHIDDENparagraph{% endcomment %}\n\n"
        "{% if site.time %}SHOWNif {% comment %}HIDDENunconverted{% endcomment %}{% endif %}\n\n"
        "{% if jekyll.environment == 'nowhere' %}HIDDENenvironment{% endif %}\n\n"
        "{{ site.posts | map: 'title' | join: ' ' }} [Data](internal/raw.csv)"
    ),
    "_posts/2020-01-02-open.md": titled("SHOWNpost {::comment}DOUBTFULkramdown{:/comment}"),
    "_posts/2020-01-03-unpublished.md": titled("HIDDENunpublished", published="false"),
    "_posts/2020-01-04-hidden.md": titled("DOUBTFULhidden", hidden="true"),
    "_posts/2999-01-02-later.md": page("HIDDENlater", title="HIDDENtitle"),
    "_posts/undated.md": titled("HIDDENundated"),
    "_posts/old/2020-01-02-old.md": titled("HIDDENoldpost"),
    "_drafts/next.md": titled("HIDDENdraft"),
    "_talks/past.md": dated("SHOWNtalk"),
    "_talks/next.md": dated("HIDDENtalk", date=FUTURE),
    "_talks/2999-01-02-named.md": titled("HIDDENnamedtalk"),
    "_talks/raw/a.csv": "DOUBTFULtalkfile",
    "event.md": dated("SHOWNevent", date=FUTURE),
    "news.md": page("- 2020-01-02: HIDDENnews", title="News", published="false"),
    "wip/plan.md": titled("DOUBTFULdefault"),
    "wip/raw.csv": "HIDDENdefaultfile",
    "internal/raw.csv": "HIDDENexcluded",
    "files/a.bak": "HIDDENglob",
    "files/a.txt": "SHOWNstatic",
    "blogs/secret/README.md": "# Secret\n\nHIDDENexcludedpost\n",
    "blogs/_wip/README.md": "# Wip\n\nHIDDENunderscore\n",
}

MKDOCS = {
    "mkdocs.yml": """
        INHERIT: parent.yml
        site_name: Lab
        site_url: https://old.example/
        theme: {name: material}
        nav: [index.md]
        plugins:
          - group: {enabled: true, plugins: [meta: {meta_file: meta.yml}]}
          - blog: {draft_if_future_date: true}
          - macros
          - exclude: {glob: [internal/*], regex: ['.*\\.tmp$']}
    """,
    "parent.yml": "INHERIT: grandparent.yml\ndraft_docs: |\n  wip/\n",
    "grandparent.yml": "exclude_docs: |\n  /deep/**/raw.*\n  _*.md\n  !_kept.md\n",
    "docs/index.md": "# Lab\n\nSHOWNhome {# HIDDENcomment\n\nHIDDENparagraph #}\n",
    "docs/README.md": "# Readme\n\nHIDDENreadme\n",
    "docs/alone.md": "# Alone\n\nSHOWNalone\n",
    "docs/marked.md": titled("DOUBTFULmarked", draft="true"),
    "docs/_part.md": "HIDDENpattern",
    "docs/_kept.md": "# Kept\n\nSHOWNnegated\n",
    "docs/deep/raw.csv": "HIDDENdeep",
    "docs/deep/a.txt": "SHOWNstatic",
    "docs/deep/a.tmp": "HIDDENregex",
    "docs/templates/a.txt": "HIDDENtemplate",
    "docs/wip/next.md": "# Next\n\nHIDDENdraft\n",
    "docs/wip/raw.csv": "HIDDENdraftfile",
    "docs/internal/deep/plan.md": "# Plan\n\nHIDDENglob\n",
    "docs/blog/index.md": "# Blog\n",
    "docs/blog/posts/open.md": dated("SHOWNpost", title="Open"),
    "docs/blog/posts/draft.md": dated("HIDDENdraftpost", title="Draft", draft="true"),
    "docs/blog/posts/later.md": dated("HIDDENlater", title="Later", date=FUTURE),
    "docs/blog/posts/next/meta.yml": "draft: true\nnote: HIDDENmetafile\n",
    "docs/blog/posts/next/a.md": dated("HIDDENmeta", title="Next"),
}

MKDOCS_LANGUAGES = {
    "mkdocs.yml": """
        site_name: Lab
        plugins:
          - i18n:
              languages:
                - {locale: en, name: English, default: true}
                - {locale: fr, name: French}
                - {locale: de, name: German, build: false}
    """,
    "docs/index.md": "# Lab\n\nSHOWNhome\n",
    "docs/index.fr.md": "# Lab\n\nSHOWNfrench\n",
    "docs/index.de.md": "# Lab\n\nHIDDENgerman\n",
    "docs/raw.de.csv": "HIDDENgermanfile",
}

DOCUSAURUS = {
    "docusaurus.config.js": """
        import {GlobExcludeDefault} from '@docusaurus/utils';
        export default {
          title: 'Lab', url: 'https://old.example', baseUrl: '/',
          i18n: {defaultLocale: 'en', locales: ['en', 'fr']},
          presets: [['classic', {
            docs: {exclude: [...GlobExcludeDefault, '{internal,old}/**']},
            blog: {path: 'blogs', include: ['*.md']},
            pages: {exclude: ['todo.md']},
          }]],
          plugins: [['@docusaurus/plugin-content-docs', {
            id: 'api', path: 'api', routeBasePath: 'api', exclude: isLive ? ['next.md'] : [],
          }]],
        };
    """,
    "api/next.md": titled("HIDDENcomputed"),
    "blogs/2020-01-02-open.md": titled("SHOWNpost {/* HIDDENcomment\n\nHIDDENparagraph */}"),
    "blogs/2020-01-03-unlisted.md": titled("DOUBTFULpost", unlisted="true"),
    "blogs/private/2020-01-04-next.md": titled("HIDDENnotincluded"),
    "docs/open.md": titled("SHOWNdoc <!-- HIDDENhtml\n\nHIDDENhtmlparagraph -->"),
    "docs/_part.md": "HIDDENpartial",
    "docs/unlisted.md": titled("DOUBTFULdoc", unlisted="true"),
    "docs/internal/plan.md": titled("HIDDENexcluded"),
    "docs/internal/_category_.yml": "label: HIDDENexcludedlabel",
    "docs/next/draft.md": titled("HIDDENdraft", draft="true"),
    "docs/next/raw.csv": "HIDDENdraftfile",
    "docs/next/_category_.yml": "label: HIDDENlabel\nlink: {type: generated-index}",
    "i18n/fr/docusaurus-plugin-content-docs/current/open.md": titled("SHOWNfrench"),
    "i18n/fr/docusaurus-plugin-content-docs/current/gone.md": titled("HIDDENnooriginal"),
    "i18n/de/docusaurus-plugin-content-docs/current/open.md": titled("HIDDENgerman"),
    "src/pages/about.md": titled("SHOWNpage"),
    "src/pages/todo.md": titled("HIDDENpage"),
}

ABLOG = {
    "conf.py": """
        import os
        project = "Lab"
        extensions = ["ablog"]
        blog_baseurl = "https://old.example/"
        html_static_path = ["_static"]
        html_extra_path = ["extra"]
        include_patterns = ["*.rst", "*.md", "posts/**", "guide/**", "wip/**"]
        exclude_patterns = ["internal.rst", "**.bak"]
        if not os.environ.get("WITH_DRAFTS"):
            exclude_patterns.append("wip")
    """,
    "index.rst": "Lab\n===\n\nSHOWNhome\n\n.. toctree::\n   :glob:\n\n   guide/*\n",
    "guide/one.rst": "One\n===\n\nSHOWNlisted\n",
    "alone.rst": "Alone\n=====\n\nSHOWNalone\n",
    "notes.md": "# Notes\n\nHIDDENmarkdown\n",
    "internal.rst": "Plan\n====\n\nHIDDENexcluded\n",
    "other/plan.rst": "Plan\n====\n\nHIDDENnotincluded\n",
    "wip/plan.rst": "Plan\n====\n\nHIDDENcomputed\n",
    "posts/open.rst": ".. post:: Jan 02, 2020\n\nOpen\n====\n\nSHOWNpost\n",
    "posts/draft.rst": ".. post::\n\nDraft\n=====\n\nDOUBTFULdraft\n",
    "posts/later.rst": ".. post:: Jan 02, 2999\n\nLater\n=====\n\nDOUBTFULlater\n",
    "_static/a.txt": "SHOWNstatic",
    "_static/a.bak": "HIDDENstatic",
    "extra/b.txt": "SHOWNextra",
    "extra/b.bak": "HIDDENextra",
}
