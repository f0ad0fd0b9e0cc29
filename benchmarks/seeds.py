"""How many of the functions in a folder of lit tests `--seeds` can use.

    python benchmarks/seeds.py FOLDER

A function is eligible if it returns values, and uses only integers and upstream dialects. That is
decided from its text, with none of difftest's reader. To be read, it must give a valid program
that is defined on some inputs. The script then draws mutants, and says what they cost.
"""

import argparse
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from difftest.campaign.seeds import Seeds
from difftest.ir.subset import EVERYTHING
from difftest.mutate.bounds import MOST_OPS

UPSTREAM = """acc affine amdgpu amx arith arm_neon arm_sme arm_sve async bufferization builtin cf
complex dlti emitc func gpu index irdl linalg llvm math memref ml_program mpi nvgpu nvvm omp pdl
ptr quant rocdl scf shape shard smt sparse_tensor spirv tensor tosa transform ub vector x86vector
xegpu"""
# Another dialect's function or attribute does not excuse the reader. Its op or type does.
_HEAD = re.compile(r"\b(?:func|util)\.func\s+(?:\w+\s+)?@")
_OP = re.compile(r'^\s*(?:%[^=\n]+=\s*)?"?(\w+)\.(?!return\b|call\b)[\w.]+(?![\w.]|\s*=)', re.M)
_TYPE = re.compile(r"!(\w+)\.")
_FLOAT = re.compile(r"(?:(?<![\w%@#])|(?<=[\d?\]*]x))[bt]?f(?:16|32|64|80|128|\d+E\w+)\b")


def _functions(text: str) -> Iterator[tuple[int, str]]:
    """The line and the text of each function that has a body, with the aliases that it names."""
    text = re.sub(r"//.*", "", text)
    for head in _HEAD.finditer(text):
        depth, opened = 0, None
        for mark in re.compile(r"[(){}]|\.func\b").finditer(text, head.end()):
            if mark[0] == ".func" and not depth:
                break
            if mark[0] == "{" and not depth and not text[: mark.start()].endswith("attributes "):
                opened = mark
            depth += (mark[0] in "({") - (mark[0] in ")}")
            if opened and not depth:
                body = text[head.end() : mark.end()]
                aliases = dict(re.findall(r"^(![\w.]+) *=(.*)", text[: head.start()], re.M))
                named = "".join(value for name, value in aliases.items() if name in body)
                yield text.count("\n", 0, head.start()) + 1, body + named
                break


def _is_eligible(function: str) -> bool:
    dialects = {*_OP.findall(function), *_TYPE.findall(function)}
    returns = re.search(r"\breturn\s+%", function)
    return bool(returns) and dialects <= {*UPSTREAM.split()} and not _FLOAT.search(function)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--programs", type=int, default=600, help="about half are mutants")
    arguments = parser.parse_args()
    folder = arguments.folder
    functions = {
        (str(file), line): text
        for file in sorted(folder.rglob("*.mlir"))
        for line, text in _functions(file.read_text(encoding="utf-8"))
    }
    eligible = [place for place, text in functions.items() if _is_eligible(text)]
    if not eligible:
        sys.exit(f"no function in {folder} is eligible")

    start = time.process_time()
    seeds = Seeds.read([folder])
    seconds = time.process_time() - start
    readings = {(each.file, each.line): each for each in seeds.readings}
    read = {place for place, each in readings.items() if each.program}
    for file, line in (place for place in eligible if place not in read):
        cause = readings[file, line].cause if (file, line) in readings else "it was not found"
        print(f"{file}:{line}: {cause}")
    taken = len(read.intersection(eligible))
    print(f"eligible: read {taken} of {len(eligible)}, {taken / len(eligible):.0%}")
    others = functions.keys() - set(eligible)
    print(f"others: read {len(read & others)} of {len(others)}")
    print(f"reading took {seconds:.1f} CPU s, and passed over {len(functions.keys() - readings)}")

    start = time.process_time()
    draw = seeds.parents(EVERYTHING, MOST_OPS).draw
    mutants = [m for n in range(arguments.programs) if (m := draw(1, n, EVERYTHING, MOST_OPS))]
    each = 1000 * (time.process_time() - start) / len(mutants)
    distinct = len({drawn.case.program for drawn, _ in mutants})
    parents = len({name for _, names in mutants for name in names})
    print(f"{len(mutants)} mutants of {parents} seeds, {distinct} distinct, {each:.1f} CPU ms each")


if __name__ == "__main__":
    main()
