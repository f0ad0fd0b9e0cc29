from pathlib import Path

import pytest

from difftest.errors import InputError
from difftest.ir import limits
from difftest.ir.ops import STRAIGHT_LINE
from difftest.ir.printer import format_program
from difftest.ir.reader import read_file, read_functions, read_program, split_sections

DATA = Path(__file__).parents[1] / "data"
TRUNCATE = """func.func @main(%a: vector<3xi8>) -> vector<3xi1> {
  %r = arith.trunci %a : vector<3xi8> to vector<3xi1>
  return %r : vector<3xi1>
}
"""
ARGUMENTS = "%s: i8, %v: vector<4xi8>, %t: tensor<2x2xi8>, %i: index, %m: vector<2x2xi1>"


def function(*ops, name="main"):
    """The ops start on line 2, at column 1."""
    return "\n".join([f"func.func @{name}({ARGUMENTS}) -> i8 {{", *ops, "return %s : i8", "}\n"])


def refusal(text, name=None):
    with pytest.raises(InputError) as caught:
        read_program(text, function=name)
    return f"{caught.value.line}:{caught.value.column}: {caught.value.cause}"


def test_every_op_is_printed_and_read_back():
    program = read_program(read_file(DATA / "every_op.mlir"))
    assert {op.kind.name for op in program.ops} == set(STRAIGHT_LINE)
    assert read_program(format_program(program)) == program


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("mark", ["", "\ufeff"])
def test_a_bug_report_gives_its_one_function(ending, mark):
    text = mark + read_file(DATA / "bug_report.mlir").replace("\n", ending)
    (found,) = read_functions(split_sections(text)).values()
    assert found.program == read_program(TRUNCATE)
    assert (found.place, found.op_places) == ((21, 5), ((23, 12),))


@pytest.mark.parametrize(
    ("literal", "bits"),
    [
        ("true", (1,)),
        ("-1 : i1", (1,)),
        ("7", (7,)),
        ("255 : i8", (255,)),
        ("-128 : i8", (128,)),
        ("-0x10 : i8", (240,)),
        ("-1 : index", (2**64 - 1,)),
        ("1.0 : f16", (0x3C00,)),
        ("-0.0 : f32", (0x80000000,)),
        ("1.5e+10 : f16", (0x7C00,)),
        ("0x7FC00001 : f32", (0x7FC00001,)),
        ("dense<[3, 3, 3]> : vector<3xi2>", (3,)),
        ("dense<[[1, -1], // first > second\n [0x2, 0]]> : tensor<2x2xi4>", (1, 15, 2, 0)),
        ('dense<"0x0D01"> : vector<9xi1>', (1, 0, 1, 1, 0, 0, 0, 0, 1)),
        ('dense<"0xFF"> : vector<17xi1>', (1,)),
        ('dense<"0xFD0E07"> : vector<3xi4>', (13, 14, 7)),
        ('dense<"0x010203040506"> : vector<2xi24>', (0x030201, 0x060504)),
        ('dense<"0x003C"> : tensor<5xf16>', (0x3C00,)),
    ],
)
def test_constants(literal, bits):
    (op,) = read_program(function(f"%c = arith.constant {literal}")).ops
    assert op.attr("value") == bits


def test_equal_constants_stay_apart():
    program = read_program(function("%a = arith.constant 1 : i8", "%b = arith.constant 1 : i8"))
    assert len(program.ops) == 2


def test_flags_and_bounds_are_canonical():
    add, clamp = read_program(
        function(
            "%a = arith.addi %s, %s overflow<nuw, nsw> : i8",
            "%b = tosa.clamp %t {min_val = 255 : i8, max_val = 3 : i8}"
            " : (tensor<2x2xi8>) -> tensor<2x2xi8>",
        )
    ).ops
    assert add.attrs == (("flags", ("nsw", "nuw")),)
    assert clamp.attrs == (("max_val", 3), ("min_val", -1))


READ = "%r = vector.transfer_read %t[%i, %i], %s"


@pytest.mark.parametrize(
    ("op", "error"),
    [
        ("%r = arith.addf %s, %s : f32", "2:6: the op 'arith.addf' is outside the language"),
        ("%r = kernel.id : i32", "2:6: the op 'kernel.id' is outside the language"),
        ('"cf.br"()[^next] : () -> ()', "2:1: the op 'cf.br' is outside the language"),
        ("%r = arith.addi %s, %v : i8", "2:6: arith.addi: the operand types i8 and vector<4xi8>"),
        ("%r = arith.addi %s, %s : i16", "2:17: '%s' is i8, but is used as i16"),
        ("%r = arith.addi %s %s : i8", "2:20: expected ',', not '%s'"),
        ("%r = arith.addi %s#1, %s : i8", "2:17: '%s#1' is past the 1 values"),
        ("%r = arith.addi %r, %s : i8", "2:17: '%r' is not defined"),
        ("%s = arith.addi %s, %s : i8", "2:1: '%s' is defined twice"),
        ("%r:2 = arith.addi %s, %s : i8", "2:8: arith.addi: it gives 1 results, not 2"),
        ("%r = arith.andi %s, %s exact : i8", "2:6: arith.andi: it has no flag exact"),
        ("%r = arith.addi %s, %s overflow<odd> : i8", "2:6: arith.addi: it has no flag odd"),
        ("%r = arith.cmpi less, %s, %s : i8", "2:17: there is no predicate 'less'"),
        ("%r = arith.extui %s {nonNeg} : i8 to i9", "2:22: arith.extui: the attribute 'nonNeg'"),
        ('%r = "arith.cmpi"(%s, %s) : (i8, i8) -> i1', "2:6: arith.cmpi: the attribute predicate"),
        ('%r = "math.absi"(%s) : (i8) -> i9', "2:6: math.absi: it gives [i8], not [i9]"),
        ('%r = "math.absi"() : () -> i8', "2:6: math.absi: it takes 1 operands, not 0"),
        ("%r = vector.extract %v[-1] : i8 from vector<4xi8>", "2:24: a negative position"),
        (f"{READ}, %s : tensor<2x2xi8>, vector<2x2xi8>", "2:6: vector.transfer_read: the mask"),
        (
            f"{READ} {{permutation_map = affine_map<(a, b) -> (b, b)>}}"
            " : tensor<2x2xi8>, vector<2x2xi8>",
            "2:6: vector.transfer_read: each result of",
        ),
        ("%r = arith.constant 256 : i8", "2:21: 256 does not fit in i8"),
        ("%r = arith.constant 1 : f32", "2:21: 1 is no f32"),
        ("%r = arith.constant 1.5 : i8", "2:21: '1.5' is no i8"),
        ("%r = arith.constant dense<[1]> : vector<2xi8>", "2:21: the elements do not have the"),
        ("%r = arith.constant dense<[1 2]> : vector<1xi8>", "2:21: '1 2' is no i8"),
        ("%r = arith.constant dense<[[1], 2]> : vector<2x1xi8>", "2:21: the elements do not"),
        ('%r = arith.constant dense<"0x0102"> : vector<3xi8>', "2:21: 2 bytes are not the data"),
        ("%r = arith.constant dense_resource<w> : tensor<2xi8>", "2:21: a dense_resource constant"),
        ("%r = arith.constant 1 : ui8", "2:25: the type 'ui8' is outside the language"),
        ("%r = arith.constant 1 : i65", "2:25: widths go from 1 to 64 bits"),
        ("%r = tensor.empty() : tensor<*xi8>", "2:23: an unranked tensor"),
        ("%r = tensor.empty() : tensor<8xi1, #packed>", "2:23: a tensor with an encoding"),
        ("%r = vector.broadcast %s : i8 to vector<[4]xi8>", "2:34: a scalable vector"),
        ("%r = tensor.empty() : tensor<0xi8>", "2:23: a size must be at least 1"),
        ("%r = tensor.empty() : tensor<257x256xi8>", "2:23: tensor<257x256xi8> is over the limit"),
        ("%r = tensor.empty() : tensor<1x1x1x1x1x1x1xi8>", "2:23: the rank is over the limit"),
        ("return %v : vector<4xi8>", "2:1: return: it gives [vector<4xi8>], but the function"),
        ("return %s : i8", "3:1: expected '}' after the return"),
        ("\x1b[32m%r = arith.addi %s, %s : i8", "2:1: this is a terminal's colour code"),
        ("```", "2:1: this looks like a Markdown code fence"),
        ("%r = arith.addi %s, \u201c : i8", "2:21: unexpected '\\u201c'"),
        ('%r = "arith.addi(%s)', "2:6: the string is not closed"),
        ("%r = tensor.empty(] : i8", "2:19: found ']' before the '(' of line 2 is closed"),
    ],
)
def test_a_bad_op_is_refused_at_its_place(op, error):
    assert refusal(function(op)).startswith(error)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (function(f"%r = arith.constant {'9' * 10**5} : i8"), "is no i8"),
        (function(f"%r = tensor.empty() : tensor<{'9' * 10**5}xi8>"), "a size is over the limit"),
        (function(f"%r = arith.constant 0 : i{'9' * 10**5}"), "outside the language"),
        (function(f"%r = arith.constant dense<{'[' * 10**5}> : vector<1xi8>"), "the shape of"),
        ("module {" * 10**5, "the nesting is over the limit of 64"),
        ("!a = !b !b = !a func.func @f(%x: !a) {}", "the alias '!a' is over the limit"),
        ("// -----\n" * 10**5, "over the limit of 4096 sections"),
        (" " * (limits.MAX_FILE_BYTES + 1), "over the limit of 16777216 bytes"),
        (function(*["math.absi %s : i8"] * (limits.MAX_OPS + 1)), "over the limit of 2000 ops"),
    ],
    ids=["number", "size", "width", "dense", "nesting", "alias", "sections", "bytes", "ops"],
)
def test_limits(text, error):
    cause = refusal(text)
    assert error in cause
    assert len(cause) < 200


def test_the_limit_on_tokens(monkeypatch):
    monkeypatch.setattr(limits, "MAX_TOKENS", 5)
    assert refusal("a.b 1 2 3 4 5 6") == "1:15: the text is over the limit of 5 tokens"


@pytest.mark.parametrize("entry", ["index = 32 : i32", '"dlti.endianness" = "big"'])
def test_a_layout_that_changes_the_meaning_is_refused(entry):
    text = f"module attributes {{dlti.dl_spec = #dlti.dl_spec<{entry}>}} {{\n{TRUNCATE}}}"
    assert refusal(text).startswith("1:20: only a little-endian layout")


def test_choosing_the_function():
    first, second = function(name="first"), TRUNCATE.replace("@main", '@"sec ond"')
    assert read_program(second) == read_program(first + TRUNCATE) == read_program(TRUNCATE)
    assert read_program(TRUNCATE + first, function="@first") == read_program(first)
    assert read_program(f"{first}// -----\n{second}", function="sec ond") == read_program(second)
    assert refusal(first + second) == (
        "1:1: no function is @main: choose one of 'first', 'sec ond' with --function"
    )
    assert refusal(first, "other") == "1:1: there is no function 'other', only 'first'"
    assert refusal(TRUNCATE * 2) == "5:1: the function 'main' is defined twice"
    assert refusal(f"{first}// -----\n{first}") == "5:1: a second section holds a program too"
    assert refusal("// nothing\n") == "1:1: it holds no func.func"
    assert refusal("Steps:\n" + first) == "1:1: expected a function or a module, not 'Steps'"


def test_each_ir_dump_is_a_section():
    banner = "// -----// IR Dump After Canonicalizer (canonicalize) //----- //\n"
    found = read_functions(split_sections((banner + TRUNCATE) * 2 + "// --------\n"))
    assert [function.place for function in found.values()] == [(2, 1), (7, 1)]


def test_files_that_cannot_be_read(tmp_path):
    (tmp_path / "latin.mlir").write_bytes(b"\xef\xbb\xbf// one\n// caf\xe9\n")
    errors = {
        "latin.mlir": "2:7: it is not UTF-8",
        "missing.mlir": "1:1: cannot read it: No such file or directory",
        ".": "1:1: cannot read it: Is a directory",
    }
    for name, error in errors.items():
        with pytest.raises(InputError) as caught:
            read_file(tmp_path / name)
        assert str(caught.value) == f"{tmp_path / name}:{error}"
