import re

from difftest import Case, read_program
from difftest.engine.backend import Blame
from difftest.engine.cells import open_cells
from difftest.engine.verdict import Verdict
from difftest.generate.inputs import generate_inputs
from difftest.kit.account import Tried
from difftest.report.definedness import why_defined
from difftest.report.reproducer import bug_report
from difftest.report.versions import Versions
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


def whole_report(message="abort", **given):
    crash = failure(XOR_CASE, Verdict("crash", message))
    return bug_report(crash, Blame("mine:combine"), {"run.sh": "", "local.sh": ""}, **given)


def report(message="abort", **given):
    return whole_report(message, **given).text


def test_a_backend_that_gives_only_files_gets_a_report_in_plain_words():
    text = report()
    assert text.startswith("# [mine][combine] Crash for arith.subi of arith.xori")
    assert not re.search(r"\b(cell|pipeline|blame|difftest)\b", text)


def test_versions_come_from_the_case_in_order_and_name_the_newest():
    builds = {"llvm 23.1.3": "right", "llvm 9.0.1": "cannot tell", "llvm 19.1.7": "wrong"}
    text = report(notes={"builds": builds, "upstream": "no report found"})
    assert re.findall(r"- LLVM ([\d.]+): (\w+)", text) == [
        ("19.1.7", "fails"),
        ("23.1.3", "is"),
    ]
    assert "LLVM 23.1.3 is the newest build" in text
    assert "no report found" not in text


def test_the_title_says_whether_a_fault_is_fixed_or_known():
    def title(builds, **notes):
        return report(summary="It fails", notes={"builds": builds, **notes}).splitlines()[0]

    wrong, right = {"mlir-opt 22.1.8": "wrong"}, {"iree-opt 24.0.0git": "right"}
    change = "https://example.org/pull/7"
    assert title(wrong) == "# [mine][combine] It fails"
    assert title(wrong, upstream=f"perhaps {change}") == title(wrong)
    assert title(wrong, upstream=change).endswith("Already reported as #7: It fails")
    assert title(wrong, fix=change) == "# [mine][combine] Probably fixed on `main`: It fails"
    assert title(wrong | right, fix=change).endswith("Already fixed on `main`: It fails")
    # A change that only describes the fault need not be the one that fixed it.
    assert "No longer reproduces on `main`: It fails" in title(wrong | right, upstream=change)
    assert title(wrong | right | {"mlir-opt 25.1.0": "wrong"}) == title(wrong)


def test_a_written_title_may_bring_its_own_tags():
    assert report(summary="[Folder] It fails").startswith("# [Folder] It fails\n")


def test_a_backport_is_asked_for_only_if_the_newest_release_is_wrong():
    def text(builds):
        notes = {"builds": {"llvm 22.1.8": "wrong", **builds}, "fix": "https://example.org/pull/7"}
        return report(summary="It fails", notes=notes)

    released, main = {"llvm 23.1.3": "right"}, {"llvm 24.0.0git": "right"}
    assert "\n**Already fixed in 23.1.3. There is nothing to file upstream.** " in text(released)
    for builds in (released, main, released | main, {"llvm 23.0.0git": "right"} | main, {}):
        assert "release/" not in text(builds)
        assert "whoever ships LLVM 22.1.8" in text(builds)
    assert "Backport #7 to `release/23.x`: It fails" in text(main | {"llvm 23.1.3": "wrong"})


def test_a_newer_build_that_cannot_run_the_command_is_not_passed_over():
    tried = [Tried("MLIR 22.1.8", 1, "crashes"), Tried("MLIR 24.0.0git (as `iree-opt`)", 2, "")]

    def versions(said):
        return Versions(tried, {"indirect": {"iree-opt 24.0.0git": (said, "So.")}}, (), ())

    doubt = "Not confirmed on anything newer than MLIR 22.1.8."
    assert Versions(tried, {}, (), ()).heading("")[1].lead == doubt
    assert versions("cannot tell").heading("")[1].lead == doubt
    assert versions("wrong").heading("It fails") == ("It fails", None)
    assert "nothing to file" in versions("right").heading("")[1].lead
    assert "- IREE's build of MLIR 24.0.0git: is right. So." in versions("right").paragraphs()


def test_a_report_says_who_wrote_its_analysis_and_cites_a_thread_once():
    thread = "https://example.org/issues/7"
    notes = {"upstream": f"perhaps {thread}", "related": f"{thread} is closed."}
    text = report(notes=notes | {"analysis": "It wraps. (This analysis is model-labelled.)"})
    assert "It wraps. (A language model wrote this analysis, and no person has verified" in text
    assert text.count(thread) == 1
    assert whole_report(notes=notes).request is None


def test_a_noted_build_is_listed_only_if_it_adds_to_those_that_ran_the_script():
    tried = [Tried("LLVM 19.1.7", 0, "compiles it"), Tried("LLVM 22.1.8", 1, "crashes")]
    noted = dict.fromkeys(["llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8", "llvm 23.1.3"], "wrong")
    text = "\n".join(Versions(tried, {"builds": noted}, (), ()).paragraphs())
    assert re.findall(r"- LLVM ([\d.]+): fails too", text) == ["19.1.7", "23.1.3"]


def test_a_regression_is_named_in_the_title_and_a_stand_in_among_the_versions():
    def title(builds):
        return Versions([], {"builds": builds}, (), ()).heading("It fails")[0]

    builds = {"llvm 19.1.7": "right", "llvm 22.1.8": "wrong", "llvm 23.1.3": "wrong"}
    text = report(notes={"builds": builds}, stand_ins=["llvm 23.1.3"])
    assert title(builds) == "It fails (regression between 19 and 22)"
    assert re.findall(r"- LLVM ([\d.]+) .*clang", text) == ["23.1.3"]
    assert title(builds | {"llvm 21.1": "right"}) == "It fails (regression in 22)"


def test_only_a_build_that_got_through_is_said_to_lack_assertions():
    builds = dict.fromkeys(["llvm 16.0.6", "llvm 23.1.3"], "cannot tell")
    text = report(notes={"builds": builds}, unchecked=["llvm 23.1.3"])
    assert re.findall(r"- LLVM ([\d.]+): .*assertions", text) == ["23.1.3"]


def test_a_compilers_words_and_a_title_stay_text():
    text = report("error: ```\n# heading", summary="On tensor<i8>, [a](b) *fails*")
    assert "````\nerror: ```\n# heading\n````" in text
    assert r"On tensor\<i8>, [a\](b) \*fails\*" in text


def test_definedness_is_argued_from_the_values():
    said = " ".join(why_defined(failure(SQUARE, Verdict("mismatch", where=(0, 0))), SQUARE))
    assert "`arith.muli` takes 100 and 100 and gives 10000" in said
    assert "`arith.shrui` shifts by 3, which is below the width of 16 bits" in said


def test_a_loop_that_never_runs_is_said_to_be_defined():
    text = """func.func @main(%a: i8) -> i8 {
      %r = affine.for %i = 1 to 0 iter_args(%x = %a) -> (i8) { affine.yield %x : i8 }
      return %r : i8
    }"""
    case = f'// difftest-run: {{"args": [1]}}\n{text}'
    said = " ".join(why_defined(failure(case, Verdict("mismatch", where=(0, 0))), text))
    assert "`affine.for` goes from 1 to 0, so its body must not run." in said
