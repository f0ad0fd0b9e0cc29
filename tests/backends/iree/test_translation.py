"""What needs no IREE: buffer layouts, the deny list, options and messages."""

import subprocess
import sys
from importlib import metadata

import numpy as np
import pytest

from difftest.engine.cells import open_backends
from difftest.errors import MissingBackendError, UserError
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.ir.reader import read_program
from difftest.ir.types import integer, tensor
from difftest.ir.verify import verify
from difftest.reference.evaluate import evaluate
from difftest_backends.iree import IreeBackend, support
from difftest_backends.iree.abi import Port
from difftest_backends.iree.config import VARIANTS
from difftest_backends.iree.export.control import in_bytes
from difftest_backends.iree.toolchain import stable
from difftest_backends.iree.translate import to_function


@pytest.mark.parametrize(
    ("bits", "elements", "data"),
    [
        (1, [1, 0, 1], [1, 0, 1]),
        (2, [1, 2, 3, 0], [0b00111001]),
        (3, [5, 7], [5, 7]),
        (4, [1, 15], [0xF1]),
        (24, [0xABCDEF], [0xEF, 0xCD, 0xAB, 0]),
        (64, [2**63 + 1], [1, 0, 0, 0, 0, 0, 0, 0x80]),
    ],
)
def test_buffer_layout(bits, elements, data):
    port = Port.of(tensor([len(elements)], integer(bits)))
    rows = port.encode(np.array([elements], np.uint64))
    assert rows.tolist() == [data]
    assert port.decode(rows, (len(elements),)).tolist() == [elements]


def unary(op, type_):
    return read_program(
        f"func.func @main(%a: {type_}) -> {type_} {{ %r = {op} return %r : {type_} }}"
    )


@pytest.mark.parametrize(
    ("variant", "op", "type_", "reason"),
    [
        ("llvm-cpu", "math.absi %a : {t}", "vector<3xi4>", "whole bytes"),
        ("llvm-cpu", "math.absi %a : {t}", "tensor<?x2xi4>", "dynamic size"),
        ("llvm-cpu", "tosa.abs %a : ({t}) -> {t}", "tensor<4xi8>", "TOSA specification"),
        ("vmvx", "math.absi %a : {t}", "i24", "powers of two"),
        ("vmvx", "math.ctpop %a : {t}", "i32", "math.ctpop"),
    ],
)
def test_deny_list_gives_its_reason(variant, op, type_, reason):
    assert reason in next(support.reasons(variant, unary(op.format(t=type_), type_)))


def test_the_padding_of_a_read_is_no_reason():
    program = read_program("""
        func.func @main(%a: tensor<8xi4>) -> vector<8xi4> {
          %at = arith.constant 0 : index
          %padding = arith.constant 0 : i4
          %r = vector.transfer_read %a[%at], %padding {in_bounds = [true]}
              : tensor<8xi4>, vector<8xi4>
          return %r : vector<8xi4>
        }""")
    assert list(support.reasons("llvm-cpu", program)) == []
    assert "constant" not in to_function(program).text()


@pytest.mark.parametrize("variant", VARIANTS)
def test_most_generated_programs_are_taken(variant):
    options = Options(support.subset(variant))
    programs = [draw_case(1, index, options).case.program for index in range(40)]
    taken = [program for program in programs if not any(support.reasons(variant, program))]
    assert len(taken) >= 0.7 * len(programs)
    assert not any("vector" in to_function(program, packed=True).text() for program in taken)


def test_a_program_with_its_elements_in_bytes_gives_the_same_results():
    changed = 0
    for index in range(40):
        program, inputs = draw_case(1, index, Options(support.subset("llvm-cpu"))).case
        widened = in_bytes(program)
        verify(widened)
        changed += widened != program
        for group in inputs:
            before, after = (evaluate(each, group).results.values for each in (program, widened))
            assert all(map(np.array_equal, before, after))
    assert changed >= 10


def test_only_whole_bytes_of_i1_are_packed():
    def is_packed(type_, packed):
        program = unary(f"arith.addi %a, %a : {type_}", type_)
        return "packed_storage" in to_function(program, packed=packed).text()

    assert is_packed("vector<2x8xi1>", True)
    assert not is_packed("vector<2x8xi1>", False)
    assert not is_packed("vector<5xi1>", True)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("iree:cuda", "no option 'cuda'"),
        ("iree:vmvx=1", "takes no value"),
        ("iree:vmvx,cpu=generic", "for llvm-cpu only"),
        ("iree:cpu", "a name such as"),
        ("iree:storage=bits", "bytes or packed, not 'bits'"),
    ],
)
def test_bad_options(spec, cause):
    with pytest.raises(UserError, match=cause):
        open_backends(spec)


def test_missing_iree_names_the_install_command(monkeypatch):
    def absent(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata, "version", absent)
    with pytest.raises(MissingBackendError, match=r"pip install '\.\[iree\]'"):
        IreeBackend.open({}, {})


def test_package_imports_without_iree():
    script = "import sys; sys.modules['iree'] = None; import difftest_backends.iree"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_messages_lose_names_and_paths():
    refusal = """failed to legalize operation 'a.b': %4:2 = "a.b"(%1) : (i8) -> i8"""
    assert stable(refusal) == "failed to legalize operation 'a.b'"
    assert stable("/src/x.cpp:12: @f3_dispatch_0 uses %arg2") == "@name uses %value"


@pytest.mark.parametrize(("rounding", "refused"), [("INEXACT_ROUND", 1), ("SINGLE_ROUND", 0)])
def test_an_extension_of_tosa_that_iree_lacks_is_a_reason(rounding, refused):
    program = read_program(f"""
    !t = tensor<1xi8>
    func.func @main(%a: !t) -> !t {{
      %zero = arith.constant dense<0> : !t
      %by = arith.constant dense<1> : tensor<1xi16>
      %shift = arith.constant dense<2> : !t
      %r = tosa.rescale %a, %by, %shift, %zero, %zero {{
        input_unsigned = false, output_unsigned = false, per_channel = false,
        rounding_mode = {rounding}, scale32 = false
      }} : (!t, tensor<1xi16>, !t, !t, !t) -> !t
      return %r : !t
    }}""")
    assert ["inexactround" in each for each in support.reasons("vmvx", program)] == [True] * refused
