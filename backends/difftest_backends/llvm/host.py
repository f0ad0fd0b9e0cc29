"""What this host's CPU can run."""

import os
import platform
import sys
from functools import cache

from difftest.errors import UserError
from difftest.kit.tools import run_tool
from difftest_backends.llvm.targets import TARGETS, X86, X86_LEVELS, Target
from difftest_backends.llvm.toolchain import LLVMLITE, Machine, host_cpu

_ARCHITECTURES = {"x86_64": X86.name, "amd64": X86.name, "arm64": "aarch64"}

_ADDED_BY_LEVEL = (
    "",
    "cx16 popcnt sse3 ssse3 sse4.1 sse4.2",
    "avx avx2 bmi bmi2 f16c fma lzcnt movbe",
    "avx512f avx512bw avx512cd avx512dq avx512vl",
)
_IN_INTEGER_CODE = (
    *("adx", "avx", "bmi", "cx16", "f16c", "fma", "gfni", "lzcnt", "movbe", "pclmul", "popcnt"),
    *("sse3", "sse4", "ssse3", "tbm", "vpclmulqdq", "xop"),
    *("ccmp", "cf", "egpr", "ndd", "nf", "ppx", "push2pop2", "zu"),
)
"""How the x86 features start that can change our code. Virtual machines hide many of the rest."""


def target() -> Target | None:
    architecture = platform.machine().lower()
    return TARGETS.get(_ARCHITECTURES.get(architecture, architecture))


@cache
def _features() -> dict[str, bool]:
    found = sorted(host_cpu()[1].items())
    return {
        name: has for name, has in found if target() != X86 or name.startswith(_IN_INTEGER_CODE)
    }


def cpu() -> tuple[str, str]:
    """Its name and features, without those that the lack of AVX-512 as a whole rules out."""
    features = _features()
    implied = () if features.get("avx512f") else ("avx512", "avx10")
    return host_cpu()[0], ",".join(
        ("+" if has else "-") + name
        for name, has in features.items()
        if name == "avx512f" or not name.startswith(implied)
    )


def can_run(machine: Machine) -> bool:
    """For a machine of the host's architecture. Raises UserError as `check` does."""
    if (machine.cpu, machine.features) == cpu():
        return True
    if machine.cpu in X86_LEVELS and not machine.features:
        needed = " ".join(_ADDED_BY_LEVEL[: X86_LEVELS.index(machine.cpu) + 1]).split()
        return all(map(_features().get, needed))
    lacking = ",".join(f"-{name}" for name, has in _features().items() if not has)
    own = target()
    if own and machine.cpu in own.other_cpus and not machine.features:
        return _inlines(machine.triple, machine.cpu, "", lacking)
    return _ask_llvm(machine._replace(level=1, flags=()), lacking)


def runnable_cpus() -> list[str]:
    """The CPUs that `cpu=each` takes, by LLVM's names. The architecture's baseline comes first."""
    own = target()
    names = (own.cpu, *own.other_cpus) if own else ()
    return [name for name in names if can_run(Machine(0, cpu=name))]


def check(machine: Machine) -> None:
    """Raises UserError if LLVM does not know the CPU or a feature."""
    _ask_llvm(machine._replace(level=1, flags=()), "")


@cache
def _ask_llvm(machine: Machine, lacking: str) -> bool:
    """In a process of its own: of a wrong name LLVM warns on standard error, or it aborts."""
    script = f"import sys; from {__name__} import _inlines; print(_inlines(*sys.argv[1:]))"
    command = [sys.executable, "-P", "-c", script, *machine[1:4], lacking]
    probe = run_tool(command, variables={"PYTHONPATH": os.pathsep.join(sys.path)})
    if probe.status or probe.log:
        said = probe.log.strip().partition("\n")[0].partition(" (ignoring")[0]
        raise UserError(f"LLVM cannot compile for {machine.cpu} on {machine.triple}: {said}")
    return probe.text.strip() == "True"


@cache
def _inlines(triple: str, name: str, features: str, lacking: str) -> bool:
    """llvmlite cannot list a CPU's features, but the inliner compares them.

    It inlines only a function that needs no feature which its caller lacks.
    """
    machine = Machine(1, triple, name, features)
    fewer = ",".join(filter(None, (features, lacking)))
    text = f"""
        define i32 @callee(i32 %x) "target-cpu"="{name}" "target-features"="{features}" {{
          %y = mul i32 %x, %x
          ret i32 %y
        }}
        define i32 @caller(i32 %x) "target-cpu"="{name}" "target-features"="{fewer}" {{
          %y = call i32 @callee(i32 %x)
          ret i32 %y
        }}"""
    return "call i32 @callee" not in LLVMLITE.optimise(text, machine, "default<O1>")
