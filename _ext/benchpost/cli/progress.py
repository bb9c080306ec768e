"""The brief output of a build: Benchpost's own messages, and the progress of a long step."""

from __future__ import annotations

import io
import logging
import re
import sys
import time
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

# What sphinx.util.display.status_iterator writes for each item of any step.
_STEP = re.compile(r"(?P<step>[^\r\n]+?)\.\.\. \[ *(?P<percent>\d+)%\]")
_SECONDS_BEFORE_SHOWING = 2
_SECONDS_BETWEEN_LOG_LINES = 10
_SECONDS_BETWEEN_REDRAWS = 0.2
_ERASE_LINE = "\x1b[2K"


class Progress(io.StringIO):
    """Takes Sphinx's status output, and shows only how far a long step has come."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self._clock, self._is_terminal = clock, sys.stdout.isatty()
        self._line = self._step = ""
        self._started = self._next_report = 0.0

    def write(self, text: str) -> int:
        *lines, self._line = re.split("[\r\n]", self._line + text)
        for line in lines:
            if match := _STEP.match(click.unstyle(line)):
                self._advance(match["step"], int(match["percent"]))
        return len(text)

    def _advance(self, step: str, percent: int) -> None:
        now = self._clock()
        if step != self._step:
            self._step, self._started = step, now
            self._next_report = now + _SECONDS_BEFORE_SHOWING
            self.erase()
        if now < self._next_report or not 0 < percent < 100:
            return
        left = (now - self._started) * (100 - percent) / percent
        text = f"{step[0].upper()}{step[1:]}: {percent}%, about {max(1, round(left))} s left"
        if self._is_terminal:
            self._next_report = now + _SECONDS_BETWEEN_REDRAWS
            click.echo(f"{_ERASE_LINE}{text}\r", nl=False)
        else:
            self._next_report = now + _SECONDS_BETWEEN_LOG_LINES
            click.echo(text)

    def erase(self) -> None:
        """Clear the terminal's line of progress."""
        if self._is_terminal:
            click.echo(_ERASE_LINE, nl=False)


class _OwnMessages(logging.Handler):
    def __init__(self, progress: Progress) -> None:
        super().__init__(logging.INFO)
        self._progress = progress
        self._shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        # A page that is read twice says the same twice.
        if record.levelno == logging.INFO and message not in self._shown:
            self._shown.add(message)
            self._progress.erase()
            click.echo(message)


@contextmanager
def brief_output() -> Iterator[Progress]:
    """A stream for Sphinx's status. Meanwhile, Benchpost's own messages are shown."""
    progress, logger = Progress(), logging.getLogger("sphinx.benchpost")
    logger.addHandler(handler := _OwnMessages(progress))
    try:
        yield progress
    finally:
        logger.removeHandler(handler)
        progress.erase()
