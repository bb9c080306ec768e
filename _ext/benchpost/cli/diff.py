"""``benchpost diff``."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from benchpost.cli.formats import format_option, print_report
from benchpost.cli.site import source_argument
from benchpost.core.session import describe_os_error
from benchpost.diff.report import FORMATS
from benchpost.util.problems import InputError

if TYPE_CHECKING:
    from benchpost.diff.report import Difference


class _Trouble(click.ClickException):
    exit_code = 2  # As in diff(1), since 1 means that there are differences.


def find_differences(old: Path | str, source: Path) -> list[Difference]:
    """Compare the site in ``source`` with a folder of HTML, or with a commit."""
    from benchpost.diff import builds
    from benchpost.diff.compare import Version, compare
    from benchpost.diff.sites import BuiltSite

    try:
        with TemporaryDirectory(prefix="benchpost-diff-") as name:
            scratch = Path(name).resolve()
            if isinstance(old, Path):
                before = Version(BuiltSite(old.resolve()))
            else:
                before = builds.build_commit(source, old, scratch / "old")
            return compare(before, builds.build(source, scratch / "new"))
    except builds.BuildError as error:
        raise _Trouble(str(error)) from error
    except InputError as error:
        raise _Trouble(str(error.problem)) from error
    except OSError as error:
        raise _Trouble(describe_os_error(error)) from error


@click.command("diff")
@click.argument("old", metavar="OLD")
@source_argument
@format_option(FORMATS, "How to print the differences. 'markdown' suits a pull request's summary.")
def command(old: str, source: Path, format_name: str) -> None:
    """Show what changes for readers since OLD. Exit with 1 if anything does.

    OLD is a git revision, or a folder of HTML made by any generator.
    """
    from benchpost.diff.builds import find_commit

    commit, is_folder = find_commit(source, old), bool(old) and Path(old).is_dir()
    if commit and is_folder:
        message = f"{old} is both a folder and a revision. Write ./{old} or {old}~0."
        raise click.BadParameter(message, param_hint="OLD")
    if not (commit or is_folder):
        message = f"{old} is no folder, and no revision of a git repository around {source}."
        raise click.BadParameter(f"{message} A shallow clone must fetch it.", param_hint="OLD")
    differences = find_differences(commit or Path(old), source)
    print_report(FORMATS[format_name](differences), format_name)
    raise SystemExit(1 if differences else 0)
