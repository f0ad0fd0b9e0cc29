"""LLVM as llvmlite has it, with assertions on. No other module imports llvmlite.

It is a library, so any of its steps may abort the process.
"""

import ctypes
import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache, partial
from typing import Any, ClassVar, NamedTuple

import llvmlite
from llvmlite import binding

from difftest.engine import cost
from difftest.engine.backend import BatchError, Fault
from difftest.errors import HostError, MissingPassError
from difftest.kit.stages import Stage
from difftest.kit.toolchains import Toolchain
from difftest_backends.llvm import dumps
from difftest_backends.llvm.dialect import passes_for_version
from difftest_backends.llvm.flags import Flags, Tool, command_line
from difftest_backends.llvm.forked import in_fork
from difftest_backends.llvm.internals import Internals

_PRINTER_NOISE = re.compile(r"^(;.*|source_filename.*)\n", re.MULTILINE)
_FOLDING = ("sccp", "simplify_cfg", "loop_unroll", "sccp", "new_gvn")


class Machine(NamedTuple):
    """What `llc` takes as -O, -mtriple, -mcpu and -mattr. The default is the host's baseline."""

    level: int
    triple: str = binding.get_process_triple()
    cpu: str = ""
    features: str = ""
    flags: Flags = ()
    """Further ones, for `opt` too."""

    def flags_of(self, tool: Tool) -> list[str]:
        return command_line(self.flags, tool)

    @property
    def has_object_format(self) -> bool:
        return not self.triple.startswith("nvptx")


class InvalidIRError(Exception):
    """LLVM's parser or verifier refused the text that it was given."""


def invalid_ir(writer: str, words: str) -> BatchError:
    return BatchError(Fault("rejected", f"{writer} produced invalid IR: {words}", words=words))


class LinkError(Exception):
    """Compiled code needs a function that is not at hand."""


Passes = str | tuple[str, ...]
"""As `opt -passes=` takes them, or by the names of llvmlite's methods. With none, the level's."""

_flags_in_force: list[str] = []


@cache
def internals() -> Internals:
    return Internals(ctypes.CDLL(binding.ffi.lib._name))


def _set_flags(flags: list[str]) -> None:
    """They are global to the process, so every use of LLVM starts here."""
    if flags != _flags_in_force:
        if _flags_in_force:
            internals().reset_flags()
        for flag in flags:
            binding.set_option("difftest", flag)
        _flags_in_force[:] = flags


def _target(machine: Machine) -> Any:
    """A target remembers its instruction selector, so it serves only one choice of that."""
    return _target_for(*machine[:4], dict(machine.flags).get("isel"))


@lru_cache(maxsize=32)
def _target_for(level: int, triple: str, cpu: str, features: str, _: str | None) -> Any:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    return binding.Target.from_triple(triple).create_target_machine(
        cpu, features, level, reloc="pic", codemodel="default"
    )


@contextmanager
def _pipeline(machine: Machine, passes: Passes) -> Iterator[tuple[Any, Any]]:
    """A pass manager, and the builder that it runs with. Raises MissingPassError."""
    with binding.create_pipeline_tuning_options(machine.level) as tuning:
        tuning.loop_vectorization = tuning.slp_vectorization = machine.level > 1
        with binding.create_pass_builder(_target(machine), tuning) as builder:
            manager = binding.ModulePassManager() if passes else builder.getModulePassManager()
            try:
                if not isinstance(passes, str):
                    for name in passes:
                        getattr(manager, f"add_{name}_pass")()
                elif complaint := internals().add_passes(
                    builder, manager, passes_for_version(passes, LLVMLITE.major)
                ):
                    raise MissingPassError(f"llvmlite cannot take the passes {passes}: {complaint}")
                yield manager, builder
            finally:
                # llvmlite's `close` leaks a pass manager.
                binding.ffi.lib.LLVMPY_DisposeNewModulePassManger(manager)
                manager.detach()


def _run_passes(module: Any, machine: Machine, passes: Passes = ()) -> None:
    is_usual = passes == f"default<O{machine.level}>"
    with _pipeline(machine, () if is_usual else passes) as (manager, builder):
        manager.run(module, builder)


def _generate(module: Any, target: Any) -> bytes:
    if not Machine(0, module.triple).has_object_format:
        return str(target.emit_assembly(module)).encode()
    return bytes(target.emit_object(module))


@contextmanager
def _parsed(text: str, machine: Machine, *flags: str) -> Iterator[Any]:
    """A verified module in a context of its own, so that its types and constants go with it."""
    _set_flags([*machine.flags_of("opt"), *machine.flags_of("llc"), *flags])
    with binding.create_context() as context, cost.compiling():
        try:
            module = binding.parse_assembly(text, context)
        except RuntimeError as error:
            raise InvalidIRError(str(error)) from None
        with module, _target(machine).target_data as layout:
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


def _optimise(module: Any, machine: Machine, passes: Passes = ()) -> None:
    _run_passes(module, machine, passes)
    if complaint := _verifier_complaint(module):
        raise invalid_ir("the optimiser", complaint)


def _opt(machine: Machine, passes: Passes, texts: Sequence[str]) -> list[str]:
    printed = []
    for text in texts:
        with _parsed(text, machine) as module:
            _optimise(module, machine, passes)
            printed.append(_PRINTER_NOISE.sub("", str(module)))
    return printed


def _fold(text: str, machine: Machine) -> None:
    with _parsed(text, machine, "-unroll-threshold=20000") as module:
        _optimise(module, machine, ("always_inliner", *_FOLDING * 2, "global_dead_code_eliminate"))
        os.write(2, str(module).encode())


def _trace(text: str, machine: Machine, passes: str) -> None:
    with _parsed(text, machine, *dumps.NAMED_FLAGS) as module:
        os.write(2, str(module).encode())
        _run_passes(module, machine, passes)


@dataclass(frozen=True)
class Llvmlite(Toolchain):
    runs_any_pass: ClassVar[bool] = True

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
                _run_passes(module, machine, ("always_inliner",))
            if optimise and machine.level:
                _optimise(module, machine)
            return _generate(module, _target(machine))

    def verify(self, text: str, machine: Machine) -> None:
        """Raises InvalidIRError."""
        with _parsed(text, machine):
            pass

    def data_layout(self, machine: Machine) -> str:
        with _target(machine).target_data as layout:
            return str(layout)

    def optimise(self, text: str, machine: Machine, passes: str, symbols: bool = False) -> str:
        return _opt(machine, passes, [text])[0]

    def changes(self, text: str, machine: Machine, passes: str) -> list[dumps.Change]:
        """In a copy of the process, since a pass may abort, and nothing unsets the bisector."""
        log, finished = in_fork(partial(_trace, text, machine, passes))
        return dumps.named_changes(log, finished)

    def require_passes(self, machine: Machine, passes: str) -> None:
        """Raises MissingPassError. It runs none of them."""
        if passes != f"default<O{machine.level}>":
            with _pipeline(Machine(2), passes):
                pass

    def require_flags(self, machine: Machine) -> None:
        internals()

    def optimiser(self, machine: Machine) -> Stage:
        """`opt -O<level>`."""
        return Stage("opt", partial(_opt, machine, ()))

    def fold(self, text: str, machine: Machine) -> str | None:
        """Inlines, unrolls and folds, with no pass that matches patterns. None if that fails."""
        log, finished = in_fork(partial(_fold, text, machine._replace(flags=())))
        return _PRINTER_NOISE.sub("", log) if finished else None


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
