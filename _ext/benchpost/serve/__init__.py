"""The live preview behind ``benchpost serve``.

Every build is an ordinary incremental one in a new process, so nothing that Sphinx, a theme or
``conf.py`` keeps in memory can go stale. That process then stays, with the site loaded, to render
the next edited page at once while its successor builds the rest.

``session`` decides what happens when; ``watcher`` tells it of changes; ``worker`` is its handle
on a ``builds`` process; ``state`` holds what ``server`` shows to browsers,
and ``missing`` explains the pages that it lacks.
"""
