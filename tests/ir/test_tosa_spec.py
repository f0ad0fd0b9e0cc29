import subprocess

import pytest

from difftest.corpus.casefile import format_case, read_cases
from difftest.corpus.record import Record
from difftest.engine.cells import Cell, open_backends
from difftest.engine.verdict import Verdict
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.ir.printer import format_program
from difftest.ir.reader import read_program
from difftest.ir.tosa_spec import outside_tosa
from difftest.passes.pipelines import find_pipeline
from difftest.triage.reduce import Failure


def add(type_):
    return f"""!t = tensor<{type_}>
    func.func @f(%a: !t) -> !t {{ %r = tosa.add %a, %a : (!t, !t) -> !t return %r : !t }}"""


def table(entries, operand="%constant"):
    return f"""!t = tensor<2xi8> !table = tensor<{entries}xi8>
    func.func @f(%a: !t, %given: !table) -> !t {{
      %constant = arith.constant dense<1> : !table
      %r = tosa.table %a, {operand} : (!t, !table) -> !t
      return %r : !t
    }}"""


def constant(element):
    return f"""!t = tensor<2x{element}> func.func @f() -> !t {{
      %r = "tosa.const"() <{{values = dense<1> : !t}}> : () -> !t return %r : !t }}"""


REASONS = {
    add("2xi32"): "",
    add("?xi32"): ": tosa.add has a dynamic size in tensor<?xi32>.",
    add("2xi8"): ": tosa.add is not defined from i8 to i8.",
    table(256): "",
    table(513): ": tosa.table has an i8 table of 513 entries, not 256.",
    table(256, "%given"): " without its dynamic extension: "
    "tosa.table has a table that is not a constant.",
    constant("i16"): "",
    constant("i2"): ": tosa.const is not defined for i2.",
}


@pytest.mark.parametrize("text", REASONS, ids=range(len(REASONS)))
def test_the_reason_names_the_op_and_the_rule(text):
    expected = REASONS[text] and f"The program is outside the TOSA specification{REASONS[text]}"
    assert outside_tosa(read_program(text)) == expected


@pytest.mark.needs("mlir")
def test_the_answer_is_that_of_mlirs_validator():
    options = Options.parse(ops=["tosa", "tensor"], structured=False)
    programs = [draw_case(3, index, options).case.program for index in range(60)]
    programs += map(read_program, REASONS)
    target = "--tosa-attach-target=profiles=pro_int extensions=int16 level=8k"
    strictly = "--tosa-validate=strict-op-spec-alignment"
    command = ["mlir-opt-22", "--split-input-file", target, strictly]
    text = "// -----\n".join(map(format_program, programs))
    printed = subprocess.run(command, input=text, capture_output=True, text=True).stdout
    refused = ["func.func" not in section for section in printed.split("// -----")]
    assert [bool(outside_tosa(program)) for program in programs] == refused


def test_a_finding_says_so_in_its_file():
    (file,) = read_cases(table(300))
    cell = Cell(open_backends("interp")[0], find_pipeline("bytes"))
    record = Record.of(Failure(case=file.case, cell=cell, seed=0, verdict=Verdict("crash")))
    (saved,) = read_cases(format_case(file.case, record.notes()))
    assert saved.notes["caveat"].endswith("an i8 table of 300 entries, not 256.")
