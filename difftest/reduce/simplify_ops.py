"""Reduction passes that put simpler ops and attributes in place of others."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from difftest.ir.affine import AffineMap, Input, Term, renumbered
from difftest.ir.case import Case
from difftest.ir.module import machine_width
from difftest.ir.ops import arith, memref, vector
from difftest.ir.ops.affine import input_count
from difftest.ir.ops.linalg_named import usual_attributes
from difftest.ir.program import Op, Program, Value, attrs
from difftest.passes.lower import Lowering, PassError
from difftest.passes.lower_control import lower_control
from difftest.passes.lower_linalg import lower_linalg
from difftest.passes.lower_tosa import lower_tosa
from difftest.passes.rewrite import Pass, UnsupportedError
from difftest.reduce.editing import CaseEditor, Proposals
from difftest.reduce.order import PLAIN_ATTRIBUTES, PLAIN_OPS, POSITIONS
from difftest.reduce.retype import retyped

_MOST_POSITIONS = 8
_MOST_CHOICES = 8
_TO_CORE = (lower_control, lower_tosa, lower_linalg)


def lowered(editor: CaseEditor, passes: Sequence[Pass] = _TO_CORE) -> Case | None:
    """None if the passes refuse it."""
    try:
        program = Lowering(editor.program).through(passes)
    except (PassError, UnsupportedError):
        return None
    assert isinstance(program, Program)
    return CaseEditor(Case(program, editor.case.inputs)).without([])


def take_lowerings(editor: CaseEditor) -> Proposals:
    for step in _TO_CORE:
        yield lowered(editor, [step])


def end_in_a_cast(editor: CaseEditor) -> Proposals:
    """The last op often only shows what is wrong with its operand, as an extension would."""
    for last in editor.program.ops[-1:]:
        for operand in last.operands if last.results and not last.regions else ():
            bits = operand.type.bits
            if operand.type.element.kind == "int" and bits < 64:
                result = Value(last.result.id, operand.type.with_bits(machine_width(bits + 1)))
                for kind in (arith.EXTUI, arith.EXTSI):
                    ops = [*editor.program.ops[:-1], Op(kind, (operand,), (result,))]
                    yield editor.edited(ops, [result])


def replace_ops(editor: CaseEditor) -> Proposals:
    for op in editor.ops:
        for operand in op.operands if len(op.operands) > 1 and op.results else ():
            cast = arith.EXTUI if operand.type.bits < op.type.bits else arith.TRUNCI
            yield editor.replacing(op, Op(cast, (operand,), op.results))
        if op.kind.elementwise and not op.kind.broadcasts:
            yield from _with_simpler_kind(editor, op)
        if op.kind.joins and op.kind.structured:
            for fewer in (op.operands[1:], op.operands[:-1]):
                yield retyped(editor, edit=(op, op._replace(operands=fewer))) if fewer else None
        if op.kind.transfers:
            # Its mask comes last, if it has one.
            yield editor.replacing(op, op._replace(operands=op.operands[:-1]))
        if op.kind.reduces:
            yield editor.replacing(op, op._replace(operands=op.operands[: op.kind.arity]))
        if op.kind.moves and not (op.kind.extracts or op.kind.inserts or op.kind.repeats):
            for source in op.operands if len(op.operands) > 1 else ():
                yield editor.replacing(op, op._replace(operands=(source,) * len(op.operands)))


def simplify_buffers(editor: CaseEditor) -> Proposals:
    """A view, or a buffer of any kind, becomes a plain new buffer."""
    for op in editor.ops:
        if op.kind.views or op.kind.allocates:
            plain = op.type.with_shape(editor.bits(op.result).shape[1:])
            new = Op(memref.ALLOC, (), op.results)
            yield retyped(editor, chosen={op.result: plain}, edit=(op, new))


def _with_simpler_kind(editor: CaseEditor, op: Op) -> Proposals:
    """An op of two results may also give way to one that makes either of them."""
    for kind in PLAIN_OPS:
        if not kind.elementwise or (kind.arity, kind.casts) != (op.kind.arity, op.kind.casts):
            continue
        if kind.results == op.kind.results:
            yield editor.replacing(op, Op(kind, op.operands, op.results))
        elif kind.results == 1:
            for result in op.results:
                yield editor.replacing(op, Op(kind, op.operands, (result,)))


def unroll_reductions(editor: CaseEditor) -> Proposals:
    """A reduction becomes its own op, on two of the lanes as new arguments."""
    ops = editor.program.ops
    for at, op in enumerate(ops):
        if op.kind.reduces and op.operands[0].type.count > 1:
            lanes = (Value(-1, op.type), Value(-2, op.type))
            extracts = [
                Op(vector.EXTRACT, op.operands[:1], (lane,), attrs(position=(number,)))
                for number, lane in enumerate(lanes)
            ]
            combine = Op(op.kind.reduces(op), lanes, op.results)
            unrolled = CaseEditor(editor.edited([*ops[:at], *extracts, combine, *ops[at + 1 :]]))
            yield unrolled.without([o for o in unrolled.program.ops if o.kind is vector.EXTRACT])


def _lighter(value: Any) -> Iterator[Any]:
    """An attribute with one of its numbers smaller, or one of its terms gone."""
    if isinstance(value, AffineMap):
        results = value.results
        fewer = [(*results[:at], *results[at + 1 :]) for at in range(len(results))]
        yield from (value._replace(results=each) for each in (*fewer, *_lighter(results)))
    elif isinstance(value, Term):
        yield from (value.left, value.right)
        yield from (value._replace(left=left) for left in _lighter(value.left))
        # A divisor must stay positive.
        yield from (value._replace(right=right) for right in _lighter(value.right) if right)
    elif isinstance(value, tuple) and not isinstance(value, Input):
        for at, entry in enumerate(value):
            yield from ((*value[:at], lighter, *value[at + 1 :]) for lighter in _lighter(entry))
    elif isinstance(value, int) and value:
        numbers = (0, 1, 2, 3, 4, value // 2, value - 1)
        yield from (type(value)(number) for number in numbers if abs(number) < abs(value))


def drop_map_inputs(editor: CaseEditor) -> Proposals:
    """An operand of an affine op goes, and its map reads 0 there."""
    for op in editor.ops:
        map_ = op.attr("map")
        count = input_count(map_) if map_ else 0
        for gone in range(count):
            places = {old: old - (old > gone) for old in range(count) if old != gone}
            results = tuple(renumbered(result, places) for result in map_.results)
            dimensions = map_.dimensions - (gone < map_.dimensions)
            at = len(op.operands) - count + gone
            fewer = op._replace(operands=(*op.operands[:at], *op.operands[at + 1 :]))
            smaller = AffineMap(dimensions, results, count - 1 - dimensions)
            yield editor.replacing(op, fewer.with_attrs(map=smaller))


def simplify_attributes(editor: CaseEditor) -> Proposals:
    for op in editor.ops:
        for flag in op.flags:
            others = tuple(other for other in op.flags if other != flag)
            yield editor.replacing(op, op.with_attrs(flags=others))
        if maps := usual_attributes(op.kind).get("indexing_maps"):
            yield editor.replacing(op, op.with_attrs(indexing_maps=maps))
        if op.kind.choices:
            for named in islice(op.kind.choices(op.operands[0].type), _MOST_CHOICES):
                yield editor.replacing(op, op.with_attrs(**named))
            continue
        for name, value in op.attrs:
            plain = (
                (0, 1, -1) if name in op.kind.attribute_types else PLAIN_ATTRIBUTES.get(name, ())
            )
            for choice in plain:
                yield editor.replacing(op, op.with_attrs(**{name: choice}))
            if op.kind.structured and name != "regions":
                # The result's shape may follow from it, as from a stride.
                for lighter in dict.fromkeys(_lighter(value)):
                    yield retyped(editor, edit=(op, op.with_attrs(**{name: lighter})))
            elif name in POSITIONS:
                singles = (slice(i, i + 1) for i in range(min(len(value), _MOST_POSITIONS)))
                for at in (slice(None), *singles):
                    entries = np.array(value, int)
                    entries[at] = np.minimum(entries[at], name == "strides")
                    yield editor.replacing(op, op.with_attrs(**{name: tuple(entries.tolist())}))
