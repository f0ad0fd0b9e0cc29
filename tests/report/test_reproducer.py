import re

from difftest import Case, read_program
from difftest.engine.backend import Blame
from difftest.engine.cells import open_cells
from difftest.engine.verdict import Verdict
from difftest.generate.inputs import generate_inputs
from difftest.report.definedness import why_defined
from difftest.report.reproducer import bug_report
from difftest.triage.reduce import Failure
from tests.plugins.bench import XOR_CASE

SQUARE = """func.func @main() -> i16 {
  %c = arith.constant 100 : i16
  %n = arith.constant 3 : i16
  %square = arith.muli %c, %c overflow<nsw> : i16
  %r = arith.shrui %square, %n : i16
  return %r : i16
}"""


def failure(text, verdict):
    (cell,) = open_cells(["interp"], ["packed"])
    program = read_program(text)
    return Failure(Case(program, generate_inputs(program, 0)), cell, 0, verdict)


def report(message="abort", **given):
    crash = failure(XOR_CASE, Verdict("crash", message))
    return bug_report(crash, Blame("mine:combine"), {"run.sh": "", "local.sh": ""}, **given)


def test_a_backend_that_gives_only_files_gets_a_report_in_plain_words():
    text = report()
    assert text.startswith("# [mine][combine] Crash for arith.subi of arith.xori")
    assert "Its files are `run.sh`." in text
    assert not re.search(r"\b(cell|pipeline|blame|difftest)\b", text)


def test_versions_come_from_the_case_in_order_and_name_the_newest():
    builds = {"llvm 23.1.3": "right", "llvm 9.0.1": "cannot tell", "llvm 19.1.7": "wrong"}
    text = report(notes={"builds": builds, "upstream": "no report found"})
    assert re.findall(r"- LLVM ([\d.]+): (\w+)", text) == [
        ("19.1.7", "fails"),
        ("23.1.3", "is"),
    ]
    assert "The newest that was tried is LLVM 23.1.3." in text
    assert "no report found" not in text


def test_a_fault_that_a_newer_build_lacks_is_a_request_to_backport():
    builds = {"mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "right"}
    title = report(notes={"builds": builds}).splitlines()[0]
    assert title.startswith(
        "# Backport to `release/22.x` (fixed in IREE's build of MLIR 24.0.0git): [mine]"
    )
    assert "ackport" not in report(notes={"builds": builds | {"mlir-opt 25.1.0": "wrong"}})


def test_a_regression_is_named_in_the_title_and_a_stand_in_among_the_versions():
    builds = {"llvm 19.1.7": "right", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
    text = report(notes={"builds": builds}, stand_ins=["llvm 23.1.3"])
    assert text.splitlines()[0].endswith("(regression between 19 and 22)")
    assert re.findall(r"- LLVM ([\d.]+) .*clang", text) == ["23.1.3"]
    assert "(regression since 22)\n" in report(notes={"builds": builds | {"llvm 21.1": "right"}})


def test_only_a_build_that_got_through_is_said_to_lack_assertions():
    builds = dict.fromkeys(["llvm 16.0.6", "llvm 23.1.3"], "cannot tell")
    text = report(notes={"builds": builds}, unchecked=["llvm 23.1.3"])
    assert re.findall(r"- LLVM ([\d.]+): .*assertions", text) == ["23.1.3"]


def test_a_compilers_words_and_a_title_stay_text():
    text = report("error: ```\n# heading", summary="On tensor<i8>, [a](b) *fails*")
    assert "````\nerror: ```\n# heading\n````" in text
    assert r"On tensor\<i8>, [a\](b) \*fails\*." in text


def test_definedness_is_argued_from_the_values():
    said = " ".join(why_defined(failure(SQUARE, Verdict("mismatch", where=(0, 0))), SQUARE, True))
    assert "it takes 100 and 100 and gives 10000" in said
    assert "`arith.shrui` shifts by 3, which is below the width of 16 bits" in said
