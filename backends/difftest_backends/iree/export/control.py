"""The near variants of a failing case, among which the control is sought."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from difftest.ir.builder import Builder
from difftest.ir.edit import assemble
from difftest.ir.program import Program, Value
from difftest.ir.types import Type
from difftest_backends.iree.config import Config
from difftest_backends.iree.flags import FLAGS

_CHANGES = {
    "storage": "without the `packed_storage` encoding",
    "ints": "if the target's 8-bit and 16-bit integers are {ints}",
    "fusion": "with a barrier after each op",
    "cpu": "on a generic CPU",
    "variant": "on the {variant} backend",
    "elementwise": "with its elementwise ops inside linalg.generic",
}
"""Words for each change of `Config.nearby`."""


class Part(NamedTuple):
    """A program that takes the case's inputs."""

    program: Program
    results: Sequence[int]
    """Which of the case's results it gives."""


class Near(NamedTuple):
    shows: str
    parts: Sequence[Part]
    """Between them they give every result."""
    config: Config


def whole(program: Program) -> Part:
    return Part(program, range(len(program.results)))


def _in_a_byte(type_: Type) -> Type:
    return type_.with_bits(8) if type_.bits < 8 else type_


def in_bytes(program: Program) -> Program:
    """Sub-byte elements enter, move and leave zero-extended to i8. Arithmetic keeps its width."""
    build = Builder(_in_a_byte(argument.type) for argument in program.arguments)
    narrow: dict[Value, Value] = {}
    wide: dict[Value, Value] = {}

    def define(values: Sequence[Value], made: Sequence[Value]) -> None:
        for old, new in zip(values, made, strict=True):
            narrow[old] = build.resize(new, old.type.bits)
            wide[old] = build.resize(new, _in_a_byte(old.type).bits)

    define(program.arguments, build.arguments)
    for op in program.ops:
        moves = op.kind.moves or op.kind.reshapes
        operands = tuple((wide if moves else narrow)[operand] for operand in op.operands)
        types = [_in_a_byte(value.type) if moves else value.type for value in op.results]
        define(op.results, build.append(op.kind, operands, types, op.attrs))
    return assemble(build.arguments, build.ops, [wide[result] for result in program.results])


def candidates(program: Program, config: Config) -> Iterator[Near]:
    """Each differs in one respect."""
    for change in config.nearby(program):
        (name,) = change
        shows = _CHANGES.get(name) or f"without `{FLAGS[name].spell(dict(config.tuning)[name])}`"
        yield Near(shows.format(**change), [whole(program)], config.updated(change))
    if program.results[1:]:
        alone = (assemble(program.arguments, program.ops, [one]) for one in program.results)
        parts = [Part(each, [number]) for number, each in enumerate(alone)]
        yield Near("with each result from a function of its own", parts, config)
    if (widened := in_bytes(program)) != program:
        yield Near("with its sub-byte elements passed and moved as i8", [whole(widened)], config)
