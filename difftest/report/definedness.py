"""Says why a program is defined on the inputs of a failure, op by op."""

from collections.abc import Iterator, Mapping

from difftest.ir.case import as_signed
from difftest.ir.ops.transfers import parts_of
from difftest.ir.program import Op, Value, walk
from difftest.reduce.editing import bounds_of
from difftest.reduce.trips import constant_ranges, is_empty
from difftest.reference.evaluate import evaluate
from difftest.reference.values import Sample
from difftest.triage.reduce import Failure

_MOST_NUMBERS = 4
_LEAST_BY_MINUS_ONE = "Its documentation does not exclude the minimum signed value with -1."
_EVALUATED = (
    "An interpreter that tracks poison, bounds and unwritten memory gave the expected values."
)
_ACCESSES = "Every access is within bounds, and each element is written before a result uses it."
_FLAGS = {
    "nsw": "the result fits as a signed number",
    "nuw": "the result fits as an unsigned number",
    "nneg": "the operand is not negative",
    "exact": "no bits are lost",
}


def _numbers(value: Value, samples: Mapping[Value, Sample], signed: bool) -> str:
    numbers = samples[value].bits.ravel().tolist()
    distinct = sorted({as_signed(n, value.type.bits) if signed else n for n in numbers})
    if len(distinct) > _MOST_NUMBERS:
        return f"{distinct[0]} to {distinct[-1]}"
    return " or ".join(map(str, distinct))


def _reasons(op: Op, samples: Mapping[Value, Sample], source: str) -> Iterator[str]:
    kind = op.kind
    name = f"`{kind.name}`" if kind.name in source else "its op"
    if kind.shifts:
        amounts = _numbers(op.operands[1], samples, signed=False)
        yield f"{name} shifts by {amounts}, which is below the width of {op.type.bits} bits."
    if kind.divides:
        divisors = _numbers(op.operands[1], samples, kind.signed)
        yield f"The divisor of {name} is {divisors}, and never zero."
        if kind.signed:
            left, right = (samples[operand].bits for operand in op.operands)
            meets = ((left == 1 << op.type.bits - 1) & (right == (1 << op.type.bits) - 1)).any()
            yield (
                _LEAST_BY_MINUS_ONE if meets else "The minimum signed value is never divided by -1."
            )
    for flag in op.flags:
        signed = flag in ("nsw", "nneg")
        given = " and ".join(_numbers(operand, samples, signed) for operand in op.operands)
        result = _numbers(op.results[0], samples, signed)
        yield f"{name} takes {given} and gives {result}, so its `{flag}` holds: {_FLAGS[flag]}."
    if kind.must_fit:
        yield f"The exact result of {name} fits in i32."
    if kind.looks_up:
        yield f"{name} reads only entries that its table has, and their slopes are in range."
    if kind.uninitialised:
        yield f"No element of {name} reaches a result without being written."
    if kind.extracts or kind.inserts:
        yield "Every slice and index is within bounds."
    if kind.transfers:
        does = "is not written" if op.operands[0].type.container == "vector" else "is the padding"
        if parts_of(op).mask is not None:
            yield f"A lane of {name} that is masked off {does}."
        elif not all(op.attr("in_bounds")):
            yield f"{name} is not marked `in_bounds`, so a lane that is out of bounds {does}."
    if kind.elementwise and kind.arity > 1 and not op.type.is_static:
        yield f"The dynamic sizes of the operands of {name} agree."


def _empty_ranges(op: Op, samples: Mapping[Value, Sample]) -> Iterator[str]:
    numbers = {x: (int(samples[x].bits.flat[0]),) for x in bounds_of(op) if x in samples}
    for lower, upper, _ in constant_ranges(op, numbers):
        if is_empty(lower, upper):
            yield f"`{op.kind.name}` goes from {lower} to {upper}, so its body must not run."


def _is_plain(op: Op) -> bool:
    """Whether `_reasons` knows all that could make it undefined."""
    kind = op.kind
    # Run-time sizes must fit one another.
    is_static = all(value.type.is_static for value in op.operands)
    rearranges = (kind.moves or kind.reshapes or kind.regroups_bits) and is_static
    return bool(kind.constant or kind.elementwise or kind.reduces or kind.looks_up or rearranges)


def why_defined(failure: Failure, source: str) -> Iterator[str]:
    """`source` is the program as the compiler gets it, which may spell an op otherwise."""
    case, verdict = failure.case, failure.verdict
    (group,) = case.only(*verdict.where or (0, 0)).inputs
    samples = evaluate(case.program, group).samples
    ops = list(walk(case.program.ops))
    # The values inside a region differ from one run of it to the next.
    known = [op for op in ops if all(value in samples for value in (*op.operands, *op.results))]
    reasons = dict.fromkeys(said for op in known for said in _reasons(op, samples, source))
    reasons |= dict.fromkeys(said for op in ops for said in _empty_ranges(op, samples))
    if any(op.kind.reads_memory or op.kind.writes_memory for op in ops):
        reasons[_ACCESSES] = None
    is_plain = known == ops and all(map(_is_plain, ops))
    if is_plain and not reasons:
        yield "None of its ops has undefined behaviour or gives poison, whatever the arguments."
        return
    yield "On these arguments nothing is undefined, and no result is poison."
    yield from (said[0].upper() + said[1:] for said in reasons)
    if not is_plain:
        yield _EVALUATED
