"""``benchpost serve``."""

from __future__ import annotations

import signal
from contextlib import ExitStack, suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

import click

from benchpost.cli.site import source_argument

if TYPE_CHECKING:
    from benchpost.serve.model import Notice, Outcome

_USUAL_PORTS = range(8000, 8020)


class _Terminal:
    """Prints a line for each build, and a problem only when it is new."""

    def __init__(self) -> None:
        self.known: set[Notice] = set()

    def report(self, outcome: Outcome, seconds: float) -> None:
        for notice in outcome.notices:
            if notice not in self.known:
                click.echo(notice, err=True)
        self.known = set(outcome.notices)
        count = len(outcome.notices)
        problems = f", with {count} problem{'s' * (count > 1)}" if count else ""
        done = f"Built in {seconds:.1f} s{problems}."
        click.echo("The build failed. Waiting for a change." if outcome.has_failed else done)


@click.command("serve")
@source_argument
@click.option(
    "-p",
    "--port",
    type=click.IntRange(0, 65535),
    help="Listen on this port; 0 means any. Default: the first free one from 8000.",
)
@click.option("--open", "should_open", is_flag=True, help="Open the site in a browser.")
def command(source: Path, port: int | None, should_open: bool) -> None:
    """Preview the site, drafts included, and reload it as you save."""
    from filelock import FileLock, Timeout

    from benchpost.serve.model import Folders
    from benchpost.serve.server import listen
    from benchpost.serve.session import Session
    from benchpost.serve.state import PreviewState

    folders = Folders(source)
    folders.root.mkdir(parents=True, exist_ok=True)
    # A shell starts a background job with SIGINT ignored.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folders.root / "lock", timeout=0))
        except Timeout:
            message = f"{source} already has a preview running. Use that one, or stop it first."
            raise click.ClickException(message) from None
        state = PreviewState(folders.output)
        server = listen(_USUAL_PORTS if port is None else [port], state)
        if not server:
            tried = f"Port {port} is" if port else "Ports 8000 to 8019 are"
            raise click.ClickException(f"{tried} in use or reserved. Choose another with --port.")
        stack.enter_context(server)
        Thread(target=server.serve_forever, args=(0.1,), daemon=True).start()
        stack.callback(server.shutdown)
        click.echo(f"Previewing at {server.url} (Ctrl-C stops it)")
        if should_open:
            Thread(target=click.launch, args=(server.url,), daemon=True).start()
        Session(source, state, _Terminal().report).run()
