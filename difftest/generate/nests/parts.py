"""What the nests are made of: sizes, inputs, `outs` tensors and scalar bodies."""

from collections.abc import Sequence

from difftest.generate import bodies, operands, ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.productions import is_integer, is_tensor
from difftest.generate.type_picker import Rejected
from difftest.generate.vectors import factors
from difftest.ir import nests
from difftest.ir.builder import Operand
from difftest.ir.ops import arith, linalg, tensor, vector
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Value
from difftest.ir.types import DYNAMIC, I32, INDEX, Element, Type

COMBINERS = {vector.COMBINERS[name]: weight for name, weight in ratios.COMBINERS.items()}
_MIXERS = {arith.SUBI: 3, **COMBINERS, arith.ADDI: 3, arith.MULI: 3}


def loop_size(build: ProgramBuilder) -> int:
    return build.choose.weighted(ratios.LOOP_SIZES)


def has_axes(type_: Type) -> bool:
    return is_tensor(type_) and type_.rank > 0


def is_integer_tensor(type_: Type) -> bool:
    return is_tensor(type_) and is_integer(type_)


def sizes_of(build: ProgramBuilder, x: Value) -> list[Operand]:
    return [
        build.dim(x, axis) if size == DYNAMIC else size for axis, size in enumerate(x.type.shape)
    ]


def at_rank(build: ProgramBuilder, x: Value, rank: int) -> Value:
    """`x`, or a reshape of it, or else a new tensor of its element type."""
    choose, old = build.choose, x.type
    if old.rank == rank:
        return x
    if old.rank == 1 and old.is_static and rank and build.has(tensor.EXPAND_SHAPE):
        shape = tuple(factors(choose, old.count, rank))
        named = {"output_shape": shape, "reassociation": (tuple(range(rank)),)}
        return build.op(tensor.EXPAND_SHAPE, x, to=old.with_shape(shape), **named)
    if old.rank > rank > 0 and build.has(tensor.COLLAPSE_SHAPE):
        joined = old.rank - rank + 1
        groups = (tuple(range(joined)), *((axis,) for axis in range(joined, old.rank)))
        leading = old.with_shape(old.shape[:joined])
        type_ = old.with_shape(
            (leading.count if leading.is_static else DYNAMIC, *old.shape[joined:])
        )
        return build.op(tensor.COLLAPSE_SHAPE, x, to=type_, reassociation=groups)
    sizes = [loop_size(build) for _ in range(rank)]
    if rank and not old.is_static:
        sizes[choose.below(rank)] = DYNAMIC
    return operands.fresh(build, old.with_shape(sizes))


def scalar(build: ProgramBuilder, element: Element) -> Value:
    return operands.of_type(build, Type(element))


def _type(sizes: Sequence[Operand], element: Element) -> Type:
    return Type(element, "tensor", tuple(n if isinstance(n, int) else DYNAMIC for n in sizes))


def generated(build: ProgramBuilder, sizes: Sequence[Operand], element: Element) -> Value:
    seed = scalar(build, element)
    body = build.region([Type(INDEX)] * len(sizes), lambda *at: [from_place(build, at, seed)])
    dynamic = [size for size in sizes if isinstance(size, Value)]
    return build.op(tensor.GENERATE, *dynamic, to=_type(sizes, element), regions=(body,))


def from_place(build: ProgramBuilder, at: Sequence[Value], seed: Value) -> Value:
    """An element that depends on its coordinates, and on a scalar."""
    return mix(build, [seed, *at], seed.type.element) if is_integer(seed.type) else seed


def given(build: ProgramBuilder, sizes: Sequence[Operand], element: Element) -> Value:
    """A tensor with elements of its own. The search for inputs makes run-time sizes agree."""
    type_ = _type(sizes, element)
    if type_.is_static:
        return operands.of_type(build, type_)
    if build.has(tensor.GENERATE) and build.choose.chance(0.4):
        return generated(build, sizes, element)
    return build.argument(type_)


def blank(build: ProgramBuilder, sizes: Sequence[Operand], element: Element) -> Value:
    """An `outs` whose elements do not matter."""
    if build.choose.chance(0.1):
        return given(build, sizes, element)
    with build.outside_subset():
        made = nests.empty(build, sizes, element)
    if not build.types.allows(made.type):
        raise Rejected
    return made


def neutral(combiner: OpKind, bits: int) -> int:
    least = 1 << bits - 1
    ones = dict.fromkeys((arith.ANDI, arith.MINUI), -1)
    return {arith.MULI: 1, arith.MAXSI: least, arith.MINSI: least - 1, **ones}.get(combiner, 0)


def start(
    build: ProgramBuilder, sizes: Sequence[Operand], element: Element, combiner: OpKind
) -> Value:
    """An `outs` that a reduction starts from."""
    how = build.choose.weighted(ratios.STARTS)
    if how == "given" or not build.has(linalg.FILL):
        return given(build, sizes, element)
    if how == "filled":
        value = scalar(build, element)
    else:
        with build.outside_subset():
            value = build.constant(neutral(combiner, element.bits), Type(element))
    return build.op(linalg.FILL, value, blank(build, sizes, element))


def any_integer(build: ProgramBuilder) -> Element:
    return build.types.element(build.choose, lambda element: element.kind == "int")


def accumulator(build: ProgramBuilder, element: Element) -> Element:
    """Mostly wider than `element`, as in a quantised model, and sometimes narrower."""
    if element.bits < I32.bits and build.types.allows(Type(I32)) and build.choose.chance(0.55):
        return I32
    return any_integer(build) if build.choose.chance(0.6) else element


def _touch_up(build: ProgramBuilder, x: Value) -> Value:
    """What follows a product in a quantised layer: an offset, a shift or a clamp."""
    choose = build.choose
    number = operands.number(choose, x.type.element)
    match choose.below(4):
        case 0:
            return build.binary(choose.weighted(_MIXERS), x, number)
        case 1:
            shift = choose.pick((arith.SHRSI, arith.SHRUI, arith.SHLI))
            return build.binary(shift, x, operands.amount(choose, x.type.bits))
        case 2:
            return build.binary(choose.pick((arith.MAXSI, arith.MINSI, arith.MINUI)), x, number)
        case _:
            return build.select(build.cmpi(choose.pick(arith.PREDICATES), x, number), x, number + 1)


def mix(build: ProgramBuilder, scalars: Sequence[Value], element: Element) -> Value:
    """One scalar from all of these, each extended in its own way."""
    choose = build.choose
    total, *rest = [operands.convert(build, x, element) for x in scalars]
    for other in rest:
        total = build.binary(choose.weighted(_MIXERS), *choose.shuffled([total, other]))
    if choose.chance(0.15):
        return bodies.compute(build, [total], element)
    return _touch_up(build, total) if choose.chance(0.3 if rest else 0.6) else total


def join(build: ProgramBuilder, combiner: OpKind, total: Value, term: Value) -> Value:
    """A step of a reduction that gives one result in any order, though passes may not see it."""
    choose = build.choose
    if combiner is arith.ADDI and choose.chance(0.08):
        return build.subi(total, term)
    if combiner in (arith.MAXSI, arith.MAXUI) and choose.chance(0.3):
        greater = build.cmpi("sgt" if combiner.signed else "ugt", term, total)
        return build.select(greater, term, total)
    return build.binary(combiner, *choose.shuffled([total, term]))
