"""Checks difftest's reference against the TOSA reference model, on generated programs.

It also checks that `mlir-opt --tosa-validate` refuses just those programs that difftest labels as
outside the specification. The exit status is 1 if anything differs or a TOSA op was never checked.
"""

import json
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.ir.case import Bits, Case, Group
from difftest.ir.ops import LANGUAGE, arith, tosa
from difftest.ir.printer import format_program
from difftest.ir.program import Op, Program, walk
from difftest.ir.tosa_spec import outside_tosa
from difftest.ir.types import Type
from difftest.reference.evaluate import evaluate

MLIR_OPT = "mlir-opt-22"
VALIDATE = (
    "--tosa-attach-target=profiles=pro_int level=none "
    "extensions=int16,int4,doubleround,inexactround,controlflow",
    "--tosa-validate=strict-op-spec-alignment",
)
PORTABLE = ("--mlir-print-op-generic", "--mlir-print-elementsattrs-with-hex-if-larger=-1")
"""The model's MLIR is newer: its custom forms differ, and so does its hex for i1."""
SECTION = "// -----\n"
BATCH = 100
STORED_AS = {1: np.bool_, 4: np.int8, 8: np.int8, 16: np.int16, 32: np.int32, 48: np.int64}


class Answer(NamedTuple):
    """What the model or the reference says of one input set."""

    status: str
    """`defined`, `undefined`, or the model's last words."""
    results: list[list[int]]


def mlir_opt(programs: Sequence[Program], *flags: str) -> list[str]:
    """For each program, what mlir-opt prints, which is nothing if it refuses it."""
    text = SECTION.join(map(format_program, programs))
    command = [MLIR_OPT, "--split-input-file", *flags]
    printed = subprocess.run(command, input=text, capture_output=True, text=True).stdout
    return [section.strip() for section in printed.split(SECTION)]


def with_tosa_constants(ops: Sequence[Op]) -> tuple[Op, ...]:
    """The model reads no other dialect."""

    def converted(op: Op) -> Op:
        if op.kind.regions:
            regions = (each._replace(ops=with_tosa_constants(each.ops)) for each in op.regions)
            return op.with_attrs(regions=tuple(regions))
        return op._replace(kind=tosa.CONST) if op.kind is arith.CONSTANT else op

    return tuple(map(converted, ops))


def generated(seed: int) -> Iterator[Case]:
    options = Options.parse(ops=["tosa"], types=["i[1-9]*"], shapes=["tensor"])
    for index in count():
        program, inputs = draw_case(seed, index, options).case
        yield Case(program._replace(ops=with_tosa_constants(program.ops)), inputs)


def input_sets(case: Case, sets: int, rng: np.random.Generator) -> Group:
    """Some of the generator's, and one of noise, which may fail a REQUIRE."""
    (group,) = case.inputs
    chosen = group.take(rng.permutation(group.sets)[:sets].tolist())
    values = []
    for bits, argument in zip(chosen.values, case.program.arguments, strict=True):
        noise = rng.integers(2**argument.type.bits, size=bits[:1].shape, dtype=np.uint64)
        values.append(np.concatenate([bits, noise]))
        if argument.type.bits == 4:
            values[-1][values[-1] == 8] = 9  # TOSA's i4 has no -8.
    return Group(chosen.sets + 1, tuple(values))


def as_stored(bits: Bits, type_: Type) -> np.ndarray:
    half = 1 << type_.bits - 1
    return np.asarray((bits.astype(np.int64) ^ half) - half).astype(STORED_AS[type_.bits])


def run_model(tools: Path, folder: Path, program: Program, values: Sequence[Bits]) -> Answer:
    inputs = [f"TosaInput_{number}" for number in range(len(values))]
    outputs = [f"TosaOutput_{number}" for number in range(len(program.results))]
    for name, bits, argument in zip(inputs, values, program.arguments, strict=True):
        np.save(folder / name, as_stored(bits, argument.type))
    description: dict[str, object] = {"tosa_file": "program.tosa"}
    for role, names in (("ifm", inputs), ("ofm", outputs)):
        description |= {f"{role}_name": names, f"{role}_file": [f"{name}.npy" for name in names]}
    (folder / "test.json").write_text(json.dumps(description))
    # With a PATH, the model starts a debugger at each error.
    command = [str(tools / "tosa_reference_model"), "--test_desc", str(folder / "test.json")]
    done = subprocess.run(command, capture_output=True, text=True, env={"PATH": ""}, timeout=120)
    if "REQUIRE() fails" in done.stderr:
        return Answer("undefined", [])
    if done.returncode:
        return Answer(" ".join(done.stderr.split())[:300], [])
    arrays = (np.load(folder / f"{name}.npy").astype(np.int64).ravel() for name in outputs)
    results = zip(arrays, program.results, strict=True)
    return Answer("defined", [(array % 2**value.type.bits).tolist() for array, value in results])


def compare(tools: Path, folder: Path, program: Program, text: str, group: Group) -> Iterator[str]:
    """The outcome of each input set. It stops at a difference, whose files stay in `folder`."""
    (folder / "program.mlir").write_text(format_program(program))
    command = [str(tools / "tosa-translate"), "--serialize", "-o", str(folder / "program.tosa")]
    translated = subprocess.run(command, input=text, capture_output=True, text=True)
    if translated.returncode:
        yield f"DIFFERS: not serialised: {translated.stderr[:300]}"
        return
    ours = evaluate(program, group)
    for at in range(group.sets):
        model = run_model(tools, folder, program, [bits[at] for bits in group.values])
        if at in ours.undefined:
            cause = ours.undefined[at].cause
            if model.status == "undefined":
                yield "undefined for both"
            elif "INEXACT_ROUND" in cause:
                yield "the model picks one of several results that INEXACT_ROUND allows"
            else:
                yield f"DIFFERS: {cause}, but the model says: {model.status}"
                return
        elif model.results == [bits[at].ravel().tolist() for bits in ours.results.values]:
            yield "equal results"
        else:
            yield f"DIFFERS: {'other results' if model.results else model.status}"
            return


@click.command(help=__doc__)
@click.argument("environment", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--programs", type=click.IntRange(1), default=2000, show_default=True)
@click.option("--sets", type=click.IntRange(1), default=3, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--out", type=click.Path(path_type=Path), default="build/tosa", show_default=True)
def main(environment: Path, programs: int, sets: int, seed: int, out: Path) -> None:
    tools = next(environment.resolve().glob("lib/*/site-packages/tosa_tools/bin"), None)
    if tools is None:
        raise click.UsageError(f"{environment} is no virtual environment with tosa-tools")
    labels, outcomes, covered = Counter[str](), Counter[str](), Counter[str]()
    cases, rng, checked = enumerate(generated(seed)), np.random.default_rng(seed), 0
    while batch := list(islice(cases, min(BATCH, programs - checked))):
        texts = [case.program for _, case in batch]
        printed = mlir_opt(texts, *VALIDATE, *PORTABLE)
        for (index, case), text in zip(batch, printed, strict=True):
            reason = outside_tosa(case.program)
            label = "labelled outside the specification" if reason else "unlabelled"
            # The validator does not look at the values of i4 constants.
            agrees = bool(text) != bool(reason) or "-8" in reason
            labels[f"{'DIFFERS: ' * (not agrees)}{label}, {'valid' if text else 'refused'}"] += 1
            folder = out / str(index)
            if not agrees:
                print(f"program {index}: {reason}\n{format_program(case.program)}", file=sys.stderr)
            if reason or not text:
                continue
            folder.mkdir(parents=True, exist_ok=True)
            found = list(compare(tools, folder, case.program, text, input_sets(case, sets, rng)))
            checked += 1
            outcomes.update(found)
            if found[-1].startswith("DIFFERS"):
                print(f"{folder}: {found[-1]}", file=sys.stderr)
            else:
                shutil.rmtree(folder)
            if "equal results" in found:
                covered.update({op.kind.name for op in walk(case.program.ops)})
    specified = [
        name
        for name, kind in LANGUAGE.items()
        if kind.dialect == "tosa" and (kind.widths or kind.regions or kind.constant)
    ]
    tables = {
        "Generated programs": labels,
        f"Input sets of the {checked} that the model was given": outcomes,
        "Programs with equal results, by op": Counter({name: covered[name] for name in specified}),
    }
    for title, table in tables.items():
        print(title, *(f"{number:7} {what}" for what, number in table.most_common()), sep="\n")
    differs = any(what.startswith("DIFFERS") for what in labels + outcomes)
    sys.exit(differs or not all(covered[name] for name in specified))


if __name__ == "__main__":
    main()
