"""What a pass is, and the driver that most passes share."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from difftest.ir.builder import Builder, new_op
from difftest.ir.features import Feature
from difftest.ir.module import Kernel, Module
from difftest.ir.ops import arith
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Op, Program, Region, Value, walk

IR = Program | Module
Form = TypeVar("Form", Program, Module)

Rule = Callable[[Op, Builder], Value | Sequence[Value] | None]
"""Builds what replaces an op and returns its results, or returns None to keep the op.

The ops in a region go through the rule before the op that holds them does.
"""

Wanted = Container[OpKind] | Callable[[Op], bool] | None
"""The ops that a rule may change, by kind or by a test. None means any."""

BUILT_IN: dict[str, "Pass"] = {}


class UnsupportedError(Exception):
    """A pass cannot take this program, for the reason given."""


@dataclass(frozen=True)
class Pass:
    """`run` takes a Program or a Module, and returns the same object if it changes nothing."""

    name: str
    run: Callable[[Any], IR]
    after: tuple[str, ...] = ()
    """Passes that must have run. A pipeline that lacks one is given it."""
    before: tuple[str, ...] = ()
    """Passes that must not have run."""
    stands_for: tuple[str, ...] = ()
    """Passes whose work it does in another way."""
    ensures: Callable[[Any], None] | None = None
    """Raises VerifyError unless the output is as the pass promises."""
    accepts: tuple[Feature, ...] = ()
    """A program that has any other feature is unsupported."""

    def __post_init__(self) -> None:
        # A bare name would be read letter by letter, and a list cannot be hashed.
        for names in (self.after, self.before, self.stands_for):
            if not isinstance(names, tuple):
                raise TypeError(f"the pass {self.name} needs a tuple of pass names, not {names!r}")


def lowering(name: str, **order: Any) -> Callable[[Callable[[Any], IR]], Pass]:
    """Make a function a built-in pass."""
    order.setdefault("accepts", ("regions", "sizes"))

    def register(run: Callable[[Any], IR]) -> Pass:
        BUILT_IN[name] = Pass(name, run, **order)
        return BUILT_IN[name]

    return register


def apply_rule(build: Builder, ops: Iterable[Op], rule: Rule, renamed: dict[Value, Value]) -> None:
    """Copy `ops` into `build` through `rule`, adding each result's new name to `renamed`."""
    rename = renamed.__getitem__

    def through_rule(region: Region, arguments: tuple[Value, ...]) -> Iterable[Value]:
        renamed.update(zip(region.arguments, arguments, strict=True))
        apply_rule(build, region.ops, rule, renamed)
        return map(rename, region.results)

    for kind, operands, results, attrs in ops:
        op = new_op((kind, (*map(rename, operands),), results, attrs))
        if kind.masks:
            # Its op means something else without the mask, so no rule may see that alone.
            op = build.with_regions(op, lambda region, _: build.inline(region, (), renamed))
        elif kind.regions:
            op = build.with_regions(op, through_rule)
        made = rule(op, build)
        if made is None and kind is arith.CONSTANT:
            made = build.constant(attrs[0][1], results[0].type)
        elif made is None:
            made = build.copy(op)
        if isinstance(made, Value):
            renamed[results[0]] = made
        elif len(results) == 1:
            (renamed[results[0]],) = made
        else:
            renamed.update(zip(results, made, strict=True))


def holds(ops: Iterable[Op], kinds: Wanted) -> bool:
    if callable(kinds):
        return any(map(kinds, walk(ops)))
    if kinds is None:
        return True
    for op in ops:
        kind = op.kind
        if kind in kinds or (kind.regions and any(holds(each.ops, kinds) for each in op.regions)):
            return True
    return False


def buffers_read(ops: Iterable[Op]) -> set[int]:
    return {op.attr("buffer") for op in walk(ops) if op.kind.reads_memory}


def buffers_written(ops: Iterable[Op]) -> set[int]:
    return {op.attr("buffer") for op in walk(ops) if op.kind.writes_memory}


def written_in_regions(module: Module) -> set[int]:
    return buffers_written([op for body in module.kernels for op in body.ops if op.kind.regions])


def buffers_rewritten(module: Module) -> set[int]:
    """Those that have a store in a region, or several. Any other's elements are written once."""
    ops = (op for body in module.kernels for op in body.ops)
    stores = Counter(op.attr("buffer") for op in ops if op.kind.writes_memory)
    return written_in_regions(module) | {buffer for buffer, count in stores.items() if count > 1}


def rewrite_kernel(kernel: Kernel, rule: Rule, kinds: Wanted = None) -> Kernel:
    if not holds(kernel.ops, kinds):
        return kernel
    build = Builder()
    apply_rule(build, kernel.ops, rule, {})
    ops = tuple(build.ops)
    return kernel if ops == kernel.ops else Kernel(kernel.items, ops)


def with_kernels(module: Module, kernels: Iterable[Kernel]) -> Module:
    changed = tuple(kernels)
    return module if changed == module.kernels else module._replace(kernels=changed)


def rewrite(ir: Form, rule: Rule, kinds: Wanted = None) -> Form:
    """Put every op through `rule`, in order. Code that holds none of `kinds` is left as it is."""
    if isinstance(ir, Module):
        return with_kernels(ir, [rewrite_kernel(kernel, rule, kinds) for kernel in ir.kernels])
    if not holds(ir.ops, kinds):
        return ir
    build = Builder(argument.type for argument in ir.arguments)
    renamed = {argument: argument for argument in ir.arguments}
    apply_rule(build, ir.ops, rule, renamed)
    program = build.program(renamed[result] for result in ir.results)
    return ir if program == ir else program
