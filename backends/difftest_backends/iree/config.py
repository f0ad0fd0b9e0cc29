"""Everything that shapes how one program is compiled and run."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from difftest.engine.backend import Options
from difftest.ir.program import Program
from difftest_backends.iree.flags import FLAGS, changed, spell
from difftest_backends.iree.translate import Function, to_function

VARIANTS = ("llvm-cpu", "vmvx", "vulkan")
STORAGES = ("bytes", "packed")
INTS = ("emulated", "native")

_NATIVE_FEATURES = (
    "spirv:v1.3",
    *("cap:Shader", "cap:Int8", "cap:Int16", "cap:Float16"),
    *("cap:StorageBuffer8BitAccess", "cap:StorageBuffer16BitAccess"),
    *("ext:SPV_KHR_8bit_storage", "ext:SPV_KHR_16bit_storage"),
    "ext:SPV_KHR_storage_buffer_storage_class",
)


class Config(NamedTuple):
    """The fields, and the keys of `FLAGS`, are the names of a job's options."""

    variant: str
    cpu: str = "generic"
    storage: str = "bytes"
    ints: str = "emulated"
    """Whether Vulkan shaders have 8-bit and 16-bit types."""
    fusion: str = "on"
    """With `off`, a barrier follows each op. Only blame and controls ask for that."""
    elementwise: str = "tensors"
    """With `linalg`, which only controls ask for, such ops stand inside `linalg.generic`."""
    tuning: tuple[tuple[str, str], ...] = ()
    """Those of `FLAGS` that are not at their defaults, with their values."""

    def updated(self, options: Options) -> "Config":
        fields: dict[str, Any] = {name: options[name] for name in self._fields if name in options}
        tuning = changed({**dict(self.tuning), **options})
        return self._replace(**fields, tuning=tuple(tuning.items()))

    @property
    def driver(self) -> str:
        return "vulkan" if self.variant == "vulkan" else "local-sync"

    @property
    def flags(self) -> tuple[str, ...]:
        tuning = dict(self.tuning if self.variant == "llvm-cpu" else ())
        unmemoized = [] if tuning.pop("memoization", None) else spell({"memoization": "off"})
        if self.variant == "vulkan":
            native = [f"--iree-vulkan-target-features={','.join(_NATIVE_FEATURES)}"]
            return (
                *unmemoized,
                "--iree-hal-target-device=vulkan",
                *native * (self.ints == "native"),
            )
        return (
            *unmemoized,
            "--iree-hal-target-device=local",
            f"--iree-hal-local-target-device-backends={self.variant}",
            *[f"--iree-llvmcpu-target-cpu={self.cpu}"] * (self.variant == "llvm-cpu"),
            *spell(tuning),
        )

    def function(self, program: Program, bare: bool = False) -> Function:
        return to_function(
            program,
            packed=self.storage == "packed",
            fused=self.fusion == "on",
            in_linalg=self.elementwise == "linalg",
            bare=bare,
        )

    @property
    def other_variant(self) -> str:
        return "vmvx" if self.variant == "llvm-cpu" else "llvm-cpu"

    def nearby(self, program: Program) -> Iterator[Options]:
        """Changes of one option that alter what IREE is given, the smallest first."""
        changes = {
            # A later flag refines an earlier one, and so says more.
            **{name: FLAGS[name].undoing(value) for name, value in reversed(self.tuning)},
            "storage": "bytes",
            "ints": "native" if self.ints == "emulated" else "emulated",
            "fusion": "off",
            "cpu": "generic",
            "variant": self.other_variant,
            "elementwise": "linalg",
        }
        function = self.function(program)
        for name, value in changes.items():
            near = self.updated({name: value})
            if near.flags != self.flags or near.function(program) != function:
                yield {name: value}
