import subprocess
import sys
import threading

import pytest

from difftest.engine.backend import Blame
from difftest.engine.cells import open_backends, open_cells
from difftest.engine.verdict import Verdict
from difftest.errors import MissingBackendError, UserError
from difftest.ir.reader import read_program
from difftest.triage.fingerprint import Facts, fingerprint
from difftest.triage.symptom import Symptom
from difftest_backends.opencl import OpenclBackend, discovery
from difftest_backends.opencl.device import Device
from difftest_backends.opencl.slots import slot

CPU = Device("pocl", "pthread-cpu", 0, "pthread-CPU", "PoCL 3", "1.2", False, 4096)
GPU = Device("acme-cl", "acme-4090", 1, "Acme 4090", "Acme 1", "1.2", True, 32)
TWIN = GPU._replace(name="acme-4090.2")


@pytest.fixture
def devices(monkeypatch):
    listed = [CPU, GPU, TWIN]
    monkeypatch.setattr(discovery, "installed", lambda: listed)
    monkeypatch.setattr(discovery, "simulated", list)
    return listed


def backend_of(spec):
    (backend,) = open_backends(spec)
    return backend


@pytest.mark.parametrize(
    ("spec", "device"),
    [
        ("opencl", GPU),
        ("opencl:device=CPU", CPU),
        ("opencl:device=0", CPU),
        ("opencl:device=4090", GPU),
        ("opencl:platform=0", CPU),
        ("opencl:platform=acme,device=1", TWIN),
        ("opencl:noopt,local=5,device=Acme 4090.2", TWIN),
    ],
)
def test_a_spec_chooses_a_device_and_its_resolved_form_pins_it(devices, spec, device):
    backend = backend_of(spec)
    assert (backend.label, backend.device) == (spec, device)
    again = backend_of(backend.resolved)
    assert (again.device, again.settings) == (device, backend.settings)


def test_a_bare_spec_takes_a_gpu_then_the_systems_cpu_driver_then_the_wheels(devices):
    wheel = CPU._replace(name="pthread-wheel", origin="wheel")
    devices[:] = [wheel, CPU, GPU]
    assert backend_of("opencl:platform=wheel").device == wheel
    while devices:
        assert backend_of("opencl").device == devices.pop()


def test_a_recorded_device_is_not_taken_for_one_with_a_longer_name(devices):
    resolved = backend_of("opencl").resolved
    devices.remove(GPU)
    with pytest.raises(MissingBackendError, match="this host has platform=pocl,device=pthread-cpu"):
        backend_of(resolved)


def test_one_failure_on_two_drivers_has_two_fingerprints(devices):
    program = read_program("func.func @main(%a: i8) -> i8 { return %a : i8 }")
    facts = Facts(Symptom.of(Verdict("timeout")), Blame("opencl:compiler"), program)
    cpu, gpu, twin = (
        fingerprint(facts, backend_of(f"opencl:device={number}").resolved) for number in range(3)
    )
    assert cpu != gpu == twin


def test_the_local_size_varies_within_the_devices_limit_and_is_recorded(devices):
    (cell,) = open_cells(["opencl"], ["bytes"])
    pinned = [backend_of(cell.resolved(seed)) for seed in range(0, 640, 64)]
    assert {backend.settings.local for backend in pinned} == {1, 3, 8, 32}
    assert not any(backend.varied for backend in pinned)


def test_neighbours_differ_in_one_respect(devices):
    assert backend_of("opencl:device=cpu").neighbours() == [
        "opencl:device=cpu,noopt",
        "opencl:device=acme-4090",
        "opencl:device=acme-4090.2",
    ]


def test_the_survey_names_the_default_and_what_is_missing(devices):
    lines = OpenclBackend.survey()
    assert ["default" in line for line in lines] == [False, True, False, False]
    assert "apt-get install oclgrind" in lines[-1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("fast", "no option 'fast'"),
        ("local=0", "local .* takes a number"),
        ("local=33", "Acme 4090 takes a local size of at most 32"),
        ("workers=many", "workers .* takes a number"),
        ("noopt=1", "takes no value"),
        ("device=", "takes a name or a number"),
        ("form=odd", "switch or kernels"),
        ("device=7", "no OpenCL device with device=7"),
        ("device=oclgrind", "apt-get install oclgrind"),
    ],
)
def test_a_bad_option_is_named(devices, options, cause):
    with pytest.raises(UserError, match=cause):
        backend_of(f"opencl:{options}")


def test_with_no_driver_it_says_how_to_get_one_and_loads_none_itself(tmp_path, monkeypatch):
    monkeypatch.setenv("OCL_ICD_VENDORS", str(tmp_path / "absent.icd"))
    script = """
import sys
from difftest.engine.cells import open_backends
from difftest_backends.opencl import loader
loader.wheel_library = lambda: None
try:
    open_backends("opencl")
finally:
    print("pyopencl" in sys.modules)
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stdout == "False\n"
    assert "MissingBackendError: there is no OpenCL device" in ran.stderr
    assert "pocl-opencl-icd" in ran.stderr
    assert "-b interp" in ran.stderr


def test_a_worker_past_the_limit_waits_for_a_slot(tmp_path):
    entered = threading.Event()

    def third():
        with slot(tmp_path, "gpu", 2):
            entered.set()

    waiter = threading.Thread(target=third, daemon=True)
    with slot(tmp_path, "gpu", 2):
        with slot(tmp_path, "gpu", 2):
            waiter.start()
            assert not entered.wait(0.1)
        waiter.join(60)
        assert entered.is_set()
    assert list(tmp_path.iterdir()) == []
