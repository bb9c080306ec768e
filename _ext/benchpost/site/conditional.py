"""Leave out what ``{only}`` and ``{ifconfig}`` exclude as the page is read.

Sphinx drops such content only when it writes the page. By then its pictures, downloads, labels and
tables have been collected, and would be published.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from docutils import nodes
from sphinx.transforms import SphinxTransform
from sphinx.util.tags import Tags

from benchpost.core import pipeline
from benchpost.core.compat import builder_of
from benchpost.core.pages import OUTPUT_TAGS
from benchpost.core.state import PageStore
from benchpost.site.existing import is_existing_page
from benchpost.site.withholding import wrap_directive
from benchpost.util.paths import paths_in

if TYPE_CHECKING:
    from sphinx.application import Sphinx
    from sphinx.environment import BuildEnvironment

_DIRECTIVES = ("only", "ifconfig")


@dataclass
class Conditions:
    """What a page's conditions gave when it was read."""

    results: dict[tuple[str, str], bool] = field(default_factory=dict)
    """By directive and expression."""
    left_out: set[str] = field(default_factory=set)
    """The paths that the excluded content names."""


class ConditionStore(PageStore[Conditions]):
    name = "benchpost-conditions"


def _output_tags(env: BuildEnvironment) -> list[Tags]:
    """The tags of each output of this build. What the website shows is public in any build."""
    builder = builder_of(env)
    own = {builder.name, builder.format, f"builder_{builder.name}", f"format_{builder.format}"}
    users = [tag for tag in builder.tags if tag not in own]
    outputs = [own, *(tags for answer in env.events.emit(OUTPUT_TAGS) for tags in answer)]
    if builder.format != "html":
        outputs.append({"html", "builder_html", "format_html"})
    return [Tags([*users, *tags]) for tags in outputs]


def _holds(env: BuildEnvironment, directive: str, expression: str) -> bool:
    try:
        if directive == "only":
            return any(tags.eval_condition(expression) for tags in _output_tags(env))
        names = {option.name: option.value for option in env.config}
        return bool(eval(expression, {**names, "builder": builder_of(env).name}))  # As Sphinx does.
    except Exception:  # Sphinx reports it.
        return True


def _evaluate(env: BuildEnvironment, directive: str, expression: str) -> bool:
    conditions = ConditionStore.of(env).setdefault(env.docname, Conditions())
    result = conditions.results[directive, expression] = _holds(env, directive, expression)
    return result


def _skips_content(directive: Any) -> bool:
    env = directive.env
    if _evaluate(env, directive.name, directive.arguments[0]) or is_existing_page(env, env.docname):
        return False
    ConditionStore.of(env)[env.docname].left_out |= paths_in("\n".join(directive.content))
    return True


class _DropHiddenPictures(SphinxTransform):
    """An existing site's pages are parsed whole, but Benchpost adds no copy of such pictures."""

    default_priority = pipeline.DROP_HIDDEN_PICTURES

    def apply(self, **kwargs: object) -> None:
        conditions = ConditionStore.of(self.env).get(self.env.docname)
        for block in list(self.document.findall(nodes.Element)) if conditions else ():
            if conditions and conditions.results.get((block.tagname, block.get("expr"))) is False:
                for image in list(block.findall(nodes.image)):
                    image.parent.replace(image, nodes.comment(ids=image["ids"]))


def _wrap_directives(app: Sphinx) -> None:
    for name in _DIRECTIVES:
        wrap_directive(app, name, _skips_content)


def _pages_with_changed_conditions(app: Sphinx, env: BuildEnvironment, *_: object) -> list[str]:
    """Builders share their doctrees, and tags are no setting, so Sphinx would not read these."""
    return [
        docname
        for docname, conditions in ConditionStore.of(env).items()
        if any(_holds(env, *condition) != was for condition, was in conditions.results.items())
    ]


def register(app: Sphinx) -> None:
    app.add_domain(ConditionStore)
    app.add_transform(_DropHiddenPictures)
    app.connect("builder-inited", _wrap_directives)
    pipeline.CHECK_TOCTREES.connect(app, _pages_with_changed_conditions)
