import re
import subprocess

import pytest

from difftest.engine.cells import open_cells
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest_backends.mlir.toolchain import find_tools
from difftest_backends.mlir.variants import VARIANTS
from tests.backends.mlir.helpers import CASES, CONFORMANCE, binary, load, with_inputs, written

pytestmark = pytest.mark.needs("mlir")

FAULTS_OF_MLIR_22 = {
    "canonicalize": {"flags_that_hold", "index_round_trip"},
    "narrow-rewrites": {"odd_widths"},
    "narrow-emulation": {
        *("bitcast_sub_byte", "shuffle_and_slices", "transpose_i4", "trunc_to_i1"),
    },
    "spirv": {"flags_that_hold"},
}
"""docs/backends/mlir.md gives the cause of each."""


GUARDED_SHIFT = """
func.func @shift(%x: i32, %n: i32) -> i32 {
  %width = arith.constant 32 : i32
  %wide = arith.cmpi uge, %n, %width : i32
  %r = arith.shrui %x, %n : i32
  %kept = arith.select %wide, %x, %r : i32
  return %kept : i32
}
func.func @main() {
  %x = arith.constant 7 : i32
  %n = arith.constant 32 : i32
  %r = call @shift(%x, %n) : (i32, i32) -> i32
  vector.print %r : i32
  return
}
"""


def investigate(session, spec, trial, folder, settings=None):
    """The verdict and the blame, with the reproducer written to `folder` if there is one."""
    (cell,) = open_cells([spec], settings=settings)
    verdict = session.verdict(cell, trial)
    evidence = session.evidence(cell, trial, verdict)
    blame = cell.backend.blame(evidence)
    for name, text in cell.backend.export(evidence, blame).items() if folder else ():
        (folder / name).write_text(text)
    return verdict, blame


def script(folder, *arguments):
    return subprocess.run(["sh", folder / "run.sh", *arguments], capture_output=True, text=True)


def statuses(folder):
    return script(folder).returncode, script(folder, "control").returncode


@pytest.mark.parametrize("variant", VARIANTS)
def test_conformance(session, variant):
    paths = sorted(CONFORMANCE.glob("*.mlir"))
    (verdicts,) = session.run(open_cells([f"mlir:{variant}"]), list(map(load, paths)))
    failed = {path.stem for path, verdict in zip(paths, verdicts, strict=True) if verdict.failed}
    assert failed == FAULTS_OF_MLIR_22.get(variant, set())
    assert all(verdict.message for verdict in verdicts if verdict.kind == "unsupported")


@pytest.mark.parametrize("variant", VARIANTS)
def test_most_generated_programs_run(variant):
    (cell,) = open_cells([f"mlir:{variant}"])
    drawn = [draw_case(1, index, Options(cell.backend.takes)) for index in range(40)]
    assert sum(cell.backend.unsupported(each.case.program) is None for each in drawn) >= 28


@pytest.mark.parametrize(
    ("spec", "path", "guilty"),
    [
        ("mlir:narrow-rewrites", CASES / "extsi_of_bitcast.mlir", "rewrite-narrow-types"),
        ("mlir:narrowing", CASES / "narrowed_shift.mlir", "arith-int-range-narrowing"),
        (
            "mlir:narrow-emulation,offset=1",
            CONFORMANCE / "bitcast_then_table.mlir",
            "test-emulate-narrow-int",
        ),
        (
            "mlir:spirv",
            CONFORMANCE / "flags_that_hold.mlir",
            "convert-arith-to-spirv+convert-spirv-to-llvm",
        ),
    ],
)
def test_a_wrong_value_is_blamed_and_shown_by_stock_tools(session, tmp_path, spec, path, guilty):
    verdict, blame = investigate(session, spec, load(path), tmp_path)
    assert (verdict.kind, blame.name) == ("mismatch", f"mlir:{guilty}")
    assert blame.before != blame.after
    assert statuses(tmp_path) == (1, 0)


def test_poison_that_prints_the_right_value_is_still_shown(session, tmp_path):
    settings = {"mlir": {"pipelines": {"mine": "cse,canonicalize,sccp"}}}
    trial = load(CONFORMANCE / "flags_that_hold.mlir")
    verdict, blame = investigate(session, "mlir:mine", trial, tmp_path, settings)
    assert "poison" in verdict.message
    assert blame.name == "mlir:canonicalize"
    shown = script(tmp_path)
    assert "poison taken as: 0\nexpected: 52\n" in shown.stdout
    assert (shown.returncode, script(tmp_path, "control").returncode) == (1, 0)


def test_poison_that_a_select_drops_is_no_fault(session, tmp_path):
    investigate(session, "mlir:narrowing", load(CASES / "narrowed_shift.mlir"), tmp_path)
    (tmp_path / "main.mlir").write_text(GUARDED_SHIFT)
    text = re.sub(r"main.mlir .*", "main.mlir 7", (tmp_path / "run.sh").read_text())
    (tmp_path / "run.sh").write_text(text)
    assert script(tmp_path).returncode == 0
    # An x86 shifts by the amount's low bits, so this too gives 7 by luck.
    (tmp_path / "main.mlir").write_text(GUARDED_SHIFT.replace("%wide, %x, %r", "%wide, %r, %x"))
    assert script(tmp_path).returncode == 1


def test_a_fault_of_the_lowering_behind_other_passes_has_a_control(session, tmp_path):
    type_ = "vector<1x1xi8>"
    trial = written(f"%a: {type_}", f"math.absi %a : {type_}", type_)
    _, blame = investigate(session, "mlir:canonicalize", trial, tmp_path)
    assert blame.name == "mlir:convert-math-to-llvm"
    assert statuses(tmp_path) == (1, 0)
    assert "without the leading unit dimension" in script(tmp_path, "control").stdout


def test_no_control_is_better_than_one_that_proves_nothing(session, own_build, tmp_path):
    folder = own_build('case "$*" in *convert-func-to-llvm*) [ -z "$text" ] || kill $$;; esac')
    investigate(session, f"mlir:canonicalize,bin={folder}", binary("addi"), tmp_path)
    assert statuses(tmp_path) == (1, 2)


def test_a_missing_or_broken_tool_is_not_the_fault(
    session, own_build, tmp_path, monkeypatch, statuses_without_tools
):
    investigate(session, "mlir:narrowing", load(CASES / "narrowed_shift.mlir"), tmp_path)
    assert statuses_without_tools(tmp_path / "run.sh", []) == {2}
    runner = own_build() / "mlir-runner"
    runner.unlink()
    runner.write_text("#!/bin/sh\nexit 127\n")  # as when a shared library is missing
    runner.chmod(0o755)
    monkeypatch.setenv("MLIR_BIN", str(runner.parent))
    assert statuses(tmp_path) == (2, 2)


def test_invalid_ir_is_a_verdict_on_one_program_of_a_batch(session, tmp_path):
    trials = [binary("addi", f"vector<{n}xi4>") for n in (2, 3, 4)]
    (verdicts,) = session.run(open_cells(["mlir:narrow-emulation"]), trials)
    assert [verdict.kind for verdict in verdicts] == ["ok", "rejected", "ok"]
    assert verdicts[1].message.startswith("'vector.bitcast' op source/result bitwidth")
    _, blame = investigate(session, "mlir:narrow-emulation", trials[1], tmp_path)
    assert blame.name == "mlir:test-emulate-narrow-int"
    assert statuses(tmp_path) == (1, 0)


@pytest.mark.parametrize(
    ("spec", "trial"),
    [
        ("mlir:wide-int", lambda: binary("subi", "vector<2x3xi64>")),
        ("mlir:narrow-emulation,offset=3", lambda: binary("xori", "i2")),
        ("mlir:canonicalize", lambda: load(CONFORMANCE / "i1_dynamic.mlir")),
        ("mlir:canonicalize", lambda: written("%a: i16", "arith.bitcast %a : i16 to f16", "f16")),
    ],
)
def test_a_script_exits_0_when_the_compiler_is_right(session, tmp_path, spec, trial):
    verdict, _ = investigate(session, spec, trial(), tmp_path)
    assert verdict.kind == "ok"
    assert script(tmp_path).returncode == 0


def test_a_crash_is_pinned_on_its_program_and_its_pass(session, own_build, tmp_path):
    folder = own_build(
        'case "$* $text" in *cse*arith.subi*)\n'
        '  echo "mlir-opt: /src/CSE.cpp:12: void f(): Assertion \\`ready\' failed." >&2\n'
        "  kill -ABRT $$;;\nesac"
    )
    spec, trials = f"mlir:canonicalize,bin={folder}", [*map(binary, ("addi", "subi", "ori"))]
    (verdicts,) = session.run(open_cells([spec]), trials)
    assert [verdict.kind for verdict in verdicts] == ["ok", "crash", "ok"]
    assert verdicts[1].message == "f: Assertion `ready' failed"
    assert investigate(session, spec, trials[1], tmp_path)[1].name == "mlir:cse"
    assert script(tmp_path).returncode == 1
    (tmp_path / "local.sh").unlink()
    assert "has no assertions" in script(tmp_path).stderr


def test_a_fault_in_the_plain_lowering_is_not_blamed_on_the_variant(session, own_build, tmp_path):
    # What the pass makes goes to standard error too, where the lowering is traced.
    stock, spoil = find_tools(None).opt, "sed s/llvm.srem/llvm.urem/"
    folder = own_build(
        f'case "$*" in *convert-arith-to-llvm*) echo "$text" | {stock} "$@" >out 2>log; status=$?; '
        f"{spoil} out; {spoil} log >&2; exit $status;; esac"
    )
    spec = f"mlir:canonicalize,bin={folder}"
    verdict, blame = investigate(session, spec, binary("remsi"), None)
    assert (verdict.kind, blame.name) == ("mismatch", "mlir:convert-arith-to-llvm")
    assert "arith.remsi" in blame.before
    assert "llvm.urem" in blame.after


def test_poison_from_wide_integer_emulation_is_not_blamed_on_llvm(session, tmp_path):
    # An over-wide shift gives 0 in a vector register, which here is the right value.
    verdict, blame = investigate(session, "mlir:wide-int", binary("shli", "vector<4xi64>"), None)
    assert (verdict.kind, blame.name) == ("mismatch", "mlir:test-arith-emulate-wide-int")


def test_the_lowering_takes_what_the_conformance_cases_lack(session):
    programs = [
        """func.func @main(%a: tensor<3xi32>, %b: tensor<3xi32>) -> tensor<3xi32> {
          %shift = "tosa.const"() <{values = dense<33> : tensor<1xi8>}> : () -> tensor<1xi8>
          %r = tosa.mul %a, %b, %shift
              : (tensor<3xi32>, tensor<3xi32>, tensor<1xi8>) -> tensor<3xi32>
          return %r : tensor<3xi32>
        }""",
        """func.func @main(%a: vector<24xi23>, %b: vector<2x2xf16>, %c: tensor<i1>)
            -> (vector<24xi23>, vector<2x2xf16>, tensor<i1>) {
          return %a, %b, %c : vector<24xi23>, vector<2x2xf16>, tensor<i1>
        }""",
    ]
    (verdicts,) = session.run(open_cells(["mlir:plain"]), list(map(with_inputs, programs)))
    assert [verdict.kind for verdict in verdicts] == ["ok", "ok"]


def test_output_that_cannot_be_read_back_is_blamed_on_the_folder_that_wrote_it(session, tmp_path):
    trial = written("%a: tensor<?xi8>", "arith.cmpi eq, %a, %a : tensor<?xi8>", "tensor<?xi1>")
    verdict, blame = investigate(session, "mlir:canonicalize", trial, tmp_path)
    assert (verdict.kind, blame.name) == ("rejected", "mlir:fold/arith.cmpi")
    assert script(tmp_path).returncode == 1
