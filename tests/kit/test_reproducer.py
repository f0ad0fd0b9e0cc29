import subprocess

import pytest

from difftest.kit import lit
from difftest.kit.account import complaint_in
from difftest.kit.lit import pinned_test
from difftest.kit.reproducer import Control, Reproducer, steady_words


def reproducer(commands, kind="mismatch", **variables):
    return Reproducer(kind, {}, "", commands, variables)


def run(folder, files, *arguments, **variables):
    for name, text in files.items():
        (folder / name).write_text(text)
    assignments = [f"{name}={value}" for name, value in variables.items()]
    command = ["env", *assignments, "sh", folder / "run.sh", *arguments]
    ran = subprocess.run(command, capture_output=True, text=True)
    return ran.returncode, ran.stdout


def test_a_variable_stays_text_and_the_scratch_folder_goes(tmp_path):
    text = 'it\'s "$(echo run)" `echo run` \\\n; exit 9'
    (scratch := tmp_path / "scratch").mkdir()
    files = reproducer('touch "$work/file" && printf %s "$said"', said=text).with_control(None)
    assert run(tmp_path, files, TMPDIR=scratch) == (0, text)
    assert list(scratch.iterdir()) == []


def test_a_control_says_what_it_shows(tmp_path):
    control = Control("it's $(echo run) \\n", "exit 0")
    files = reproducer("exit 1").with_control(control)
    assert run(tmp_path, files, "control") == (0, f"control: {control.shows}\n")
    assert run(tmp_path, files) == (1, "")


def test_a_control_that_is_absent_or_misspelt_is_not_the_fault(tmp_path):
    faulty = reproducer("exit 1")
    assert run(tmp_path, faulty.with_control(None), "control") == (2, "")
    assert run(tmp_path, faulty.with_control(Control("", "exit 0")), "contrl") == (2, "")


@pytest.mark.parametrize(
    ("commands", "kind", "status"),
    [
        ("under_test true", "crash", 0),
        ("under_test false || exit 7", "crash", 7),
        ("under_test sh -c 'kill -SEGV $$'", "crash", 1),
        ("under_test sh -c 'kill -40 $$'", "crash", 1),
        ("under_test sh -c 'kill -ILL $$'", "crash", 1),
        ("under_test sh -c 'kill -ILL $$'", "mismatch", 2),
        ("TIME_LIMIT=0.1; under_test sleep 60", "timeout", 1),
        ("under_test ./absent || fault refused", "rejected", 2),
        ("under_test cp run.sh /dev/full || fault refused", "rejected", 2),
        ("support sh -c 'kill -SEGV $$'", "crash", 2),
        ("compare '1 2' '1 2'", "mismatch", 0),
        ("compare '1 2' '1 3'; compare 4 4", "mismatch", 1),
    ],
)
def test_the_status_tells_the_fault_from_the_machine(tmp_path, commands, kind, status):
    assert run(tmp_path, reproducer(commands, kind).with_control(None))[0] == status


def test_the_control_is_the_first_that_is_seen_to_be_right():
    candidates = [
        Control("cannot tell", "exit 2"),
        Control("wrong", 'compare 1 "$(cat near)"', {"near": "2"}),
        Control("right", 'compare "$ONE" "$(cat near)"', {"near": "1"}),
        Control("further", "true"),
    ]
    faulty = reproducer("exit 1")
    assert faulty.find_control(candidates, ONE="1").shows == "right"
    assert faulty.find_control(candidates[:2]) is None


@pytest.mark.parametrize(
    ("kind", "tool", "status"),
    [
        ("rejected", "echo error: op has a bad type >&2; exit 1", 1),
        ("rejected", "echo error: unknown flag >&2; exit 1", 2),
        ("mismatch", "echo error: op has a bad type >&2; exit 1", 2),
        ("mismatch", "kill -SEGV $$", 2),
    ],
)
def test_a_compiler_that_stops_for_a_reason_of_its_own_tells_nothing(kind, tool, status):
    words = steady_words("'vector.bitcast' op has a bad type vector<3xi2>")
    assert reproducer('compiler sh -c "$tool"', kind, SAYS=words, tool=tool).run().status == status


def test_this_machines_tools_are_only_defaults_and_may_have_any_name(tmp_path):
    (tool := tmp_path / "it's a $tool").write_text('#!/bin/sh\necho local "$@"\n')
    tool.chmod(0o755)
    local = {"TOOL": str(tool)}
    files = Reproducer("crash", {}, 'use opt "$TOOL" -a', "opt -b", {}, local).with_control(None)
    assert str(tmp_path) not in files["run.sh"]
    assert run(tmp_path, files) == (0, "local -a -b\n")
    assert run(tmp_path, files, TOOL="/bin/echo") == (0, "-a -b\n")
    assert run(tmp_path, files, TOOL="absent") == (2, "")


@pytest.mark.needs("filecheck")
def test_a_pinned_test_fails_on_the_wrong_code_alone():
    wrong = [".byte 1", "load [[x]]", "# remark", "ret"]
    test = "\n".join(pinned_test(";", 'echo "$CODE"', "f:", wrong))
    script = reproducer("exit 1")
    assert script.run_test(test, CODE="\n".join([".byte 1", "f:", *wrong[1:]])) is False
    assert script.run_test(test, CODE="\n".join([".byte 2", "f:", *wrong[1:]])) is True


def test_a_test_takes_the_name_of_its_fault_and_keeps_its_opcodes():
    text = "define i8 @add(i8 %x) {\n; CHECK-LABEL: add:\n  %add = add i8 %x, 1\n"
    test = lit.Test("llvm/test/Transforms/VectorCombine/add.ll", text)
    named = test.named(["vector", "combine", "drops", "carry"])
    assert named.path == "llvm/test/Transforms/VectorCombine/drops-carry.ll"
    assert named.text == text.replace("@add", "@drops_carry").replace(" add:", " drops_carry:")
    ruling_out = test._replace(text=f"{text}; CHECK-NOT: adc\n")
    assert ruling_out.named(["emits", "adc"]).text == ruling_out.text


def test_a_long_complaint_keeps_what_is_wrong():
    dump = "".join(f"  $eax = MOV32rr $edi{n}\n" for n in range(40))
    verifier = f"# Machine code for function f:\n{dump}# End machine code.\n*** Bad machine code"
    assert complaint_in(verifier) == "*** Bad machine code"
    assertion = f"A.cpp:7: void f({'llvm::Value*, ' * 40}): Assertion `n' failed."
    assert complaint_in(assertion) == "A.cpp:7: Assertion `n' failed."
