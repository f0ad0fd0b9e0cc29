"""Matrix products, convolutions and pools: by name, and spelt out for passes to recognise."""

from functools import partial
from typing import Any, NamedTuple

from difftest.generate import operands, ratios
from difftest.generate.builder import ProgramBuilder
from difftest.generate.nests import parts
from difftest.generate.productions import Productions
from difftest.generate.type_picker import Rejected
from difftest.ir import nests
from difftest.ir.affine import AffineMap, Nest, renumbered
from difftest.ir.builder import Operand
from difftest.ir.ops import arith
from difftest.ir.ops.kind import OpKind, SignatureError, types_of
from difftest.ir.ops.linalg_named import CASTS, FORMULAS, WINDOWS, Formula, usual_attributes
from difftest.ir.program import Value
from difftest.ir.types import F32, I32

PRODUCTIONS = Productions("linalg")

_SPELT_OUT = {
    kind: 12 if "indexing_maps" in kind.attributes else 1 if "strides" in kind.attributes else 3
    for kind in FORMULAS
}


class _Product(NamedTuple):
    operands: list[Value]
    named: dict[str, Any]
    nest: Nest


def _slide(
    build: ProgramBuilder, extent: Operand, has_steps: bool
) -> tuple[Operand, int, int, int]:
    """The number of windows along an axis, their size, the stride and the dilation."""
    choose = build.choose
    size = choose.weighted(ratios.WINDOW_SIZES)
    stride, dilation = (choose.weighted(ratios.WINDOW_STEPS) if has_steps else 1 for _ in range(2))
    if isinstance(extent, Value):
        size = min(size, 2)
        with build.outside_subset():
            return build.subi(extent, size - 1) if size > 1 else extent, size, 1, 1
    size = min(size, (extent - 1) // dilation + 1)
    count = (extent - (size - 1) * dilation - 1) // stride + 1
    return choose.between(1, count) if choose.chance(0.1) else count, size, stride, dilation


def _varied(build: ProgramBuilder, formula: Formula) -> Formula:
    """With an input transposed or broadcast, as `indexing_maps` allow."""
    choose = build.choose
    if not formula.subscripts:
        batch, rows, columns = (letter * choose.chance(0.6) for letter in "bmn")
        summed = "kl"[: choose.pick((1, 1, 2))]
        groups = (batch + rows + summed, batch + summed + columns, batch + rows + columns)
        first, second, result = ("".join(choose.shuffled(group)) for group in groups)
        loops = "".join(choose.shuffled(batch + rows + columns + summed))
        return Formula(f"{first},{second}->{result}", order=loops)

    def vary(axes: str) -> str:
        swapped = axes[:-2] + axes[:-3:-1]
        return choose.weighted({axes: 6, swapped: 3, "k": 0.4, axes[-2:] if axes[2:] else "k": 0.4})

    *inputs, result = formula.operands
    subscripts = f"{','.join(map(vary, inputs))}->{result}"
    return formula._replace(subscripts=subscripts, order=formula.loops)


def _product(kind: OpKind, build: ProgramBuilder, x: Value) -> _Product:
    choose, formula, named = build.choose, FORMULAS[kind], usual_attributes(kind)
    if "indexing_maps" in kind.attributes:
        formula = _varied(build, formula)
        named |= {"indexing_maps": formula.maps({}), "cast": choose.pick(CASTS)}
    first, second, *_, result = formula.operands
    x = parts.at_rank(build, x, len(first))
    sizes = dict(zip(first, parts.sizes_of(build, x), strict=True))
    if "H" in sizes:
        slides = [_slide(build, sizes[axis], "strides" in named) for axis in WINDOWS]
        for letters, slide in zip(WINDOWS.values(), slides, strict=True):
            sizes.update(zip(letters, slide, strict=False))
        if "strides" in named:
            named["strides"], named["dilations"] = [*zip(*slides, strict=True)][2:]
    sizes = {loop: parts.loop_size(build) for loop in formula.loops} | sizes
    element = parts.any_integer(build) if choose.chance(0.2) else x.type.element
    if formula.pools:
        unread = choose.pick((element, F32 if F32 in build.types.weights else element))
        with build.outside_subset():
            y = nests.empty(build, [sizes[loop] for loop in second], unread)
    else:
        y = parts.given(build, [sizes[loop] for loop in second], element)
    points = [_zero_point(build, each) for each in (x, y) if formula.zero_points]
    total = parts.accumulator(build, x.type.element)
    values = [
        x,
        y,
        *points,
        parts.start(build, [sizes[n] for n in result], total, formula.combiner),
    ]
    assert kind.nest
    try:
        kind.signature(types_of(values), None, named)
    except SignatureError:
        raise Rejected from None
    return _Product(values, named, kind.nest(types_of(values), named))


def _zero_point(build: ProgramBuilder, of: Value) -> Value:
    return parts.scalar(build, I32 if build.choose.chance(0.6) else of.type.element)


def _named(kind: OpKind, build: ProgramBuilder, x: Value) -> Value:
    values, named, _ = _product(kind, build, x)
    return build.op(kind, *values, **named)


for _kind in FORMULAS:
    PRODUCTIONS.op(_kind, parts.is_integer_tensor)(partial(_named, _kind))


def _near_miss(build: ProgramBuilder, formula: Formula, loops: int, how: str) -> nests.Body:
    choose = build.choose

    def body(*elements: Value) -> list[Value]:
        *inputs, total = elements
        inputs = inputs[:1] if formula.pools else inputs
        element = inputs[0].type.element if how == "narrow" else total.type.element
        wide = [operands.convert(build, each, element) for each in inputs]
        term, *other = [build.subi(*wide[n::2]) for n in range(2)] if wide[2:] else wide
        if other:
            kind = choose.weighted(parts.COMBINERS) if how == "product" else arith.MULI
            term = build.binary(kind, *choose.shuffled([term, *other]))
        if how == "index":
            term = parts.mix(build, [term, nests.loop_index(build, choose.below(loops))], element)
        combiner = choose.weighted(parts.COMBINERS) if how == "combiner" else formula.combiner
        return [
            parts.join(build, combiner, total, operands.convert(build, term, total.type.element))
        ]

    return body


@PRODUCTIONS.idiom(parts.is_integer_tensor)
def spelt_out_product(build: ProgramBuilder, x: Value) -> list[Value]:
    """A named op's maps and body in a `linalg.generic`, often with one detail changed."""
    choose, kind = build.choose, build.choose.weighted(_SPELT_OUT)
    (*inputs, output), named, nest = _product(kind, build, x)
    maps, loops, how = nest.maps, len(nest.iterators), choose.weighted(ratios.PRODUCT_CHANGES)
    if choose.chance(0.2):
        places = dict(enumerate(choose.shuffled(range(loops))))
        maps = tuple(
            AffineMap(loops, tuple(renumbered(r, places) for r in m.results)) for m in maps
        )
    exact = nests.implied_body(build, kind, named)
    body = exact if how == "none" else _near_miss(build, FORMULAS[kind], loops, how)
    return [*nests.generic(build, inputs, [output], maps, body)]
