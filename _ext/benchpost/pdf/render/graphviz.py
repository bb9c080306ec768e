"""The graphs of Sphinx's ``graphviz`` and ``inheritance-diagram`` directives."""

from __future__ import annotations

import subprocess

from docutils import nodes
from sphinx.ext.graphviz import graphviz
from sphinx.ext.inheritance_diagram import inheritance_diagram

from benchpost.pdf.render.figures import picture
from benchpost.pdf.render.writer import Writer, render
from benchpost.pdf.syntax import Code, call
from benchpost.util.problems import Kind


@render.register
def _graph(node: graphviz, writer: Writer) -> Code:
    env = writer.env
    options: dict[str, str] = node.get("options", {})
    is_classes = isinstance(node, inheritance_diagram)
    source = node["graph"].generate_dot("classes", env=env) if is_classes else node["code"]
    program = options.get("graphviz_dot", env.config.graphviz_dot)
    # A graph names its pictures from the folder of its file.
    folder = (env.srcdir / (node.get("filename") or writer.docname)).parent
    try:
        command = [program, *env.config.graphviz_dot_args, "-Tsvg"]
        done = subprocess.run(
            command, input=source.encode(), capture_output=True, cwd=folder, check=True
        )
    except OSError as error:
        fault, remedy = f"{program} cannot be run ({error.strerror})", "install Graphviz"
    except subprocess.CalledProcessError as error:
        fault, remedy = " ".join(error.stderr.decode(errors="replace").split()), "correct it"
    else:
        return call("pictures", "center", picture(node, lambda: done.stdout, "of a graph", writer))
    writer.warn(node, f"the graph is printed as source: {fault}", remedy, Kind.DIAGRAM)
    return writer.node(nodes.literal_block(source, source, language="none"))
