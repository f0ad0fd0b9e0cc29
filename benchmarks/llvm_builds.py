"""Checks builds of LLVM through `bin=`: `python benchmarks/llvm_builds.py DIR...`.

For each folder it runs the conformance cases on the targets that run code, and compares the speed
of fuzzing with llvmlite's. The rows are those of docs/backends/llvm.md.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from difftest.engine.cells import open_backends
from difftest.errors import MissingBackendError

CASES = sorted(map(str, Path(__file__).absolute().parents[1].glob("corpora/conformance/*.mlir")))
CPU = "cpu=x86-64-v3"
FAILURES = ("mismatch", "crash", "timeout", "rejected")


def difftest(*arguments: str) -> tuple[dict[str, Any], str]:
    """The command's JSON and its output. It runs in an empty folder, so with no corpus."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "difftest", *arguments, "-j", "1", "--json", "out.json"]
        done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=False)
        return json.loads(Path(folder, "out.json").read_text()), done.stdout


def conformance(build: str) -> None:
    for target in ("x86-64", "aarch64", "riscv64"):
        spec = f"llvm:{CPU if target == 'x86-64' else f'target={target}'}{build}"
        try:
            open_backends(spec)
        except MissingBackendError as error:
            print(f"  {target}: {error}")
            continue
        results, output = difftest("replay", *CASES, "-b", spec, "--timeout", "5")
        right = sum(cell["ok"] for cell in results["cells"])
        failed = sum(cell[kind] for cell in results["cells"] for kind in FAILURES)
        print(f"  {target}: {right} right, {failed} failed", output if failed else "", flush=True)


def programs_a_cpu_second(build: str) -> float:
    """At O0 and O2, on the seven pipelines, with nothing reduced."""
    options = "--seed 1 --programs 256 --reduce-share 0 --max-pending 0"
    results, _ = difftest("fuzz", "-b", f"llvm:{CPU}{build}", *options.split())
    return float(results["programs"] / results["cpu_seconds"]["total"])


if __name__ == "__main__":
    builds = [f",bin={Path(folder).absolute()}" for folder in sys.argv[1:]]
    usual = programs_a_cpu_second("")
    print(f"llvmlite: {usual:.1f} programs a CPU second")
    for each in builds:
        print(f"{each[1:]}: {programs_a_cpu_second(each) / usual:.2f} of that", flush=True)
    for each in ("", *builds):
        print(f"conformance on {each[1:] or 'llvmlite'}")
        conformance(each)
