"""The digests of files, without reading those that cannot have changed."""

from __future__ import annotations

import os
import stat
import time

from benchpost.util.files import content_digest, digest_of

# File systems keep times no finer than this, so a second write within it may leave no trace.
_CLOCK_TICK_NANOSECONDS = 2_000_000_000


class Digests:
    """``earlier`` is the ``seen`` of the last build."""

    def __init__(self, earlier: dict[str, list[str]]) -> None:
        self._earlier = earlier
        self.seen: dict[str, list[str]] = {}

    def of(self, path: str | os.PathLike[str]) -> str:
        """The digest of a file's content or of the names in a folder; "" if there is neither."""
        name = os.fspath(path)
        try:
            status = os.stat(name)  # noqa: PTH116  (pathlib triples the time for a large site)
            if stat.S_ISDIR(status.st_mode):
                return digest_of(sorted(os.listdir(name)))  # noqa: PTH208
        except (OSError, ValueError):
            return ""
        stamp = f"{status.st_size} {status.st_ino} {status.st_mtime_ns} {status.st_ctime_ns}"
        known = self.seen.get(name) or self._earlier.get(name)
        if known and known[0] == stamp:
            self.seen[name] = known
            return known[1]
        is_settled = time.time_ns() - status.st_ctime_ns > _CLOCK_TICK_NANOSECONDS
        digest = content_digest(name)
        if digest and is_settled:
            self.seen[name] = [stamp, digest]
        return digest
