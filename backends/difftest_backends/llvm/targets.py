"""The machines that LLVM is asked to compile for."""

from itertools import chain
from typing import Literal, NamedTuple

from difftest.kit.pass_lists import PassList, Step, UserTool
from difftest_backends.llvm import dumps, passes
from difftest_backends.llvm.builds import LlvmFolder
from difftest_backends.llvm.flags import Flags
from difftest_backends.llvm.toolchain import LLVMLITE, Llvmlite, Machine


class Emulator(NamedTuple):
    command: tuple[str, ...]
    system_call: tuple[int, ...]
    """The machine code of a function of three arguments and a Linux system call's number.

    llvmlite has no assembler for other targets than the host.
    """


class Gpu(NamedTuple):
    convention: str
    thread_id: str
    """The intrinsic that gives it."""


class Target(NamedTuple):
    name: str
    triple: str
    cpu: str
    features: str = ""
    """Added when the SPEC names no CPU."""
    simpler_cpus: tuple[tuple[str, str], ...] = ()
    """CPUs, with their features, that take other paths through the code generator."""
    emulator: Emulator | None = None
    gpu: Gpu | None = None
    other_cpus: tuple[str, ...] = ()
    """For `cpu=each`. Each differs from the rest in its features or its tuning."""
    selectors: tuple[str, ...] = ("dag",)
    """The instruction selectors that it has."""


X86_LEVELS = ("x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4")
X86_CPUS = (
    ("bonnell", "core2", "penryn", "amdfam10"),
    ("silvermont", "tremont", "sandybridge", "btver2", "bdver2"),
    ("haswell", "znver1", "alderlake", "arrowlake", "knl"),
    ("skylake-avx512", "icelake-server", "znver4", "sapphirerapids", "diamondrapids"),
)
"""By the highest of the levels whose features they have."""
_EVERY_SELECTOR = ("dag", "fast", "global")
X86 = Target(
    "x86-64",
    "x86_64-unknown-linux-gnu",
    "x86-64",
    other_cpus=(*X86_LEVELS[1:], *chain(*X86_CPUS)),
    selectors=_EVERY_SELECTOR,
)

_ALL = (
    X86,
    Target(
        "aarch64",
        "aarch64-unknown-linux-gnu",
        "generic",
        simpler_cpus=(("generic", ""),),
        emulator=Emulator(
            ("qemu-aarch64", "-cpu", "max"),
            (0xAA0303E8, 0xD4000001, 0xD65F03C0),  # mov x8, x3; svc #0; ret
        ),
        other_cpus=("cortex-a55", "apple-m1", "neoverse-v1", "neoverse-n2"),
        selectors=_EVERY_SELECTOR,
    ),
    Target(
        "riscv64",
        "riscv64-unknown-linux-gnu",
        "generic-rv64",
        "+m,+a,+f,+d,+v",
        simpler_cpus=(("generic-rv64", "+m,+a,+f,+d"),),
        emulator=Emulator(
            ("qemu-riscv64", "-cpu", "rv64,v=true,vlen=128,vext_spec=v1.0"),
            (0x00068893, 0x00000073, 0x00008067),  # mv a7, a3; ecall; ret
        ),
        selectors=("dag", "global"),
    ),
    Target(
        "nvptx",
        "nvptx64-nvidia-cuda",
        "sm_90",
        gpu=Gpu("ptx_kernel", "llvm.nvvm.read.ptx.sreg.tid.x"),
    ),
    Target(
        "amdgpu",
        "amdgcn-amd-amdhsa",
        "gfx942",
        gpu=Gpu("amdgpu_kernel", "llvm.amdgcn.workitem.id.x"),
        selectors=("dag", "global"),
    ),
    Target("arm", "armv7-unknown-linux-gnueabihf", "cortex-a15", selectors=_EVERY_SELECTOR),
    Target("i686", "i686-unknown-linux-gnu", "pentium4", selectors=_EVERY_SELECTOR),
    Target("loongarch64", "loongarch64-unknown-linux-gnu", "la464"),
    Target("ppc64le", "powerpc64le-unknown-linux-gnu", "pwr9", selectors=("dag", "fast")),
    Target("s390x", "s390x-unknown-linux-gnu", "z15"),
    Target("wasm32", "wasm32-unknown-unknown", "generic", "+simd128", selectors=("dag", "fast")),
)
TARGETS = {target.name: target for target in _ALL}

Runner = Literal["host", "qemu", "nothing"]
AnyToolchain = Llvmlite | LlvmFolder


class Setup(NamedTuple):
    """How code is compiled, and what runs it."""

    target: Target
    machine: Machine
    runner: Runner
    codegen_only: bool
    toolchain: AnyToolchain = LLVMLITE
    passes: PassList = ()
    """A user's, in place of the level's own."""

    @property
    def steps(self) -> PassList:
        """All that runs before the code generator."""
        usual = (f"default<O{self.machine.level}>",) if self.machine.level else ()
        return () if self.codegen_only else self.passes or usual

    @property
    def optimises(self) -> bool:
        return bool(self.steps)

    @property
    def starts_programs(self) -> bool:
        has_tools = any(isinstance(step, UserTool) for step in self.steps)
        return has_tools or isinstance(self.toolchain, LlvmFolder)

    def step_for(self, blame: str) -> Step | None:
        """The pass or the tool that a blame names, if it can run alone."""
        name = blame.partition(":")[2]
        for step in self.steps:
            if isinstance(step, UserTool) and step.name == name:
                return step
        if not self.toolchain.runs_any_pass:
            return None
        is_pass = name == name.lower() and not name.startswith("codegen")
        return passes.alone(name) if is_pass and name not in ("", dumps.UNSEEN) else None

    def changed(self, level: int, cpu: str, features: str) -> "Setup":
        return self._replace(machine=self.machine._replace(level=level, cpu=cpu, features=features))

    def with_flags(self, flags: Flags) -> "Setup":
        return self._replace(machine=self.machine._replace(flags=flags))

    def at_level(self, level: int) -> "Setup":
        return self._replace(machine=self.machine._replace(level=level))
