"""Rewrites a program as a function on tensors, which is what IREE takes.

Scalars and vectors become tensors. Only sizes, offsets and what controls a loop or a branch stay
scalars, on the host. The bodies of linalg ops and their like are on scalars, and stay as written.
"""

from collections.abc import Callable, Sequence
from copy import copy
from typing import NamedTuple

from difftest.ir.builder import Builder
from difftest.ir.ops import arith, tensor, vector
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Program, Region, Value, captured, walk
from difftest.ir.sizes import SIZE_ARITHMETIC
from difftest.ir.types import DYNAMIC, I64, INDEX, scalar
from difftest.passes.rewrite import rewrite
from difftest_backends.iree import packing, vectors
from difftest_backends.iree.abi import Port, as_tensor
from difftest_backends.iree.writer import Position, Writer, commas, is_elementwise


class Function(NamedTuple):
    definition: str
    """Everything after the function's name."""
    arguments: tuple[Port, ...]
    results: tuple[Port, ...]

    def text(self, name: str = "main") -> str:
        return f"func.func @{name}{self.definition}"


class _Translation:
    """Each of the program's values takes a form when an op first needs it in that form."""

    def __init__(self, program: Program, write: Writer, packs: bool, in_linalg: bool) -> None:
        self.write, self._packs, self._in_linalg = write, packs, in_linalg
        self.tensors: dict[Value, Value] = {}
        self._packed: dict[Value, Value] = {}
        self._numbers: dict[Value, Value] = {}
        self._indices: dict[Value, Value] = {}
        self._scalars: dict[Value, Value] = {}
        self._constants = {op.result: op for op in walk(program.ops) if op.kind.constant}

    def tensor(self, value: Value) -> Value:
        if value not in self.tensors:
            type_ = as_tensor(value.type)
            if value in self._constants:
                (self.tensors[value],) = self.write.copy(self._constants[value], (), [type_])
            elif value in self._packed:
                self.tensors[value] = packing.unpack(self.write, self._packed[value])
            else:
                element = self._scalars.get(value) or self.number(value)
                text = f"tensor.from_elements {self.write.name(element)} : {type_}"
                self.tensors[value] = self.write.define(type_, text)
        return self.tensors[value]

    def _dense(self, value: Value) -> Value:
        """A tensor, packed if its type can be."""
        if not packing.can_pack(value.type):
            return self.tensor(value)
        if value not in self._packed:
            self._packed[value] = packing.pack(self.write, self.tensor(value))
        return self._packed[value]

    def number(self, value: Value) -> Value:
        """An `index` of the program as an i64 on the host."""
        if value not in self._numbers:
            if value in self._constants:
                (made,) = self.write.copy(self._constants[value], (), [scalar(I64)])
            elif value in self._indices:
                made = self.write.op(arith.INDEX_CAST, self._indices[value], to=scalar(I64))
            else:
                made = self.write.op(tensor.EXTRACT, self.tensors[value])
            self._numbers[value] = made
        return self._numbers[value]

    def index(self, value: Value) -> Value:
        if value not in self._indices:
            if value in self._constants:
                (made,) = self.write.copy(self._constants[value], (), [value.type])
            else:
                made = self.write.op(arith.INDEX_CAST, self.number(value), to=value.type)
            self._indices[value] = made
        return self._indices[value]

    def as_written(self, value: Value) -> Value:
        """A tensor as it is, and a scalar on the host."""
        if not value.type.is_scalar:
            return self.tensor(value)
        if value.type.element == INDEX:
            return self.index(value)
        if value not in self._scalars:
            if value in self._constants:
                (made,) = self.write.copy(self._constants[value], (), [value.type])
            else:
                made = self.write.op(tensor.EXTRACT, self.tensor(value))
            self._scalars[value] = made
        return self._scalars[value]

    def _bind(self, value: Value, made: Value) -> None:
        if not made.type.is_scalar:
            self.tensors[value] = made
        else:
            (self._indices if made.type.element == INDEX else self._scalars)[value] = made

    def _host_region(self, region: Region, counters: int, conditions: int) -> Region:
        """So many of its first arguments and results stay scalars."""
        inner = copy(self)
        # What a value becomes in the region is not visible after it.
        vars(inner).update({k: dict(v) for k, v in vars(self).items() if isinstance(v, dict)})

        def fill(*arguments: Value) -> list[Value]:
            for value, made in zip(region.arguments, arguments, strict=True):
                inner._bind(value, made)
            for op in region.ops:
                inner.add(op)
            tested, carried = region.results[:conditions], region.results[conditions:]
            return [*map(inner.as_written, tested), *map(inner.tensor, carried)]

        types = [value.type for value in region.arguments]
        return self.write.region([*types[:counters], *map(as_tensor, types[counters:])], fill)

    def _control(self, op: Op) -> Sequence[Value]:
        """A loop or a branch runs on the host, and carries tensors."""
        first = op.regions[0]
        tests = op.kind.loops and len(op.regions) == 2
        counters = op.kind.loops and not tests
        controls = len(op.operands) - len(first.arguments) + counters
        operands = [
            *map(self.as_written, op.operands[:controls]),
            *map(self.tensor, op.operands[controls:]),
        ]
        # An affine op takes as a symbol only what is defined outside every loop.
        for value in (value for region in op.regions for value in captured(region)):
            if value.type is scalar(INDEX) and value not in self._constants:
                self.index(value)
        regions = tuple(
            self._host_region(region, counters, tests and region is first) for region in op.regions
        )
        types = [as_tensor(value.type) for value in op.results]
        return self.write.copy(op.with_attrs(regions=regions), operands, types)

    def _structured(self, op: Op) -> Sequence[Value]:
        operands = [*map(self.as_written, op.operands)]
        if op.kind.regions:
            outer = {v: self.as_written(v) for region in op.regions for v in captured(region)}
            op = op.with_attrs(regions=tuple(self.write.verbatim(r, outer) for r in op.regions))
        return self.write.copy(op, operands, [value.type for value in op.results])

    def add(self, op: Op) -> None:
        if op.kind.constant:
            return
        if op.kind.structured and op.kind.dialect != "vector":
            is_control = op.kind.loops or op.kind.branches
            made = self._control(op) if is_control else self._structured(op)
            for value, result in zip(op.results, made, strict=True):
                self._bind(value, result)
        elif op.kind.reads_size:
            operands = self.tensor(op.operands[0]), self.index(op.operands[1])
            (self._indices[op.result],) = self.write.copy(op, operands, [op.type])
        elif op.kind in SIZE_ARITHMETIC and op.type is scalar(INDEX):
            numbers = map(self.number, op.operands)
            (self._numbers[op.result],) = self.write.copy(op, [*numbers], [scalar(I64)])
        elif self._packs and packing.takes(op):
            result = packing.apply(self.write, op, [*map(self._dense, op.operands)])
            (self._packed if packing.can_pack(op.type) else self.tensors)[op.result] = result
        elif self._in_linalg and is_elementwise(op):
            tensors = [*map(self.tensor, op.operands)]
            into = self.write.empty(as_tensor(op.type), self.write.dynamic_sizes(tensors[0]))
            self.tensors[op.result] = self.write.elementwise(op, tensors, into)
        else:
            self.tensors.update(zip(op.results, self._on_tensors(op), strict=True))

    def _on_tensors(self, op: Op) -> Sequence[Value]:
        if op.kind in _RULES:
            return _RULES[op.kind](self, op)
        if op.kind.dialect != "vector":
            return self._same_op(op)
        if op.kind.reshapes:
            return [self.write.reshape(self.tensor(op.operands[0]), op.type.shape)]
        rule = vectors.RULES.get(op.kind, vectors.gather)
        return rule(self.write, op, [*map(self.tensor, op.operands)])

    def _same_op(self, op: Op) -> Sequence[Value]:
        """The tensor ops take scalars only as sizes and offsets."""
        takes_indices = op.kind.dialect == "tensor"
        operands = [
            self.index(value) if takes_indices and value.type.is_scalar else self.tensor(value)
            for value in op.operands
        ]
        return self.write.copy(op, operands, [as_tensor(value.type) for value in op.results])

    def _index_cast(self, op: Op) -> Sequence[Value]:
        return [self.write.resize(self.tensor(op.operands[0]), op.type.bits, signed=op.kind.signed)]

    def _select(self, op: Op) -> Sequence[Value]:
        condition, if_true, if_false = map(self.tensor, op.operands)
        if condition.type.rank < op.type.rank:
            into = self.write.empty(if_true.type.with_bits(1), self.write.dynamic_sizes(if_true))
            condition = self.write.generic([(condition, ())], into)
        return [self.write.op(arith.SELECT, condition, if_true, if_false)]

    def _splat(self, op: Op) -> Sequence[Value]:
        element = self.tensor(op.operands[0])
        into = self.write.empty(as_tensor(op.type), [*map(self.index, op.operands[1:])])
        return [self.write.generic([(element, ())], into)]

    def _extract_element(self, op: Op) -> Sequence[Value]:
        source, offsets = self.tensor(op.operands[0]), [*map(self.index, op.operands[1:])]
        if not offsets:
            return [source]
        return [self.write.slice([source], offsets, (1,) * len(offsets), as_tensor(op.type))]

    def _access_part(self, op: Op) -> Sequence[Value]:
        """`vector.extract` and `vector.insert`."""
        operands = [*map(self.tensor, op.operands[: op.kind.arity])]
        shape, indices = operands[-1].type.shape, iter(op.operands[op.kind.arity :])
        offsets: list[Position] = [
            self._inside(next(indices), extent) if at == DYNAMIC else at
            for at, extent in zip(op.attr("position"), shape, strict=False)
        ]
        if not offsets:
            return operands[:1]
        sizes = (1,) * len(offsets) + shape[len(offsets) :]
        return [self.write.slice(operands, offsets, sizes, as_tensor(op.type))]

    def _inside(self, position: Value, extent: int) -> Value:
        """Past the end a vector op only gives poison, where a slice would be undefined."""
        last = self.write.constant(extent - 1, position.type)
        return self.write.op(arith.MINUI, self.index(position), last)


_RULES: dict[OpKind, Callable[[_Translation, Op], Sequence[Value]]] = {
    arith.INDEX_CAST: _Translation._index_cast,
    arith.INDEX_CASTUI: _Translation._index_cast,
    arith.SELECT: _Translation._select,
    tensor.SPLAT: _Translation._splat,
    tensor.EXTRACT: _Translation._extract_element,
    vector.EXTRACT: _Translation._access_part,
    vector.INSERT: _Translation._access_part,
}


def _inline_call(op: Op, build: Builder) -> Sequence[Value] | None:
    return build.inline(op.regions[0], op.operands) if op.kind.isolated else None


def without_calls(program: Program) -> Program:
    """A callee's scalars would be tensors for one caller and scalars for another."""
    calls = any(op.kind.isolated for op in walk(program.ops))
    return rewrite(program, _inline_call) if calls else program


def uses_tosa(program: Program) -> bool:
    return any(op.kind.dialect == "tosa" for op in walk(program.ops))


def _across_port(write: Writer, value: Value, bits: int, in_tosa: bool) -> Value:
    """IREE's TOSA importer turns each i48 into i64, which would leave a cast from i64 to i64.

    So there the value crosses in two parts, by casts that are right before and after that change.
    """
    if not in_tosa or {value.type.bits, bits} != {48, 64}:
        return write.resize(value, bits)
    low = write.resize(write.resize(value, 32), bits)
    high = write.resize(write.op(arith.SHRUI, value, write.splat(32, value)), 16)
    high = write.resize(high, bits, signed=bits == 48)
    return write.op(arith.ORI, low, write.op(arith.SHLI, high, write.splat(32, high)))


def to_function(
    program: Program,
    *,
    packed: bool = False,
    fused: bool = True,
    in_linalg: bool = False,
    bare: bool = False,
) -> Function:
    """With `packed`, i1 tensors hold a bit an element wherever `packing` takes the op.

    Unless `fused`, a barrier follows each op. With `in_linalg`, elementwise ops act on scalars
    inside `linalg.generic`. With `bare`, odd widths stay in the signature, so the function can be
    compiled but not called.
    """
    program = without_calls(program)
    port_of = Port.bare if bare else Port.of
    arguments = tuple(port_of(value.type) for value in program.arguments)
    results = tuple(port_of(value.type) for value in program.results)
    write = Writer([port.type for port in arguments])
    translation = _Translation(program, write, packed, in_linalg)
    tosa = uses_tosa(program)
    for value, given in zip(program.arguments, write.arguments, strict=True):
        translation.tensors[value] = _across_port(write, given, value.type.bits, tosa)
    for op in program.ops:
        translation.add(op)
        for result in op.results:
            if not fused and result in translation.tensors and result not in program.results:
                translation.tensors[result] = write.barrier(translation.tensors[result])
    returned = [
        _across_port(write, translation.tensor(value), port.type.bits, tosa)
        for value, port in zip(program.results, results, strict=True)
    ]
    write.line(f"return {write.typed(returned)}")
    parameters = commas(f"{write.name(value)}: {write.spell(value)}" for value in write.arguments)
    head = f"({parameters}) -> ({commas(map(write.spell, returned))}) {{"
    return Function("\n".join([head, *write.lines, "}\n"]), arguments, results)
