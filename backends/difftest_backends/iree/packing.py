"""Packed i1 storage: tensors with the encoding `#iree_encoding.packed_storage`.

IREE takes the encoding only on `linalg.generic` and on bitcasts, and not on a function's arguments
or results, so values change storage on their way to and from anything else.
"""

from collections.abc import Sequence

from difftest.ir.program import Op, Value
from difftest.ir.types import I1, INDEX, Type
from difftest_backends.iree.abi import DENSE_BITS, as_tensor
from difftest_backends.iree.writer import Writer, is_elementwise


def can_pack(type_: Type) -> bool:
    """IREE cannot store part of a byte."""
    return type_.element == I1 and type_.is_static and type_.count % 8 == 0


def takes(op: Op) -> bool:
    """Whether `op` has i1 values, and can work on them packed."""
    types = [value.type for value in (*op.operands, *op.results)]
    if not any(map(can_pack, types)) or any(type_.element == INDEX for type_ in types):
        return False
    if op.kind.regroups_bits:
        return any(type_.bits in DENSE_BITS for type_ in types)
    return is_elementwise(op)


def apply(write: Writer, op: Op, operands: Sequence[Value]) -> Value:
    result = as_tensor(op.type)
    if op.kind.regroups_bits:
        return write.bitcast(operands[0], result, packed=can_pack(result))
    return write.elementwise(op, operands, write.empty(result, packed=can_pack(result)))


def pack(write: Writer, plain: Value) -> Value:
    """Without the barriers, fusion would leave nothing packed in memory."""
    wide = write.barrier(write.resize(plain, 8))
    return write.barrier(_resize(write, wide, 1))


def unpack(write: Writer, packed: Value) -> Value:
    wide = _resize(write, write.barrier(packed), 8)
    return write.resize(write.barrier(wide), 1)


def _resize(write: Writer, source: Value, bits: int) -> Value:
    to = source.type.with_bits(bits)
    into = write.empty(to, packed=can_pack(to))
    return write.generic([(source, range(to.rank))], into, lambda one, _: write.resize(one, bits))
