"""Reduction passes that remove loops, branches and calls, or what passes through them."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import count
from typing import TypeVar

from difftest.ir.affine import AffineMap
from difftest.ir.case import Case
from difftest.ir.ops import arith
from difftest.ir.ops.kind import types_of
from difftest.ir.ops.nests import nest_of
from difftest.ir.program import Op, Region, Value, attrs, captured
from difftest.reduce.editing import CaseEditor, Proposals, bounds_of, spliced

_Entry = TypeVar("_Entry")


def _paired(old: Sequence[Value], new: Sequence[Value]) -> dict[Value, Value]:
    """What an op passes on comes last, after any bounds, counters and conditions."""
    pairs = zip(reversed(old), reversed(new), strict=False)
    return {first: second for first, second in pairs if first.type is second.type}


def _carries(op: Op) -> bool:
    """Whether its last operands are where its results start from."""
    return op.kind.loops or op.kind.nest is not None


def lift_regions(editor: CaseEditor) -> Proposals:
    """The fault may be in a body, and need nothing of what is around it."""
    for body in editor.bodies():
        yield body.without([])


def skip_loops(editor: CaseEditor) -> Proposals:
    """A loop or a nest gives its start values."""
    for op in filter(_carries, editor.ops):
        yield editor.replacing(op, renamed=_paired(op.results, op.operands))


def inline_regions(editor: CaseEditor) -> Proposals:
    """One branch, a callee or one turn of a loop takes the op's place."""
    for op in editor.ops:
        for region in () if op.kind.nest or op.kind.generates else op.regions:
            renamed = _paired(region.arguments, op.operands[len(bounds_of(op)) :])
            yielded = [renamed.get(value, value) for value in region.results]
            yield editor.replacing(op, *region.ops, renamed=renamed | _paired(op.results, yielded))


def _with_bounds(editor: CaseEditor, op: Op, numbers: Mapping[int, int]) -> Case:
    """Each is a new constant, since the old one may have other uses."""
    operands, constants = list(op.operands), []
    for at, number in numbers.items():
        operands[at] = new = Value(-1 - at, operands[at].type)
        value = (number % (1 << new.type.bits),)
        constants.append(Op(arith.CONSTANT, (), (new,), attrs(value=value)))
    return editor.replacing(op, *constants, op._replace(operands=tuple(operands)))


def cut_trips(editor: CaseEditor) -> Proposals:
    """A loop's bounds become constants, and smaller ones."""
    for op in editor.ops:
        numbers = [int(editor.bits(bound).flat[0]) for bound in bounds_of(op)]
        if len(numbers) > 1:
            for span in (0, 1, 2, numbers[1] - numbers[0]):
                yield _with_bounds(editor, op, {0: 0, 1: span})
        for at, number in enumerate(numbers):
            for smaller in dict.fromkeys((0, 1, 2, 3, -1, number // 2, number - 1, number)):
                yield _with_bounds(editor, op, {at: smaller})


def run_idle_loops(editor: CaseEditor) -> Proposals:
    """A loop whose attributes give it no turn gets one."""
    for op in (op for op in editor.ops if op.kind.loops):
        lower, upper = op.attr("lower"), op.attr("upper")
        if isinstance(upper, AffineMap):
            ends = (upper._replace(results=(end,)) for end in (1, 2))
            yield from (editor.replacing(op, op.with_attrs(upper=end)) for end in ends)
        elif upper and None not in (*lower, *upper):
            longer = tuple(max(first + 1, last) for first, last in zip(lower, upper, strict=True))
            yield editor.replacing(op, op.with_attrs(upper=longer))


def pass_captured_values(editor: CaseEditor) -> Proposals:
    """A branch whose regions take its operands gets what they use from outside in that way."""
    for op in (op for op in editor.ops if op.kind.branches):
        outside = list(dict.fromkeys(value for each in op.regions for value in captured(each)))
        ids, regions = count(-1, -1), []
        for region in op.regions:
            own = {value: Value(next(ids), value.type) for value in outside}
            rename = partial(lambda names, value: names.get(value, value), own)
            ops = spliced(region.ops, lambda _: None, rename)
            results = tuple(map(rename, region.results))
            regions.append(Region((*region.arguments, *own.values()), ops, results))
        closed = op._replace(operands=(*op.operands, *outside))
        yield editor.replacing(op, closed.with_attrs(regions=tuple(regions)))


def _less(entries: Sequence[_Entry], back: int) -> tuple[_Entry, ...]:
    """Without the entry that is `back` from the end, if there is one."""
    return tuple(entry for at, entry in enumerate(entries) if at != len(entries) - back)


def _without_result(op: Op, back: int) -> Op:
    def shorter(region: Region) -> Region:
        yields_them = types_of(region.results[-len(op.results) :]) == types_of(op.results)
        return region._replace(results=_less(region.results, back * yields_them))

    regions = tuple(map(shorter, op.regions))
    return op._replace(results=_less(op.results, back)).with_attrs(regions=regions)


def _without_operand(op: Op, back: int) -> Op:
    regions = tuple(r._replace(arguments=_less(r.arguments, back)) for r in op.regions)
    maps = {"indexing_maps": _less(nest_of(op).maps, back)} if op.attr("indexing_maps") else {}
    return op._replace(operands=_less(op.operands, back)).with_attrs(regions=regions, **maps)


def drop_carried_values(editor: CaseEditor) -> Proposals:
    """One result of an op with regions goes, or one operand that they take, or the pair."""
    for op in editor.ops:
        taken = max((len(region.arguments) for region in op.regions), default=0)
        for back in range(1, len(op.results) + 1) if op.regions and not _carries(op) else ():
            yield editor.replacing(op, _without_result(op, back))
        for back in range(1, min(taken, len(op.operands)) + 1):
            start, shorter = op.operands[-back], _without_operand(op, back)
            lost = [r.arguments[-back] for r in op.regions if len(r.arguments) >= back]
            if _carries(op) and back <= len(op.results):
                shorter, lost = _without_result(shorter, back), [*lost, op.results[-back]]
            renamed = {value: start for value in lost if value.type is start.type}
            yield editor.replacing(op, shorter, renamed=renamed)


def drop_cases(editor: CaseEditor) -> Proposals:
    for op in editor.ops:
        cases = op.attr("cases") if op.kind.branches else None
        for back in range(1, len(cases or ()) + 1):
            fewer = op.with_attrs(
                cases=_less(op.attr("cases"), back), regions=_less(op.regions, back)
            )
            yield editor.replacing(op, fewer)
