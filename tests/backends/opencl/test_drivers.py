"""Drivers that are stricter than PoCL, or broken, and hosts that lack something."""

import json
import os
import resource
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
from difftest_backends.opencl import discovery, loader

needs_the_wheel = pytest.mark.skipif(not loader.wheel_library(), reason="needs the wheel's PoCL")

VALIDATE = Path(__file__).parents[3] / "benchmarks" / "validate_opencl.py"
PROGRAM = """
func.func @main(%a: tensor<5xi8>) -> tensor<5xi8> {
  %square = arith.muli %a, %a : tensor<5xi8>
  %r = arith.muli %square, %a : tensor<5xi8>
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
SECOND_LAUNCH_ENDS_ABNORMALLY = """
class Abnormal:
    def wait(self):
        fail("EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST")

def enqueue(*arguments, real=cl.enqueue_nd_range_kernel):
    cl.enqueue_nd_range_kernel = lambda *_: Abnormal()
    return real(*arguments)

cl.enqueue_nd_range_kernel = enqueue
"""


def cell_and_trial():
    (cell,) = open_cells(["opencl:platform=portable,local=8"], ["bytes"])
    program = read_program(PROGRAM)
    return cell, Trial(Case(program, generate_inputs(program, seed=1)))


@contextmanager
def driver_with(change):
    """Gives a function that runs PROGRAM there, and gives the verdict's kind."""
    cell, trial = cell_and_trial()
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


def test_a_kernel_that_ends_abnormally_is_a_crash_though_its_buffers_can_be_read():
    with driver_with(SECOND_LAUNCH_ENDS_ABNORMALLY) as run, pytest.raises(BatchError) as raised:
        run()
    assert "EXEC_STATUS_ERROR" in raised.value.fault.message


def test_a_context_that_a_kernel_killed_is_not_used_again(session):
    cell, trial = cell_and_trial()
    session.call(cell.backend, 60, exec, PRELUDE + failing("enqueue_copy", "OUT_OF_RESOURCES"), {})
    assert [session.verdict(cell, trial).kind for _ in range(2)] == ["crash", "ok"]


def without_a_linker(folder):
    return {"env": os.environ | {"PATH": str(folder)}}


def without_room(folder):
    return {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2**18, 2**18))}


@needs_the_wheel
@pytest.mark.parametrize(
    ("host", "remedy"), [(without_a_linker, "install binutils"), (without_room, "set TMPDIR")]
)
def test_a_campaign_files_nothing_for_what_the_host_lacks(tmp_path, host, remedy):
    options = "-b opencl:platform=wheel -p bytes -j 1 --seed 1 --programs 2"
    command = [sys.executable, "-m", "difftest", "fuzz", *options.split()]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **host(tmp_path))
    assert ran.returncode == 2, ran.stdout + ran.stderr
    assert remedy in ran.stdout
    assert not list(tmp_path.rglob("*.mlir"))


@pytest.fixture
def listed(monkeypatch):
    """Lists the devices anew, under the variables given."""

    def devices(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))
        return discovery._listed.__wrapped__("system", "wheel")

    return devices


@needs_the_wheel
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


@needs_the_wheel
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
