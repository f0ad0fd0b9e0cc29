"""The command line. Commands import what they need when they run, so `--help` stays quick."""

import errno
import traceback

import click

from difftest.cli import (
    blame,
    export,
    fuzz,
    listing,
    lower,
    reduce,
    replay,
    report,
    run,
    selftest,
    triage,
)
from difftest.cli.common import BAD_INPUT, HARNESS_FAULT, INTERRUPTED, STATUS_BY_OWNER, complain
from difftest.errors import UserError

__all__ = ["main"]

_BAD_PLACES = (errno.EACCES, errno.ENAMETOOLONG, errno.ENOSPC, errno.EDQUOT, errno.EROFS)
"""A path or a disk that the user has to correct, whichever call meets it."""


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="difftest")
def commands() -> None:
    """A differential fuzzer for compilers of narrow-integer code.

    \b
    Exit status: 0 nothing to act on, 1 a disagreement, 2 bad input or a host
    that cannot do the work, 3 a fault in difftest or in a backend's own code,
    130 interrupted.
    """


for _command in (
    *(fuzz.fuzz, fuzz.gen, run.run, replay.replay, reduce.reduce, blame.blame, export.export),
    *(lower.lower, listing.list_, report.report, selftest.selftest, triage.triage),
):
    commands.add_command(_command)


def main(arguments: list[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    try:
        return int(commands.main(arguments, "difftest", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except UserError as error:
        complain(str(error))
        return BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except (Exception, SystemExit) as error:
        from difftest.engine.problem import ProblemError

        if isinstance(error, ProblemError):
            complain(f"{error.problem.traceback}{error}")
            return STATUS_BY_OWNER[error.problem.owner]
        if isinstance(error, OSError) and error.errno in _BAD_PLACES:
            complain(str(error))
            return BAD_INPUT
        complain(f"{traceback.format_exc()}This is a fault in difftest itself.")
        return HARNESS_FAULT
