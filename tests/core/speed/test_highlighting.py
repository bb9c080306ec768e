def test_each_block_is_formatted_by_its_own_options(site):
    options = ("", ":emphasize-lines: 1", ":emphasize-lines: 2", ":linenos:", "")
    blocks = "".join(f"```{{code-block}} python\n{each}\n\na\nb\n```\n\n" for each in options)
    shown = site.write({"index.md": f"# T\n\n{blocks}"}).build().body().select("pre")
    marked = [[part.get_text().strip() for part in pre.select(".hll, .linenos")] for pre in shown]
    assert marked == [[], ["a"], ["b"], ["1", "2"], []]
