"""Validates OpenCL devices, and prints a row of the table in docs/backends/opencl.md for each.

It replays the conformance cases and runs a campaign against a copy of the corpus. The exit status
is the highest that difftest gave, or 2 if there is no device to validate.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from difftest.campaign.summary import FAILURES
from difftest.engine.cells import open_backends
from difftest.errors import UserError
from difftest_backends.opencl import discovery
from difftest_backends.opencl.device import Device

CORPORA = Path(__file__).parents[1] / "corpora"
HEADER = """\
| device | driver | conformance runs right | programs | campaign runs right | findings |
| --- | --- | --- | --- | --- | --- |"""


def chosen_devices(specs: Sequence[str]) -> list[Device]:
    if any(spec.partition(":")[0] != "opencl" for spec in specs):
        raise UserError("-b takes a SPEC of the backend opencl, such as opencl:device=intel")
    if specs:
        return [backend.device for spec in specs for backend in open_backends(spec)]
    if gpus := [device for device in discovery.installed() if device.is_gpu]:
        return gpus
    others = ", ".join(device.title for device in discovery.installed()) or "no device"
    raise UserError(
        f"no OpenCL driver offers a GPU (this host has {others}); install the GPU's driver, or "
        "name its library as in OCL_ICD_VENDORS=libnvidia-opencl.so.1"
    )


def difftest(results: Path, *arguments: object) -> tuple[int, Any]:
    """The command's exit status and its JSON. Its own output is progress, for standard error."""
    command = [sys.executable, "-m", "difftest", *map(str, arguments), "--json", str(results)]
    status = subprocess.run(command, stdout=sys.stderr).returncode
    if not results.exists():
        raise UserError(f"difftest {arguments[0]} ended with status {status} and no results")
    return (status if status >= 0 else 3), json.loads(results.read_text())


def runs_right(results: Any) -> str:
    """Of those that ran, which leaves out programs with memrefs."""
    runs = sum(cell[kind] for cell in results["cells"] for kind in ("ok", *FAILURES))
    return f"{sum(cell['ok'] for cell in results['cells']):,} of {runs:,}"


def validate(device: Device, out: Path, programs: int, options: Sequence[str]) -> tuple[int, str]:
    folder = out / f"{device.platform}-{device.name}"
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(CORPORA / "regressions", folder / "corpus" / "regressions")
    cells = ("-b", f"opencl:{device.pinned}", *options)
    replayed, cases = difftest(folder / "replay.json", "replay", CORPORA / "conformance", *cells)
    limits = ("--seed", 1, "--programs", programs, "--corpus", folder / "corpus")
    fuzzed, campaign = difftest(folder / "fuzz.json", "fuzz", *limits, *cells)
    new = sum(finding["new"] for finding in campaign["findings"])
    row = (
        device.title,
        f"{device.platform_title}; {device.full_version}",
        runs_right(cases),
        f"{campaign['programs']:,}",
        runs_right(campaign),
        f"{new} new, {len(campaign['findings']) - new} known",
    )
    return max(replayed, fuzzed), f"| {' | '.join(row)} |"


@click.command(help=__doc__, context_settings={"ignore_unknown_options": True})
@click.option("-b", "specs", multiple=True, help="A device's SPEC. [default: every GPU]")
@click.option("--programs", type=click.IntRange(1), default=1000, show_default=True)
@click.option("--out", type=click.Path(path_type=Path), default="build/opencl", show_default=True)
@click.argument("options", nargs=-1, type=click.UNPROCESSED, metavar="[DIFFTEST_OPTION]...")
def main(specs: Sequence[str], programs: int, out: Path, options: Sequence[str]) -> None:
    try:
        done = [validate(device, out, programs, options) for device in chosen_devices(specs)]
    except UserError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    print(HEADER, *(row for _, row in done), sep="\n")
    sys.exit(max(status for status, _ in done))


if __name__ == "__main__":
    main()
