"""Generated TOSA is mostly inside its specification, and its layers keep their values apart."""

import subprocess
from functools import cache

import numpy as np
import pytest

from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.ir.ops import tosa_layers
from difftest.ir.printer import format_program
from difftest.ir.tosa_spec import outside_tosa
from difftest.passes.pipelines import find_pass
from difftest.reference.evaluate import evaluate


@cache
def cases():
    options = Options.parse(ops=["tosa"], shapes=["tensor"])
    drawn = (draw_case(2, index, options).case for index in range(100))
    return [case for case in drawn if any(op.kind.structured for op in case.program.ops)]


def test_few_requantised_values_saturate():
    shares = []
    for case in cases():
        samples = evaluate(case.program, case.inputs[0]).samples
        for op in case.program.ops:
            if op.kind is tosa_layers.RESCALE and op.type.bits < 32:
                least = 0 if op.attr("output_unsigned") else 2 ** (op.type.bits - 1)
                ends = least, (least - 1) % 2**op.type.bits
                shares.append(np.isin(samples[op.result].bits, ends).mean())
    assert len(shares) > 15
    assert 0 < np.mean(shares) < 0.25


def test_lowering_keeps_the_results():
    for program, (group,) in cases():
        lowered = evaluate(find_pass("lower-tosa").run(program), group)
        assert not lowered.undefined
        for got, expected in zip(
            lowered.results.values, evaluate(program, group).results.values, strict=True
        ):
            assert (got == expected).all(), format_program(program)


@pytest.mark.needs("mlir")
def test_most_programs_are_valid_and_the_rest_are_labelled():
    extensions = "int16,int4,doubleround,inexactround,controlflow"
    target = f"--tosa-attach-target=profiles=pro_int extensions={extensions} level=none"
    strictly = "--tosa-validate=strict-op-spec-alignment"
    # The validator does not look at the values of weights.
    programs = [case.program for case in cases() if "-8" not in outside_tosa(case.program)]
    text = "// -----\n".join(map(format_program, programs))
    command = ["mlir-opt-22", "--split-input-file", target, strictly]
    printed = subprocess.run(command, input=text, capture_output=True, text=True).stdout
    refused = ["func.func" not in section for section in printed.split("// -----")]
    assert [bool(outside_tosa(program)) for program in programs] == refused
    assert 0 < np.mean(refused) < 0.35
