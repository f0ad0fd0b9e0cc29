"""Functions of LLVM that llvmlite's library holds and does not export.

It keeps its symbol table, which says where they are. They let it run any pass list and take
back a flag, so that one worker serves every set-up.
"""

import ctypes
import sys
from functools import cache
from typing import Any

import numpy as np
from elftools.elf.elffile import ELFFile

from difftest.errors import MissingBackendError

_SYMBOL = np.dtype([("name", "<u4"), ("kind", "<u4"), ("start", "<u8"), ("size", "<u8")])
_EXPORTED = "LLVMPY_SetCommandLine"
_PARSE = (
    "_ZN4llvm11PassBuilder17parsePassPipelineERNS_11PassManagerINS_6Module"
    "ENS_15AnalysisManagerIS2_JEEEJEEENS_9StringRefE"
)


class _Returned(ctypes.Structure):
    """Room for a C++ object. At three words, C too returns it through a hidden pointer."""

    _fields_ = (("words", ctypes.c_size_t * 3),)


@cache
def symbols(library: str) -> tuple[Any, bytes]:
    """The table, and the names that it points into."""
    with ELFFile.load_from_path(library) as elf:
        sections = map(elf.get_section_by_name, (".symtab", ".strtab"))
        table, names = (section.data() if section else b"" for section in sections)
    return np.frombuffer(table, _SYMBOL), names


def _offset(library: str, name: str) -> int:
    table, names = symbols(library) if sys.platform == "linux" else (None, b"")
    at = names.find(f"\0{name}\0".encode()) + 1
    if table is None or not at:
        raise MissingBackendError(
            f"this build of llvmlite takes no pass list and no flag, since it hides {name}; "
            "name a build of LLVM with llvm:bin=DIR"
        )
    return int(table["start"][table["name"] == at][0])


class Internals:
    """Raises MissingBackendError if the library was stripped."""

    def __init__(self, library: ctypes.CDLL) -> None:
        exported = ctypes.cast(library[_EXPORTED], ctypes.c_void_p).value or 0
        base = exported - _offset(library._name, _EXPORTED)

        def function(name: str, *signature: Any) -> Any:
            return ctypes.CFUNCTYPE(*signature)(base + _offset(library._name, name))

        pointer, size = ctypes.c_void_p, ctypes.c_size_t
        self.reset_flags = function("_ZN4llvm2cl25ResetAllOptionOccurrencesEv", None)
        self._parse = function(_PARSE, _Returned, pointer, pointer, ctypes.c_char_p, size)
        self._message = function("LLVMGetErrorMessage", ctypes.c_char_p, size)

    def add_passes(self, builder: Any, manager: Any, passes: str) -> str:
        """As `opt -passes=`. Gives LLVM's complaint, if it has one."""
        text = passes.encode()
        # The lowest bit of an `llvm::Error` says whether it has been looked at.
        error = self._parse(builder, manager, text, len(text)).words[0] & ~1
        return str(self._message(error).decode(errors="replace")) if error else ""
