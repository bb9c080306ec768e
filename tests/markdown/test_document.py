from docutils import nodes

from benchpost.markdown.document import document


def test_searching_gives_what_docutils_gives(site):
    page = "# T\n\n- *a* **b `c`**\n  > d\n\n| e |\n|---|\n| [f](#t) |\n"
    tree = site.write({"index.md": page}).build("dummy").doctree()
    assert isinstance(tree, document)
    for condition in (None, nodes.paragraph, nodes.Text, nodes.document, lambda n: len(n) == 1):
        found, expected = tree.findall(condition), nodes.Node.findall(tree, condition)
        assert [id(node) for node in found] == [id(node) for node in expected] != []
    assert next(tree.findall(include_self=False)) is tree[0]
