"""Turns each kernel of a legalised module into the body of an OpenCL C 1.2 function.

Every value is held unsigned, so that nothing overflows, and `as_` gives the signed ops their
view. A vector of one lane is a scalar.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import groupby
from typing import NamedTuple

from difftest.ir.module import Module
from difftest.ir.ops import arith, kernel, scf, vector
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Region, Value
from difftest.ir.types import Type
from difftest.passes.rewrite import buffers_written

_SIGNED = {8: "char", 16: "short", 32: "int", 64: "long"}
_LANE_COUNTS = {1: "", 2: "2", 3: "3", 4: "4", 8: "8", 16: "16"}
_RELATIONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}

_EXPRESSIONS = {
    arith.ADDI: "{0} + {1}",
    arith.SUBI: "{0} - {1}",
    arith.MULI: "{unsigned}{0} * {1}",
    arith.ANDI: "{0} & {1}",
    arith.ORI: "{0} | {1}",
    arith.XORI: "{0} ^ {1}",
    arith.SHLI: "{unsigned}{0} << {1}",
    arith.SHRUI: "{0} >> {1}",
    arith.SHRSI: "{0} >> {1}",
    arith.MINUI: "min({0}, {1})",
    arith.MAXUI: "max({0}, {1})",
    arith.MINSI: "min({0}, {1})",
    arith.MAXSI: "max({0}, {1})",
    arith.DIVUI: "{0} / {1}",
    arith.DIVSI: "{0} / {1}",
    arith.REMUI: "{0} % {1}",
    arith.REMSI: "{0} % {1}",
    arith.ABSI: "abs({0})",
    arith.CTPOP: "popcount({0})",
    arith.CTLZ: "clz({0})",
    arith.CTTZ: "popcount({narrow}(~{0} & ({0} - ({type})1)))",  # ctz came with OpenCL 2.0
    kernel.MULHI_UI: "mul_hi({0}, {1})",
    kernel.MULHI_SI: "mul_hi({0}, {1})",
    kernel.FREEZE: "{0}",
    kernel.ID: "id",
    vector.BITCAST: "as_{type}({0})",
    vector.BROADCAST: "({type})({0})",
}


class Function(NamedTuple):
    """One kernel's statements. They use `id`, the pointers p0, p1... and the sizes n0, n1..."""

    pointers: tuple[str, ...]
    """The type of each pointer."""
    sizes: int
    body: str


class Call(NamedTuple):
    """A function, and the module's buffers and sizes that it is called with."""

    function: Function
    buffers: tuple[int, ...]
    cell_bytes: tuple[int, ...]
    sizes: tuple[int, ...]


@cache
def _signed(bits: int, lanes: int = 1) -> str:
    return _SIGNED[bits] + _LANE_COUNTS[lanes]


@cache
def _unsigned(bits: int, lanes: int = 1) -> str:
    return "u" + _signed(bits, lanes)


def _literal(elements: Sequence[int], bits: int, lanes: int) -> str:
    if lanes == 1 and bits >= 32:
        return f"{elements[0]}{'u' if bits == 32 else 'ul'}"
    if lanes == 1:
        return f"({_unsigned(bits)}){elements[0]}"
    suffix = "ul" if bits == 64 else "u"
    return f"(({_unsigned(bits, lanes)})({', '.join(f'{each}{suffix}' for each in elements)}))"


@cache
def _template(kind: OpKind, type_: Type) -> str:
    """The op's expression at one type, with {0} and {1} left for the operands."""
    name = _unsigned(type_.bits, type_.count)
    # A narrow scalar is promoted to int, where a product or a left shift could overflow.
    promoted = type_.count == 1 and type_.bits < 32
    operands = ["{0}", "{1}"]
    if kind.signed:
        operands = [f"as_{_signed(type_.bits, type_.count)}({each})" for each in operands]
    casts = {"unsigned": "(uint)" * promoted, "narrow": f"({name})" * promoted}
    text = _EXPRESSIONS[kind].format(*operands, type=name, **casts)
    if kind.signed and kind is not arith.ABSI:
        return f"({name})({text})" if type_.count == 1 else f"as_{name}({text})"
    return text


class _Emitter:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.names: dict[int, str] = {}
        self.constants: dict[int, int] = {}
        self.mask_bits: dict[int, int] = {}
        """For each vector comparison, the width of the lanes that hold its 0 or -1."""
        self.buffers: dict[int, int] = {}
        self.sizes: dict[int, int] = {}
        """Parameters are numbered by first use, so that equal kernels get equal text."""

    def declare(self, type_: Type, expression: str, declared: str = "") -> str:
        name, declared = f"v{len(self.lines)}", declared or _unsigned(type_.bits, type_.count)
        self.lines.append(f"  {declared} {name} = {expression};\n")
        return name

    def define(self, value: Value, expression: str, declared: str = "") -> str:
        name = self.names[value.id] = self.declare(value.type, expression, declared)
        return name

    def operands(self, op: Op) -> list[str]:
        return [self.names[operand.id] for operand in op.operands]

    def pointer(self, op: Op) -> str:
        return f"p{self.buffers.setdefault(op.attr('buffer'), len(self.buffers))}"

    def as_signed(self, value: Value) -> str:
        return f"as_{_signed(value.type.bits, value.type.count)}({self.names[value.id]})"

    def swizzle(self, value: Value, lanes: Sequence[int]) -> str:
        name = self.names[value.id]
        if value.type.count == 1:
            return (
                name if len(lanes) == 1 else f"({_unsigned(value.type.bits, len(lanes))})({name})"
            )
        return f"{name}.s{''.join(f'{lane:x}' for lane in lanes)}"

    def expression(self, op: Op) -> None:
        self.define(op.result, _template(op.kind, op.type).format(*self.operands(op)))

    def constant(self, op: Op) -> None:
        elements = op.attr("value")
        self.constants[op.result.id] = elements[0]
        self.names[op.result.id] = _literal(elements, op.type.bits, op.type.count)

    def size(self, op: Op) -> None:
        self.names[op.result.id] = f"n{self.sizes.setdefault(op.attr('number'), len(self.sizes))}"

    def cast(self, op: Op) -> None:
        source = self.as_signed(op.operands[0]) if op.kind.signed else self.operands(op)[0]
        name = _unsigned(op.type.bits, op.type.count)
        scalar = op.type.count == 1
        self.define(op.result, f"({name}){source}" if scalar else f"convert_{name}({source})")

    def compare(self, op: Op) -> None:
        predicate, lanes = op.attr("predicate"), op.type.count
        left, right = map(self.as_signed, op.operands) if predicate[0] == "s" else self.operands(op)
        bits = self.mask_bits[op.result.id] = op.operands[0].type.bits
        declared = "bool" if lanes == 1 else _signed(bits, lanes)
        self.define(op.result, f"{left} {_RELATIONS[predicate[-2:]]} {right}", declared)

    def select(self, op: Op) -> None:
        condition, if_true, if_false = self.operands(op)
        if op.operands[0].type.count == 1:
            self.define(op.result, f"{condition} ? {if_true} : {if_false}")
            return
        if self.mask_bits[op.operands[0].id] != op.type.bits:
            condition = f"convert_{_signed(op.type.bits, op.type.count)}({condition})"
        self.define(op.result, f"select({if_false}, {if_true}, {condition})")

    def load(self, op: Op) -> None:
        pointer, (address,), lanes = self.pointer(op), self.operands(op), op.type.count
        read = f"{pointer}[{address}]" if lanes == 1 else f"vload{lanes}(0, {pointer} + {address})"
        self.define(op.result, read)

    def store(self, op: Op) -> None:
        pointer, (value, address) = self.pointer(op), self.operands(op)
        lanes = op.operands[0].type.count
        if lanes == 1:
            self.lines.append(f"  {pointer}[{address}] = {value};\n")
        else:
            self.lines.append(f"  vstore{lanes}({value}, 0, {pointer} + {address});\n")

    def atomic(self, op: Op) -> None:
        builtin, (value, address) = op.kind.name.removeprefix("kernel."), self.operands(op)
        self.lines.append(f"  {builtin}({self.pointer(op)} + {address}, {value});\n")

    def extract_lane(self, op: Op) -> None:
        source, lane = op.operands
        if source.type.count == 1 or lane.id in self.constants:
            self.define(op.result, self.swizzle(source, [self.constants.get(lane.id, 0)]))
            return
        # shuffle takes no 3-vector.
        whole = (
            self.swizzle(source, (0, 1, 2, 2)) if source.type.count == 3 else self.operands(op)[0]
        )
        mask = f"({_unsigned(op.type.bits, 2)})({self.names[lane.id]})"
        self.define(op.result, f"shuffle({whole}, {mask}).s0")

    def insert_lane(self, op: Op) -> None:
        value, into, _ = self.operands(op)
        if op.type.count == 1:
            self.define(op.result, value)
        else:
            name = self.define(op.result, into)
            self.lines.append(f"  {name}.s{self.constants[op.operands[2].id]:x} = {value};\n")

    def shuffle(self, op: Op) -> None:
        (first, second), mask = op.operands, op.attr("mask")
        count = first.type.count
        if first.type is second.type is op.type and count not in (1, 3):
            picks, (left, right) = _literal(mask, op.type.bits, count), self.operands(op)
            call = f"shuffle({left}" if max(mask) < count else f"shuffle2({left}, {right}"
            self.define(op.result, f"{call}, {picks})")
            return
        parts = []
        for in_first, run in groupby(mask, lambda lane: lane < count):
            source, start = (first, 0) if in_first else (second, count)
            lanes = [lane - start for lane in run]
            while lanes:
                taken = max(size for size in _LANE_COUNTS if size <= len(lanes))
                parts.append(self.swizzle(source, lanes[:taken]))
                del lanes[:taken]
        joined = f"({_unsigned(op.type.bits, op.type.count)})({', '.join(parts)})"
        self.define(op.result, parts[0] if len(parts) == 1 else joined)

    def emit_ops(self, ops: Iterable[Op]) -> None:
        for op in ops:
            _RULES[op.kind](self, op)

    def variables(self, values: Iterable[Value], initial: Iterable[str]) -> list[str]:
        return [self.define(*pair) for pair in zip(values, initial, strict=True)]

    def alias(self, values: Iterable[Value], names: Iterable[str]) -> None:
        self.names.update(zip((value.id for value in values), names, strict=True))

    def assign(self, variables: Sequence[str], values: Sequence[Value]) -> None:
        """All at once: a value that is itself one of the variables is copied first."""
        names = [self.names[value.id] for value in values]
        for at, value in enumerate(values):
            if names[at] in variables[:at]:
                names[at] = self.declare(value.type, names[at])
        self.lines += [f"  {to} = {name};\n" for to, name in zip(variables, names, strict=True)]

    def body(self, region: Region, variables: Sequence[str]) -> None:
        """The region's statements, which end by giving the variables what it yields."""
        self.emit_ops(region.ops)
        self.assign(variables, region.results)

    @contextmanager
    def block(self, head: str) -> Iterator[None]:
        self.lines.append(f"  {head} {{\n")
        first = len(self.lines)
        yield
        self.lines[first:] = [f"  {line}" for line in self.lines[first:]]
        self.lines.append("  }\n")

    def for_loop(self, op: Op) -> None:
        (body,), (lower, _, step, *initial) = op.regions, self.operands(op)
        counter = body.arguments[0]
        variables = self.variables(op.results, initial)
        name = f"v{len(self.lines)}"
        self.alias(body.arguments, [name, *variables])
        start = f"{_unsigned(counter.type.bits)} {name} = {lower}"
        test = f"{self.as_signed(counter)} < {self.as_signed(op.operands[1])}"
        with self.block(f"for ({start}; {test}; {name} += {step})"):
            self.body(body, variables)

    def while_loop(self, op: Op) -> None:
        before, after = op.regions
        carried = self.variables(before.arguments, self.operands(op))
        passed = self.variables(op.results, ["0"] * len(op.results))
        self.alias(after.arguments, passed)
        with self.block("for (;;)"):
            self.emit_ops(before.ops)
            self.assign(passed, before.results[1:])
            self.lines.append(f"  if (!{self.names[before.results[0].id]}) break;\n")
            self.body(after, carried)

    def branch(self, op: Op) -> None:
        variables = self.variables(op.results, ["0"] * len(op.results))
        for head, region in zip((f"if ({self.operands(op)[0]})", "else"), op.regions, strict=True):
            with self.block(head):
                self.body(region, variables)


_RULES: dict[OpKind, Callable[[_Emitter, Op], None]] = {
    **dict.fromkeys(_EXPRESSIONS, _Emitter.expression),
    **dict.fromkeys((arith.TRUNCI, arith.EXTUI, arith.EXTSI), _Emitter.cast),
    **dict.fromkeys((kernel.ATOMIC_AND, kernel.ATOMIC_OR), _Emitter.atomic),
    arith.CONSTANT: _Emitter.constant,
    arith.CMPI: _Emitter.compare,
    arith.SELECT: _Emitter.select,
    kernel.SIZE: _Emitter.size,
    kernel.LOAD: _Emitter.load,
    kernel.STORE: _Emitter.store,
    kernel.EXTRACT_LANE: _Emitter.extract_lane,
    kernel.INSERT_LANE: _Emitter.insert_lane,
    vector.SHUFFLE: _Emitter.shuffle,
    scf.FOR: _Emitter.for_loop,
    scf.WHILE: _Emitter.while_loop,
    scf.IF: _Emitter.branch,
}


def _call(ops: Sequence[Op], module: Module) -> Call:
    emitter = _Emitter()
    emitter.emit_ops(ops)
    written = buffers_written(ops)
    cells = {at: module.buffers[at].view.bits for at in emitter.buffers}
    pointers = tuple(
        f"__global {'' if at in written else 'const '}{_unsigned(bits)} *"
        for at, bits in cells.items()
    )
    function = Function(pointers, len(emitter.sizes), "".join(emitter.lines))
    cell_bytes = tuple(bits // 8 for bits in cells.values())
    return Call(function, tuple(cells), cell_bytes, tuple(emitter.sizes))


def emit(module: Module) -> tuple[Call, ...]:
    return tuple(_call(body.ops, module) for body in module.kernels)
