"""The forms and the rules of linalg's ops, and of the others that stand for loop nests."""

import subprocess
from itertools import permutations
from pathlib import Path

import pytest

from difftest import UserError, format_program, read_program
from difftest.ir.affine import AffineMap
from difftest.ir.features import features_of
from difftest.ir.ops import transfers, vector
from difftest.ir.ops.kind import types_of
from difftest.ir.program import Value
from difftest.ir.verify import infer_types

EVERY_FORM = read_program((Path(__file__).parents[1] / "data/linalg_ops.mlir").read_text())
HEAD = """#id = affine_map<(i) -> (i)>
!a = tensor<4xi8>
!one = tensor<1x1x1x1xi1>
!m = tensor<2x2xi8>
func.func @main(%a: !a, %m: !m, %s: i8, %i: index, %v: vector<4xi8>) -> i8 {
  %c0 = arith.constant 0 : index
"""


def read(op):
    return read_program(f"{HEAD}%r = {op}\nreturn %s : i8 }}")


def generic(source="#id", body="", iterator="parallel"):
    return f"""linalg.generic {{indexing_maps = [{source}, #id], iterator_types = ["{iterator}"]}}
        ins(%a : !a) outs(%a : !a) {{ ^bb0(%x: i8, %y: i8): {body} linalg.yield %x : i8 }} -> !a"""


@pytest.mark.parametrize(
    ("op", "cause"),
    [
        (generic("affine_map<(i) -> (i + 1)>"), "reaches 4, which is outside tensor<4xi8>"),
        (generic("affine_map<(i, j) -> (i)>"), "does not go from 1 loops"),
        (generic(iterator="window"), "parallel or a reduction"),
        (generic(body="%n = linalg.index 1 : index"), "there is no loop 1"),
        (generic(body="%t = tensor.splat %x : !a"), "may only compute scalars"),
        ("linalg.index 0 : index", "must stand in a linalg op's body"),
        ("linalg.matvec ins(%m, %a : !m, !a) outs(%a : !a) -> !a", "does not fit tensor<4xi8>"),
        (
            """tensor.empty() : !one  %p = linalg.pooling_nhwc_min_unsigned
            ins(%r, %m : !one, !m) outs(%r : !one) -> !one""",
            "no meaning on i1",
        ),
        ("linalg.fill ins(%i : index) outs(%a : !a) -> !a", "index is not the element"),
        ("linalg.transpose ins(%m : !m) outs(%m : !m) permutation = [0, 0]", "no permutation"),
        ("linalg.map { arith.addf } ins(%a, %a : !a, !a) outs(%a : !a)", "'arith.addf' is outside"),
        (
            "linalg.pack %a inner_dims_pos = [0] inner_tiles = [3] into %m : !a -> !m",
            r"make tensor<2x3xi8>, not tensor<2x2xi8>",
        ),
        (
            """"linalg.matmul"(%m, %m, %m) ({ ^bb0(%x: i8, %y: i8, %z: i8):
            "linalg.yield"(%x) : (i8) -> () }) : (!m, !m, !m) -> !m""",
            "its body is not what its name says",
        ),
        (
            "vector.transfer_write %v, %a[%i] {permutation_map = affine_map<(i) -> (0)>}"
            " : vector<4xi8>, !a",
            "cannot broadcast",
        ),
    ],
)
def test_a_bad_op_is_refused(op, cause):
    with pytest.raises(UserError, match=cause):
        read(op)


def test_every_form_prints_as_it_reads():
    assert read_program(format_program(EVERY_FORM)) == EVERY_FORM


def test_a_map_of_an_older_mlir_reads_as_todays():
    def with_arguments(more):
        return read(
            f"linalg.map ins(%a : !a) outs(%a : !a) (%x: i8{more}) {{ linalg.yield %x : i8 }}"
        )

    assert with_arguments("") == with_arguments(", %out: i8")


def test_only_the_transfer_of_a_whole_tensor_is_straight_line():
    whole, part = (
        read(f"vector.transfer_read %a[{at}], %s : !a, vector<4xi8>") for at in ("%c0", "%i")
    )
    assert (whole.ops[-1].kind, features_of(whole)) == (vector.TRANSFER_READ, set())
    assert (part.ops[-1].kind, features_of(part)) == (transfers.READ, {"regions"})


def test_rebuilding_an_op_at_its_own_types_changes_nothing():
    for op in EVERY_FORM.ops:
        if op.kind.structured:
            assert op.kind.rebuild(op, op.type) == (op, op.type), op.kind


def test_a_generic_loses_the_loop_that_its_operands_lose():
    op = EVERY_FORM.ops[0]
    a, _, c = (Value(x.id, x.type.with_shape(x.type.shape[1:])) for x in op.operands)
    rebuilt, wanted = op.kind.rebuild(op._replace(operands=(a, op.operands[1], c)), c.type)
    assert rebuilt.attr("iterator_types") == ("parallel", "reduction")
    assert rebuilt.regions[0].ops[0].attr("dim") == 1
    assert infer_types(op.kind, types_of(rebuilt.operands), wanted, rebuilt.attrs) == (c.type,)


@pytest.mark.needs("mlir")
@pytest.mark.parametrize("name", ["matmul", "batch_matmul", "batch_reduce_matmul"])
def test_mlir_takes_every_own_map_that_we_do(name):
    loops = 3 if name == "matmul" else 4
    m, n, k = range(loops - 3, loops)
    batch = [0] * (loops - 3)
    usual = [[*batch, m, k], [*batch, k, n], [*batch * (name == "batch_matmul"), m, n]]
    taken = []
    for side in (0, 1):
        for axes in (each for rank in (1, 2, 3) for each in permutations(range(loops), rank)):
            picks = [axes if at == side else each for at, each in enumerate(usual)]
            a, b, c = (f"tensor<{'2x' * len(each)}i8>" for each in picks)
            maps = ", ".join(str(AffineMap.projection(loops, each)) for each in picks)
            text = f"""func.func @f(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
              %r = linalg.{name} indexing_maps = [{maps}]
                  ins(%a, %b : {a}, {b}) outs(%c : {c}) -> {c}
              return %r : {c} }}"""
            try:
                taken.append(format_program(read_program(text)))
            except UserError:
                continue
    assert len(taken) == (6 if name == "matmul" else 10)
    command = ["mlir-opt-22", "--split-input-file"]
    done = subprocess.run(command, input="// -----\n".join(taken), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
