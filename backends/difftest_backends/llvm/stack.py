"""Names the functions of LLVM that were running when it aborted.

llvmlite exports none of them and prints no stack, but it keeps its symbol table.
"""

import ctypes
import re
import signal

from difftest.kit.diagnostics import function_name
from difftest_backends.llvm.internals import symbols

_DEPTH = 24
_FRAME = re.compile(r"^(.*libllvmlite\.so)\(\+0x([0-9a-f]+)\)", re.MULTILINE)
_DUMPED = re.compile(
    r"^ *#?\d+ +(?:\S+ +)?0x[0-9a-f]+ (\S*llvm::.*|[^(/].*\(.*|\(anon.*)", re.MULTILINE
)
_REPORTING = ("sys::", "report_fatal", "reportFatal", "llvm_unreachable", "SignalHandler", "__")


def _print_stack(_: int) -> None:
    libc, frames = ctypes.CDLL(None), (ctypes.c_void_p * _DEPTH)()
    libc.backtrace_symbols_fd(frames, libc.backtrace(frames, _DEPTH), 2)


_HANDLER = ctypes.CFUNCTYPE(None, ctypes.c_int)(_print_stack)


def print_on_abort() -> None:
    """Python's own handlers run only between its instructions, which is too late."""
    ctypes.CDLL(None).signal(signal.SIGABRT, _HANDLER)


def _plain_name(mangled: bytes) -> str:
    demangle = ctypes.CDLL("libstdc++.so.6")["__cxa_demangle"]
    demangle.restype = ctypes.c_char_p
    name: str = (demangle(mangled, None, None, None) or mangled).decode()
    return (function_name(name) or name).replace("llvm::", "")


def functions_in_dump(log: str) -> list[str]:
    """Those in the stack that `opt`, `llc` or `clang` prints as it dies, innermost first."""
    names = ((function_name(frame) or "").replace("llvm::", "") for frame in _DUMPED.findall(log))
    return [name for name in names if name and not name.startswith(_REPORTING)][:_DEPTH]


def functions(log: str) -> list[str]:
    """Those in a printed stack, innermost first."""
    found = []
    for library, offset in _FRAME.findall(log):
        table, names = symbols(library)
        call = int(offset, 16) - 1  # A call that never returns may end its function.
        holders = table[(table["start"] <= call) & (call < table["start"] + table["size"])]
        for at in holders["name"][:1]:
            found.append(_plain_name(names[at : names.index(0, at)]))
    return found
