"""The declarations of TOSA's structured ops. test_mlir_opt.py checks their text against MLIR."""

from pathlib import Path

import pytest

from difftest.errors import InputError
from difftest.ir.ops import LANGUAGE
from difftest.ir.ops.kind import types_of
from difftest.ir.printer import format_program
from difftest.ir.program import Value
from difftest.ir.reader import read_program
from difftest.ir.verify import infer_types

TEXT = (Path(__file__).parents[1] / "data/every_tosa_op.mlir").read_text()
PROGRAM = read_program(TEXT)
OPS = [op for op in PROGRAM.ops if op.kind.structured and not op.kind.regions]


def test_every_op_is_printed_and_read_back():
    structured = {kind for kind in LANGUAGE.values() if kind.dialect == "tosa" and kind.structured}
    assert {op.kind for op in PROGRAM.ops} >= structured
    assert read_program(format_program(PROGRAM)) == PROGRAM


def rebuilt(op, retype):
    operands = tuple(Value(value.id, retype(value.type)) for value in op.operands)
    made, wanted = op.kind.rebuild(op._replace(operands=operands), retype(op.type))
    return made.attrs, infer_types(op.kind, types_of(operands), wanted, made.attrs)[0]


@pytest.mark.parametrize("op", OPS, ids=lambda op: op.kind.name)
def test_an_op_is_rebuilt_as_it_is_and_with_sizes_of_one(op):
    assert rebuilt(op, lambda type_: type_) == (op.attrs, op.type)
    _, small = rebuilt(op, lambda type_: type_.with_shape([1] * type_.rank))
    assert small.count <= 2


DAMAGE = {
    "does not give !tosa.shape<2>": ("dense<1> : tensor<2xindex>", "dense<1> : tensor<3xindex>"),
    "it needs `values`": ("{values = dense<1> : tensor<2xindex>}", ""),
    "over the limit of 12": ("!tosa.shape<4>", "!tosa.shape<13>"),
    "expected a tensor, not !tosa.shape<2>": (
        "%kept = ",
        "%s = tosa.const_shape {values = dense<1> : tensor<2xindex>} : () -> !tosa.shape<2>\n"
        "%t = tosa.identity %s : (!tosa.shape<2>) -> !tosa.shape<2>\n%kept = ",
    ),
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_bad_shape_is_refused(cause):
    with pytest.raises(InputError, match=cause):
        read_program(TEXT.replace(*DAMAGE[cause]))
