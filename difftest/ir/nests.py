"""Builds `linalg.generic` and `tensor.pad`, for the passes and the generator."""

from collections.abc import Callable, Iterable, Sequence

from difftest.ir.affine import AffineMap
from difftest.ir.builder import Builder, Operand
from difftest.ir.ops import arith, linalg, tensor
from difftest.ir.ops.kind import Named, OpKind
from difftest.ir.ops.linalg_named import FORMULAS
from difftest.ir.ops.nests import nest_for
from difftest.ir.program import Value
from difftest.ir.types import DYNAMIC, INDEX, Element, Type

Body = Callable[..., Iterable[Value]]
"""Takes one element of each operand, and returns what to yield."""


def generic(
    build: Builder,
    inputs: Sequence[Value],
    outputs: Sequence[Value],
    maps: Sequence[AffineMap],
    body: Body,
    iterators: Sequence[str] | None = None,
) -> tuple[Value, ...]:
    """By default the loops that the last map leaves out are reductions."""
    operands = (*inputs, *outputs)
    return build.multiple(
        linalg.GENERIC,
        *operands,
        indexing_maps=tuple(maps),
        iterator_types=nest_for(maps).iterators if iterators is None else tuple(iterators),
        regions=(build.region([Type(value.type.element) for value in operands], body),),
    )


def implied_body(build: Builder, kind: OpKind, named: Named) -> Body:
    """The body of a linalg op that has none in its text, op for op as MLIR makes it."""
    if kind not in FORMULAS:
        return lambda source, _: [source]
    formula = FORMULAS[kind]
    signed = named.get("cast") != "cast_unsigned" and not formula.is_unsigned

    def body(*elements: Value) -> list[Value]:
        *inputs, total = elements
        bits = total.type.bits

        def factor(number: int) -> Value:
            x, *zero = (build.resize(e, bits, signed=signed) for e in inputs[number::2])
            return build.subi(x, *zero) if zero else x

        # On i1, linalg multiplies by `and` and adds by `or`.
        multiply, add = (arith.ANDI, arith.ORI) if bits == 1 else (arith.MULI, arith.ADDI)
        term = factor(0) if formula.pools else build.binary(multiply, factor(0), factor(1))
        combiner = add if formula.combiner is arith.ADDI else formula.combiner
        return [build.binary(combiner, total, term)]

    return body


def loop_index(build: Builder, loop: int) -> Value:
    """It must stand directly in a body, not in a loop or a branch there."""
    return build.op(linalg.INDEX, dim=loop)


def size_of(build: Builder, value: Value, axis: int) -> Operand:
    size = value.type.shape[axis]
    if size != DYNAMIC:
        return size
    return build.op(tensor.DIM, value, build.constant(axis, Type(INDEX)))


def _static(sizes: Iterable[Operand]) -> tuple[int, ...]:
    return tuple(size if isinstance(size, int) else DYNAMIC for size in sizes)


def _dynamic(sizes: Iterable[Operand]) -> list[Value]:
    return [size for size in sizes if not isinstance(size, int)]


def empty(build: Builder, sizes: Sequence[Operand], element: Element) -> Value:
    return build.op(tensor.EMPTY, *_dynamic(sizes), to=Type(element, "tensor", _static(sizes)))


def filled(build: Builder, sizes: Sequence[Operand], value: Value) -> Value:
    return build.op(linalg.FILL, value, empty(build, sizes, value.type.element))


def pad(
    build: Builder,
    source: Value,
    low: Sequence[Operand],
    high: Sequence[Operand],
    padding: Value | Body,
    nofold: bool = False,
) -> Value:
    """`padding` is a scalar, or a body that takes an element's coordinates."""
    fill = (lambda *_: [padding]) if isinstance(padding, Value) else padding
    return build.op(
        tensor.PAD,
        source,
        *_dynamic([*low, *high]),
        low=_static(low),
        high=_static(high),
        nofold=nofold,
        regions=(build.region([Type(INDEX)] * source.type.rank, fill),),
    )
