"""Faults are planted in the emitted OpenCL C, and must come back as verdicts."""

import os
import subprocess
from pathlib import Path

import pytest

from difftest.engine.cells import open_cells
from difftest.engine.trial import Trial
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case
from difftest.ir.reader import read_program
from difftest_backends.opencl import backend as backend_module
from difftest_backends.opencl import oclgrind
from difftest_backends.opencl.cut import cut
from difftest_backends.opencl.emit import emit
from difftest_backends.opencl.short_host import ShortHost

needs_oclgrind = pytest.mark.needs("oclgrind")

WHEN_OPTIMISED = "v1\n#ifdef __OPTIMIZE__\n ^ 1\n#endif\n"
ON_POCL = "v1\n#ifdef POCL_DEVICE_ADDRESS_BITS\n ^ 1\n#endif\n"


def trial_of(op):
    program = read_program(f"""
    func.func @main(%a: tensor<5xi8>, %b: tensor<5xi8>) -> tensor<5xi8> {{
      %r = arith.{op} %a, %b : tensor<5xi8>
      return %r : tensor<5xi8>
    }}""")
    return Trial(Case(program, generate_inputs(program, seed=1)))


@pytest.fixture
def plant(monkeypatch):
    """Replaces text in the kernels that hold an exclusive or."""

    def replace(old, new):
        def spoil(step):
            body = step.function.body
            if " ^ " not in body:
                return step
            assert old in body
            return step._replace(function=step.function._replace(body=body.replace(old, new)))

        monkeypatch.setattr(backend_module, "emit", lambda module: tuple(map(spoil, emit(module))))

    return replace


def failure(session, spec):
    """The verdict on the spoiled program, which leaves the others of its batch alone."""
    (cell,) = open_cells([spec], ["bytes"])
    trials = [trial_of(op) for op in ("addi", "xori", "subi")]
    ((before, verdict, after),) = session.run([cell], trials)
    assert (before.kind, after.kind) == ("ok", "ok")
    return verdict, cell, session.evidence(cell, trials[1], verdict)


def export(folder, cell, evidence):
    for name, text in cell.backend.export(evidence, cell.backend.blame(evidence)).items():
        assert "difftest" not in text or name == "local.sh"
        (folder / name).write_text(text)

    def run(*arguments, **variables):
        variables = {"POCL_CACHE_DIR": str(folder / "cache"), **variables}
        command = ["sh", folder / "run.sh", *arguments]
        return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)

    return run


def test_a_refusal_has_a_message_with_no_path_or_line(session, plant):
    plant(" ^ ", " ^ missing ^ ")
    verdict, cell, evidence = failure(session, "opencl:platform=portable")
    assert (verdict.kind, verdict.message) == (
        "rejected",
        "error: use of undeclared identifier 'missing'",
    )
    assert cell.backend.blame(evidence).name == "opencl:compiler"


def test_a_fault_of_the_optimiser_is_blamed_on_it_and_exported(
    session, plant, tmp_path, statuses_without_tools
):
    plant("v1 ^", WHEN_OPTIMISED + "^")
    verdict, cell, evidence = failure(session, "opencl:platform=portable")
    assert verdict.kind == "mismatch"
    assert cell.backend.blame(evidence).name == "opencl:optimiser"
    run = export(tmp_path, cell, evidence)
    failing = run()
    assert failing.returncode == 1
    assert "\nexpected: " in failing.stdout
    assert run("control").returncode == 0
    assert run(DEVICE="no such device").returncode == 2
    assert run(OPENCL_BIN=str(tmp_path)).returncode == 2
    assert statuses_without_tools(tmp_path / "run.sh", []) == {2}
    # With this flag PoCL can build nothing at all.
    assert run(POCL_EXTRA_BUILD_FLAGS="-D__kernel=broken").returncode == 2
    source = tmp_path / "kernel.cl"
    source.write_text(source.read_text().replace(" ^ 1\n", ""))
    assert run().returncode == 0


@needs_oclgrind
def test_the_control_is_another_device_if_the_fault_needs_no_optimiser(session, plant, tmp_path):
    plant("v1 ^", ON_POCL + "^")
    _, cell, evidence = failure(session, "opencl:platform=portable")
    run = export(tmp_path, cell, evidence)
    control = run("control")
    assert (run().returncode, control.returncode) == (1, 0)
    assert "Oclgrind" in control.stdout


@needs_oclgrind
@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ("((volatile __global uchar *)p0)[5];", "Invalid read of size 1 in global memory"),
        ("if (id == 4) p2[5] = 0;", "Invalid write of size 1 in global memory"),
        ("((volatile __global uchar *)p2)[0];", "Read-write data race in global memory"),
    ],
)
def test_oclgrinds_reports_are_mismatches(session, plant, extra, message):
    plant("  p2[", f"  {extra}\n  p2[")
    verdict, *_ = failure(session, "opencl:device=oclgrind")
    assert (verdict.kind, verdict.message) == ("mismatch", f"Oclgrind: {message}")
    assert verdict.where is not None


@needs_oclgrind
def test_oclgrinds_report_fails_the_exported_script(session, plant, tmp_path):
    plant("  p2[", "  ((volatile __global uchar *)p2)[0];\n  p2[")
    _, cell, evidence = failure(session, "opencl:device=oclgrind")
    failing = export(tmp_path, cell, evidence)()
    assert failing.returncode == 1
    assert "data race" in failing.stdout
    assert str(oclgrind.library()) not in (tmp_path / "run.sh").read_text()


@needs_oclgrind
def test_a_kernel_that_oclgrind_cannot_make_is_a_crash_with_the_cause(session, plant):
    plant("  p2[", "  void absent(void); absent();\n  p2[")
    verdict, *_ = failure(session, "opencl:device=oclgrind")
    assert (verdict.kind, verdict.message) == (
        "crash",
        "Oclgrind: Undefined external function: absent",
    )


def test_a_short_host_holds_only_the_inputs_and_prints_only_the_results():
    source = "__kernel void k(__global const uchar *p0, __global ushort *p1, uint items) {\n"
    source += "  uint id = get_global_id(0);\n  if (id >= items) return;\n  p1[0] = p0[0];\n}\n"
    buffers = [
        {"before": "07aaaaaa", "after": "07aaaaaa", "mask": "ffffffff"},
        {"before": "bbbbcccc", "after": "0700cccc", "mask": "ffffffff"},
    ]
    launch = {"kernel": "k", "grid": (8, 1, 1), "buffers": (0, 1), "integers": [1]}
    plan = {"local": (8, 1, 1), "launches": [launch], "buffers": buffers}
    host = ShortHost.of(source, plan, [[range(1)], [range(2)]]).without_idle_items()
    assert (list(host.wanted), host.expected) == ([1], ["0x7"])
    assert "id" not in host.source.replace("void", "") and "items" not in host.source
    text = host.files["repro.py"]
    assert "np.array([7], np.uint8)" in text and "np.zeros(1, np.uint16)" in text
    assert "program.k(queue, (1,), (1,), buffer0, buffer1)" in text


def test_a_kernel_is_cut_to_what_the_failure_needs_unless_that_could_make_it_undefined():
    lines = ["uint v0 = p0[0u]", "uint v1 = v0 + 1u", "uint v2 = clz(v1)", "uint v3 = v0 ^ v2"]
    lines += ["p1[0u] = v3", "p1[1u] = v1"]
    source = "__kernel void k(...) {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"
    kept = cut(source, lambda text: "clz" in text).splitlines()[1:-1]
    assert kept == ["  uint v0 = p0[0u];", "  uint v2 = clz(v0);", "  p1[0u] = v2;"]
    dividing = source.replace("v0 ^ v2", "v0 / v1")
    assert cut(dividing, lambda text: "clz" in text) == dividing


def test_builds_leave_nothing_on_disk(session):
    (cell,) = open_cells(["opencl"], ["bytes"])
    scratch = Path(session.call(cell.backend, 60, os.getenv, "POCL_CACHE_DIR"))
    left = []
    for op in ("andi", "ori"):
        assert session.verdict(cell, trial_of(op)).kind == "ok"
        left.append(len(list(scratch.rglob("*"))))
    assert left[0] == left[1]
