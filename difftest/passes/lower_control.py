"""Affine ops, forall, switches, calls and masks become `scf.for`, `scf.if` and plain arithmetic."""

from collections.abc import Callable, Container, Sequence
from functools import partial, reduce

from difftest.ir.affine import AffineExpr, AffineMap, Input
from difftest.ir.builder import Builder
from difftest.ir.ops import affine, arith, func, masks, scf
from difftest.ir.ops.kind import OpKind, types_of
from difftest.ir.program import Op, Program, Region, Value
from difftest.ir.sizes import size_values
from difftest.ir.types import INDEX, Type
from difftest.passes import lower_masks
from difftest.passes.rewrite import lowering, rewrite

Values = Sequence[Value]


def _index(build: Builder, number: int | Value) -> Value:
    return build.constant(number, Type(INDEX)) if isinstance(number, int) else number


def floor_divide(build: Builder, x: Value, divisor: int) -> Value:
    """By a multiplication, since targets with only 32-bit integers have no 64-bit division."""
    log = (divisor - 1).bit_length()
    if divisor == 1 << log:
        return build.shrsi(x, log)
    # floor(x / d) is ~(~x / d) for a negative x, so the dividend has only 63 bits.
    sign, magic = build.shrsi(x, 63), -(-(1 << 63 + log) // divisor)
    _, high = build.multiple(arith.MULUI_EXTENDED, build.xori(x, sign), _index(build, magic))
    return build.xori(build.shrui(high, log - 1), sign)


def _compute(build: Builder, expr: AffineExpr, inputs: Values, is_size: bool) -> Value:
    """A size is computed with the ops that the host has, and its dividends are not negative."""
    if isinstance(expr, int):
        return _index(build, expr)
    if isinstance(expr, Input):
        return inputs[expr.position]
    operator, left, right = expr.operator, _compute(build, expr.left, inputs, is_size), expr.right
    if operator == "+" or not isinstance(right, int):
        return build.addi(left, _compute(build, right, inputs, is_size))
    if operator == "*":
        return build.muli(left, right)
    if operator == "ceildiv":
        left = build.addi(left, right - 1)
    if is_size:
        return build.binary(arith.REMUI if operator == "mod" else arith.DIVUI, left, right)
    quotient = floor_divide(build, left, right)
    return build.subi(left, build.muli(quotient, right)) if operator == "mod" else quotient


def _extreme(
    build: Builder, pick: OpKind, map_: AffineMap, inputs: Values, is_size: bool = False
) -> Value:
    results = [_compute(build, expr, inputs, is_size) for expr in map_.results]
    return reduce(partial(build.binary, pick), results)


def lower_arithmetic(sizes: Container[Value], op: Op, build: Builder) -> Values:
    pick = arith.MAXSI if op.kind is affine.MAX else arith.MINSI
    return [_extreme(build, pick, op.attr("map"), op.operands, op.result in sizes)]


def lower_affine_for(op: Op, build: Builder) -> Values:
    lower, upper = affine.applied_maps(op)
    bounds = _extreme(build, arith.MAXSI, *lower), _extreme(build, arith.MINSI, *upper)
    initial = op.operands[len(op.operands) - len(op.results) :]
    step = _index(build, op.attr("step"))
    return build.multiple(scf.FOR, *bounds, step, *initial, regions=op.regions)


def lower_affine_if(op: Op, build: Builder) -> Values:
    tests = [
        build.cmpi("eq" if equal else "sge", _compute(build, expr, op.operands, False), 0)
        for expr, equal in zip(op.attr("map").results, op.attr("equalities"), strict=True)
    ]
    return build.multiple(scf.IF, reduce(build.andi, tests), regions=op.regions)


def lower_switch(op: Op, build: Builder) -> Values:
    """A tree of branches, so that many cases do not nest deeply. The default is its last leaf."""
    (index,), (default, *regions) = op.operands, op.regions

    def choose(cases: Sequence[int], leaves: Sequence[Region]) -> Values:
        if len(leaves) == 1:
            return build.inline(leaves[0], ())
        half = len(leaves) // 2
        test = reduce(build.ori, [build.cmpi("eq", index, case) for case in cases[:half]])
        parts = (slice(half), slice(half, None))
        branches = [build.region((), partial(choose, cases[part], leaves[part])) for part in parts]
        return build.multiple(scf.IF, test, regions=tuple(branches))

    return choose(op.attr("cases"), [*regions, default])


def lower_forall(op: Op, build: Builder) -> Values:
    """The threads take turns, and pass the shared tensors on."""
    bounds = [[_index(build, entry) for entry in axis] for axis in scf.forall_bounds(op)]

    def nest(counters: Values, shared: Values) -> Values:
        if len(counters) == len(bounds):
            return build.inline(op.regions[0], (*counters, *shared))
        types = (Type(INDEX), *types_of(shared))
        body = build.region(types, lambda counter, *rest: nest((*counters, counter), rest))
        return build.multiple(scf.FOR, *bounds[len(counters)], *shared, regions=(body,))

    return nest((), op.operands[len(op.operands) - len(op.results) :])


_ARITHMETIC = (affine.APPLY, affine.MIN, affine.MAX)
_RULES: dict[OpKind, Callable[[Op, Builder], Value | Values]] = {
    affine.FOR: lower_affine_for,
    affine.IF: lower_affine_if,
    scf.INDEX_SWITCH: lower_switch,
    scf.FORALL: lower_forall,
    func.CALL: lambda op, build: build.inline(op.regions[0], op.operands),
    masks.CREATE_MASK: lower_masks.lower_create_mask,
    masks.CONSTANT_MASK: lower_masks.lower_constant_mask,
    masks.STEP: lambda op, build: build.constant(range(op.type.count), op.type),
    masks.MASK: lower_masks.lower_masked,
}


@lowering("lower-control", before=("outline",))
def lower_control(program: Program) -> Program:
    if not any(op.kind.structured for op in program.ops):
        return program
    rules = _RULES | dict.fromkeys(_ARITHMETIC, partial(lower_arithmetic, size_values(program)))
    return rewrite(
        program, lambda op, build: rules[op.kind](op, build) if op.kind in rules else None, rules
    )
