"""The order of a build: its phases, and the steps whose order matters, from first to last.

Any other handler is connected with plain ``app.connect``, where its feature is set up.
A feature connects one of these with ``pipeline.WITHHOLD.connect(app, handler)``, and gives a
transform ``default_priority = pipeline.FIND_PICTURES``. Lower numbers run first; Sphinx's default
is 500. Handlers that share a step do not depend on each other. No other file holds a priority.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import IntEnum
from functools import wraps
from typing import TYPE_CHECKING, Any

from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from collections.abc import Callable

    from sphinx.application import Sphinx


@dataclass(frozen=True)
class Step:
    """A place among the handlers of one Sphinx event."""

    event: str
    priority: int = 500

    def connect(self, app: Sphinx, handler: Callable[..., Any]) -> None:
        """Call ``handler`` at this step, with the event's arguments."""
        from sphinx.errors import ExtensionError  # The command line starts without Sphinx.

        @wraps(handler)
        def call(*arguments: object) -> object:
            try:
                return handler(*arguments)
            except InputError as error:  # Sphinx would blame the handler.
                raise ExtensionError(str(error.problem)) from error

        app.connect(self.event, call, self.priority)


class FinalStep(Step):
    """A step that runs only after a build that did not fail."""

    def connect(self, app: Sphinx, handler: Callable[[Sphinx], None]) -> None:
        """Call ``handler(app)`` at this step."""
        super().connect(app, lambda app, error: None if error else handler(app))


class Phase(IntEnum):
    SET_UP, SURVEY, READ, CATALOGUE, RESOLVE, WRITE, FINISH = range(7)


PHASE_STARTS = {
    Phase.SURVEY: Step("env-get-outdated", -1),
    Phase.READ: Step("env-before-read-docs", -1),
    Phase.CATALOGUE: Step("env-updated", 0),
    Phase.RESOLVE: Step("env-get-updated", -1),
    Phase.WRITE: Step("write-started", -1),
    Phase.FINISH: Step("build-finished", -1),
}

# Set-up: settle the settings, and adapt to the builder.
CHECK_SETTING_TYPES = Step("config-inited", 50)  # Before anything uses them.
CHECK_SETTING_VALUES = Step("config-inited", 60)
SET_DEFAULTS = Step("config-inited", 100)  # Before the extensions that own them read them.
SET_THEME_DEFAULTS = Step("config-inited", 110)  # Once the theme is chosen.
DERIVE_SETTINGS = Step("config-inited", 700)  # From what other extensions have settled.
OPEN_CACHE = Step("config-inited", 990)  # Just before Sphinx loads its environment.
NOTE_OLD_OUTPUT = Step("builder-inited", 0)  # Before other extensions write into it.
PATCH_BUILDER = Step("builder-inited", 900)  # Unless another extension has replaced the part.

# Survey: decide from paths and front matter what is published, and what must be read.
APPLY_PATCHES = Step("env-get-outdated", 0)
LOCK_CACHE = Step("env-get-outdated", 0)
SKIP_UNDECODABLE_NAMES = Step("env-get-outdated", 3)
SKIP_BUILT_COPIES = Step("env-get-outdated", 4)
LEAVE_OUT_STRAYS = Step("env-get-outdated", 5)  # Before they are surveyed as pages.
WITHHOLD = Step("env-get-outdated", 10)
FIND_CHANGED_SOURCES = Step("env-get-outdated", 15)  # Later steps only add to these.
CHECK_TOCTREES = Step("env-get-outdated", 20)  # They may name what has just been withheld.
RECHECK_WARNINGS = Step("env-get-outdated", 900)  # Once it is known whether anything changed.

# Read: turn each changed source into a doctree.
REPEAT_WARNINGS = Step("env-before-read-docs", 900)  # Of the pages that will not be read.
START_PAGE = Step("source-read", 0)
CHECK_SOURCE = Step("source-read", 10)  # Before another extension changes the text.
GUARD_INCLUDE = Step("include-read", 0)
# Transforms:
SPEED_UP_DOCUMENT = 1  # Before any other searches it.
ADD_PLACEHOLDER_DOCS = 99  # sphinx-external-toc makes its toctrees at 100.
REMOVE_PLACEHOLDER_DOCS = 101
ADOPT_CAPTIONS = 205  # Before a label above a picture is handed to the node after it.
TYPESET_MATHS = 250  # After substitutions; before a target hands its id to the equation.
DRAW_CHARTS = 395  # Every table of the page is known; a chart may be quoted.
FILL_QUOTES = 400  # Before headings and captions are copied elsewhere.
ASSIGN_ANCHORS = 690  # docutils has assigned its ids; MyST adds its slugs at 700.
LIST_REFERENCES = 730  # Headings have their ids; Sphinx has listed site-wide citations, at 619.
LIMIT_SMART_QUOTES = 740  # Sphinx curls quotes at 750.
DROP_HIDDEN_PICTURES = 844  # Before their files are looked for.
CLAIM_OWN_LINKS = 845  # After docutils has given named references their URLs.
FIND_PICTURES = 846  # After substitutions are made; Sphinx collects pictures at 880.
GUARD_FILES = 847  # Pictures have their paths, and nothing has been collected.
QUALIFY_LABELS = 849  # Just before Sphinx collects labels.
FIND_UNNUMBERED = 869  # While captions still have the labels that were typed.
NUMBER_CAPTIONS = 870  # Labels have reached their nodes; nothing has recorded ids yet.
LINK_MENTIONS = 871  # They need the numbers.
# Sphinx emits doctree-read as a transform, at 880:
RECORD_OUTLINE = Step("doctree-read", 850)  # Sphinx has given pictures their final paths.
RECORD_PAGE = Step("doctree-read", 900)  # As other extensions have left it.
JOIN_CAPTIONS = 885  # Labels and links have taken their text from the caption by now.
# Once for the site:
REREAD_CHARTING_PAGES = Step("env-updated", -2)  # A chart may draw on a table read after it.
REREAD_QUOTING_PAGES = Step("env-updated", -1)  # A page may quote a table that was read after it.

# Catalogue: gather what the pages say into lists for the whole site.
WITHHOLD_UNLINKED = Step("env-updated", 1)  # Before any list holds them.
NOTE_SOURCES = Step("env-updated", 2)
LIST_POSTS_AND_TABLES = Step("env-updated", 2)
READ_NEWS = Step("env-updated", 10)  # It refers to the posts.
FIND_PORTRAITS = Step("env-updated", 10)  # Of the authors of the posts.
NAME_PICTURES = Step("env-updated", 900)  # Posts and news have added theirs.
SHARE_PUBLIC_PICTURES = Step("env-updated", 910)  # Replaces some of those names.

# Resolve: check what refers to other pages, and find the pages to write.
RESTORE_FIGURE_NUMBERS = Step("env-get-updated", 100)  # Sphinx compares them at 500.
HIDE_FIGURE_NUMBERS = Step("env-get-updated", 800)
NUMBER_EQUATIONS_OF_POSTS = Step("env-get-updated", 810)  # Sphinx must not compare these.
RESOLVE_SUMMARIES = Step("env-get-updated", 850)  # Their roles need the numbers.
CHECK_LINKS_OUTSIDE_PAGES = Step("env-get-updated", 860)  # Those in summaries and news.
MAKE_VARIANTS = Step("env-get-updated", 890)  # Before the build forks to write pages.
FIND_STALE_PAGES = Step("env-get-updated", 900)  # Asks each part for PAGE_INPUTS.

# Write: resolve each stale page's doctree, and put it in the theme.
PREPARE_COPIES = Step("write-started", 0)  # The environment is saved, with the user's settings.
REMOVE_OLD_ASSETS = Step("write-started", 900)  # The parts have written theirs.
# Post-transforms:
APPEND_POSTS = 0  # All others must see them.
TIDY_OUTPUTS = 6  # MyST-NB chooses the form of each at 4.
SHOW_GALLERIES = 7
RESOLVE_NUMBERS = 8  # Sphinx's resolver, at 10, takes sections and unknown labels.
RESOLVE_LINKS = 8  # MyST's resolver, at 9, takes the links that are left.
FILL_NEWS = 20  # Before the maths in a summary is drawn.
CHOOSE_PRINTED_FORM = 49  # Sphinx applies the only directive at 50.
SETTLE_UNDRAWN_DIAGRAMS = 140  # While each still has its dark twin.
DROP_DARK_DRAWINGS = 150  # Before images are converted.
TRANSLATE_ADMONITIONS = 430
ADAPT_BENCHMARKS = 440
RELABEL_CAPTIONS = 445
SHOW_CAPTION_LABELS = 450
WRAP_TABLES = 510  # Furo wraps them at 500.
SPLIT_NUMBERS = 990  # Last, so that no other transform has to search the cells.
# For each page:
ADD_BELOW_TITLE = Step("doctree-resolved", 890)  # Other extensions have seen the page without it.
NOTE_RESOLVED_PAGE = Step("doctree-resolved", 900)  # As other extensions have left it.
KEEP_FEED_BODY = Step("html-page-context", 10)  # Before the byline and the like are added.
COPY_AS_MARKDOWN = Step("html-page-context", 10)
SHARE_ASSET_TAGS = Step("html-page-context", 100)
DECORATE_PAGE = Step("html-page-context", 400)  # Before the theme reads the context.
ASK_FOR_MATHJAX = Step("html-page-context", 450)  # The body is whole; Sphinx looks at 500.
IMPROVE_PICTURES = Step("html-page-context", 450)  # Cards and bylines have added theirs.
HIDE_TOCTREE = Step("html-page-context", 490)  # From Furo's handler, at 500.
ANNOUNCE_FEEDS = Step("html-page-context")
ANNOUNCE_NEWS_FEED = Step("html-page-context", 510)  # Feed readers offer the first one.
ADD_FRAME = Step("html-page-context", 510)  # Fills the sidebar that Furo has left empty.
EXTEND_HEADER = Step("html-page-context", 510)  # PyData's theme makes it at 500.
SET_PAGE_LANGUAGE = Step("html-page-context", 590)  # Around all that was added to the body.
MAKE_ACCESSIBLE = Step("html-page-context", 600)  # The body is final.
HIDE_FROM_HOSTED_SEARCH = Step("html-page-context", 650)
DESCRIBE_PAGE = Step("html-page-context", 700)  # Tags that other extensions have added win.

# Finish: write the files that are not pages, and remove what is no longer wanted.
WRITE_PDFS = FinalStep("build-finished", 100)
WRITE_FILES = FinalStep("build-finished")
WRITE_REDIRECTS = FinalStep("build-finished", 600)  # One may be a copy of a feed.
STRIP_PICTURES = Step("build-finished", 800)  # All are copied, even if the build then failed.
CLOSE_LEDGER = FinalStep("build-finished", 900)  # Every file has been claimed.
CLEAN_UP = Step("build-finished", 1000)
RELEASE_CACHE = Step("build-finished", 2000)
