"""The live preview behind ``benchpost serve``.

Every build is an ordinary incremental build in a new process, so nothing that Sphinx, a theme or
``conf.py`` keeps in memory can go stale. The process then stays alive to render the next edited
page at once (``early``), while a new process builds the rest.

``watcher`` reports changed files to ``session``, which starts the ``builds`` processes. ``state``
holds what ``server`` sends to browsers, and ``missing`` explains absent pages.
"""
