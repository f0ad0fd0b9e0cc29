"""Drivers that are stricter than PoCL, or broken, and hosts that lack something."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from difftest.engine.backend import BatchError, Job
from difftest.engine.cells import open_cells
from difftest.engine.trial import Trial
from difftest.engine.worker import Worker
from difftest.errors import UserError
from difftest.generate.inputs import generate_inputs
from difftest.ir.case import Case
from difftest.ir.reader import read_program
from difftest_backends.opencl import discovery

VALIDATE = Path(__file__).parents[3] / "benchmarks" / "validate_opencl.py"
PROGRAM = """
func.func @main(%a: tensor<5xi8>) -> tensor<5xi8> {
  %r = arith.muli %a, %a : tensor<5xi8>
  return %r : tensor<5xi8>
}"""

# Each of these runs in the worker, and changes how PyOpenCL answers there.
PRELUDE = """
import pyopencl as cl

def fail(status):
    record = cl._cl._ErrorRecord(msg="", code=getattr(cl.status_code, status), routine="clCall")
    raise cl.RuntimeError(record)
"""
QUEUE_DOES_NOT_HOLD_ITS_CONTEXT = """
class Context(cl.Context):
    def __del__(self):
        cl.Buffer = lambda *_, **__: fail("INVALID_CONTEXT")

cl.Context = Context
"""
KERNELS_TAKE_THREE_ITEMS = """
def enqueue(queue, kernel, grid, local, real=cl.enqueue_nd_range_kernel):
    if local[0] > 3 or grid[0] % local[0]:
        fail("INVALID_WORK_GROUP_SIZE")
    return real(queue, kernel, grid, local)

cl.Kernel.get_work_group_info = lambda *_: 3
cl.enqueue_nd_range_kernel = enqueue
"""


@contextmanager
def driver_with(change):
    """Gives a function that runs PROGRAM there, and gives the verdict's kind."""
    (cell,) = open_cells(["opencl:platform=portable,local=8"], ["bytes"])
    program = read_program(PROGRAM)
    trial = Trial(Case(program, generate_inputs(program, seed=1)))
    module = trial.lowering.through(cell.passes(0))
    job = Job(cell.backend.translate(module, {}), {}, trial.inputs(module))
    with Worker(cell.backend.environment) as worker:
        worker.call(exec, PRELUDE + change, {})
        yield lambda: trial.judge(module, *worker.call(cell.backend.run, [job]), False).kind


def failing(call, status):
    return f"cl.{call} = lambda *_, **__: fail({status!r})"


@pytest.mark.parametrize(
    "change", [QUEUE_DOES_NOT_HOLD_ITS_CONTEXT, KERNELS_TAKE_THREE_ITEMS], ids=["context", "items"]
)
def test_a_driver_may_be_as_strict_as_the_specification(change):
    with driver_with(change) as run:
        assert run() == "ok"


@pytest.mark.parametrize(
    ("call", "status"),
    [
        ("Context", "OUT_OF_RESOURCES"),
        ("Program.build", "OUT_OF_HOST_MEMORY"),
        ("enqueue_nd_range_kernel", "MEM_OBJECT_ALLOCATION_FAILURE"),
    ],
)
def test_a_lack_of_memory_is_the_hosts_failure(call, status):
    with driver_with(failing(call, status)) as run, pytest.raises(UserError) as raised:
        run()
    assert raised.typename == "HostError"
    assert status in str(raised.value)
    assert "lower -j" in str(raised.value)


@pytest.mark.parametrize("call", ["Program", "enqueue_copy"])
def test_another_error_comes_back_as_a_crash(call):
    with driver_with(failing(call, "OUT_OF_RESOURCES")) as run, pytest.raises(BatchError) as raised:
        run()
    assert raised.value.fault.kind == "crash"
    assert "OUT_OF_RESOURCES" in raised.value.fault.message


def test_a_full_temporary_folder_is_the_hosts_failure():
    full = """
import os
real = os.statvfs
os.statvfs = lambda path: os.statvfs_result((*real(path)[:3], 0, 0, *real(path)[5:]))
"""
    with driver_with(full) as run, pytest.raises(UserError, match="set TMPDIR"):
        run()


def test_without_a_linker_the_host_says_so(monkeypatch, tmp_path):
    (cell,) = open_cells(["opencl:platform=portable"], ["bytes"])
    assert cell.backend.host_problem() is None
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "binutils" in cell.backend.host_problem()


@pytest.fixture
def listed(monkeypatch):
    """Lists the devices anew, under the variables given."""

    def devices(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))
        return discovery._listed.__wrapped__("system", "wheel")

    if not discovery.loader.wheel_library():
        pytest.skip("needs the wheel's PoCL")
    return devices


@pytest.mark.needs("oclgrind")
@pytest.mark.parametrize("named", ["folder", "entry", "library", "addition"])
def test_the_systems_drivers_and_the_wheels_do_not_hide_each_other(listed, tmp_path, named):
    library, entry = discovery.oclgrind.library(), tmp_path / "other.icd"
    entry.write_text(f"{library}\n")
    vendors = {"folder": tmp_path, "entry": entry, "library": library}
    if named in vendors:
        devices = listed(OCL_ICD_VENDORS=vendors[named])
    else:
        (tmp_path / "none").mkdir()
        devices = listed(OCL_ICD_VENDORS=tmp_path / "none", OCL_ICD_FILENAMES=library)
    assert [(each.origin, each.platform, each.platform_number) for each in devices] == [
        ("system", "oclgrind", 0),
        ("wheel", "portable-computing-language", 1),
    ]


@pytest.mark.needs("cc")
def test_a_driver_that_dies_on_loading_is_named_and_hides_no_other(listed, tmp_path, caplog):
    source = "__attribute__((constructor)) void load(void) { __builtin_abort(); }"
    build = ["cc", "-shared", "-xc", "-", "-o", tmp_path / "broken.so"]
    subprocess.run(build, input=source, text=True, check=True)
    assert [each.origin for each in listed(OCL_ICD_VENDORS=tmp_path / "broken.so")] == ["wheel"]
    assert "system OpenCL drivers are left out" in caplog.text
    assert "SIGABRT" in caplog.text


def validate(folder, *arguments, **variables):
    command = [sys.executable, VALIDATE, "--out", folder, *arguments]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)


def test_validation_fails_if_there_is_no_gpu(tmp_path):
    ran = validate(tmp_path, OCL_ICD_VENDORS=str(tmp_path), OCL_ICD_FILENAMES="absent.so")
    assert (ran.returncode, ran.stdout) == (2, "")
    assert "no OpenCL driver offers a GPU" in ran.stderr


def test_validation_prints_a_row_of_what_it_ran(tmp_path):
    ran = validate(tmp_path, "-b", "opencl", "--programs", "2", "-p", "bytes", "-j", "1")
    assert ran.returncode == 0, ran.stderr
    (results,) = tmp_path.glob("*/replay.json")
    cases = json.loads(results.read_text())["cells"][0]["ok"]
    assert cases >= 31
    assert ran.stdout.endswith(f" | {cases} of {cases} | 2 | 2 of 2 | 0 new, 0 known |\n")
