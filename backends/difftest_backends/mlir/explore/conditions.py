"""What a pass leaves to its caller to ensure. Each is checked on the IR just before the pass."""

import re
from typing import NamedTuple

_ALIAS = re.compile(r"^(#map\d*) = (.*)", re.MULTILINE)


class Condition(NamedTuple):
    requirement: str
    """Completes "it needs ..."."""
    broken_by: str
    """A pattern for a line of MLIR."""

    def holds(self, text: str) -> bool:
        maps = dict(_ALIAS.findall(text))
        spelt_out = re.sub(r"#map\d*", lambda name: maps.get(name[0], name[0]), text)
        return not re.search(self.broken_by, spelt_out)


ONE_NAME = Condition(
    "one name for each buffer, since its dependence analysis takes two memrefs to be disjoint",
    r"memref\.(subview|\w*cast|view|\w+_shape|reshape|transpose)\b|to_buffer(?!.* read_only)"
    r"|(arith\.select|\.yield|\.condition).*memref<",
)
NO_DIVISION = Condition(
    "a body with no division, since it computes on padding too",
    r"arith\.\w*(div|rem)[su]i|tosa\.intdiv",
)
NO_LOOKUP = Condition(
    "a body that looks nothing up, since it computes on padding too", r"tensor\.extract "
)
NO_FLAGS = Condition("sums with no overflow flags, since it reorders them", r"overflow<n")
RISING_SUBSCRIPTS = Condition(
    "subscripts that are sums of loops, since it finds a tile's slice from its two ends",
    r"linalg\..*indexing_maps = \[[^\]]*( mod |floordiv|ceildiv| - |[( ]-[d\d])",
)
TRUE_REDUCTIONS = Condition(
    "reduction loops that pick no place in the result",
    "|".join(
        rf'-> [^>]*\bd{loop}\b[^>]*>\], iterator_types = \[("\w+", ){{{loop}}}"reduction"'
        for loop in range(8)
    ),
)
STATIC_SIZES = Condition(
    "static sizes, since a vector must be no shorter than its loop", r"linalg\..*<(\d+x)*\?"
)
SYMBOLIC_SIZES = Condition(
    "no run-time size inside a region, where it cannot be an affine symbol",
    r"(?m)^ {5,}.*<(\d+x)*\?",
)
NO_MASK_REGIONS = Condition("`vector.mask` to be lowered already", r"vector\.mask ")
NO_TENSORS = Condition("IR that is fully bufferised", r"tensor<")
NO_BUFFERS = Condition("tensors, and no buffers", r"linalg\.(?!yield|index).*memref<")
NO_TENSORS_IN_AFFINE = Condition(
    "no tensor in an affine op or under a mask, where a copy cannot stand",
    r"(affine\.(for|if|yield)|vector\.mask ).*tensor<",
)
NO_LOOSE_TENSORS = Condition(
    "every `to_tensor` to be `restrict`", r"bufferization\.to_tensor(?!.* restrict)"
)
NO_FREES = Condition("no buffer to be freed already", r"(memref|bufferization)\.dealloc")
WHOLE_CELLS = Condition(
    "vector accesses of 8, 16, 32 or 64 bits, since others disagree with scalar ones on the layout",
    r"(vector\.(transfer_\w+|\w*load|\w*store|type_cast)|affine\.vector_\w+) "
    r".*(memref|tensor)<([\d?]+x)*i(?!(8|16|32|64)\b)\d",
)
