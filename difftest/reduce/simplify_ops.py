"""Reduction passes that put plainer ops and attributes in place of others."""

import numpy as np

from difftest.ir.case import Case
from difftest.ir.module import machine_width
from difftest.ir.ops import arith, tensor, tosa, vector
from difftest.ir.program import Op, Program, Value, attrs
from difftest.passes.lower_tosa import lower_tosa
from difftest.reduce.editing import Proposals, Specimen
from difftest.reduce.order import PLAIN_ATTRIBUTES, PLAIN_OPS, POSITIONS

_MOST_POSITIONS = 8


def lower_tosa_ops(specimen: Specimen) -> Proposals:
    lowered = lower_tosa.run(specimen.program)
    assert isinstance(lowered, Program)
    yield Specimen(Case(lowered, specimen.case.inputs)).edited(lowered.ops)


def end_in_a_cast(specimen: Specimen) -> Proposals:
    """The last op often only shows what is wrong with its operand, as an extension would."""
    for last in specimen.program.ops[-1:]:
        for operand in last.operands:
            bits = operand.type.bits
            if operand.type.element.kind == "int" and bits < 64:
                result = Value(last.result.id, operand.type.with_bits(machine_width(bits + 1)))
                for kind in (arith.EXTUI, arith.EXTSI):
                    ops = [*specimen.program.ops[:-1], Op(kind, (operand,), (result,))]
                    yield specimen.edited(ops, [result])


def replace_ops(specimen: Specimen) -> Proposals:
    for op in specimen.program.ops:
        for operand in op.operands if len(op.operands) > 1 else ():
            cast = arith.EXTUI if operand.type.bits < op.type.bits else arith.TRUNCI
            yield specimen.replacing(op, Op(cast, (operand,), op.results))
        for kind in PLAIN_OPS:
            if kind.family == op.kind.family != "move":
                yield specimen.replacing(op, Op(kind, op.operands, op.results))
            elif op.kind.family in ("compare", "extended") and kind.family == "binary":
                yield from _one_result(specimen, op, Op(kind, op.operands, op.results))
        if op.kind is vector.REDUCTION:
            yield specimen.replacing(op, op._replace(operands=op.operands[:1]))
        if op.kind is vector.SHUFFLE or op.kind is tensor.CONCAT:
            for source in op.operands:
                yield specimen.replacing(op, op._replace(operands=(source,) * len(op.operands)))


def _one_result(specimen: Specimen, old: Op, new: Op) -> Proposals:
    for result in new.results:
        yield specimen.replacing(old, new._replace(results=(result,)))


def unroll_reductions(specimen: Specimen) -> Proposals:
    """A reduction becomes its own op, on two of the lanes as new arguments."""
    ops = specimen.program.ops
    for at, op in enumerate(ops):
        if op.kind is vector.REDUCTION and op.operands[0].type.count > 1:
            lanes = (Value(-1, op.type), Value(-2, op.type))
            extracts = [
                Op(vector.EXTRACT, op.operands[:1], (lane,), attrs(position=(number,)))
                for number, lane in enumerate(lanes)
            ]
            combine = Op(vector.COMBINERS[op.attr("kind")], lanes, op.results)
            unrolled = Specimen(specimen.edited([*ops[:at], *extracts, combine, *ops[at + 1 :]]))
            yield unrolled.without([o for o in unrolled.program.ops if o.kind is vector.EXTRACT])


def simplify_attributes(specimen: Specimen) -> Proposals:
    for op in specimen.program.ops:
        for flag in op.flags:
            others = tuple(other for other in op.flags if other != flag)
            yield specimen.replacing(op, op.with_attrs(flags=others))
        for name, value in op.attrs:
            plain = (0, 1, -1) if op.kind is tosa.CLAMP else PLAIN_ATTRIBUTES.get(name, ())
            for choice in plain:
                yield specimen.replacing(op, op.with_attrs(**{name: choice}))
            if name in POSITIONS:
                singles = (slice(i, i + 1) for i in range(min(len(value), _MOST_POSITIONS)))
                for at in (slice(None), *singles):
                    entries = np.array(value, int)
                    entries[at] = np.minimum(entries[at], name == "strides")
                    yield specimen.replacing(op, op.with_attrs(**{name: tuple(entries.tolist())}))
