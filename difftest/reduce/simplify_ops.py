"""Reduction passes that put simpler ops and attributes in place of others."""

from itertools import islice

import numpy as np

from difftest.ir.case import Case
from difftest.ir.module import machine_width
from difftest.ir.ops import arith, vector
from difftest.ir.program import Op, Program, Value, attrs
from difftest.passes.lower_tosa import lower_tosa
from difftest.reduce.editing import CaseEditor, Proposals
from difftest.reduce.order import PLAIN_ATTRIBUTES, PLAIN_OPS, POSITIONS

_MOST_POSITIONS = 8
_MOST_CHOICES = 8


def lower_tosa_ops(editor: CaseEditor) -> Proposals:
    lowered = lower_tosa.run(editor.program)
    assert isinstance(lowered, Program)
    yield CaseEditor(Case(lowered, editor.case.inputs)).edited(lowered.ops)


def end_in_a_cast(editor: CaseEditor) -> Proposals:
    """The last op often only shows what is wrong with its operand, as an extension would."""
    for last in editor.program.ops[-1:]:
        for operand in last.operands:
            bits = operand.type.bits
            if operand.type.element.kind == "int" and bits < 64:
                result = Value(last.result.id, operand.type.with_bits(machine_width(bits + 1)))
                for kind in (arith.EXTUI, arith.EXTSI):
                    ops = [*editor.program.ops[:-1], Op(kind, (operand,), (result,))]
                    yield editor.edited(ops, [result])


def replace_ops(editor: CaseEditor) -> Proposals:
    for op in editor.program.ops:
        for operand in op.operands if len(op.operands) > 1 else ():
            cast = arith.EXTUI if operand.type.bits < op.type.bits else arith.TRUNCI
            yield editor.replacing(op, Op(cast, (operand,), op.results))
        if op.kind.elementwise and not op.kind.broadcasts:
            yield from _with_simpler_kind(editor, op)
        if op.kind.reduces:
            yield editor.replacing(op, op._replace(operands=op.operands[: op.kind.arity]))
        if op.kind.moves and not (op.kind.extracts or op.kind.inserts or op.kind.repeats):
            for source in op.operands if len(op.operands) > 1 else ():
                yield editor.replacing(op, op._replace(operands=(source,) * len(op.operands)))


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


def simplify_attributes(editor: CaseEditor) -> Proposals:
    for op in editor.program.ops:
        for flag in op.flags:
            others = tuple(other for other in op.flags if other != flag)
            yield editor.replacing(op, op.with_attrs(flags=others))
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
            if name in POSITIONS:
                singles = (slice(i, i + 1) for i in range(min(len(value), _MOST_POSITIONS)))
                for at in (slice(None), *singles):
                    entries = np.array(value, int)
                    entries[at] = np.minimum(entries[at], name == "strides")
                    yield editor.replacing(op, op.with_attrs(**{name: tuple(entries.tolist())}))
