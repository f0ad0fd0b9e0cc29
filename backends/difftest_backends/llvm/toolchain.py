"""LLVM as llvmlite has it, with assertions on. No other module imports llvmlite.

It is a library, so any of its steps may abort the process.
"""

import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any, NamedTuple

import llvmlite
from llvmlite import binding

from difftest.engine import cost
from difftest.engine.backend import BatchError, Fault
from difftest.errors import HostError
from difftest.kit.stages import Stage
from difftest.kit.toolchains import Toolchain

_PRINTER_NOISE = re.compile(r"^(;.*|source_filename.*)\n", re.MULTILINE)
_FOLDING = ("sccp", "simplify_cfg", "loop_unroll", "sccp", "new_gvn")


class Machine(NamedTuple):
    """What `llc` takes as -O, -mtriple, -mcpu and -mattr. The default is the host's baseline."""

    level: int
    triple: str = binding.get_process_triple()
    cpu: str = ""
    features: str = ""

    @property
    def has_object_format(self) -> bool:
        return not self.triple.startswith("nvptx")


class InvalidIRError(Exception):
    """LLVM's parser or verifier refused the text that it was given."""


def invalid_ir(writer: str, words: str) -> BatchError:
    return BatchError(Fault("rejected", f"{writer} produced invalid IR: {words}", words=words))


class LinkError(Exception):
    """Compiled code needs a function that is not at hand."""


def _new_target(level: int, triple: str, cpu: str, features: str) -> Any:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    return binding.Target.from_triple(triple).create_target_machine(
        cpu, features, level, reloc="pic", codemodel="default"
    )


def _run_passes(module: Any, target: Any, level: int, names: Sequence[str] = ()) -> None:
    """The named passes, or else those of `opt -O<level>`."""
    with binding.create_pipeline_tuning_options(level) as tuning:
        tuning.loop_vectorization = tuning.slp_vectorization = level > 1
        with binding.create_pass_builder(target, tuning) as builder:
            manager = binding.ModulePassManager() if names else builder.getModulePassManager()
            for name in names:
                getattr(manager, f"add_{name}_pass")()
            manager.run(module, builder)
            # llvmlite's `close` leaks a pass manager.
            binding.ffi.lib.LLVMPY_DisposeNewModulePassManger(manager)
            manager.detach()


def _generate(module: Any, target: Any) -> bytes:
    if not Machine(0, module.triple).has_object_format:
        return str(target.emit_assembly(module)).encode()
    return bytes(target.emit_object(module))


_target = lru_cache(maxsize=32)(_new_target)


@contextmanager
def _parsed(text: str, machine: Machine) -> Iterator[Any]:
    """A verified module in a context of its own, so that its types and constants go with it."""
    with binding.create_context() as context, cost.compiling():
        try:
            module = binding.parse_assembly(text, context)
        except RuntimeError as error:
            raise InvalidIRError(str(error)) from None
        with module, _target(*machine).target_data as layout:
            module.triple, module.data_layout = machine.triple, str(layout)
            if complaint := _verifier_complaint(module):
                raise InvalidIRError(complaint)
            yield module


def _verifier_complaint(module: Any) -> str:
    try:
        module.verify()
    except RuntimeError as error:
        return str(error)
    return ""


def _optimise(module: Any, machine: Machine, names: Sequence[str] = ()) -> None:
    _run_passes(module, _target(*machine), machine.level, names)
    if complaint := _verifier_complaint(module):
        raise invalid_ir("the optimiser", complaint)


def _opt(machine: Machine, names: Sequence[str], flag: str, texts: Sequence[str]) -> list[str]:
    if flag:
        binding.set_option("opt", flag)
    printed = []
    for text in texts:
        with _parsed(text, machine) as module:
            _optimise(module, machine, names)
            printed.append(_PRINTER_NOISE.sub("", str(module)))
    return printed


@dataclass(frozen=True)
class Llvmlite(Toolchain):
    """The toolchain. LLVM's flags cannot be unset, so a stage that sets one spoils its worker."""

    @property
    def major(self) -> int:
        return int(binding.llvm_version_info[0])

    def versions(self) -> Mapping[str, str]:
        llvm = ".".join(map(str, binding.llvm_version_info))
        return {"llvm": llvm, "llvmlite": llvmlite.__version__, "assertions": "on"}

    def host_problem(self) -> str | None:
        try:
            _load_runtime()
        except HostError as error:
            return str(error)
        return None

    def compile(self, text: str, machine: Machine, optimise: bool, inline: bool = False) -> bytes:
        """An object file, with no text between the optimiser and the code generator.

        `inline` first inlines what is marked `alwaysinline`. Raises InvalidIRError for `text`, and
        BatchError if the optimiser leaves invalid IR.
        """
        with _parsed(text, machine) as module:
            if inline:
                _run_passes(module, _target(*machine), machine.level, ["always_inliner"])
            if optimise and machine.level:
                _optimise(module, machine)
            return _generate(module, _target(*machine))

    def verify(self, text: str, machine: Machine) -> None:
        """Raises InvalidIRError."""
        with _parsed(text, machine):
            pass

    def data_layout(self, machine: Machine) -> str:
        with _target(*machine).target_data as layout:
            return str(layout)

    def optimiser(self, machine: Machine, limit: int | None = None) -> Stage:
        """`opt -O<level>`. The flag `-opt-bisect-limit` is set if there is a limit."""
        flag = "" if limit is None else f"-opt-bisect-limit={limit}"
        return Stage("opt", partial(_opt, machine, (), flag))

    def constant_folder(self, machine: Machine) -> Stage:
        """Inlines, unrolls and folds, with no pass that matches patterns. It sets a flag."""
        names = ("always_inliner", *_FOLDING * 2, "global_dead_code_eliminate")
        return Stage("folder", partial(_opt, machine, names, "-unroll-threshold=20000"))


LLVMLITE = Llvmlite()


def host_cpu() -> tuple[str, Mapping[str, bool]]:
    """Its name, and whether it has each feature."""
    return binding.get_host_cpu_name(), dict(binding.get_host_cpu_features())


@cache
def _load_runtime() -> None:
    """Compiled code calls it for wide division and for f16."""
    try:
        if sys.platform == "linux":
            binding.load_library_permanently("libgcc_s.so.1")
    except RuntimeError as error:
        raise HostError(f"LLVM's code needs libgcc; install libgcc-s1 ({error})") from None


@contextmanager
def loaded(code: bytes, names: Sequence[str]) -> Iterator[list[int]]:
    """Link an object file into this process, and give the named functions' addresses."""
    _load_runtime()
    library = binding.JITLibraryBuilder().add_object_img(code).add_current_process()
    for name in names:
        library.export_symbol(name)
    # JITLink keeps the sections together, as the small code model needs.
    with binding.create_lljit_compiler(use_jit_link=True) as linker:
        try:
            with cost.compiling():
                symbols = library.link(linker, "batch")
        except RuntimeError as error:
            raise LinkError(str(error)) from None
        with symbols:
            yield [symbols[name] for name in names]
