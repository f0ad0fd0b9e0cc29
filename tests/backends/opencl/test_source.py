import re

import pytest

from difftest.engine.cells import open_backends, open_cells
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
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


def widest_vector(source):
    """In bits, of every vector type that the source names and every swizzle's result."""
    bits = {"char": 8, "short": 16, "int": 32, "long": 64}
    types = re.findall(r"(char|short|int|long)(\d+)", source)
    for body in source.split("}\n"):
        declared = {name: of for of, name in re.findall(r"(char|short|int|long)\d+ (v\d+)", body)}
        types += [(declared[name], len(at)) for name, at in re.findall(r"(v\d+)\.s(\w\w+)", body)]
    return max((bits[of] * {3: 4}.get(int(n), int(n)) for of, n in types), default=0)


@pytest.mark.parametrize(("bits", "widest"), [(2048, 1024), (512, 256), (128, 64), (16, 0)])
def test_a_narrowed_backend_gives_its_compiler_no_vector_that_wide(bits, widest):
    (cell,) = open_cells(["opencl"], ["vector-packed"])
    cell = cell._replace(backend=cell.backend.with_vectors_below(bits))
    modules = (
        Lowering(draw_case(1, index, Options()).case.program).through(cell.passes(0))
        for index in range(25)
    )
    assert max(widest_vector(cell.backend.source(each, {})) for each in modules) == widest


def test_a_narrowed_backend_keeps_its_label_and_replays_as_narrow():
    (backend,) = open_backends("opencl:noopt")
    narrowed = backend.with_vectors_below(512)
    (again,) = open_backends(narrowed.resolved)
    assert (narrowed.label, again.legalising) == ("opencl:noopt", narrowed.legalising)
    assert "vector-bits=256" in narrowed.resolved
    assert narrowed.with_vectors_below(1024).resolved == narrowed.resolved
    assert narrowed.with_vectors_below(8) is None
