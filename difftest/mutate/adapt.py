"""Makes a program of a function that is too large, or that takes or returns memrefs."""

from difftest.ir.builder import Builder
from difftest.ir.edit import writes_memory
from difftest.ir.ops import memref, tensor
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Program, Region, Value
from difftest.ir.types import DYNAMIC, INDEX, Type
from difftest.ir.verify import VerifyError, verify_program
from difftest.mutate import bounds
from difftest.mutate.changes import rebuilt, static_forms
from difftest.mutate.sizes import Sizes
from difftest.reduce.editing import is_buffer
from difftest.reduce.retype import retyped_program

_CAPS = (64, 16, 8, 4, 3, 2)
"""The largest size of an axis, in the order in which they are tried."""
_TOO_LARGE = "it is too large, and its ops do not fit smaller sizes"


class UnusableError(Exception):
    """A function that was read, and that gives no seed."""


def _shrunk(program: Program, run_time_size: int = bounds.USUAL_RUN_TIME_SIZE) -> Program | None:
    if bounds.is_small(program, run_time_size):
        return program
    sizes = Sizes(program)
    tried = (sizes.resized({axis: cap for axis in sizes.free if axis.size > cap}) for cap in _CAPS)
    return next((each for each in tried if each and bounds.is_small(each, run_time_size)), None)


def _new_buffer(build: Builder, like: Value, dim: OpKind) -> Value:
    axes = [axis for axis, size in enumerate(like.type.shape) if size == DYNAMIC]
    sizes = [build.op(dim, like, build.constant(axis, Type(INDEX))) for axis in axes]
    return build.op(memref.ALLOC, *sizes, to=Type(like.type.element, "memref", like.type.shape))


def _on_values(program: Program) -> Program:
    """It takes tensors and copies them to buffers, and returns what its buffers come to hold."""
    types = [memref.as_tensor(v.type) if is_buffer(v) else v.type for v in program.arguments]
    build = Builder(types)

    def stored(contents: Value) -> Value:
        buffer = _new_buffer(build, contents, tensor.DIM)
        build.multiple(memref.MATERIALIZE, contents, buffer, restrict=False)
        return buffer

    def loaded(buffer: Value) -> Value:
        if buffer not in given:  # It may lie on the stack, or be a view of another result.
            source, buffer = buffer, _new_buffer(build, buffer, memref.DIM)
            build.multiple(memref.COPY, source, buffer)
        return build.op(memref.TO_TENSOR, buffer, restrict=True, writable=False)

    pairs = zip(program.arguments, build.arguments, strict=True)
    given = [stored(new) if is_buffer(old) else new for old, new in pairs]
    results = list(build.inline(Region(*program), given))
    if any(map(writes_memory, program.ops)):
        results += filter(is_buffer, given)
    results = [loaded(value) if is_buffer(value) else value for value in dict.fromkeys(results)]
    return rebuilt(build.arguments, build.ops, results)


def as_seed(function: Program) -> Program:
    """A small, valid program that is defined on some inputs. Raises UnusableError."""
    small = _shrunk(function) or _shrunk(function, run_time_size=2)
    if small is None:
        raise UnusableError(_TOO_LARGE)
    plain = {v: v.type.with_shape(v.type.shape) for v in small.arguments if v.type.layout}
    dense = retyped_program(small, chosen=plain) if plain else small
    if dense is None:
        raise UnusableError("its ops need the layouts of its memrefs")
    program = _on_values(dense)
    try:
        verify_program(program)
    except VerifyError as error:
        raise UnusableError(str(error)) from None
    if not program.size:
        raise UnusableError("it computes nothing")
    if program.size > bounds.MOST_OPS:
        raise UnusableError(f"it has more than {bounds.MOST_OPS} ops")
    if not bounds.quick_inputs(program, 0, sets=1).groups:
        raise UnusableError("no inputs were found on which it is defined and soon ends")
    if bounds.is_small(program):
        return program
    # It has so many dynamic sizes that their product would be large.
    for static in filter(bounds.is_valid, static_forms(program)):
        if (seed := _shrunk(static)) and bounds.is_valid(seed):
            return seed
    raise UnusableError(_TOO_LARGE)
