"""Writes the body of one function on tensors, as MLIR text."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from typing import Any

from difftest.ir.builder import result_types
from difftest.ir.ops import arith, tensor
from difftest.ir.ops.kind import OpKind, types_of
from difftest.ir.printer import format_op, value_namer
from difftest.ir.program import Op, Region, Value, attrs
from difftest.ir.types import DYNAMIC, I1, INDEX, Element, Type, scalar
from difftest_backends.mlir.syntax import tosa_in_generic_form

Axes = Sequence[int | None]
"""For each axis of an operand, the loop that indexes it, or None to read position 0."""

Position = int | Value
"""An offset or a size: fixed, or an `index` on the host."""


def commas(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def is_elementwise(op: Op) -> bool:
    """Whether `Writer.elementwise` takes it."""
    on_scalars = op.kind.elementwise and op.kind.results == 1 and not op.kind.broadcasts
    return on_scalars and all(
        value.type.shape == op.type.shape and value.type.element != INDEX
        for value in (*op.operands, *op.results)
    )


def _split(positions: Sequence[Position]) -> tuple[tuple[int, ...], list[Value]]:
    fixed = tuple(at if isinstance(at, int) else DYNAMIC for at in positions)
    return fixed, [at for at in positions if isinstance(at, Value)]


def _affine_map(loops: int, axes: Axes) -> str:
    indices = commas(0 if loop is None else f"d{loop}" for loop in axes)
    return f"affine_map<({commas(f'd{loop}' for loop in range(loops))}) -> ({indices})>"


class Writer:
    def __init__(self, arguments: Sequence[Type]) -> None:
        self.arguments = [Value(*numbered) for numbered in enumerate(arguments)]
        self.name = value_namer(len(arguments))
        self.lines: list[str] = []
        self.packed: set[Value] = set()
        """The i1 tensors that hold eight elements a byte."""
        self._ids = count(len(arguments))
        self._indent = "  "
        self._bodies: dict[str, list[str]] = {}
        """For each region that waits for its op, the line that stands in for it, and its own."""

    def spell(self, value: Value) -> str:
        """A value's type, with its encoding."""
        plain = str(value.type)
        return f"{plain[:-1]}, #iree_encoding.packed_storage>" if value in self.packed else plain

    def line(self, text: str) -> None:
        self.lines.append(self._indent + text)

    def fresh(self, type_: Type, *, packed: bool = False) -> Value:
        value = Value(next(self._ids), type_)
        if packed:
            self.packed.add(value)
        return value

    def define(self, type_: Type, text: str, *, packed: bool = False) -> Value:
        """Add an op that the IR has no declaration of. `{type}` stands for the result's type."""
        result = self.fresh(type_, packed=packed)
        self.line(f"{self.name(result)} = {text.format(type=self.spell(result))}")
        return result

    def copy(self, op: Op, operands: Iterable[Value], types: Iterable[Type]) -> tuple[Value, ...]:
        results = tuple(map(self.fresh, types))
        text = format_op(Op(op.kind, tuple(operands), results, op.attrs), self.name)
        for line in tosa_in_generic_form(text).splitlines():
            margin = line[: -len(line.lstrip())]
            for each in self._bodies.pop(line.strip(), [line.strip()]):
                self.line(margin + each)
        return results

    def region(self, arguments: Iterable[Type], fill: Callable[..., Iterable[Value]]) -> Region:
        """What `fill` writes, given the arguments. It must go to `copy`, in an op's `regions`."""
        values, outer = tuple(map(self.fresh, arguments)), (self.lines, self._indent)
        self.lines, self._indent = [], ""
        results = tuple(fill(*values))
        stand_in = Op(arith.CONSTANT, (), (self.fresh(scalar(I1)),), attrs(value=(0,)))
        self._bodies[format_op(stand_in, self.name)] = self.lines
        self.lines, self._indent = outer
        return Region(values, (stand_in,), results)

    def verbatim(self, region: Region, outer: Mapping[Value, Value]) -> Region:
        """A body on scalars, as it is written. `outer` gives the values that it captures."""

        def fill(*arguments: Value) -> list[Value]:
            names = {**outer, **dict(zip(region.arguments, arguments, strict=True))}
            for op in region.ops:
                if op.kind.regions:
                    op = op.with_attrs(regions=tuple(self.verbatim(r, names) for r in op.regions))
                made = self.copy(op, map(names.__getitem__, op.operands), types_of(op.results))
                names.update(zip(op.results, made, strict=True))
            return [names[result] for result in region.results]

        return self.region(types_of(region.arguments), fill)

    def op(self, kind: OpKind, *operands: Value, to: Type | None = None, **named: Any) -> Value:
        op = Op(kind, operands, (), attrs(**named))
        types = result_types(kind, tuple(value.type for value in operands), to, op.attrs)
        return self.copy(op, operands, types)[0]

    def constant(self, bits: int | Iterable[int], type_: Type) -> Value:
        value = (bits,) if isinstance(bits, int) else tuple(bits)
        return self.op(arith.CONSTANT, to=type_, value=value)

    def splat(self, bits: int, like: Value) -> Value:
        """A tensor of one value, with the type and the sizes of `like`."""
        into = self.empty(like.type, self.dynamic_sizes(like))
        return self.generic([(self.constant(bits, like.type.with_shape(())), ())], into)

    def resize(self, value: Value, bits: int, *, signed: bool = False) -> Value:
        if bits == value.type.bits:
            return value
        kind = arith.TRUNCI if bits < value.type.bits else arith.EXTSI if signed else arith.EXTUI
        return self.op(kind, value, to=value.type.with_bits(bits))

    def reinterpret(self, value: Value, element: Element) -> Value:
        if element == value.type.element:
            return value
        return self.op(arith.BITCAST, value, to=value.type.with_element(element))

    def bitcast(self, value: Value, to: Type, *, packed: bool = False) -> Value:
        """Reads the storage anew, so it is `vector.bitcast` only where no bits are spare."""
        text = f"iree_tensor_ext.bitcast {self.typed([value])} -> {{type}}"
        return self.define(to, text, packed=packed)

    def barrier(self, value: Value) -> Value:
        """The same value, which IREE must store and cannot see through."""
        text = f"util.optimization_barrier {self.typed([value])}"
        return self.define(value.type, text, packed=value in self.packed)

    def dynamic_sizes(self, value: Value) -> list[Value]:
        axes = [axis for axis, size in enumerate(value.type.shape) if size == DYNAMIC]
        return [self.op(tensor.DIM, value, self.constant(axis, scalar(INDEX))) for axis in axes]

    def empty(self, type_: Type, sizes: Sequence[Value] = (), *, packed: bool = False) -> Value:
        text = f"tensor.empty({commas(map(self.name, sizes))}) : {{type}}"
        return self.define(type_, text, packed=packed)

    def reshape(self, value: Value, shape: tuple[int, ...]) -> Value:
        """Between static shapes, by way of one row, or of rank 0 for a single element."""
        if value.type.shape == shape:
            return value
        flat = value.type.with_shape((value.type.count,) if value.type.count > 1 else ())

        def groups(rank: int) -> tuple[tuple[int, ...], ...]:
            return (tuple(range(rank)),) * flat.rank

        if value.type is not flat:
            value = self.op(
                tensor.COLLAPSE_SHAPE, value, to=flat, reassociation=groups(value.type.rank)
            )
        if shape == flat.shape:
            return value
        return self.op(
            tensor.EXPAND_SHAPE,
            value,
            to=flat.with_shape(shape),
            reassociation=groups(len(shape)),
            output_shape=shape,
        )

    def slice(
        self,
        operands: Sequence[Value],
        offsets: Sequence[Position],
        sizes: Sequence[int],
        to: Type,
        last_stride: int = 1,
    ) -> Value:
        """Extract from one operand, or insert the first of two. Missing offsets are 0."""
        fixed, indices = _split([*offsets, *[0] * (len(sizes) - len(offsets))])
        return self.op(
            tensor.EXTRACT_SLICE if len(operands) == 1 else tensor.INSERT_SLICE,
            *operands,
            *indices,
            to=to,
            offsets=fixed,
            sizes=tuple(sizes),
            strides=(1,) * (len(sizes) - 1) + (last_stride,),
        )

    def loop_index(self, loop: int) -> Value:
        return self.define(scalar(INDEX), f"linalg.index {loop} : index")

    def generic(
        self,
        inputs: Sequence[tuple[Value, Axes]],
        into: Value,
        body: Callable[..., Value] = lambda element, _: element,
        *,
        reduces: bool = False,
    ) -> Value:
        """A `linalg.generic` with a loop for each axis of `into`, and one more if it `reduces`.

        `body` is given an element of each input, then one of `into`.
        """
        rank, values = into.type.rank, [value for value, _ in inputs]
        indexing = [*(axes for _, axes in inputs), range(rank)]
        maps = commas(_affine_map(rank + reduces, axes) for axes in indexing)
        iterators = commas(['"parallel"'] * rank + ['"reduction"'] * reduces)
        elements = [self.fresh(scalar(value.type.element)) for value in (*values, into)]
        result = self.fresh(into.type, packed=into in self.packed)
        head = f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{iterators}]}}"
        self.line(f"{self.name(result)} = {head}")
        self.line(f"    ins({self.typed(values)}) outs({self.typed([into])}) {{")
        self.line(f"^bb0({commas(f'{self.name(one)}: {one.type}' for one in elements)}):")
        self._indent += "  "
        self.line(f"linalg.yield {self.typed([body(*elements)])}")
        self._indent = self._indent[:-2]
        self.line(f"}} -> {self.spell(result)}")
        return result

    def elementwise(self, op: Op, operands: Sequence[Value], into: Value) -> Value:
        """`op` on each element, inside a `linalg.generic`."""
        inputs = [(operand, range(into.type.rank)) for operand in operands]
        element = scalar(into.type.element)
        return self.generic(inputs, into, lambda *given: self.copy(op, given[:-1], [element])[0])

    def typed(self, values: Sequence[Value]) -> str:
        return f"{commas(map(self.name, values))} : {commas(map(self.spell, values))}"
