"""The CPU that the wheel's PoCL compiles for."""

from types import SimpleNamespace

import pytest

from difftest.engine.backend import BatchError
from difftest.engine.cells import open_backends, open_cells
from difftest.engine.trial import Trial
from difftest.engine.worker import Worker
from difftest.errors import MissingBackendError
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case
from difftest.ir.reader import read_program
from difftest_backends.opencl import discovery, loader, pocl_wheel
from difftest_backends.opencl.device import Device

needs_the_wheel = pytest.mark.skipif(not loader.wheel_library(), reason="needs the wheel's PoCL")

WHEEL = Device("pocl", "cpu", 0, "CPU", "3", "3", False, 64, origin="wheel", retargeted=True)


def handle(cpu, build=pocl_wheel._BUILD):
    version = f"OpenCL 3.0 PoCL HSTR: pthread-x86_64-unknown-linux-gnu-{cpu}"
    return SimpleNamespace(version=version, platform=SimpleNamespace(version=build), int_ptr=None)


@pytest.mark.parametrize(
    ("detected", "builtins", "misjudged"),
    [
        ("znver3", "skylake-avx512", True),
        ("generic", "skylake-avx512", True),
        ("generic", "haswell", True),
        ("znver3", "haswell", False),
        ("icelake-server", "skylake-avx512", False),
    ],
)
def test_only_a_cpu_that_it_misjudges_is_replaced(monkeypatch, detected, builtins, misjudged):
    monkeypatch.setattr(pocl_wheel, "builtins_cpu", lambda: builtins)
    assert pocl_wheel.is_misjudged(pocl_wheel.detected_cpu(handle(detected))) == misjudged


def test_no_other_build_is_touched():
    other = handle("generic", "OpenCL 3.0 PoCL 3.1+debian")
    assert not pocl_wheel.detected_cpu(other)
    pocl_wheel.set_cpu(other, "haswell")


@pytest.mark.parametrize(
    ("spec", "retargeted"),
    [
        ("opencl", True),
        ("opencl:cpu=detected", False),
        ("opencl:platform=pocl,device=cpu,exact", False),
        ("opencl:platform=pocl,device=cpu,exact,cpu=builtins", True),
    ],
)
def test_a_case_runs_for_the_cpu_that_it_was_filed_with(monkeypatch, spec, retargeted):
    monkeypatch.setattr(pocl_wheel, "builtins_cpu", lambda: "skylake-avx512")
    monkeypatch.setattr(discovery, "installed", lambda: [WHEEL._replace(detected_cpu="znver3")])
    monkeypatch.setattr(discovery, "simulated", list)
    (backend,) = open_backends(spec)
    (again,) = open_backends(backend.resolved)
    assert backend.device.retargeted == again.device.retargeted == retargeted
    assert len(backend.neighbours()) == 1


@pytest.mark.parametrize(
    ("detected", "recorded", "reason"),
    [("generic", "exact", "needs cpu=builtins"), ("znver3", "exact,cpu=detected", "misjudges")],
)
def test_a_case_is_skipped_on_a_cpu_where_it_cannot_show(monkeypatch, detected, recorded, reason):
    monkeypatch.setattr(pocl_wheel, "builtins_cpu", lambda: "haswell")
    monkeypatch.setattr(discovery, "installed", lambda: [WHEEL._replace(detected_cpu=detected)])
    with pytest.raises(MissingBackendError, match=reason):
        open_backends(f"opencl:platform=pocl,device=cpu,{recorded}")


def widest_vectors():
    program = read_program("""
    func.func @main(%a: vector<16xi32>, %b: vector<16xi64>) -> (vector<16xi32>, vector<16xi64>) {
      %r = arith.muli %a, %a : vector<16xi32>
      %s = arith.muli %b, %b : vector<16xi64>
      return %r, %s : vector<16xi32>, vector<16xi64>
    }""")
    return Trial(Case(program, generate_inputs(program, seed=1)))


@needs_the_wheel
@pytest.mark.parametrize("spec", ["opencl:platform=wheel", "opencl:cpu=builtins"])
def test_the_widest_vectors_are_right(session, spec):
    (cell,) = open_cells([spec], ["vector"])
    assert session.verdict(cell, widest_vectors()).kind == "ok"


@needs_the_wheel
def test_the_name_reaches_the_compiler(session):
    (cell,) = open_cells(["opencl:cpu=builtins"], ["bytes"])
    (task,) = session.plan([(cell, widest_vectors())])
    rename = f"import {pocl_wheel.__name__} as wheel; wheel.builtins_cpu = lambda: 'no-such-cpu'"
    with Worker(cell.backend.environment) as worker:
        worker.call(exec, rename, {})
        with pytest.raises(BatchError, match="unknown target CPU 'no-such-cpu"):
            worker.call(cell.backend.run, [task.job])
