import pytest

from difftest.engine.cells import open_backends
from difftest.errors import MissingBackendError, UserError
from difftest_backends.llvm import LlvmBackend, host


def one(spec):
    (backend,) = open_backends(spec)
    return backend


def test_no_level_means_o0_and_o2():
    labels = [backend.label for backend in open_backends("llvm:cpu=x86-64-v2")]
    assert labels == ["llvm:O0,cpu=x86-64-v2", "llvm:O2,cpu=x86-64-v2"]


@pytest.mark.parametrize(
    "spec",
    [
        "llvm:O2",
        "llvm:O1,cpu=x86-64-v2,features=-popcnt/-cx16",
        "llvm:O3,target=riscv64,compile-only",
        "llvm:O0,target=nvptx,load=vector",
    ],
)
def test_the_resolved_spec_opens_the_same_setup(spec):
    backend = one(spec)
    again = one(backend.resolved)
    assert backend.label == spec
    assert "cpu=" in backend.resolved
    assert (again.setup, again.resolved) == (backend.setup, backend.resolved)


def test_a_named_cpu_gets_only_its_own_features():
    assert one("llvm:O2,cpu=x86-64-v2").setup.machine.features == ""


def test_the_load_style_varies_unless_it_is_given():
    assert one("llvm:O2").varied == {"load": ("integer", "vector")}
    assert one("llvm:O2,load=vector").varied == {}


@pytest.mark.parametrize(
    ("cpu", "compile_only"),
    [("x86-64-v2", False), ("x86-64-v3", True), ("nehalem", False), ("haswell", True)],
)
def test_a_cpu_that_the_host_lacks_is_compile_only(monkeypatch, cpu, compile_only):
    has = ["cx16", "popcnt", "sse3", "ssse3", "sse4.1", "sse4.2"]
    monkeypatch.setattr(host, "_features", lambda: dict.fromkeys(has, True) | {"avx": False})
    assert one(f"llvm:O2,cpu={cpu}").compile_only == compile_only


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("O4", "no option 'O4'"),
        ("O2=1", "takes no value"),
        ("load=bits", "integer or vector"),
        ("target=vax", "one of x86-64, aarch64"),
        ("cpu=", "a name such as"),
        ("features=avx2", "a list such as"),
        ("cpu=pentium9", "'pentium9' is not a recognized processor"),
        ("target=amdgpu,features=+wings", "wings' is not a recognized feature"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(UserError, match=cause):
        open_backends(f"llvm:{options}")


def test_a_missing_emulator_gives_its_install_command(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(MissingBackendError, match="apt-get install qemu-user lld"):
        open_backends("llvm:target=riscv64")
    assert one("llvm:O2,target=riscv64,compile-only").compile_only
    assert any("riscv64 needs qemu-riscv64 and ld.lld" in line for line in LlvmBackend.survey())


def test_neighbours_differ_in_one_respect():
    assert one("llvm:O2,cpu=x86-64-v3,load=integer").neighbours() == [
        "llvm:O0,cpu=x86-64-v3,load=integer",
        "llvm:O2,cpu=x86-64-v2,load=integer",
        "llvm:O2,cpu=x86-64,load=integer",
        "llvm:O2,cpu=x86-64-v3,load=vector",
    ]
