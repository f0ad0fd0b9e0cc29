"""Measures the generator: variety, live results, dropped inputs, cost and coverage.

python benchmarks/generator.py [--programs 2000] [--seed 1] [--sweep] [--ops straight-line]
"""

import argparse
import time
from collections.abc import Callable

import numpy as np

from difftest.generate.coverage import Coverage
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.ir.case import Case
from difftest.ir.features import features_of
from difftest.ir.program import Op, walk
from difftest.reference.evaluate import evaluate

FEATURES: dict[str, Callable[[Op], object]] = {
    "a table": lambda op: op.kind.looks_up,
    "a vector bitcast": lambda op: op.kind.regroups_bits,
    "a truncation": lambda op: op.kind.name == "arith.trunci",
    "a sub-byte type": lambda op: op.type.bits < 8,
    "a size that is no power of two": lambda op: op.operands and op.type.count.bit_count() > 1,
    "a run-time size": lambda op: not op.type.is_static,
    "a flag": lambda op: op.flags,
}


def depends_on_inputs(case: Case) -> bool:
    """Whether some result differs between two sets of the same sizes."""
    results = (evaluate(case.program, group).results for group in case.inputs)
    return any(np.any(value != value[0]) for group in results for value in group.values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--sweep", action="store_true")
    parser.add_argument("--ops", default="")
    arguments = parser.parse_args()
    count, options = arguments.programs, Options.parse(arguments.ops, sweep=arguments.sweep)

    start = time.process_time()
    drawn = [draw_case(arguments.seed, index, options) for index in range(count)]
    seconds = time.process_time() - start

    programs, coverage = [each.case.program for each in drawn], Coverage()
    for program in programs:
        coverage.add(program)
    kept, dropped = sum(each.case.sets for each in drawn), sum(each.dropped for each in drawn)
    print(f"programs: {count}")
    print(f"distinct: {len(set(programs)) / count:.1%}")
    print(f"depend on their inputs: {sum(depends_on_inputs(d.case) for d in drawn) / count:.1%}")
    print(f"input sets dropped as undefined: {dropped / (kept + dropped):.2%}")
    print(f"mean ops: {sum(program.size for program in programs) / count:.1f}")
    print(f"CPU ms per case: {1000 * seconds / count:.1f}")
    structured = [each for each in drawn if features_of(each.case.program)]
    print(f"structured: {len(structured) / count:.0%}")
    if structured:
        useful = sum(dropped <= c.sets and depends_on_inputs(c) for c, dropped, _ in structured)
        print(f"  defined on half of their sets, with two results: {useful / len(structured):.1%}")
    giving = [[op for op in walk(program.ops) if op.results] for program in programs]
    for name, holds in FEATURES.items():
        print(f"with {name}: {sum(any(map(holds, ops)) for ops in giving) / count:.0%}")
    print(f"coverage: {coverage.summary(options.subset)}")


if __name__ == "__main__":
    main()
