"""The printer and the reader against MLIR 22's own parser and printer."""

import subprocess
from pathlib import Path

import pytest

from difftest.corpus.casefile import format_case
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.ir.printer import format_program
from difftest.ir.reader import read_file, read_functions, read_program, split_sections

pytestmark = pytest.mark.needs("mlir")

TESTS = Path(__file__).parents[1]
FILES = [*sorted(TESTS.parent.glob("corpora/conformance/*.mlir")), *TESTS.glob("data/*.mlir")]
GENERIC, DEBUG = "--mlir-print-op-generic", "--mlir-print-debuginfo"


def mlir_opt(texts, *options):
    command = ["mlir-opt-22", "--split-input-file", *options]
    done = subprocess.run(command, input="// -----\n".join(texts), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[:4000]
    return done.stdout


def read_all(text):
    return [function.program for function in read_functions(split_sections(text)).values()]


@pytest.mark.parametrize(
    "options",
    [
        [],
        [GENERIC],
        [DEBUG],
        [GENERIC, DEBUG, "--mlir-print-local-scope"],
        ["--mlir-print-elementsattrs-with-hex-if-larger=0", "--mlir-print-value-users"],
    ],
    ids=["custom", "generic", "debuginfo", "local-scope", "hex"],
)
def test_what_mlir_prints_reads_back(options):
    texts = [read_file(path) for path in FILES]
    programs = [read_program(text) for text in texts]
    assert read_all(mlir_opt([*texts, *map(format_program, programs)], *options)) == programs * 2


def test_generated_cases_are_accepted_and_read_back():
    cases = [draw_case(1, index, Options()).case for index in range(500)]
    texts = [format_case(case.only(0, 0)) for case in cases]
    programs = [case.program for case in cases]
    assert [read_program(text) for text in texts] == programs
    assert read_all(mlir_opt(texts)) == programs
    assert read_all(mlir_opt(texts, GENERIC)) == programs


def test_generated_tosa_meets_the_specification():
    """A table that is an argument needs the `dynamic` extension."""
    validate = (
        "--tosa-attach-target=profiles=pro_int extensions=int16,dynamic level=none",
        "--tosa-validate=strict-op-spec-alignment",
    )
    options = Options.parse(ops=["tosa"], structured=False)
    programs = [draw_case(2, index, options).case.program for index in range(150)]
    assert read_all(mlir_opt(map(format_program, programs), *validate)) == programs
    narrow_add = """!t = tensor<2xi8>
    func.func @f(%a: !t) -> !t { %r = tosa.add %a, %a : (!t, !t) -> !t return %r : !t }"""
    with pytest.raises(AssertionError, match=r"'tosa\.add' op illegal"):
        mlir_opt([narrow_add], *validate)
