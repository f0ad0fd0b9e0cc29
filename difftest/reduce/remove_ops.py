"""Reduction passes that remove ops, and leave the others as they were."""

from difftest.reduce.editing import Proposals, Specimen, constant_for
from difftest.reduce.retype import made_static


def return_one_value(specimen: Specimen) -> Proposals:
    for value in specimen.program.values():
        yield specimen.edited(specimen.program.ops, [value])


def return_operands(specimen: Specimen) -> Proposals:
    """The last op may do no more than keep two values alive."""
    program = specimen.program
    for op in program.ops[-1:]:
        kept = [value for value in program.results if value not in op.results]
        made = [value for value in op.operands if value not in program.arguments]
        yield specimen.edited(program.ops, [*kept, *made])


def drop_a_result(specimen: Specimen) -> Proposals:
    results = specimen.program.results
    for dropped in results if len(results) > 1 else ():
        yield specimen.edited(
            specimen.program.ops, [r for r in results if r != dropped] or [dropped]
        )


def turn_ops_into_arguments(specimen: Specimen) -> Proposals:
    working = [op for op in specimen.program.ops if op.kind.family != "constant"]
    for kept in (1, 2, 3, len(working) // 2):
        yield specimen.without(working[:-kept])
    for op in reversed(specimen.program.ops):
        yield specimen.without([op])


def turn_ops_into_constants(specimen: Specimen) -> Proposals:
    for op in specimen.program.ops:
        if op.operands and len(op.results) == 1 and op.type.is_static:
            yield specimen.replacing(op, constant_for(op, specimen.samples[op.result].bits[0]))


def bypass_ops(specimen: Specimen) -> Proposals:
    """Use an operand, or any earlier value of its type, in place of an op's result."""
    values, constants = specimen.program.values(), specimen.program.constants()
    for op in reversed(specimen.program.ops):
        for result in op.results:
            alike = [value for value in values[: result.id] if value.type is result.type]
            if result in constants:
                alike = [value for value in alike if constants.get(value) == constants[result]]
            for value in sorted(alike, key=lambda value: value not in op.operands)[:3]:
                yield specimen.forwarding(result, value)


def fix_sizes(specimen: Specimen) -> Proposals:
    yield made_static(specimen)
