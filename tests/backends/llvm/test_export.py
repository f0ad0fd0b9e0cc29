"""Reproducers of faults of LLVM 22, and of a user's tool."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from difftest.cli import main
from difftest.corpus.casefile import load_cases
from difftest.engine.cells import open_backends, pair
from difftest.engine.trial import Trial
from difftest.errors import UserError
from difftest.kit.reproducer import Shown
from difftest.passes.pipelines import find_pipeline
from difftest.report.versions import with_other_builds
from difftest.triage.reduce import Failure, with_one_set
from difftest.triage.telling import for_export
from difftest_backends.llvm.export import driver, simplify, values
from difftest_backends.llvm.export.account import construct
from difftest_backends.llvm.export.function import Buffer, Function

CASES = Path(__file__).parent / "cases"
V2 = "cpu=x86-64-v2"
needs_tools = pytest.mark.needs("llvm-tools", "filecheck")


def export(session, folder, name, spec, pipeline="vector-packed", settings=None):
    (cell,) = pair(open_backends(spec, settings), [find_pipeline(pipeline)])
    case = load_cases(CASES / f"{name}.mlir")[0].case
    failure = Failure(case, cell, 0, session.verdict(cell, Trial(case)))
    failure = for_export(session, with_one_set(session, failure))
    evidence = session.evidence(cell, Trial(failure.case), failure.verdict)
    files = cell.backend.export(evidence, cell.backend.blame(evidence))
    for file, text in files.items():
        assert "difftest" not in text or file == "local.sh"
        (folder / file).write_text(text)

    def status(*arguments, **tools):
        command = ["sh", folder / "run.sh", *arguments]
        return subprocess.run(command, env=os.environ | tools, capture_output=True).returncode

    return files, status


def program(path, text):
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return str(path)


@needs_tools
def test_a_pass_gets_its_own_input_and_the_script_follows_its_tools(
    session, tmp_path, statuses_without_tools
):
    files, status = export(session, tmp_path, "narrowed_load", f"llvm:O2,{V2},load=vector")
    told = files.account
    assert told.title.startswith("[VectorCombine] Miscompile of ")
    assert told.command.endswith("-passes=vector-combine -S < fault.ll")
    assert (told.control, bool(told.test.fails_on)) == (
        "it gives the expected values without the pass",
        True,
    )
    mended = program(tmp_path / "mended", 'exec opt-22 -opt-bisect-limit=0 "$@"')
    dead = program(tmp_path / "dead", "kill -SEGV $$")
    assert (status(), status("control")) == (1, 0)
    assert (status(OPT=mended), status(OPT=dead), status(LLVM_BIN="absent")) == (0, 2, 2)
    assert statuses_without_tools(tmp_path / "run.sh", ["opt-22", "llc-22", "cc"]) == {2}
    stock = Path(shutil.which("opt-22")).resolve().parent
    with pytest.raises(UserError, match=r"not right; LLVM 22.* gives the wrong values"):
        with_other_builds(files, [], stock)


@needs_tools
def test_export_takes_the_checks_of_its_test_from_a_right_build(tmp_path):
    right, out = tmp_path / "right", tmp_path / "out"
    right.mkdir()
    program(right / "opt", 'exec opt-22 -opt-bisect-limit=0 "$@"')
    program(right / "llc", 'exec llc-22 "$@"')
    options = f"-j 1 -b llvm:O2,{V2},load=vector -p vector-packed".split()
    case = CASES / "narrowed_load.mlir"
    assert main(["export", *options, str(case), f"--out={out}", f"--right={right}"]) == 0
    (test,) = (text for x in out.glob("*.ll") if "RUN:" in (text := x.read_text()))
    (load,) = re.findall(r"= (load <.*?>)", (out / "fault.ll").read_text())
    assert re.search(rf"CHECK-NEXT: .* = {load}", test)


@needs_tools
def test_an_assertion_is_shown_with_the_wrong_values_of_a_release_build(session, tmp_path):
    files, status = export(
        session, tmp_path, "mask9", "llvm:O2,cpu=x86-64,codegen-only,load=integer"
    )
    told = files.account
    assert "Miscompile" in told.title and "assertion" in told.title
    assert [each.did for each in told.builds] == ["fails the assertion", "gives the wrong values"]
    assert told.results[0].expected != told.results[0].observed
    assert "\\AA" * 9 in files["driver.ll"]
    assert (status(), status(LLVM_BIN="llvmlite")) == (1, 1)
    assert "\nwith_assertions " not in files["run.sh"].replace("  ", "")


@needs_tools
def test_a_release_build_cannot_tell_of_a_check_that_it_lacks(session, tmp_path):
    files, status = export(session, tmp_path, "narrow_trunc", "llvm:O2,target=amdgpu", "vector")
    assert files["fault.ll"].startswith("define <2 x i2> @f(<2 x i8> %x")
    assert "pip install llvmlite" in files.account.script
    saying = 'case $1 in --version) echo "LLVM version 22, {}";; esac'
    release, checked = (
        program(tmp_path / name, saying.format(name)) for name in ("optimized", "with assertions")
    )
    assert (status(), status(LLC=release), status(LLC=checked)) == (1, 2, 0)


@needs_tools
def test_an_instruction_that_the_target_lacks_is_shown_in_a_release_build(session, tmp_path):
    files, status = export(
        session, tmp_path, "pairwise_products", "llvm:O2,target=wasm32", "vector"
    )
    assert files["fault.ll"].startswith("define <8 x i16> @f(<16 x i8> %x")
    assert "CHECK-NOT: relaxed_dot" in files.account.test.text
    assert "llvmlite" not in files.account.script
    mended = program(tmp_path / "mended", 'exec llc-22 "$@" -O0')
    assert (status(), status(LLC=mended)) == (1, 0)


@needs_tools
def test_a_users_tool_is_a_step_and_its_function_takes_values(session, tmp_path):
    tool = program(tmp_path / "my-opt", "sed s/ashr/lshr/")
    settings = {"llvm": {"pipelines": {"mine": {"command": [tool]}}}}
    files, status = export(session, tmp_path, "signed_shift", f"llvm:mine,{V2}", settings=settings)
    assert files.account.title.startswith("[my-opt] Miscompile of ashr")
    assert "load" not in files["fault.ll"] and "store" not in files["fault.ll"]
    assert status() == 1
    program(tmp_path / "my-opt", "cat")
    assert status() == 0


def test_a_title_names_the_data_and_not_a_label_or_a_loops_counter():
    text = """define void @f(<1 x i2> %x, ptr %out) {
entry:
  %least = call <1 x i2> @llvm.smin.v1i2(<1 x i2> %x, <1 x i2> <i2 -2>)
  br label %loop
loop:
  %turn = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %turn, 1
  %again = icmp slt i64 %next, 4
  br i1 %again, label %loop, label %end
end:
  %wide = zext <1 x i2> %least to <1 x i8>
  store <1 x i8> %wide, ptr %out
  ret void
}"""
    assert construct(Function.read(text, 22)) == "zext of smin with `<1 x i2>`"


def test_the_values_follow_a_function_from_memory_to_arguments():
    text = """define void @f(ptr %in, ptr %out) {
  %bytes = load i16, ptr %in, align 1
  %wide = bitcast i16 %bytes to <2 x i8>
  %narrow = trunc <2 x i8> %wide to <2 x i3>
  %sum = add <2 x i3> %narrow, %narrow
  %padded = zext <2 x i3> %sum to <2 x i8>
  store <2 x i8> %padded, ptr %out, align 1
  ret void
}"""
    function = Function.read(text, 22)
    buffers = Buffer(b"\xf9\x03"), Buffer(b"\0\0", b"\x02\x06", b"\xff\xff")
    given = zip(function.parameters, buffers, strict=True)
    function = function._replace(parameters=tuple(p._replace(value=v) for p, v in given))
    while plainer := next(simplify.by_value(function), None):
        function = plainer
    assert function.renamed().text() == (
        "define <2 x i3> @f(<2 x i3> %x) {\n  %add = add <2 x i3> %x, %x\n  ret <2 x i3> %add\n}\n"
    )
    assert "call <2 x i3> @f(<2 x i3> <i3 1, i3 3>)" in driver.driver([function])
    assert driver.expected(function) == f"{2 | 6 << 3:02x}"


def test_a_cut_may_skip_an_instruction_for_its_operand_of_the_same_type():
    lines = "%wide = zext i4 %x to i8", "%sum = add i8 %wide, 1", "%r = mul i8 %sum, 3", "ret i8 %r"
    body = "".join(f"  {line}\n" for line in lines)
    function = Function.read(f"define i8 @f(i4 %x) {{\n{body}}}\n", 22)
    texts = [each.text() for each in simplify.cuts(function)]
    assert any("zext" in text and "mul i8 %wide, 3" in text for text in texts)
    assert not any("add i8 %x" in text for text in texts)


def called(body, *buffers):
    lines = "".join(f"  {line.strip()}\n" for line in body.splitlines())
    function = Function.read(f"define void @f(ptr %in, ptr %out) {{\n{lines}  ret void\n}}", 22)
    given = zip(function.parameters, buffers, strict=True)
    return function._replace(parameters=tuple(p._replace(value=v) for p, v in given))


PIECES = """%second = getelementptr inbounds i16, ptr %in, i64 1
    %a = load i16, ptr %in, align 2
    %b = load i16, ptr %second, align 2
    %sum = add i16 %a, %b
    %next = getelementptr i8, ptr %out, i64 2
    store i16 %a, ptr %out, align 2
    store i16 %sum, ptr %next, align 2"""
PIECES_BUFFERS = Buffer(b"\3\0\0\1"), Buffer(b"junk", b"\3\0\3\1", b"\xff" * 4, is_input=False)


def test_each_of_several_stores_may_become_the_result():
    *_, function = simplify.by_value(called(PIECES, *PIECES_BUFFERS))
    while plainer := next(simplify.by_value(function), None):
        function = plainer
    assert "call i16 @f(i16 3, i16 256)" in driver.driver([function])
    assert (len(function.lines), function.result) == (2, (259, 0xFFFF))


def test_a_store_that_a_later_one_overwrites_is_not_taken_for_the_result():
    function = called(PIECES.replace("ptr %out, i64 2", "ptr %out, i64 1"), *PIECES_BUFFERS)
    assert not any(each.result for each in simplify.by_value(function))


def test_values_are_spelled_in_the_types_that_the_function_uses():
    function = called(PIECES, *PIECES_BUFFERS)
    assert list(values.arguments(function)) == ["%in points to the i16 values 3, 256"]
    (result,) = values.results(function, Shown(1, "observed: 03 00 ff ff", ""))
    assert result[1:] == (["3", "259"], ["3", "-1"])
    mask = "%a = load i8, ptr %in\n%b = trunc i8 %a to i3\n%c = bitcast i3 %b to <3 x i1>"
    function = called(mask, Buffer(b"\xf1"), PIECES_BUFFERS[1])
    assert list(values.arguments(function))[1:] == ["so %c = <1, 0, 0>"]


def test_junk_becomes_one_byte_but_inputs_and_results_stay():
    guarded = (
        Buffer(b"x\7y", b"x\7y", b"\xff" * 3, 1),
        Buffer(b"xjy", b"x\7y", b"\xff" * 3, 1, False),
    )
    function = simplify.with_even_filling(called("", *guarded))
    assert [each.value[:2] for each in function.parameters] == [
        (b"\xaa\7\xaa", b"\xaa\7\xaa"),
        (b"\xaa\xaa\xaa", b"\xaa\7\xaa"),
    ]
