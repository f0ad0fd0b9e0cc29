from dataclasses import replace
from pathlib import Path

import pytest

from difftest.engine.cells import Cell, open_backends
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case
from difftest.ir.reader import read_program
from difftest.passes.pipelines import find_pass
from difftest.selftest.faults import FAULTS
from difftest.triage.blame import blame
from difftest.triage.reduce import Failure


def function(arguments, result, *ops):
    """The last op's result, or else the first argument, is returned."""
    lines = "".join(f"%{number} = {op}\n" for number, op in enumerate(ops))
    returned = f"%{len(ops) - 1}" if ops else "%a"
    return f"func.func @main({arguments}) -> {result} {{\n{lines}return {returned} : {result}\n}}"


def copy(type_):
    return function(f"%a: {type_}", type_)


def cast(op, source, result):
    return function(f"%a: {source}", result, f"{op} %a : {source} to {result}")


def binary(op, type_, result=None):
    return function(f"%a: {type_}, %b: {type_}", result or type_, f"{op} %a, %b : {type_}")


def table(bits, entries, wide):
    x, t, result = f"tensor<64xi{bits}>", f"tensor<{entries}xi{bits}>", f"tensor<64xi{wide}>"
    return function(f"%a: {x}, %t: {t}", result, f"tosa.table %a, %t : ({x}, {t}) -> {result}")


def loop(header, dialect="scf"):
    """It subtracts on each turn."""
    body = f"%y = arith.subi %x, %a : i8\n{dialect}.yield %y : i8"
    bounds = [f"arith.constant {number} : index" for number in range(4)]
    text = f"{dialect}.for %i = {header} iter_args(%x = %a) -> (i8) {{\n{body}\n}}"
    return function("%a: i8", "i8", *bounds, text)


def layer(op, attributes, operands, result):
    """Its operands are arguments, but for one with a value, as in `7 : 1xi8`."""
    parts = [operand.rpartition(" : ") for operand in operands]
    types = [f"tensor<{shape}>" for *_, shape in parts]
    constants = [f"arith.constant dense<{n}> : tensor<{shape}>" for n, _, shape in parts if n]
    arguments = [f"%a{at}" for at in range(len(operands) - len(constants))]
    names = ", ".join([*arguments, *(f"%{at}" for at in range(len(constants)))])
    text = f"{op} {names} {attributes} : ({', '.join(types)}) -> tensor<{result}>"
    header = ", ".join(f"{name}: {type_}" for name, type_ in zip(arguments, types, strict=False))
    return function(header, f"tensor<{result}>", *constants, text)


def dot(size):
    row, total = f"tensor<{size}xi8>", "tensor<i8>"
    text = f"linalg.dot ins(%a, %a : {row}, {row}) outs(%b : {total}) -> {total}"
    return function(f"%a: {row}, %b: {total}", total, text)


WINDOW = "acc_type = i32, pad = array<i64: 0, 0, 1, 0>, stride = array<i64: 1, 1>"
PIXEL, MATRIX, ZERO, SEVEN = "1x1x1x1xi8", "tensor<2x2xi8>", "0 : 1xi8", "7 : 1xi8"
T16, ONE, V = "tensor<9xi16>", "tensor<1xi16>", "vector<9xi8>"
WITNESSES = {
    "size-rounded-down": copy("tensor<5xi2>"),
    "run-time-size-rounded-down": copy("tensor<?xi1>"),
    "size-1-modulo-8": copy("tensor<17xi1>"),
    "size-7-modulo-8": copy("tensor<15xi1>"),
    "padded-in-kernel-only": copy("tensor<3xi4>"),
    "offset-ignored": copy("tensor<8xi1>"),
    "neighbours-overwritten": copy("tensor<8xi1>"),
    "store-not-cleared": copy("i8"),
    "store-not-atomic": copy("tensor<4xi8>"),
    "i64-cut-to-32": copy("i64"),
    "table-no-bias": table(8, 256, 8),
    "table-last-entry": table(8, 256, 8),
    "table-zero-extended": table(16, 513, 32),
    "table-fraction-mask": table(16, 513, 32),
    "bitcast-0d-raises": cast("vector.bitcast", "vector<i32>", "vector<f32>"),
    "bitcast-lanes-reversed": cast("vector.bitcast", "vector<2xi8>", "vector<4xi4>"),
    "trunc-tests-nonzero": cast("arith.trunci", "i8", "i1"),
    "trunc-dropped": function("%a: i1, %b: i8, %c: i8", "i8", "arith.select %a, %b, %c : i8"),
    "true-extends-to-one": cast("arith.extsi", "i1", "i8"),
    "ceildiv-of-zero": binary("arith.ceildivui", "i4"),
    "negate-wraps": function(
        f"%a: {T16}",
        T16,
        f"arith.constant dense<0> : {ONE}",
        f"tosa.negate %a, %0, %0 : ({T16}, {ONE}, {ONE}) -> {T16}",
    ),
    "shift-not-rounded": function(
        f"%a: {T16}, %b: {T16}",
        T16,
        f"tosa.arithmetic_right_shift %a, %b {{round = true}} : ({T16}, {T16}) -> {T16}",
    ),
    "load-not-sign-extended": cast("arith.extsi", "i8", "i32"),
    "dirty-high-bits": binary("arith.addi", "i4"),
    "cttz-of-zero": function("%a: i8", "i8", "math.cttz %a : i8"),
    "carry-lost": binary("arith.addi", "i64"),
    "low-words-signed": binary("arith.cmpi slt,", "vector<64xi64>", "vector<64xi1>"),
    "shift-by-32": binary("arith.shli", "vector<64xi64>"),
    "extensions-merged": function(
        "%a: i8", "i32", "arith.extsi %a : i8 to i16", "arith.extui %0 : i16 to i32"
    ),
    "shifts-cancelled": function(
        "%a: i4, %b: i4", "i4", "arith.shli %a, %b : i4", "arith.shrui %0, %b : i4"
    ),
    "predicate-ignored": function(
        "%a: i4, %b: i4",
        "i1",
        "arith.cmpi eq, %a, %b : i4",
        "arith.cmpi ult, %a, %b : i4",
        "arith.ori %0, %1 : i1",
    ),
    "fused-across-a-move": function(
        f"%a: {V}",
        V,
        f"math.absi %a : {V}",
        f"vector.shuffle %0, %0 [8, 7, 6, 5, 4, 3, 2, 1, 0] : {V}, {V}",
    ),
    "empty-loop-runs-once": loop("%1 to %0 step %1"),
    "trips-rounded-down": loop("%0 to %3 step %2"),
    "affine-step-ignored": loop("0 to 4 step 2", "affine"),
    "last-tile-dropped": dot(5),
    "tile-padded-with-zero": function(
        f"%a: tensor<3xi8>, %b: i8, %c: {MATRIX}",
        MATRIX,
        "linalg.pack %a padding_value(%b : i8) inner_dims_pos = [0] inner_tiles = [2] into %c"
        f" : tensor<3xi8> -> {MATRIX}",
    ),
    "pad-sides-swapped": function(
        "%a: tensor<1xi8>, %b: i8",
        "tensor<2xi8>",
        "tensor.pad %a low[1] high[0] { ^bb0(%i: index): tensor.yield %b : i8 }"
        " : tensor<1xi8> to tensor<2xi8>",
    ),
    "window-padded-with-zero": layer(
        "tosa.conv2d",
        f"{{dilation = array<i64: 1, 1>, {WINDOW}}}",
        [PIXEL, PIXEL, "0 : 1xi32", SEVEN, ZERO],
        "1x1x2x1xi32",
    ),
    "average-counts-padding": layer(
        "tosa.avg_pool2d",
        f"{{kernel = array<i64: 1, 2>, {WINDOW}}}",
        ["1x1x2x1xi8", ZERO, ZERO],
        "1x1x2x1xi8",
    ),
    "weight-zero-point-lost": layer(
        "tosa.matmul", "", ["1x1x1xi8", "1x1x1xi8", ZERO, SEVEN], "1x1x1xi32"
    ),
    "zero-points-swapped": function(
        f"%a: {MATRIX}, %x: i8, %y: i8",
        MATRIX,
        f"linalg.quantized_matmul ins(%a, %a, %x, %y : {MATRIX}, {MATRIX}, i8, i8)"
        f" outs(%a : {MATRIX}) -> {MATRIX}",
    ),
    "rescale-rounds-once": layer(
        "tosa.rescale",
        "{input_unsigned = false, output_unsigned = false, per_channel = false,"
        " rounding_mode = DOUBLE_ROUND, scale32 = true}",
        ["9xi8", "1073741824 : 1xi32", "32 : 1xi8", ZERO, ZERO],
        "9xi8",
    ),
}
HARMLESS_NEIGHBOURS = {
    "empty-loop-runs-once": loop("%0 to %1 step %1"),
    "trips-rounded-down": loop("%0 to %2 step %2"),
    "last-tile-dropped": dot(8),
    "run-time-size-rounded-down": copy("tensor<5xi1>"),
    "size-1-modulo-8": copy("tensor<18xi1>"),
    "size-7-modulo-8": copy("tensor<14xi1>"),
    "store-not-atomic": copy("i8"),
    "extensions-merged": cast("arith.extui", "i16", "i32"),
    "shifts-cancelled": binary("arith.shrui", "i4"),
}


def failures(fault, text):
    """In the planted pipelines. The real ones must be right."""
    program, (interpreter,) = read_program(text), open_backends("interp")
    trial, session = Trial(Case(program, generate_inputs(program, 1))), Session()
    for host in fault.hosts():
        assert session.verdict(Cell(interpreter, host), trial).kind == "ok"
        cell = Cell(interpreter, fault.planted_in(host))
        if (verdict := session.verdict(cell, trial)).failed:
            yield Failure(trial.case, cell, trial.seed, verdict)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_fails_where_its_real_pass_is_right(name):
    fault = FAULTS[name]
    assert replace(fault.faulty, run=fault.real.run) == find_pass(fault.real.name)
    failure = next(failures(fault, WITNESSES[name]))
    kinds = {"bitcast-0d-raises": "crash", "trunc-dropped": "rejected"}
    assert failure.verdict.kind == kinds.get(name, "mismatch")
    assert blame(Session(), failure).name == f"pass:{fault.real.name}"


@pytest.mark.parametrize("name", HARMLESS_NEIGHBOURS)
def test_a_subtle_fault_needs_its_condition(name):
    assert list(failures(FAULTS[name], HARMLESS_NEIGHBOURS[name])) == []


def test_the_manual_describes_every_fault():
    manual = (Path(__file__).parents[2] / "docs" / "selftest.md").read_text(encoding="utf-8")
    for fault in FAULTS.values():
        assert f"| `{fault.name}` | `{fault.real.name}` | {fault.summary} |" in manual
