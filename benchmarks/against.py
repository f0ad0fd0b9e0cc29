"""Programs a CPU second, against another checkout's: `python benchmarks/against.py CHECKOUT`.

The two take turns over the same seeds, and the other's dependencies must be installed too.
"""

import os
import sys
from pathlib import Path

from speed import fuzz

CAMPAIGNS = {
    "the default cells": "--programs 192",
    "interp": "--programs 400 -b interp",
    "llvm:O2 on vector-packed": "--programs 800 -b llvm:O2,cpu=x86-64-v2 -p vector-packed",
}
SEEDS = (1, 2, 3)


def cpu_seconds(checkout: Path, options: str) -> float:
    os.environ["PYTHONPATH"] = os.pathsep.join(map(str, [checkout, checkout / "backends"]))
    return float(fuzz(f"-j 1 {options}")["cpu_seconds"]["total"])


if __name__ == "__main__":
    (other,) = sys.argv[1:]
    checkouts = Path(__file__).parents[1].resolve(), Path(other).resolve()
    os.environ["POCL_LLVM_CPU_NAME"] = "haswell"  # The wheel's PoCL can hang with AVX-512.
    for name, options in CAMPAIGNS.items():
        turns = [[cpu_seconds(c, f"{options} --seed {seed}") for c in checkouts] for seed in SEEDS]
        ours, theirs = map(sum, zip(*turns, strict=True))
        print(f"{name}: {theirs / ours:.2f} ({ours:.1f} CPU s against {theirs:.1f})", flush=True)
