"""What the tests of news share."""

from textwrap import dedent


def post(title, date, body="Some words about the subject of this post.", **keys):
    lines = "".join(f"{key}: {value}\n" for key, value in keys.items())
    return f"---\ntitle: {title}\ndate: {date}\n{lines}---\n{dedent(body)}\n"


def link_post(title, date, link, **keys):
    return post(title, date, "", link=link, **keys)


def news_page(**options):
    lines = "".join(f":{name}: {value}\n" for name, value in options.items())
    return f"---\norphan: true\n---\n# News\n\n```{{news}}\n{lines}```\n"


def lines(element, selector=".bp-news > ul > li > p"):
    return [" ".join(line.text.split()) for line in element.select(selector)]
