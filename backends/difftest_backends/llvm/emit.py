"""A module as LLVM IR text: one function, `@f`, that runs the kernels in order.

It takes a pointer for each buffer. If the module has run-time sizes, it then takes those and each
kernel's work items, all as i64. The text is for the newest LLVM; `dialect` adapts it.
"""

import re
from collections import OrderedDict
from collections.abc import Callable, Sequence
from functools import lru_cache

from difftest.ir.case import as_signed
from difftest.ir.module import Kernel, Module
from difftest.ir.ops import arith, kernel, vector
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Value, walk
from difftest.ir.types import Type
from difftest_backends.llvm.blocks import Blocks, Typed
from difftest_backends.llvm.targets import Gpu

LOAD_STYLES = ("integer", "vector")

_WIDEST_INTEGER = 256
"""Wider accesses stay vectors, unless their bits are packed: no front end would emit them."""

_MOST_RECENT = 512
"""A batch, through every pipeline."""

_DECLARATION = re.compile(r"^declare .*\n", re.MULTILINE)

_INSTRUCTIONS = {
    arith.ADDI: "add",
    arith.SUBI: "sub",
    arith.MULI: "mul",
    arith.ANDI: "and",
    arith.ORI: "or",
    arith.XORI: "xor",
    arith.SHLI: "shl",
    arith.SHRUI: "lshr",
    arith.SHRSI: "ashr",
    arith.DIVUI: "udiv",
    arith.DIVSI: "sdiv",
    arith.REMUI: "urem",
    arith.REMSI: "srem",
}
_INTRINSICS = {
    arith.MINUI: "umin",
    arith.MAXUI: "umax",
    arith.MINSI: "smin",
    arith.MAXSI: "smax",
    arith.CTPOP: "ctpop",
    arith.ABSI: "abs",
    arith.CTLZ: "ctlz",
    arith.CTTZ: "cttz",
}
_HAVE_POISON_FLAG = (arith.ABSI, arith.CTLZ, arith.CTTZ)
_CASTS = {
    arith.TRUNCI: "trunc",
    arith.EXTUI: "zext",
    arith.EXTSI: "sext",
    vector.BITCAST: "bitcast",
}


@lru_cache(maxsize=4096)
def spell(type_: Type) -> str:
    return f"<{type_.shape[0]} x i{type_.bits}>" if type_.shape else f"i{type_.bits}"


def _as_integer(type_: Type) -> str:
    return f"i{type_.count * type_.bits}"


def _suffix(type_: Type) -> str:
    return f"v{type_.shape[0]}i{type_.bits}" if type_.shape else f"i{type_.bits}"


@lru_cache(maxsize=1024)
def _constant(elements: tuple[int, ...], type_: Type) -> Typed:
    bits = type_.bits
    numbers = [as_signed(n, bits) if bits > 1 else ("false", "true")[n] for n in elements]
    if not type_.shape:
        return spell(type_), str(numbers[0])
    lanes = ", ".join([f"i{bits} {number}" for number in numbers])
    return spell(type_), f"splat ({lanes})" if len(numbers) == 1 else f"<{lanes}>"


def _listed(*values: Typed) -> str:
    return ", ".join(map(" ".join, values))


class _Function(Blocks):
    def __init__(self, module: Module, load: str, gpu: Gpu | None) -> None:
        super().__init__()
        self.module, self.load_style, self.gpu = module, load, gpu
        self.pointer = "ptr addrspace(1)" if gpu else "ptr"
        self.buffers = [f"%{buffer.role}{at}" for at, buffer in enumerate(module.buffers)]
        self._body = Kernel(0, ())
        self._users: dict[int, list[Op]] = {}
        self.id = "0"

    def text(self) -> str:
        parameters = [f"{self.pointer} noalias {name}" for name in self.buffers]
        if self.module.sizes:
            parameters += [f"i64 %size{at}" for at in range(len(self.module.sizes))]
            parameters += [f"i64 %items{at}" for at in range(len(self.module.kernels))]
        if self.gpu:
            parameters.append("i32 %stride")
            self._move_to_own_row(self.gpu)
        for number, body in enumerate(self.module.kernels):
            self._kernel(number, body)
        convention = f"{self.gpu.convention} " if self.gpu else ""
        head = f"define {convention}void @f({', '.join(parameters)}) nounwind {{"
        return "\n".join([head, "entry:", *self.lines, "  ret void", "}", ""])

    def _move_to_own_row(self, gpu: Gpu) -> None:
        """A thread for each input set, so that the values differ between threads."""
        _, thread = self.define("i32", f"call i32 @{gpu.thread_id}()")
        _, row = self.define("i32", f"mul i32 {thread}, %stride")
        self.buffers = [
            self.define(self.pointer, f"getelementptr i8, {self.pointer} {name}, i32 {row}")[1]
            for name in self.buffers
        ]

    def _kernel(self, number: int, body: Kernel) -> None:
        self.values, self._body, self._users = {}, body, {}
        if body.items == 1:
            self.id = "0"
            self.emit_ops(body.ops)
            return
        loop, done, self.id = f"kernel{number}", f"done{number}", f"%id{number}"
        if isinstance(body.items, int):
            items = str(body.items)
        else:
            _, items = self.cast("trunc", ("i64", f"%items{number}"), "i32")
        if isinstance(body.items, int) and body.items:
            before = self.jump(loop)
        else:
            before = self.branch(self.define("i1", f"icmp eq i32 {items}, 0"), done, loop)
        self.start_block(loop)
        phi = len(self.lines)
        self.lines.append(f"  {self.id} = phi i32 [ 0, %{before} ]")
        self.emit_ops(body.ops)
        self.lines[phi] += f", [ %next{number}, %{self.block} ]"
        self.lines += [
            f"  %next{number} = add nuw nsw i32 {self.id}, 1",
            f"  %more{number} = icmp ult i32 %next{number}, {items}",
        ]
        self.branch(("i1", f"%more{number}"), loop, done)
        self.start_block(done)

    def emit_ops(self, ops: Sequence[Op]) -> None:
        values = self.values
        for op in ops:
            kind, used, results, _ = op
            operands = [values[number] for number, _ in used] if used else ()
            if kind.regions:
                self.control(op, operands)
            elif made := _EMITTERS[kind](self, op, *operands):
                values[results[0].id] = made

    def cast(self, name: str, value: Typed, to: str) -> Typed:
        return value if value[0] == to else self.define(to, f"{name} {_listed(value)} to {to}")

    def pick(self, first: Typed, second: Typed | None, mask: Sequence[int], like: Type) -> Typed:
        lanes = ", ".join([f"i32 {lane}" if lane >= 0 else "i32 poison" for lane in mask])
        sources = _listed(first, second or (first[0], "poison"))
        instruction = f"shufflevector {sources}, <{len(mask)} x i32> <{lanes}>"
        return self.define(f"<{len(mask)} x i{like.bits}>", instruction)

    def combine(self, kind: OpKind, type_: Type, *operands: Typed, flags: str = "") -> Typed:
        spelled = operands[0][0]
        if kind in _INSTRUCTIONS:
            (_, left), (_, right) = operands
            return self.define(spelled, f"{_INSTRUCTIONS[kind]}{flags} {spelled} {left}, {right}")
        arguments = _listed(*operands) + (", i1 false" if kind in _HAVE_POISON_FLAG else "")
        callee = f"@llvm.{_INTRINSICS[kind]}.{_suffix(type_)}"
        return self.define(spelled, f"call {spelled} {callee}({arguments})")

    def arithmetic(self, op: Op, *operands: Typed) -> Typed:
        flags = "".join([f" {flag}" for flag in op.flags]) if op.attrs else ""
        return self.combine(op.kind, op.results[0].type, *operands, flags=flags)

    def convert(self, op: Op, value: Typed) -> Typed:
        return self.cast(" ".join((_CASTS[op.kind], *op.flags)), value, spell(op.type))

    def compare(self, op: Op, left: Typed, right: Typed) -> Typed:
        instruction = f"icmp {op.attr('predicate')} {_listed(left)}, {right[1]}"
        return self.define(spell(op.type), instruction)

    def multiply_high(self, op: Op, *operands: Typed) -> Typed:
        wide, extend = op.type.with_bits(2 * op.type.bits), "sext" if op.kind.signed else "zext"
        factors = [self.cast(extend, operand, spell(wide)) for operand in operands]
        product = self.combine(arith.MULI, wide, *factors)
        high = self.combine(arith.SHRUI, wide, product, _constant((op.type.bits,), wide))
        return self.cast("trunc", high, spell(op.type))

    def broadcast(self, op: Op, value: Typed) -> Typed:
        type_ = spell(op.type)
        _, first = self.define(type_, f"insertelement {type_} poison, {_listed(value)}, i32 0")
        mask = f"<{op.type.count} x i32> zeroinitializer"
        return self.define(type_, f"shufflevector {type_} {first}, {type_} poison, {mask}")

    def shuffle(self, op: Op, first: Typed, second: Typed) -> Typed:
        """LLVM needs operands of one length, so the shorter is padded with poison."""
        mask, (count, other) = op.attr("mask"), (value.type.count for value in op.operands)
        if count < other:
            first = self.pick(first, None, [*range(count), *[-1] * (other - count)], op.type)
            mask = [lane + other - count if lane >= count else lane for lane in mask]
        elif other < count:
            second = self.pick(second, None, [*range(other), *[-1] * (count - other)], op.type)
        return self.pick(first, second, mask, op.type)

    def reduce(self, op: Op, row: Typed, start: Typed | None = None) -> Typed:
        kind, type_ = vector.COMBINERS[op.attr("kind")], spell(op.type)
        name = _INSTRUCTIONS.get(kind) or _INTRINSICS[kind]
        callee = f"@llvm.vector.reduce.{name}.{_suffix(op.operands[0].type)}"
        total = self.define(type_, f"call {type_} {callee}({_listed(row)})")
        return self.combine(kind, op.type, start, total) if start else total

    def address(self, op: Op, index: Typed, cell: Type) -> str:
        pointer = f"{self.pointer} {self.buffers[op.attr('buffer')]}"
        if index[1] == "0":
            return pointer
        instruction = f"getelementptr inbounds i{cell.bits}, {pointer}, {_listed(index)}"
        return _listed(self.define(self.pointer, instruction))

    def _moves_as_integer(self, access: Op) -> bool:
        """A temporary may hold poison in one lane, which in an integer would spoil them all."""
        role = self.module.buffers[access.attr("buffer")].role
        spoiled = role == "temporary" or (role == "output" and access.kind is kernel.LOAD)
        return self.load_style == "integer" and not spoiled

    def _users_of(self, value: Value) -> list[Op]:
        if not self._users:
            for op in walk(self._body.ops):
                yielded = (
                    [x for each in op.regions for x in each.results] if op.kind.regions else ()
                )
                for used in (*op.operands, *yielded):
                    self._users.setdefault(used.id, []).append(op)
        return self._users.get(value.id, [])

    def _only_for(self, value: Value, kind: OpKind) -> bool:
        return all(user.kind is kind for user in self._users_of(value))

    def load(self, op: Op, index: Typed) -> Typed:
        type_ = spell(loaded := op.type)
        place = f"{self.address(op, index, loaded)}, align {loaded.bits // 8}"
        if loaded.shape and self._moves_as_integer(op):
            whole = _as_integer(loaded)
            if self._only_for(op.result, kernel.UNPACK):
                return self.define(whole, f"load {whole}, {place}")
            if loaded.count * loaded.bits <= _WIDEST_INTEGER:
                return self.cast("bitcast", self.define(whole, f"load {whole}, {place}"), type_)
        return self.define(type_, f"load {type_}, {place}")

    def store(self, op: Op, value: Typed, index: Typed) -> None:
        type_ = op.operands[0].type
        if type_.count * type_.bits <= _WIDEST_INTEGER and self._moves_as_integer(op):
            value = self.cast("bitcast", value, _as_integer(type_))
        place = self.address(op, index, type_)
        self.lines.append(f"  store {_listed(value)}, {place}, align {type_.bits // 8}")

    def atomic(self, op: Op, value: Typed, index: Typed) -> None:
        name = "and" if op.kind is kernel.ATOMIC_AND else "or"
        place = self.address(op, index, op.operands[0].type)
        self.define("i32", f"atomicrmw {name} {place}, {_listed(value)} monotonic, align 4")

    def unpack(self, op: Op, value: Typed) -> Typed:
        """`value` is the bytes, or one integer if `load` left it so."""
        type_, packed = op.type, op.operands[0].type
        lanes, spare = divmod(packed.count * 8, type_.bits)
        if value[0] == _as_integer(packed) or spare:
            whole = self.cast("bitcast", value, _as_integer(packed))
            return self.cast("bitcast", self.cast("trunc", whole, _as_integer(type_)), spell(type_))
        value = self.cast("bitcast", value, spell(type_.with_shape([lanes])))
        return value if lanes == type_.count else self.pick(value, None, range(type_.count), type_)

    def pack(self, op: Op, value: Typed) -> Typed:
        """Gives one integer if every user stores it as one."""
        type_, packed = op.operands[0].type, op.type
        lanes, spare = divmod(packed.count * 8, type_.bits)
        stays_whole = self._only_for(op.result, kernel.STORE) and all(
            map(self._moves_as_integer, self._users_of(op.result))
        )
        if stays_whole or spare:
            bits = self.cast("bitcast", value, _as_integer(type_))
            value = self.cast("zext", bits, _as_integer(packed))
        elif lanes > type_.count:
            mask = [min(lane, type_.count) for lane in range(lanes)]
            value = self.pick(value, (value[0], "zeroinitializer"), mask, type_)
        return value if stays_whole else self.cast("bitcast", value, spell(packed))


def _plain(name: str, *order: int) -> Callable[..., Typed]:
    """An instruction that lists its operands with their types, in this order."""

    def emit(function: _Function, op: Op, *operands: Typed) -> Typed:
        listed = _listed(*[operands[at] for at in order])
        return function.define(spell(op.type), f"{name} {listed}")

    return emit


_EMITTERS: dict[OpKind, Callable[..., Typed | None]] = {
    **dict.fromkeys((*_INSTRUCTIONS, *_INTRINSICS), _Function.arithmetic),
    **dict.fromkeys(_CASTS, _Function.convert),
    arith.CONSTANT: lambda _, op: _constant(op.attr("value"), op.type),
    arith.CMPI: _Function.compare,
    arith.SELECT: _plain("select", 0, 1, 2),
    vector.BROADCAST: _Function.broadcast,
    vector.SHUFFLE: _Function.shuffle,
    vector.REDUCTION: _Function.reduce,
    kernel.ID: lambda function, _: ("i32", function.id),
    kernel.SIZE: lambda function, op: function.cast(
        "trunc", ("i64", f"%size{op.attr('number')}"), "i32"
    ),
    kernel.LOAD: _Function.load,
    kernel.STORE: _Function.store,
    kernel.ATOMIC_AND: _Function.atomic,
    kernel.ATOMIC_OR: _Function.atomic,
    kernel.PACK: _Function.pack,
    kernel.UNPACK: _Function.unpack,
    kernel.EXTRACT_LANE: _plain("extractelement", 0, 1),
    kernel.INSERT_LANE: _plain("insertelement", 1, 0, 2),
    kernel.MULHI_UI: _Function.multiply_high,
    kernel.MULHI_SI: _Function.multiply_high,
    kernel.FREEZE: _plain("freeze", 0),
}


_recent: OrderedDict[tuple[int, str, Gpu | None], tuple[Module, str]] = OrderedDict()
"""Several levels and pass lists compile each module. It is kept, so that its id stays its own."""


def emit(module: Module, load: str, gpu: Gpu | None) -> str:
    key = (id(module), load, gpu)
    if key not in _recent:
        _recent[key] = module, _Function(module, load, gpu).text()
        if len(_recent) > _MOST_RECENT:
            _recent.popitem(last=False)
    return _recent[key][1]


def renamed(text: str, name: str) -> str:
    return text.replace(" @f(", f" @{name}(", 1)


def joined(texts: Sequence[str], names: Sequence[str]) -> str:
    """Emitted functions as one module."""
    module = "".join(map(renamed, texts, names))
    if "declare " not in module:
        return module
    return _DECLARATION.sub("", module) + "".join(dict.fromkeys(_DECLARATION.findall(module)))
