import pytest

from difftest.engine.cells import open_cells
from difftest.ir.reader import read_program
from difftest.passes.lower import Lowering
from difftest_backends.opencl.plan import Switch


def lowered(op, type_, result=None):
    result = result or type_
    program = read_program(
        f"func.func @main(%a: {type_}, %b: {type_}) -> {result} {{\n"
        f"%r = {op}\nreturn %r : {result}\n}}".replace("TYPE", type_)
    )
    (cell,) = open_cells(["opencl"], ["vector"])
    return cell.backend, Lowering(program).through(cell.passes(0))


@pytest.mark.parametrize(
    ("op", "type_", "result", "statement"),
    [
        ("arith.muli %a, %b : TYPE", "i16", None, "ushort v2 = (uint)v0 * v1;"),
        ("arith.addi %a, %b overflow<nsw> : TYPE", "i32", None, "uint v2 = v0 + v1;"),
        ("arith.addi %a, %b : TYPE", "vector<16xi16>", None, "ushort16 v0 = vload16(0, p0 + 0u);"),
        (
            "arith.minsi %a, %b : TYPE",
            "vector<3xi8>",
            None,
            "uchar3 v2 = as_uchar3(min(as_char3(v0), as_char3(v1)));",
        ),
        (
            "arith.extsi %a : TYPE to vector<4xi32>",
            "vector<4xi8>",
            "vector<4xi32>",
            "= convert_uint4(as_char4(v0));",
        ),
        (
            "vector.bitcast %a : TYPE to vector<1xi32>",
            "vector<4xi8>",
            "vector<1xi32>",
            "as_uint(v0)",
        ),
        (
            "vector.shuffle %a, %b [1, 2] : TYPE, TYPE",
            "vector<2xi8>",
            None,
            "shuffle2(v0, v1, ((uchar2)(1u, 2u)))",
        ),
    ],
)
def test_an_op_becomes_opencl_c(op, type_, result, statement):
    backend, module = lowered(op, type_, result)
    assert statement in backend.source(module, {})


def test_a_batch_holds_an_equal_kernel_once():
    steps = []
    for op in ("arith.addi %a, %b : TYPE", "arith.subi %a, %b : TYPE") * 2:
        backend, module = lowered(op, "i8")
        steps += backend.translate(module, {})
    source = Switch(steps).source()
    assert (len(steps), source.count("noinline"), source.count("__kernel")) == (4, 2, 1)
