"""The near variants of a failing case, among which the control is sought."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from difftest.ir.builder import Builder
from difftest.ir.edit import assemble
from difftest.ir.ops import tensor
from difftest.ir.program import Op, Program, Value
from difftest.ir.types import DYNAMIC, Type
from difftest.passes.lower import Lowering, PassError
from difftest.passes.lower_control import lower_control
from difftest.passes.lower_linalg import lower_linalg
from difftest.passes.lower_tosa import lower_tosa
from difftest.passes.rewrite import UnsupportedError, rewrite
from difftest_backends.iree.config import Config
from difftest_backends.iree.flags import FLAGS
from difftest_backends.iree.support import reasons

_CHANGES = {
    "storage": "without the `packed_storage` encoding",
    "ints": "if the target's 8-bit and 16-bit integers are {ints}",
    "fusion": "with a barrier after each op",
    "cpu": "on a generic CPU",
    "variant": "on the `{variant}` backend",
    "elementwise": "with its elementwise ops inside `linalg.generic`",
}
"""Words for each change of `Config.nearby`."""
_LOWERINGS = {
    "when it is written with `scf.if` and `scf.for`": (lower_control,),
    "when it is written with `linalg.generic`": (lower_control, lower_tosa, lower_linalg),
}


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


def _insert_as_slice(op: Op, build: Builder) -> Value | None:
    if op.kind is not tensor.INSERT:
        return None
    element, into, *indices = op.operands
    ones = (1,) * len(indices)
    piece = build.op(tensor.FROM_ELEMENTS, element, to=into.type.with_shape(ones))
    at = (DYNAMIC,) * len(indices)
    return build.op(
        tensor.INSERT_SLICE, piece, into, *indices, offsets=at, sizes=ones, strides=ones
    )


def _respelt(program: Program) -> Iterator[tuple[str, Program]]:
    """Programs that mean the same in other ops."""
    yield "with its sub-byte elements passed and moved as i8", in_bytes(program)
    yield (
        "with `tensor.insert_slice` in place of `tensor.insert`",
        rewrite(program, _insert_as_slice),
    )
    for shows, passes in _LOWERINGS.items():
        with suppress(PassError, UnsupportedError):
            lowered = Lowering(program).through(passes)
            assert isinstance(lowered, Program)
            yield shows, lowered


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
    seen = [config.function(program)]
    for shows, other in _respelt(program):
        if not any(reasons(config.variant, other)) and config.function(other) not in seen:
            seen.append(config.function(other))
            yield Near(shows, [whole(other)], config)
