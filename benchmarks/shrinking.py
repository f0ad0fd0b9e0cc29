"""Measures how well Hypothesis shrinks `programs()`: does a search for one op end with only that?

python benchmarks/shrinking.py [--tries 8] [OP...]
"""

import argparse
import time
from random import Random

from hypothesis import Phase, find, settings

from difftest import Program, programs

OPS = ("arith.muli", "arith.trunci", "vector.bitcast", "tosa.table")
SETTINGS = settings(max_examples=2000, database=None, phases=[Phase.generate, Phase.shrink])
"""`find`'s own, less the database, which would recall the last try, and the slow explain phase."""


def smallest_with(name: str, seed: int) -> Program:
    return find(
        programs(),
        lambda program: any(op.kind.name == name for op in program.ops),
        settings=SETTINGS,
        random=Random(seed),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ops", nargs="*", default=OPS, metavar="OP")
    parser.add_argument("--tries", type=int, default=8)
    arguments = parser.parse_args()
    for name in arguments.ops:
        start = time.process_time()
        sizes = [smallest_with(name, seed).size for seed in range(1, arguments.tries + 1)]
        seconds = (time.process_time() - start) / len(sizes)
        print(
            f"{name}: one op in {sizes.count(1)} of {len(sizes)} tries, "
            f"{seconds:.1f} CPU seconds a try; ops: {sizes}",
            flush=True,
        )


if __name__ == "__main__":
    main()
