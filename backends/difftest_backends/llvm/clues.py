"""Tells LLVM's faults apart by the IR that it was given, which says more than the MLIR ops do.

Loads, stores and the packing of bits bring casts and shuffles of their own, so programs with
different ops often reach one fault by the same instructions.
"""

import re
from collections import Counter
from collections.abc import Sequence

from difftest.engine.backend import Clues
from difftest.kit.diagnostics import is_support_code

FOLDER = "llvm:constant-folder"
"""Every pass of the optimiser calls it. The code generator has its own."""

_INSTRUCTION = re.compile(
    r"^\s+%[\w.]+ = (?:tail )?(?:call .*?@llvm\.([a-z_.]+?)\.[vi]\d|(\w+))", re.M
)
_VECTOR = re.compile(r"<(\d+) x i(\d+)>")
_MASK = re.compile(r", <\d+ x i32> (?:<.*>|zeroinitializer|splat .*)$", re.M)
_VECTOR_CONSTANT = re.compile(r"splat \([^)]*\)|<i\d+ [^>]*>")
_CLAMPS = re.compile(r"[su]m(?:in|ax)")
_PLUMBING = {
    *("load", "getelementptr", "bitcast", "trunc", "zext", "sext", "freeze", "phi"),
    *("insertelement", "extractelement", "shufflevector"),
}


def _opcodes(text: str) -> Counter[str]:
    return Counter(intrinsic or opcode for intrinsic, opcode in _INSTRUCTION.findall(text))


def of_rewrite(before: str, after: str) -> Clues:
    """The arithmetic that a pass took out, or else all that went (-) and came (+)."""
    old, new = _opcodes(before), _opcodes(after)
    # What it becomes depends on the lanes and the load style, since the pass goes on folding.
    opcodes = sorted((old - new).keys() - _PLUMBING) or [
        *(f"-{name}" for name in sorted(old - new)),
        *(f"+{name}" for name in sorted(new - old)),
    ]
    taken = set(_VECTOR_CONSTANT.findall(before)) - set(_VECTOR_CONSTANT.findall(after))
    return Clues(folder=FOLDER, took_constant=bool(taken), opcodes=tuple(opcodes))


def caller_of_support_code(stack: Sequence[str]) -> str:
    """The first function that is not support code, if the stack starts with some that is."""
    first = next((name for name in stack if not is_support_code(name)), "")
    return first if stack and first != stack[0] else ""


def of_generated(text: str) -> Clues:
    """The arithmetic that a code generator was given, and its narrowest vector type."""
    types = [(int(bits), int(lanes)) for lanes, bits in _VECTOR.findall(_MASK.sub("", text))]
    if not types:
        return Clues()
    bits, lanes = min(types, key=lambda type_: (type_[0], -type_[1]))
    on_vectors = "\n".join(filter(_VECTOR.search, text.splitlines()))
    # Code generators match the four minima and maxima together, as saturation.
    names = {_CLAMPS.sub("minmax", name) for name in _opcodes(on_vectors).keys() - _PLUMBING}
    return Clues(opcodes=tuple(sorted(names)), lanes=lanes, lane_bits=bits)
