"""Tells LLVM's faults apart by the IR that it was given, which says more than the MLIR ops do.

Loads, stores and the packing of bits bring casts and shuffles of their own, so programs with
different ops often reach one fault by the same instructions.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import takewhile

PARTIAL_LOAD = "a load of a type that is not whole bytes"
UNEVEN_FOLD = "LLVM's constant folder, on a bitcast between lanes that do not divide evenly"

_INSTRUCTION = re.compile(
    r"^\s+%[\w.]+ = (?:tail )?(?:call .*?@llvm\.([a-z_.]+?)\.[vi]\d|(\w+))", re.M
)
_VECTOR = re.compile(r"<(\d+) x i(\d+)>")
_MASK = re.compile(r", <\d+ x i32> (?:<.*>|zeroinitializer|splat .*)$", re.M)
_BITCAST = re.compile(r"bitcast \(?<\d+ x i(\d+)> .* to <\d+ x i(\d+)>")
_VECTOR_CONSTANT = re.compile(r"splat \([^)]*\)|<i\d+ [^>]*>")
_TYPES_AGREE = re.compile(r"Assertion .*getType\(\) == [\w>-]*getType\(\)")
_HELPER = re.compile(
    r"SelectionDAG::(get|Fold)|(dyn_)?cast|\w+::(Create|init)|\w+Inst::"
    r"|(APInt|EVT|MVT|LLT|ArrayRef|SmallVector\w*|IRBuilder\w*)::"
)
_CLAMPS = re.compile(r"[su]m(?:in|ax)")
_PLUMBING = {
    *("load", "getelementptr", "bitcast", "trunc", "zext", "sext", "freeze", "phi"),
    *("insertelement", "extractelement", "shufflevector"),
}


def _opcodes(text: str) -> Counter[str]:
    return Counter(intrinsic or opcode for intrinsic, opcode in _INSTRUCTION.findall(text))


def of_rewrite(before: str, after: str) -> str:
    """The arithmetic that a pass took out, or else all that went and came."""
    old, new = _opcodes(before), _opcodes(after)
    # What it becomes depends on the lanes and the load style, since the pass goes on folding.
    if arithmetic := (old - new).keys() - _PLUMBING:
        return f"a rewrite of {', '.join(sorted(arithmetic))}"
    if old == new:
        return ""
    return " to ".join(", ".join(sorted(side)) or "nothing" for side in (old - new, new - old))


def misused_helper(words: str, stack: Sequence[str]) -> str:
    """An assertion in code that everything calls is the fault of the caller."""
    helpers = list(takewhile(_HELPER.match, stack))
    if "Assertion" not in words or not 0 < len(helpers) < len(stack):
        return ""
    return f"{stack[len(helpers)]} trips an assertion in {helpers[0]}"


def _has_uneven_bitcast(text: str) -> bool:
    widths = (sorted(map(int, pair)) for pair in _BITCAST.findall(text))
    return any(wide % narrow for narrow, wide in widths)


def wrong_type(before: str, message: str) -> str:
    """A value of the wrong type trips whichever pass's assertion meets it first."""
    return UNEVEN_FOLD if _TYPES_AGREE.search(message) and _has_uneven_bitcast(before) else ""


def wrong_constant(before: str, after: str) -> str:
    """Any pass may have the folder take a constant across a bitcast, in either direction."""
    folded = set(_VECTOR_CONSTANT.findall(before)) - set(_VECTOR_CONSTANT.findall(after))
    return UNEVEN_FOLD if folded and _has_uneven_bitcast(before) else ""


def of_generated(text: str, count_lanes: bool = True) -> str:
    """The arithmetic that a code generator was given, and its narrowest vector type."""
    types = [(int(bits), int(lanes)) for lanes, bits in _VECTOR.findall(_MASK.sub("", text))]
    if not types:
        return ""
    bits, lanes = min(types, key=lambda type_: (type_[0], -type_[1]))
    on_vectors = "\n".join(filter(_VECTOR.search, text.splitlines()))
    # Code generators match the four minima and maxima together, as saturation.
    names = {_CLAMPS.sub("min or max", name) for name in _opcodes(on_vectors).keys() - _PLUMBING}
    # Packing pads the lanes, so their number counts only where nothing else tells faults apart.
    if names or not count_lanes:
        return f"{', '.join(sorted(names)) or 'casts and moves'} on lanes of i{bits}"
    return f"casts and moves on <{lanes} x i{bits}>"
