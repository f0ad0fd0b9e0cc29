"""LLVM's steps from text to a function's address. Any of them may abort the process."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any, NamedTuple

from llvmlite import binding

from difftest.engine import cost

ModuleRef = Any
"""llvmlite's, which has no annotations."""


class Machine(NamedTuple):
    """What `llc` takes as -O, -mtriple, -mcpu and -mattr. The default is the host's baseline."""

    level: int
    triple: str = binding.get_process_triple()
    cpu: str = ""
    features: str = ""


class InvalidIRError(Exception):
    """LLVM's parser or verifier refused a module."""


@cache
def initialise() -> None:
    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    if sys.platform == "linux":
        # Compiled code calls it for wide division and for f16.
        binding.load_library_permanently("libgcc_s.so.1")


@lru_cache(maxsize=32)
def target_machine(machine: Machine) -> Any:
    initialise()
    return binding.Target.from_triple(machine.triple).create_target_machine(
        machine.cpu, machine.features, machine.level, reloc="pic", codemodel="default"
    )


def verify(module: ModuleRef) -> None:
    try:
        module.verify()
    except RuntimeError as error:
        raise InvalidIRError(str(error)) from None


@contextmanager
def parsed(text: str, machine: Machine) -> Iterator[ModuleRef]:
    """A verified module in a context of its own, so that its types and constants go with it."""
    with binding.create_context() as context:
        try:
            with cost.compiling():
                module = binding.parse_assembly(text, context)
        except RuntimeError as error:
            raise InvalidIRError(str(error)) from None
        with module, target_machine(machine).target_data as layout:
            module.triple, module.data_layout = machine.triple, str(layout)
            with cost.compiling():
                verify(module)
            yield module


def run_passes(module: ModuleRef, machine: Machine, pipeline: Callable[[Any], Any]) -> None:
    """`pipeline` makes a module pass manager, given a pass builder."""
    with cost.compiling(), binding.create_pipeline_tuning_options(machine.level) as tuning:
        tuning.loop_vectorization = tuning.slp_vectorization = machine.level > 1
        with binding.create_pass_builder(target_machine(machine), tuning) as builder:
            manager = pipeline(builder)
            manager.run(module, builder)
            # llvmlite's `close` leaks a pass manager.
            binding.ffi.lib.LLVMPY_DisposeNewModulePassManger(manager)
            manager.detach()


def optimise(module: ModuleRef, machine: Machine) -> None:
    """As `opt -O<level>` does. At level 0 the module stays as it is."""
    if machine.level:
        run_passes(module, machine, lambda builder: builder.getModulePassManager())


def emit_object(module: ModuleRef, machine: Machine) -> bytes:
    with cost.compiling():
        code: bytes = target_machine(machine).emit_object(module)
    return code


def compile_text(text: str, machine: Machine) -> bytes:
    """An object file, from the optimiser and the code generator."""
    with parsed(text, machine) as module:
        optimise(module, machine)
        return emit_object(module, machine)


@contextmanager
def loaded(code: bytes, names: Sequence[str]) -> Iterator[list[int]]:
    """Link an object file into this process, and give the named functions' addresses."""
    initialise()
    library = binding.JITLibraryBuilder().add_object_img(code).add_current_process()
    for name in names:
        library.export_symbol(name)
    # JITLink keeps the sections together, as the small code model needs.
    with binding.create_lljit_compiler(use_jit_link=True) as linker:
        with cost.compiling():
            symbols = library.link(linker, "batch")
        with symbols:
            yield [symbols[name] for name in names]
