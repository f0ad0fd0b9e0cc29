"""Callees, limits, and where a refusal points in a program with regions."""

import subprocess

import pytest

from difftest import UserError, format_program, read_program
from difftest.corpus.casefile import load_cases


def refusal(text):
    with pytest.raises(UserError) as caught:
        read_program(text, "f")
    return str(caught.value)


def main(*lines):
    """The first of `lines` is line 2."""
    head = "func.func @main(%n: index, %x: i8) -> i8 { %b = memref.alloc() : memref<4x6xi8>"
    return "\n".join([head, *lines, "return %x : i8 }"])


def chain(length, calls):
    """Each function calls the next one that many times."""
    texts = []
    for n in range(length):
        body = f"call @f{n + 1}(%x) : (i8) -> i8\n" * calls * (n + 1 < length)
        head = f"func.func {'private ' * bool(n)}@f{n}(%x: i8) -> i8"
        texts.append(f"{head} {{\n{body}return %x : i8 }}")
    return "\n".join(texts)


def test_the_only_public_function_is_the_program_and_a_callee_is_printed_once():
    program = read_program(chain(4, 2))
    text = format_program(program)
    assert (program.size, text.count("func.func private")) == (14, 3)
    assert read_program(text) == program


def test_a_callee_comes_from_its_callers_module():
    def module(name, op):
        return f"""module {{
          func.func private @callee(%x: i8) -> i8 {{ %r = {op} %x : i8 return %r : i8 }}
          func.func @{name}(%x: i8) -> i8 {{ %r = call @callee(%x) : (i8) -> i8 return %r : i8 }}
        }}"""

    program = read_program(module("a", "math.ctlz") + module("b", "math.cttz"), function="b")
    assert program.op_at(1).kind.name == "math.cttz"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (chain(3, 1).replace("@f2(%x)", "@f0(%x)"), "f:5:6: the call to '@f0' is recursive"),
        (chain(3, 1).replace("@f2(%x)", "@g(%x)"), "f:5:6: there is no function '@g' with a body"),
        (chain(12, 8), "over the limit of 2000 ops, with a callee's counted at each call"),
        (chain(3000, 1), "regions and calls are over the limit of 12 levels"),
        (
            main(*(f"affine.for %i{n} = 0 to 2 {{" for n in range(13)), "}" * 13),
            "f:14:26: regions and calls are over the limit of 12 levels",
        ),
        (main("%y = arith.addi %b, %b : memref<4x6xi8>"), "f:2:6: arith.addi: it takes no memref"),
        (main("memref.alloc() : memref<4xi8, 3>"), "f:2:18: '3' is outside the language"),
        (
            main("affine.for %i = 0 to 2 {", "", "%d = memref.dim %b, %i : memref<4x6xi8>", "}"),
            "f:4:6: memref.dim: its parameters must be constants",
        ),
    ],
    ids=["recursion", "no callee", "doubling", "chain", "nest", "memref", "space", "inner line"],
)
def test_a_refusal_names_its_place(text, message):
    assert message in refusal(text)


def test_one_message_lists_every_missing_op():
    text = """func.func private @callee(%x: f32) -> f32 {
      %y = math.exp %x : f32
      return %y : f32 }
    func.func private @unused() { gpu.barrier return }
    func.func @main(%x: f32, %wide: f64) -> f32 {
      %y = arith.addf %x, %x {test.tag, a.b = #c.d<e.f>, g.h = "i.j"} : f32
      %z:2 = "test.pair"(%y) ({ test.inner %y : f32 }) {k.l} : (f32) -> (f32, f32)
      %r = call @callee(%y) : (f32) -> f32
      %again = arith.addf %r, %r : f32
      return %r : f32 }
    // -----
    func.func @main() -> i8 { %r = ub.poison : i8 return %r : i8 }"""
    assert refusal(text) == (
        "f:6:12: the op 'arith.addf' is outside the language, and so are 'test.pair' (line 7), "
        "'test.inner' (line 7), 'math.exp' (line 2), 'ub.poison' (line 12)"
    )


def test_an_undefined_run_names_the_line_in_the_callee(tmp_path):
    path = tmp_path / "case.mlir"
    path.write_text("""// difftest-format: 1
// difftest-run: {"args": [0]}
func.func @main(%x: i8) -> i8 {
  %r = affine.for %i = 0 to 2 iter_args(%kept = %x) -> i8 {
    %next = func.call @divide(%kept) : (i8) -> i8
    affine.yield %next : i8
  }
  return %r : i8
}
func.func private @divide(%x: i8) -> i8 {
  %r = arith.divui %x, %x : i8
  return %r : i8
}""")
    with pytest.raises(UserError, match=r"case\.mlir:11:8: arith\.divui: undefined on the run"):
        load_cases(path)


def test_forms_of_other_versions_of_mlir():
    def program(to_buffer, slice_):
        return read_program(f"""func.func @f(%t: tensor<2xi8>, %v: vector<2xi8>) -> vector<1xi8> {{
          %b = bufferization.{to_buffer} memref<2xi8>
          %r = vector.extract_strided_slice %v {slice_} : vector<2xi8> to vector<1xi8>
          return %r : vector<1xi8> }}""")

    entries = "offsets = [1], sizes = [1], strides = [1]"
    assert program("to_memref %t :", entries) == program(
        "to_buffer %t : tensor<2xi8> to", f"{{{entries}}}"
    )


def in_loops(*lines):
    return main("affine.for %i = 0 to 2 { scf.for %j = %n to %n step %n {", *lines, "} }")


def subview(window, type_):
    return main(f"%v = memref.subview %b{window} : memref<4x6xi8> to memref<{type_}>")


LOAD = "%y = affine.load %b[0, {}] : memref<4x6xi8>".format
APPLY = "%k = affine.apply affine_map<(d0) -> (d0 + 1)>({})".format
VALID = [
    in_loops(APPLY("%i"), LOAD("%k")),
    in_loops(APPLY("%j")),
    in_loops("%k = arith.addi %n, %n : index", LOAD("symbol(%k)")),
    in_loops(APPLY("%n"), "affine.for %l = 0 to %k {}"),
    subview("[1, 2] [2, 2] [2, 1]", "2x2xi8, strided<[12, 1], offset: 8>"),
    subview("[%n, 2] [1, 2] [1, 2]", "2xi8, strided<[2], offset: ?>"),
    subview("[0, 0] [2, 6] [1, 1]", "2x6xi8"),
]
INVALID = [
    in_loops(LOAD("%j")),
    in_loops(APPLY("%j"), LOAD("%k")),
    in_loops(LOAD("symbol(%i)")),
    in_loops("%k = arith.addi %i, %n : index", LOAD("%k")),
    in_loops("%k = arith.index_cast %x : i8 to index", LOAD("%k")),
    in_loops("%k = affine.min affine_map<(d0) -> (d0, 1)>(%i)", LOAD("%k")),
    in_loops("affine.for %l = 0 to %i {}"),
    in_loops("affine.if affine_set<(d0) : (d0 >= 0)>(%j) {}"),
    subview("[1, 2] [2, 2] [2, 1]", "2x2xi8, strided<[6, 1], offset: 8>"),
    subview("[1, 2] [2, 2] [2, 1]", "2x2xi8, strided<[12, 1], offset: ?>"),
    subview("[0, 0] [2, 2] [1, 1]", "2x2xi8"),
    subview("[3, 0] [2, 6] [1, 1]", "2x6xi8, strided<[6, 1], offset: 18>"),
]


@pytest.mark.needs("mlir")
def test_affine_operands_and_view_types_are_valid_just_where_mlir_says():
    for text in VALID:
        read_program(text)
    for text in INVALID:
        refusal(text)
    named = [text.replace("@main", f"@f{n}_") for n, text in enumerate(VALID + INVALID)]
    printed = subprocess.run(
        ["mlir-opt-22", "--split-input-file"],
        input="\n// -----\n".join(named),
        capture_output=True,
        text=True,
    ).stdout
    assert [n for n in range(len(named)) if f"@f{n}_" in printed] == [*range(len(VALID))]
