"""Gives a program's values their buffers, and its ops their kernels.

Every kernel gathers. Reshapes cost nothing, since they name their operand's buffer again. An op in
a region cannot have a kernel of its own: there a scalar is a register, and any other value is a
buffer that a loop fills.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import lru_cache, partial
from typing import Any

from difftest.ir.builder import Builder, Scope
from difftest.ir.expr import Size
from difftest.ir.module import Buffer, Kernel, Layout, Module, machine_width
from difftest.ir.ops import arith, kernel, scf
from difftest.ir.ops.kind import OpKind, types_of
from difftest.ir.ops.positions import Context, Piece, Shape
from difftest.ir.program import Op, Program, Region, Value, uses, walk
from difftest.ir.sizes import size_operands
from difftest.ir.types import ADDRESS, Type, integer
from difftest.passes.rewrite import UnsupportedError
from difftest.passes.shapes import Shapes, substitute

Element = Callable[[Builder, Size], Value]
"""Builds one element of a value, given its row-major index."""

Rules = Mapping[OpKind, Callable[["Outliner", Op], None]]
"""For the ops that no trait describes. A rule fills the `home` of each result, or `hold`s it."""


@lru_cache(maxsize=4096)
def flat(type_: Type) -> Type:
    """The type of the register that holds a whole value."""
    element = integer(type_.bits)
    return Type(element) if type_.is_scalar else Type(element, "vector", (type_.count,))


def same_bits_as(op: Op) -> Value | None:
    """The operand that the op only renames, if it is one of those."""
    keeps_width = op.kind.casts and op.type.bits == op.operands[0].type.bits
    return op.operands[0] if keeps_width or op.kind.reshapes else None


def _is_dynamic_splat(op: Op) -> bool:
    """This is how a dynamic tensor spells a constant."""
    return op.kind.repeats and not op.type.is_static


def data_operands(op: Op) -> Sequence[Value]:
    """The operands whose elements a kernel must read."""
    if op.kind.reads_size:
        return ()
    if op.kind.regions:
        return uses(op)
    if same_bits_as(op):
        return op.operands[:1]
    return op.operands[: len(op.operands) - len(size_operands(op))]


def _signed_remainder(build: Builder, a: Value, b: Value) -> Value:
    """A program's MIN % -1 is 0, and a kernel's is undefined. So -1 gives way to 1, if need be."""
    bits = a.type.bits
    if bits == 1:  # The only divisor is -1.
        return build.like(0, a)
    least, minus_one = 2 ** (bits - 1), 2**bits - 1
    if least in build.known.get(a, (least,)) and minus_one in build.known.get(b, (minus_one,)):
        b = build.select(build.cmpi("ne", b, -1), b, 1)
    return build.binary(arith.REMSI, a, b)


def elementwise(build: Builder, op: Op, result: int, operands: Sequence[Value]) -> Value:
    """One result of an elementwise op, on a kernel's scalars or vectors."""
    if op.kind.casts and not op.kind.in_kernels:
        return build.resize(operands[0], op.type.bits, signed=op.kind.signed)
    if op.kind is arith.REMSI:
        return _signed_remainder(build, *operands)
    if op.kind is arith.ADDUI_EXTENDED:
        total = build.addi(*operands)
        return build.cmpi("ult", total, operands[0]) if result else total
    if op.kind in (arith.MULUI_EXTENDED, arith.MULSI_EXTENDED):
        high = kernel.MULHI_SI if op.kind.signed else kernel.MULHI_UI
        return build.op(high if result else arith.MULI, *operands)
    type_ = operands[-1].type.with_bits(op.type.bits)
    return build.append(op.kind, tuple(operands), (type_,), op.attrs)[0]


class Outliner:
    prefers_loops = False
    """A loop nest in one work item is wanted even where many work items would do."""

    def __init__(self, program: Program, rules: Rules) -> None:
        for op in walk(program.ops):
            has_trait = op.kind.moves or op.kind.reshapes or op.kind.reads_size
            if op.kind.structured and not has_trait and op.kind not in rules:
                raise UnsupportedError(f"no pass lowers {op.kind.name} to kernels")
        self.program, self.rules, self.shapes = program, rules, Shapes(program)
        self.constants = program.constants()
        self.buffers: list[Buffer] = []
        self.kernels: list[tuple[Size, Builder]] = []
        self.counts: list[Size] = []
        """For each buffer, how many of its elements are in use."""
        self.homes: dict[Value, int] = {}
        self.roots: dict[Value, Value] = {}
        self.uninitialised: set[Value] = set()
        self.held: dict[Value, Value] = {}
        """The values that are in registers here."""
        self.nested = False
        """What is emitted now must go into the open kernel."""
        self._open: Builder | None = None
        self._unstored: dict[Value, tuple[Builder, Scope, Value]] = {}
        for op in walk(program.ops):
            if op.kind.uninitialised:
                self.uninitialised.add(op.result)
            elif (renamed := same_bits_as(op)) is not None:
                self.roots[op.result] = self.root(renamed)
            elif _is_dynamic_splat(op) and op.operands[0] in self.constants:
                self.constants[op.result] = self.constants[op.operands[0]]

    def module(self) -> Module:
        program = self.program
        for position, argument in enumerate(program.arguments):
            self.homes[argument] = self.allocate(argument, "input", position=position)
        work = self._work(program.ops, program.results)
        computed = {op.results[result] for op, result in work}
        computed.update(value for op, _ in work if op.kind in self.rules for value in op.results)
        copies = []
        for position, result in enumerate(program.results):
            root, late = self.root(result), self.shapes.has_late_size(result)
            if late:
                count = self.shapes.ask_host(len(program.arguments) + position, result)
                output = self._allocate(result.type.bits, count, "output", position=position)
            else:
                output = self.allocate(result, "output", position=position)
            if root in computed and root not in self.homes and not late:
                self.homes[root] = output
            else:
                copies.append((result, output))
        self._emit(work)
        for result, output in copies:
            self.copy(result, output)
        kernels = tuple(Kernel(items, tuple(build.ops)) for items, build in self.kernels)
        return Module(self.shapes.sources, tuple(self.buffers), kernels)

    def _work(self, ops: Sequence[Op], results: Iterable[Value]) -> list[tuple[Op, int]]:
        """The results that need computing, in order. Sizes alone need no kernel."""
        needed = {*results, *self.shapes.late}
        work = []
        for op in reversed(ops):
            wanted = [number for number, value in enumerate(op.results) if value in needed]
            if not wanted:
                continue
            needed.update(data_operands(op))
            free = op.kind.uninitialised or op.kind.reads_size or op.result in self.constants
            if op.kind in self.rules:
                work.append((op, 0))
            elif not free and not same_bits_as(op):
                work += [(op, number) for number in reversed(wanted)]
        return work[::-1]

    def _emit(self, work: Iterable[tuple[Op, int]]) -> None:
        for op, number in work:
            # The host could not say how many work items a late size needs.
            values = (*op.operands, *op.results)
            late = self.shapes.late and any(map(self.shapes.has_late_size, values))
            with self.serially() if late else nullcontext():
                if op.kind in self.rules:
                    self.rules[op.kind](self, op)
                else:
                    self.compute(op, number)

    @property
    def build(self) -> Builder:
        """The open kernel. If none is open, this starts one that has a single work item."""
        return self._open or self._start_kernel(1)

    def _start_kernel(self, items: Size) -> Builder:
        self._open, self.held = Builder(), {}
        self.kernels.append((items, self._open))
        return self._open

    @contextmanager
    def serially(self) -> Iterator[Builder]:
        """All that is emitted in here goes into one kernel, and runs in order."""
        outer, self.nested = self.nested, True
        yield self.build
        self.nested = outer

    def region(self, arguments: Iterable[Type], fill: Callable[..., Iterable[Value]]) -> Region:
        """As `Builder.region`. The registers that are made in it end with it."""
        with self.serially() as build:
            outer, self.held = self.held, dict(self.held)
            made = build.region(arguments, fill)
        self.held = outer
        return made

    def loop(
        self, count: Size, body: Callable[..., Iterable[Value] | None], *carried: Value
    ) -> tuple[Value, ...]:
        """`body` takes an index below `count` and the carried registers. It gives the next."""
        if count == 1:
            with self.serially():
                return tuple(body(0, *carried) or ())
        build = self.build
        bounds = [build.compute(bound) for bound in (0, count, 1)]
        region = self.region(
            (ADDRESS, *types_of(carried)),
            lambda index, *values: body(build.symbol(index), *values) or (),
        )
        return build.multiple(scf.FOR, *bounds, *carried, regions=(region,))

    def emit_region(self, region: Region) -> None:
        """Emit here the ops of one of the program's regions, whose arguments have their places."""
        with self.serially():
            self._emit(self._work(region.ops, region.results))

    def inline(self, region: Region, arguments: Iterable[Value]) -> list[Value]:
        """`emit_region`, for one whose arguments and results are in registers."""
        for argument, register in zip(region.arguments, arguments, strict=True):
            self.hold(argument, register)
        self.emit_region(region)
        return [self.whole(result) for result in region.results]

    def in_register(self, type_: Type) -> bool:
        return type_.is_scalar

    def hold(self, value: Value, register: Value) -> None:
        """The value goes to memory only once something needs it there."""
        self.held[value] = register
        self._unstored[value] = (self.build, self.build.scope, register)
        if value in self.homes:
            self.home(value)

    def whole(self, value: Value) -> Value:
        """The register that holds a value in the open kernel."""
        build, type_, value = self.build, flat(value.type), self.root(value)
        if value not in self.held:
            if value in self.constants:
                self.held[value] = build.constant(self.constants[value], type_)
            elif type_.is_scalar:
                self.held[value] = self.read(value, build, 0)
            else:
                self.held[value] = build.load(self.home(value), 0, type_)
        return self.held[value]

    def resolve(self, size: Size) -> Size:
        """With its late sizes read from the open kernel's registers."""

        def late(value: Value, _: Size) -> Size:
            build, held = self.build, self.whole(value)
            return build.symbol(build.once(held, lambda: build.resize(held, ADDRESS.bits)))

        return substitute(size, late) if self.shapes.late else size

    def shape(self, value: Value) -> Shape:
        return [self.resolve(size) for size in self.shapes.of[value]]

    def root(self, value: Value) -> Value:
        return self.roots.get(value, value)

    def allocate(self, value: Value, role: Any, **details: Any) -> int:
        buffer = self._allocate(value.type.bits, self.shapes.capacity(value), role, **details)
        self.counts[buffer] = self.shapes.count(value)
        return buffer

    def _allocate(self, bits: int, count: Size, role: Any, **details: Any) -> int:
        layout = Layout(bits, machine_width(bits))
        self.buffers.append(Buffer(role, layout, layout, count, layout.nbytes(count), **details))
        self.counts.append(count)
        return len(self.buffers) - 1

    def home(self, value: Value) -> int:
        """The buffer that holds a value."""
        value = self.root(value)
        if value not in self.homes:
            if value in self.constants:
                data = self.constants[value]
                data *= value.type.count // len(data)
                self.homes[value] = self.allocate(value, "constant", data=data)
            else:
                self.homes[value] = self.allocate(value, "temporary")
        if value in self._unstored:
            build, scope, register = self._unstored.pop(value)
            with build.back_in(scope):
                build.store(register, self.homes[value], 0)
        return self.homes[value]

    def read(self, value: Value, build: Builder, index: Size) -> Value:
        value, type_ = self.root(value), Type(integer(value.type.bits))
        if value.type.is_scalar and value in self.held:
            return self.held[value]
        if len(self.constants.get(value, ())) == 1:
            return build.constant(self.constants[value], type_)
        if value in self.shapes.sizes and value not in self.homes:
            size = build.compute(self.resolve(self.shapes.sizes[value]))
            return build.resize(size, type_.bits, signed=True)
        return build.load(self.home(value), build.compute(index), type_)

    def context(self, build: Builder) -> Context:
        def position(value: Value) -> Size:
            if value in self.constants:
                return self.constants[value][0] % 2**32
            return build.symbol(build.resize(self.read(value, build, 0), ADDRESS.bits))

        def look_up(table: Sequence[int], index: Size) -> Size:
            if isinstance(index, int):
                return table[index]
            buffer = self._allocate(ADDRESS.bits, len(table), "constant", data=tuple(table))
            return build.symbol(build.load(buffer, build.compute(index), ADDRESS))

        return Context(
            self.shape, lambda size: self.resolve(self.shapes.size(size)), position, look_up
        )

    def per_element(self, buffer: int, element: Element) -> None:
        """Fill a buffer. Work items share all buffers, so `element` must write to none."""
        count = self.resolve(self.counts[buffer])

        def store(index: Size) -> None:
            self.build.store(element(self.build, index), buffer, self.build.compute(index))

        if self.nested:
            self.loop(count, store)
            return
        build = self._start_kernel(count)
        with self.serially():
            store(build.symbol(build.constant(0, ADDRESS) if count == 1 else build.op(kernel.ID)))
        self._open = None

    def copy(self, value: Value, buffer: int) -> None:
        self.per_element(buffer, partial(self.read, value))

    def compute(self, op: Op, result: int) -> None:
        value = op.results[result]
        if self.nested and value.type.is_scalar:
            self.hold(value, self.element(op, result, self.build, 0))
        else:
            self.per_element(self.home(value), partial(self.element, op, result))

    def element(self, op: Op, result: int, build: Builder, index: Size) -> Value:
        source = op.operands[0]
        if op.kind.moves:
            return self._gather(op, op.kind.moves(op, result, index, self.context(build)), build)
        if op.kind.looks_up:
            x = self.read(source, build, index)
            return build.op(kernel.TABLE, x, buffer=self.home(op.operands[1]))
        if op.kind.regroups_bits:
            address, type_ = build.compute(index), Type(integer(op.type.bits))
            return build.op(kernel.LOAD_BITS, address, to=type_, buffer=self.home(source))
        if op.kind.reduces:
            total, *rest = [
                self.read(operand, build, at)
                for operand in op.operands
                for at in range(operand.type.count)
            ]
            for lane in rest:
                total = build.binary(op.kind.reduces(op), total, lane)
            return total
        operands = [self.read(x, build, 0 if x.type.is_scalar else index) for x in op.operands]
        return elementwise(build, op, result, operands)

    def _gather(self, op: Op, pieces: Sequence[Piece], build: Builder) -> Value:
        """Read every piece, each at a safe address, and select the one that holds."""
        chosen = None
        for condition, operand, at in reversed(pieces):
            source = op.operands[operand]
            if condition == 1:
                chosen = self.read(source, build, at)
            elif condition != 0:
                holds = build.compute(condition)
                safe = build.symbol(build.select(holds, build.compute(at), 0))
                piece = self.read(source, build, safe)
                chosen = piece if chosen is None else build.select(holds, piece, chosen)
        assert chosen is not None, "some piece holds for every element"
        return chosen
