"""Checks that a program or a module is well formed."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

from difftest.ir import limits
from difftest.ir.module import Buffer, Module
from difftest.ir.ops import arith, kernel
from difftest.ir.ops.kind import OpKind, SignatureError, require, types_of
from difftest.ir.ops.nests import count_points
from difftest.ir.placement import misplaced_op
from difftest.ir.program import Attrs, Op, Program, Value, walk
from difftest.ir.sizes import SIZE_ARITHMETIC, ops_with_late_sizes
from difftest.ir.types import DYNAMIC, Type

_SIZE_RULE = "a size must come from tensor.dim, index arguments and 32-bit constants, through "
_SIZE_RULE += ", ".join(sorted(kind.name for kind in SIZE_ARITHMETIC))


class VerifyError(Exception):
    """`index` is the op at fault, in the order of `walk`, or None if no one op is."""

    def __init__(self, cause: str, index: int | None = None) -> None:
        super().__init__(cause)
        self.index = index


@lru_cache(maxsize=8192)
def check_type(type_: Type, any_size: bool = False) -> None:
    """Raises SignatureError for a type outside the language or past its limits."""
    require(1 <= type_.bits <= limits.MAX_BITS, f"widths go from 1 to {limits.MAX_BITS} bits")
    require(type_.rank <= limits.MAX_RANK, f"the rank is over the limit of {limits.MAX_RANK}")
    require(all(size >= 1 or size == DYNAMIC for size in type_.shape), "a size must be at least 1")
    is_vector = type_.container == "vector"
    require(not is_vector or type_.is_static, "a vector needs a static shape")
    most = limits.MAX_VECTOR_ELEMENTS if is_vector else limits.MAX_ELEMENTS
    require(any_size or type_.count <= most, f"{type_} is over the limit of {most} elements")


def infer_types(
    kind: OpKind, operands: tuple[Type, ...], written: Type | None, named: Attrs
) -> tuple[Type, ...]:
    """An op's result types, given the first if its syntax writes that. Raises SignatureError."""
    enough = len(operands) >= kind.arity if kind.variadic else len(operands) == kind.arity
    if not enough:
        raise SignatureError(f"it takes {kind.arity} operands, not {len(operands)}")
    if not (kind.structured or (kind is arith.SELECT and operands[0].is_scalar)):
        for type_ in (*operands, written):
            if type_ and type_.container == "memref":
                raise SignatureError("it takes no memref")
    attributes = dict(named)
    for flag in attributes.pop("flags", ()):
        require(flag in kind.flags, f"it has no flag {flag}")
    declared = (*kind.attributes, "regions") if kind.regions else kind.attributes
    if attributes.keys() != set(declared):
        for name in declared:
            require(name in attributes, f"the attribute {name} is missing")
        for name in attributes:
            require(name in declared, f"the attribute {name} is unexpected")
    return tuple(kind.signature(operands, written, attributes))


def _check_op(
    kind: OpKind, operands: tuple[Type, ...], results: tuple[Type, ...], named: Attrs
) -> None:
    for type_ in results:
        check_type(type_)
    expected = infer_types(kind, operands, results[0] if results else None, named)
    if expected != results:
        raise SignatureError(f"it gives {list(expected)}, not {list(results)}")
    if kind.nest:
        points, most = count_points(kind.nest(operands, dict(named)), operands), limits.MAX_POINTS
        require(points <= most, f"its loops are over the limit of {most} points")


_check_op_once = lru_cache(maxsize=8192)(_check_op)


@lru_cache(maxsize=8192)
def _check_kernel_op(
    kind: OpKind, operands: tuple[Type, ...], results: tuple[Type, ...], named: Attrs
) -> None:
    require(kind.in_kernels, "a kernel may not hold it")
    for type_ in results:
        flat = type_.is_scalar or (type_.container == "vector" and type_.rank == 1)
        if not (flat and type_.element.kind == "int"):
            raise SignatureError(f"a kernel may not hold {type_}")
    _check_op(kind, operands, results, named)


def _check_parameters(op: Op, constants: dict[Value, tuple[int, ...]]) -> None:
    parameters = [op.operands[at] for at, role in op.kind.roles.items() if role == "parameter"]
    require(all(value in constants for value in parameters), "its parameters must be constants")
    if op.kind.check_constants:
        op.kind.check_constants(op, constants)


def _count(ops: Iterable[Op]) -> int:
    return sum(1 for _ in walk(ops))


def _check_ops(ops: Sequence[Op], visible: set[Value], check: Callable[[Op], None]) -> None:
    """Checks each op, and that it uses only visible values. Adds its results to those."""
    for index, op in enumerate(ops):
        try:
            if not visible.issuperset(op.operands):
                _require_visible(op.operands, visible)
            if op.kind.regions:
                _check_regions(op, visible, check)
            check(op)
        except SignatureError as error:
            raise VerifyError(f"{op.kind.name}: {error}", _count(ops[:index])) from None
        except VerifyError as error:
            raise VerifyError(str(error), _count(ops[:index]) + (error.index or 0)) from None
        visible.update(op.results)


def _check_regions(op: Op, visible: set[Value], check: Callable[[Op], None]) -> None:
    for number, region in enumerate(op.regions):
        inside = {*region.arguments, *(() if op.kind.isolated else visible)}
        try:
            _check_ops(region.ops, inside, check)
        except VerifyError as error:
            before = sum(_count(earlier.ops) for earlier in op.regions[:number])
            raise VerifyError(str(error), 1 + before + (error.index or 0)) from None
        _require_visible(region.results, inside)


def _require_visible(values: Iterable[Value], visible: set[Value]) -> None:
    for value in values:
        if value not in visible:
            raise SignatureError(f"value {value.id} of {value.type} is not defined")


def _numbers(ops: Iterable[Op]) -> list[int]:
    """Of the values that `ops` define, in order of definition."""
    numbers = []
    for op in ops:
        if op.kind.regions:
            for region in op.regions:
                numbers += [argument.id for argument in region.arguments] + _numbers(region.ops)
        for number, _ in op.results:
            numbers.append(number)
    return numbers


def _check_numbering(ops: Sequence[Op], first: int, in_order: bool) -> None:
    numbers = _numbers(ops)
    if in_order and numbers != list(range(first, first + len(numbers))):
        ends = accumulate(len(_numbers([op])) for op in ops)
        place = next(place for place, number in enumerate(numbers) if number != first + place)
        index = next(index for index, end in enumerate(ends) if end > place)
        cause = f"{ops[index].kind.name}: its results are numbered out of order"
        raise VerifyError(cause, _count(ops[:index]))
    if not in_order and len(set(numbers)) < len(numbers):
        raise VerifyError("two values have one number")


def verify_program(program: Program) -> None:
    visible, constants = set(program.arguments), program.constants()
    try:
        for argument in program.arguments:
            check_type(argument.type)
        require(program.results, "the function returns nothing")
        for type_ in types_of((*program.arguments, *program.results)):
            if type_.container in ("memref", "shape"):
                raise SignatureError(f"the function must take and return values, not {type_}")
    except SignatureError as error:
        raise VerifyError(str(error)) from None

    def check(op: Op) -> None:
        kind, operands, results, named = op
        require(kind.in_programs, "a program may not hold it")
        check_op = _check_op if kind.regions else _check_op_once
        check_op(kind, types_of(operands), types_of(results), named)
        if kind.roles or kind.check_constants:
            _check_parameters(op, constants)

    _check_ops(program.ops, visible, check)
    if any(op.kind.structured for op in program.ops):
        fault = misplaced_op(program)
    else:
        fault = next(((op, _SIZE_RULE) for op in ops_with_late_sizes(program)), None)
    if fault:
        index = next(index for index, op in enumerate(walk(program.ops)) if op is fault[0])
        raise VerifyError(f"{fault[0].kind.name}: {fault[1]}", index)
    _check_numbering(program.ops, len(program.arguments), in_order=True)
    if not visible.issuperset(program.results):
        raise VerifyError("a returned value is not defined")


def _check_access(op: Op, buffers: Sequence[Buffer]) -> None:
    kind, operands, results, ((_, number),) = op
    if not 0 <= number < len(buffers):
        raise SignatureError("there is no such buffer")
    buffer, accessed = buffers[number], results[0] if kind is kernel.LOAD else operands[0]
    if kind.writes_memory and buffer.role not in ("output", "temporary"):
        raise SignatureError("it writes to a read-only buffer")
    if accessed.type.bits != buffer.view.bits and kind is not kernel.LOAD_BITS:
        raise SignatureError("its width is not that of the buffer's cells")


def verify_module(module: Module, earlier: Program | Module | None = None) -> None:
    def check_against_module(op: Op) -> None:
        if op.kind.accesses_memory:
            _check_access(op, module.buffers)
        elif op.kind is kernel.SIZE:
            require(0 <= op.attr("number") < len(module.sizes), "there is no such size")

    def check(op: Op) -> None:
        kind, operands, results, named = op
        check_op = _check_kernel_op.__wrapped__ if kind.regions else _check_kernel_op
        check_op(kind, types_of(operands), types_of(results), named)
        if named:
            check_against_module(op)

    known = set(map(id, earlier.kernels)) if isinstance(earlier, Module) else set()
    for number, body in enumerate(module.kernels):
        try:
            if id(body) not in known:
                _check_ops(body.ops, set(), check)
                _check_numbering(body.ops, 0, in_order=not any(op.kind.regions for op in body.ops))
            elif isinstance(earlier, Module) and module[:2] != earlier[:2]:
                _check_ops(body.ops, set(), check_against_module)
        except VerifyError as error:
            raise VerifyError(f"kernel {number}: {error}", error.index) from None


def _function_type(program: Program) -> tuple[list[Type], list[Type]]:
    return list(types_of(program.arguments)), list(types_of(program.results))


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
        raise VerifyError(
            f"the function was {old[0]} -> {old[1]}, and has become {new[0]} -> {new[1]}"
        )
