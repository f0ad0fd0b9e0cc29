"""`list`: what this host can run."""

import click

from difftest.cli import common
from difftest.cli.settings import Settings
from difftest.errors import UserError


@click.command("list")
@common.settings_option
def list_(settings: Settings) -> int:
    """Show the backends, devices, versions and pipelines.

    For a backend that is missing, it says how to get it.
    """
    from difftest.engine.cells import backend_classes, open_backends
    from difftest.passes.pipelines import PIPELINES, RANDOM, known_passes
    from difftest.report.terminal import say
    from difftest.report.wording import versions

    say("backends")
    for name, entry in sorted(backend_classes().items()):
        try:
            say(f"  {name}: {versions(open_backends(name, settings.backends)[0].versions())}")
            lines = entry.load().survey()
        except UserError as error:
            say(f"  {name}: missing")
            lines = str(error).splitlines()
        for line in lines:
            say(f"    {line}")
    say("pipelines")
    for name, passes in PIPELINES.items():
        say(f"  {name}: {','.join(passes)}")
    say(f"  {RANDOM}: a different legal order for each program")
    say(f"passes\n  {', '.join(sorted(known_passes()))}")
    return common.FINE
