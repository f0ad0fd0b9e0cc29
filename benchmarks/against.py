"""Programs a CPU second, against another checkout's: `python benchmarks/against.py DIR [SPEC]`.

The two take turns over the same seeds, and the other's dependencies must be installed too. SPEC
names an OpenCL device that is sound under both.
"""

import os
import sys
from pathlib import Path

from speed import fuzz

CAMPAIGNS = {
    "the default cells": "--programs 192 -b interp -b llvm -b {opencl}",
    "interp": "--programs 400 -b interp",
    "llvm:O2 on vector-packed": "--programs 800 -b llvm:O2,cpu=x86-64-v2 -p vector-packed",
}
SEEDS = (1, 2, 3)


def cpu_seconds(checkout: Path, options: str) -> float:
    os.environ["PYTHONPATH"] = os.pathsep.join(map(str, [checkout, checkout / "backends"]))
    return float(fuzz(f"-j 1 {options}")["cpu_seconds"]["total"])


if __name__ == "__main__":
    other, opencl = [*sys.argv[1:], "opencl"][:2]
    checkouts = Path(__file__).parents[1].resolve(), Path(other).resolve()
    for name, template in CAMPAIGNS.items():
        options = template.format(opencl=opencl)
        turns = [[cpu_seconds(c, f"{options} --seed {seed}") for c in checkouts] for seed in SEEDS]
        ours, theirs = map(sum, zip(*turns, strict=True))
        print(f"{name}: {theirs / ours:.2f} ({ours:.1f} CPU s against {theirs:.1f})", flush=True)
