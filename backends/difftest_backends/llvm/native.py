"""Runs compiled functions in this process."""

import ctypes
from array import array
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from functools import cache

from difftest.engine.backend import Memory
from difftest_backends.llvm.calls import Call, arity, caller, describe
from difftest_backends.llvm.toolchain import LLVMLITE, Machine, loaded

_callers = ExitStack()
"""Keeps them linked for as long as the process lives."""


@cache
def caller_code(words: int) -> bytes:
    return LLVMLITE.compile(caller(words), Machine(0), optimise=False)


@cache
def _call_sets(words: int) -> Callable[[int, int, int], None]:
    (address,) = _callers.enter_context(loaded(caller_code(words), ["call_sets"]))
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 3)(address)


def run(code: bytes, names: Sequence[str], calls: Sequence[Call]) -> list[Memory]:
    words, memories = arity(calls), []
    call_sets = _call_sets(words)
    with loaded(code, names) as functions:
        for function, launch in calls:
            record, memory = array("q", describe(launch, words)), launch.memory.copy()
            call_sets(functions[function], record.buffer_info()[0], memory.ctypes.data)
            memories.append(memory)
    return memories
