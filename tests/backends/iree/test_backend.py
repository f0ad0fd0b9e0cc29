import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest

from difftest.corpus.casefile import load_cases
from difftest.engine.backend import Fault, Job, Ran
from difftest.engine.cells import open_backends, open_cells
from difftest.engine.trial import Trial
from difftest.errors import HostError, UserError
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case
from difftest.ir.reader import read_program
from difftest.kit.reproducer import Shown
from difftest_backends.iree.config import Config
from difftest_backends.iree.export import is_same
from difftest_backends.iree.toolchain import IreeToolchain

pytestmark = pytest.mark.needs("iree")

HERE = Path(__file__).parent
CPU = "iree:llvm-cpu,cpu=generic"


def binary(op, type_, result=None):
    result = result or type_
    program = read_program(
        f"func.func @main(%a: {type_}, %b: {type_}) -> {result} {{"
        f" %r = arith.{op} %a, %b : {type_} return %r : {result} }}"
    )
    return Trial(Case(program, generate_inputs(program, seed=1)))


def translated():
    return [Trial(file.case) for file in load_cases(HERE / "translated.mlir")]


def failure(session, spec, trial):
    (cell,) = open_cells([spec])
    evidence = session.evidence(cell, trial, session.verdict(cell, trial))
    return cell.backend, evidence, cell.backend.blame(evidence)


def script_statuses(folder, backend, evidence, blame):
    """Of `run.sh`, and of its control."""
    for name, text in backend.export(evidence, blame).items():
        (folder / name).write_text(text)
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    runs = [
        subprocess.run(
            ["sh", folder / "run.sh", *arguments],
            env={**os.environ, "PATH": path},
            capture_output=True,
            text=True,
        )
        for arguments in ([], ["control"])
    ]
    return [run.returncode for run in runs], "".join(run.stdout + run.stderr for run in runs)


def test_specs():
    assert [backend.label for backend in open_backends("iree")] == ["iree:llvm-cpu", "iree:vmvx"]
    (host,) = open_backends("iree:llvm-cpu")
    assert "cpu=" in host.resolved and "host" not in host.resolved
    assert open_backends(host.resolved)[0].resolved == host.resolved
    assert host.varied == {"storage": ("bytes", "packed")}
    (pinned,) = open_backends(f"{CPU},storage=packed")
    assert pinned.varied == {}
    assert pinned.neighbours() == ["iree:vmvx,storage=packed", f"{CPU},storage=bytes"]
    with pytest.raises(UserError, match="no CPU 'abacus'"):
        open_backends("iree:cpu=abacus")


def test_translations_give_the_right_values(session):
    (verdicts,) = session.run(open_cells([f"{CPU},storage=bytes"]), translated())
    assert [(verdict.kind, verdict.message) for verdict in verdicts] == [("ok", "")] * 6


@pytest.mark.parametrize("spec", [CPU, "iree:vmvx"])
def test_packed_bits_are_in_order(session, spec):
    (cell,) = open_cells([f"{spec},storage=packed"])
    assert session.verdict(cell, translated()[-1]).kind == "ok"


@pytest.mark.needs("vulkan")
def test_vulkan(session):
    cells = open_cells(["iree:vulkan,ints=emulated", "iree:vulkan,ints=native"])
    verdicts = session.run(cells, [binary("addi", "tensor<8xi8>")])
    assert [verdict.kind for (verdict,) in verdicts] == ["ok", "ok"]


def test_known_wrong_value_and_its_reproducer(session, tmp_path):
    (file,) = load_cases(HERE / "iree_trunc_i4_to_i2.mlir")
    backend, evidence, blame = failure(session, CPU, Trial(file.case))
    assert evidence.verdict.observed.values[0].tolist() == [[0, 0, 0, 0]]
    assert blame.name == "iree:llvm-cpu"
    statuses, printed = script_statuses(tmp_path, backend, evidence, blame)
    assert statuses == [1, 0]
    assert "expected: 3 1 3 2\nobserved: 0 0 0 0" in printed


@pytest.mark.parametrize("type_", ["tensor<4xi2>", "tensor<4xi1>"])
def test_reproducer_with_sub_byte_inputs(session, tmp_path, type_):
    trial = binary("cmpi slt,", type_, "tensor<4xi1>")
    backend, evidence, blame = failure(session, "iree:vmvx,storage=bytes", trial)
    assert (evidence.verdict.kind, blame.name) == ("mismatch", "iree:vmvx")
    statuses, printed = script_statuses(tmp_path, backend, evidence, blame)
    assert statuses == [1, 0] and "observed" in printed


def refused():
    program = read_program("""
        func.func @main(%a: tensor<?xi1>, %b: tensor<?xi1>) -> tensor<?xi1> {
          %r = arith.select %a, %b, %a : tensor<?xi1>, tensor<?xi1>
          return %r : tensor<?xi1>
        }""")
    return Trial(Case(program, generate_inputs(program, seed=1)))


def insertion(element, returned):
    part, whole = f"vector<4x{element}>", f"vector<12x{element}>"
    types = ", ".join([whole] * len(returned))
    program = read_program(f"""
        func.func @main(%part: {part}, %whole: {whole}) -> ({types}) {{
          %r = vector.insert_strided_slice %part, %whole {{offsets = [7], strides = [1]}}
              : {part} into {whole}
          return {", ".join(returned)} : {types}
        }}""")
    return Trial(Case(program, generate_inputs(program, seed=1)))


@pytest.mark.parametrize(
    ("trial", "shows"),
    [
        (lambda: insertion("i2", ["%r"]), "moved as i8"),
        (lambda: insertion("i8", ["%whole", "%r"]), "each result from a function of its own"),
        (refused, "inside `linalg.generic`"),
    ],
)
def test_a_fault_on_every_target_has_a_near_program_as_control(session, tmp_path, trial, shows):
    statuses, printed = script_statuses(tmp_path, *failure(session, CPU, trial()))
    assert statuses == [1, 0] and shows in printed


def test_a_missing_or_broken_tool_is_not_the_fault(session, tmp_path, statuses_without_tools):
    backend, evidence, blame = failure(session, CPU, refused())
    script = tmp_path / "run.sh"
    for name, text in backend.export(evidence, blame).items():
        (tmp_path / name).write_text(text)
    (tmp_path / "local.sh").unlink()
    assert statuses_without_tools(script, ["iree-compile", "iree-run-module"]) == {2}
    for tool in ("iree-compile", "iree-run-module"):
        (tmp_path / tool).symlink_to(shutil.which("false"))
    variables = {**os.environ, "PATH": os.pathsep.join([str(tmp_path), os.environ["PATH"]])}
    assert subprocess.run(["sh", script], env=variables, capture_output=True).returncode == 2


def test_a_refusal_of_i48_is_exported_without_casts(session):
    (path,) = (HERE.parents[2] / "corpora/regressions").glob("iree-quantized-conv-keeps-*")
    (file,) = load_cases(path)
    backend, evidence, blame = failure(session, CPU, Trial(file.case))
    files = backend.export(evidence, blame)
    assert "tensor<1xi48>) ->" in files["main.mlir"] and "arith.trunci" not in files["main.mlir"]
    test = files.account.test
    assert files.account.shown.status == 1 and test.name.startswith("conv2d")
    assert "--input=1xi64=-1345851" in test.text and "arith.trunci" not in test.text
    assert "--expected_output=1x1x1x1xi64=-1384105" in test.text
    assert files.account.control.endswith(
        "expected values when it is written with `linalg.generic`"
    )
    assert files.account.output[0].text.count("^") == 1


def test_a_plainer_command_must_give_the_same_wrong_values():
    unmasked, unwritten = (
        Shown(1, f"expected: 0 1\nobserved: {row}\nFAULT: the values differ\n", "")
        for row in ("16 1", "0 0")
    )
    assert is_same(unmasked, unmasked) and not is_same(unmasked, unwritten)


def jobs(*trials):
    return [Job(trial.case.program, {}, trial.case.inputs) for trial in trials]


def test_a_refusal_is_pinned_on_its_program_and_its_pass(session):
    backend, evidence, blame = failure(session, "iree:vmvx", refused())
    batch = jobs(binary("addi", "i32"), refused(), binary("xori", "i32"))
    first, second, third = evidence.isolated(backend.run, batch)
    assert isinstance(first, Ran) and isinstance(third, Ran)
    assert second == Fault("rejected", evidence.verdict.message)
    assert blame.name == "iree:ExpandTensorShapes" and "arith.select" in blame.before


def test_a_dead_compiler_is_a_crash(tmp_path):
    (backend,) = open_backends("iree:vmvx")
    fake = tmp_path / "iree-compile"
    fake.write_text(
        "#!/bin/sh\necho '// -----// IR Dump Before FoldPass (fold) //----- //' >&2\nkill -KILL $$"
    )
    fake.chmod(0o755)
    backend.tools = IreeToolchain(tmp_path)
    trial = binary("addi", "i32")
    said = "iree-compile died of SIGKILL in iree:Fold"
    assert backend.run(jobs(trial)) == [Fault("crash", said, ending="SIGKILL")]
    assert backend.run(jobs(trial, trial)) == backend.run(jobs(trial)) * 2


def test_a_missing_linker_or_temporary_folder_is_the_hosts(tmp_path, monkeypatch):
    (backend,) = open_backends(CPU)
    flags, source = Config("llvm-cpu").flags, backend.source(binary("addi", "i32").case.program, {})
    with pytest.raises(HostError, match="linker is missing"):
        backend.tools.compile(
            [*flags, f"--iree-llvmcpu-embedded-linker-path={tmp_path}/no"], [source]
        )
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    with pytest.raises(HostError, match="TMPDIR"):
        backend.tools.compile(flags, [source])
