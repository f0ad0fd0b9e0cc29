"""Checks that a program or a module is well formed."""

from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter

from difftest.ir import limits
from difftest.ir.case import as_signed
from difftest.ir.module import Module
from difftest.ir.ops import kernel
from difftest.ir.ops.kind import OpKind, SignatureError, require
from difftest.ir.program import Attrs, Op, Program, Value
from difftest.ir.sizes import SIZE_ARITHMETIC, size_operands
from difftest.ir.types import DYNAMIC, Type

_type_of = attrgetter("type")


class VerifyError(Exception):
    """`index` is the op at fault, or None if it is the function's signature or its return."""

    def __init__(self, cause: str, index: int | None = None) -> None:
        super().__init__(cause)
        self.index = index


def check_type(type_: Type) -> None:
    """Raises SignatureError for a type outside the language or past its limits."""
    require(1 <= type_.bits <= limits.MAX_BITS, f"widths go from 1 to {limits.MAX_BITS} bits")
    require(type_.rank <= limits.MAX_RANK, f"the rank is over the limit of {limits.MAX_RANK}")
    require(all(size >= 1 or size == DYNAMIC for size in type_.shape), "a size must be at least 1")
    require(type_.container == "tensor" or type_.is_static, "a vector needs a static shape")
    most = limits.MAX_ELEMENTS if type_.container == "tensor" else limits.MAX_VECTOR_ELEMENTS
    require(type_.count <= most, f"{type_} is over the limit of {most} elements")


def infer_types(
    kind: OpKind, operands: tuple[Type, ...], written: Type | None, named: Attrs
) -> tuple[Type, ...]:
    """An op's result types, given the first if its syntax writes that. Raises SignatureError."""
    enough = len(operands) >= kind.arity if kind.variadic else len(operands) == kind.arity
    require(enough, f"it takes {kind.arity} operands, not {len(operands)}")
    attributes = dict(named)
    for flag in attributes.pop("flags", ()):
        require(flag in kind.flags, f"it has no flag {flag}")
    for name in kind.attributes:
        require(name in attributes, f"the attribute {name} is missing")
    for name in attributes:
        require(name in kind.attributes, f"the attribute {name} is unexpected")
    return tuple(kind.signature(operands, written, attributes))


def _check_op(
    kind: OpKind, operands: tuple[Type, ...], results: tuple[Type, ...], named: Attrs
) -> None:
    for type_ in results:
        check_type(type_)
    expected = infer_types(kind, operands, results[0] if results else None, named)
    require(expected == results, f"it gives {list(expected)}, not {list(results)}")


@lru_cache(maxsize=8192)
def _check_kernel_op(
    kind: OpKind, operands: tuple[Type, ...], results: tuple[Type, ...], named: Attrs
) -> None:
    require(kind.in_kernels, "a kernel may not hold it")
    for type_ in results:
        flat = type_.is_scalar or (type_.container == "vector" and type_.rank == 1)
        require(flat and type_.element.kind == "int", f"a kernel may not hold {type_}")
    _check_op(kind, operands, results, named)


def _check_parameters(op: Op, constants: dict[Value, tuple[int, ...]]) -> None:
    parameters = [op.operands[at] for at, role in op.kind.roles.items() if role == "parameter"]
    require(all(value in constants for value in parameters), "its parameters must be constants")
    if op.kind.check_constants:
        op.kind.check_constants(op, constants)


def _define(op: Op, defined: list[Value]) -> None:
    for operand in op.operands:
        if operand.id >= len(defined) or defined[operand.id] != operand:
            raise SignatureError(f"value {operand.id} of {operand.type} is not defined")
    for result in op.results:
        if result.id != len(defined):
            raise SignatureError("its results are numbered out of order")
        defined.append(result)


def _types(values: Sequence[Value]) -> tuple[Type, ...]:
    return tuple(map(_type_of, values))


def verify_program(program: Program) -> None:
    defined, constants = list(program.arguments), program.constants()
    try:
        for argument in program.arguments:
            check_type(argument.type)
        require(program.results, "the function returns nothing")
    except SignatureError as error:
        raise VerifyError(str(error)) from None
    on_host = set(program.arguments) | {
        value for value, bits in constants.items() if -(2**31) <= as_signed(bits[0], 64) < 2**31
    }
    for index, op in enumerate(program.ops):
        try:
            require(op.kind.in_programs, "a program may not hold it")
            _define(op, defined)
            _check_op(op.kind, _types(op.operands), _types(op.results), op.attrs)
            _check_parameters(op, constants)
            require(
                on_host.issuperset(size_operands(op)),
                "a size must come from tensor.dim, index arguments and 32-bit constants, through "
                + ", ".join(sorted(kind.name for kind in SIZE_ARITHMETIC)),
            )
        except SignatureError as error:
            raise VerifyError(f"{op.kind.name}: {error}", index) from None
        if op.kind.reads_size or (op.kind in SIZE_ARITHMETIC and on_host >= {*op.operands}):
            on_host.add(op.result)
    if not set(defined).issuperset(program.results):
        raise VerifyError("a returned value is not defined")


def _check_access(op: Op, module: Module) -> None:
    number = op.attrs[0][1]
    require(0 <= number < len(module.buffers), "there is no such buffer")
    buffer = module.buffers[number]
    if op.kind.writes_memory:
        require(buffer.role in ("output", "temporary"), "it writes to a read-only buffer")
    if op.kind is not kernel.LOAD_BITS:
        accessed = op.type if op.kind is kernel.LOAD else op.operands[0].type
        require(accessed.bits == buffer.view.bits, "its width is not that of the buffer's cells")


def verify_module(module: Module, earlier: Program | Module | None = None) -> None:
    known = set(map(id, earlier.kernels)) if isinstance(earlier, Module) else set()
    for number, body in enumerate(module.kernels):
        defined: list[Value] = []
        is_new = id(body) not in known
        for index, op in enumerate(body.ops):
            kind, operands, results, named = op
            try:
                if is_new:
                    _define(op, defined)
                    _check_kernel_op(kind, _types(operands), _types(results), named)
                if kind.accesses_memory:
                    _check_access(op, module)
                elif kind is kernel.SIZE:
                    require(0 <= op.attr("number") < len(module.sizes), "there is no such size")
            except SignatureError as error:
                raise VerifyError(f"kernel {number}: {kind.name}: {error}", index) from None


def _function_type(program: Program) -> str:
    return f"{list(_types(program.arguments))} -> {list(_types(program.results))}"


def verify(ir: Program | Module, earlier: Program | Module | None = None) -> None:
    """`earlier` is the valid IR that `ir` was made from.

    A program must keep its type. A kernel that the two share is checked only against the buffers.
    """
    if isinstance(ir, Module):
        verify_module(ir, earlier)
        return
    verify_program(ir)
    if isinstance(earlier, Module):
        raise VerifyError("a module has become a program again")
    if earlier and (old := _function_type(earlier)) != (new := _function_type(ir)):
        raise VerifyError(f"the function was {old}, and has become {new}")
