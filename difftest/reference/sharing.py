"""Which tensors may come to share a buffer. That matters only where tensors meet memrefs."""

from difftest.ir.program import Op, Program, Value, uses, walk


def _is_tensor(value: Value) -> bool:
    return value.type.container == "tensor"


def may_overwrite(op: Op) -> bool:
    """Whether, once bufferised, it may compute its result in an operand's buffer."""
    return any(map(_is_tensor, op.results)) and not (op.kind.extracts or op.kind.reshapes)


def yielded_tensors(program: Program) -> set[Value]:
    """Those that a region or the program yields, and those that they are made from."""
    ops, found = list(walk(program.ops)), set(program.results)
    found.update(value for op in ops for region in op.regions for value in region.results)
    for op in reversed(ops):
        if any(value in found and _is_tensor(value) for value in op.results):
            found.update(uses(op))
    return found


def families(program: Program) -> dict[Value, set[Value]]:
    """For each tensor, all that ops link it to."""
    found: dict[Value, set[Value]] = {}
    for op in walk(program.ops):
        inner = [value for region in op.regions for value in (*region.arguments, *region.results)]
        linked = set(filter(_is_tensor, (*op.operands, *op.results, *inner)))
        family = linked.union(*(found.get(value, ()) for value in linked))
        found.update(dict.fromkeys(family, family))
    return found
