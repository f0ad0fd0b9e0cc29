"""Table lookups become gathers, and for i16 an interpolation."""

from difftest.ir.builder import Builder
from difftest.ir.module import Module
from difftest.ir.ops import kernel
from difftest.ir.program import Op, Value
from difftest.ir.types import Type, integer
from difftest.passes.rewrite import lowering, rewrite


def gather(build: Builder, table: int, index: Value, bits: int) -> Value:
    """The entries at `index`, lane by lane if that is a vector."""
    entry = Type(integer(bits))
    if index.type.is_scalar:
        return build.load(table, index, entry)
    entries = build.full(0, index, bits)
    for lane in range(index.type.count):
        loaded = build.load(table, build.extract_lane(index, lane), entry)
        entries = build.insert_lane(loaded, entries, lane)
    return entries


def lower_lookup(op: Op, build: Builder) -> Value | None:
    """i8: t[x + 128]. i16: (t[k] << 7) + (t[k+1] - t[k]) * (x & 127), k = (x + 32768) >> 7."""
    if op.kind is not kernel.TABLE:
        return None
    table, x = op.attr("buffer"), build.resize(op.operands[0], 32, signed=True)
    if op.type.bits == 8:
        return gather(build, table, build.addi(x, 128), 8)
    k = build.shrui(build.addi(x, 32768), 7)
    base = build.resize(gather(build, table, k, 16), 32, signed=True)
    following = build.resize(gather(build, table, build.addi(k, 1), 16), 32, signed=True)
    rise = build.muli(build.subi(following, base), build.andi(x, 127))
    return build.addi(build.shli(base, 7), rise)


@lowering("lower-table", after=("outline",), before=("access-bytes",))
def lower_table(module: Module) -> Module:
    return rewrite(module, lower_lookup, {kernel.TABLE})
