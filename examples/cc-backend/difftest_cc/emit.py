"""Scalar kernels as C that has no undefined behaviour of its own.

A value lies zero-extended in the smallest unsigned type that holds it. Arithmetic is done on 64
bits, since narrower types promote to `int`, whose overflow is undefined.
"""

from difftest import Module, Op, Value

PRELUDE = """\
#include <stdint.h>
#include <string.h>
#define SIGNED(x, bits) ((int64_t)((uint64_t)(x) << (64 - (bits))) >> (64 - (bits)))
"""

# {a} and {b} are operands read as unsigned, {sa} and {sb} as signed, and {n} is their width.
# An over-wide shift is poison that the program does not use, but C would not let it pass.
EXPRESSIONS = {
    "arith.addi": "{a} + {b}",
    "arith.subi": "{a} - {b}",
    "arith.muli": "{a} * {b}",
    "arith.andi": "{a} & {b}",
    "arith.ori": "{a} | {b}",
    "arith.xori": "{a} ^ {b}",
    "arith.shli": "{a} << ({b} & 63)",
    "arith.shrui": "{a} >> ({b} & 63)",
    "arith.shrsi": "{sa} >> ({b} & 63)",
    "arith.divui": "{a} / {b}",
    "arith.divsi": "{sa} / {sb}",
    "arith.remui": "{a} % {b}",
    "arith.remsi": "{sb} == -1 ? 0 : {sa} % {sb}",
    "arith.minui": "{a} < {b} ? {a} : {b}",
    "arith.maxui": "{a} > {b} ? {a} : {b}",
    "arith.minsi": "{sa} < {sb} ? {a} : {b}",
    "arith.maxsi": "{sa} > {sb} ? {a} : {b}",
    "arith.select": "{a} ? {b} : {c}",
    "arith.trunci": "{a}",
    "arith.extui": "{a}",
    "arith.extsi": "{sa}",
    "math.absi": "{sa} < 0 ? -{a} : {a}",
    "math.ctpop": "__builtin_popcountll({a})",
    "math.ctlz": "{a} ? __builtin_clzll({a}) - (64 - {n}) : {n}",
    "math.cttz": "{a} ? __builtin_ctzll({a}) : {n}",
    "kernel.mulhi_ui": "(unsigned __int128){a} * {b} >> {n}",
    "kernel.mulhi_si": "(__int128){sa} * {sb} >> {n}",
    "kernel.freeze": "{a}",
    "kernel.id": "id",
}
COMPARISONS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
ATOMICS = {"kernel.atomic_and": "&", "kernel.atomic_or": "|"}


def emit(module: Module) -> str:
    """A function's body: each kernel is a loop over its work items."""
    lines = []
    for number, kernel in enumerate(module.kernels):
        lines.append(f"  for (uint32_t id = 0; id < items[{number}]; id++) {{")
        lines += [f"    {_statement(op, module)}" for op in kernel.ops]
        lines.append("  }")
    return "".join(f"{line}\n" for line in lines)


def _statement(op: Op, module: Module) -> str:
    if op.attr("buffer") is not None:
        return _access(op, module)
    (result,) = op.results
    mask = (1 << result.type.bits) - 1
    return f"{_declare(result)} = ({_expression(op)}) & {mask:#x}u;"


def _declare(value: Value) -> str:
    width = next(width for width in (8, 16, 32, 64) if width >= value.type.bits)
    return f"uint{width}_t v{value.id}"


def _access(op: Op, module: Module) -> str:
    buffer, address = op.attr("buffer"), op.operands[-1]
    cell = f"row + at[{buffer}] + v{address.id} * {module.buffers[buffer].view.slot // 8}"
    if op.kind.name == "kernel.load":
        name = f"v{op.results[0].id}"
        return f"{_declare(op.results[0])}; memcpy(&{name}, {cell}, sizeof {name});"
    name = f"v{op.operands[0].id}"
    if op.kind.name == "kernel.store":
        return f"memcpy({cell}, &{name}, sizeof {name});"
    # Work items run one after another here, so nothing can come between the load and the store.
    change = f"word {ATOMICS[op.kind.name]}= {name};"
    return f"{{ uint32_t word; memcpy(&word, {cell}, 4); {change} memcpy({cell}, &word, 4); }}"


def _expression(op: Op) -> str:
    match op.kind.name:
        case "arith.constant":
            return f"{op.attr('value')[0]}u"
        case "kernel.size":
            return f"sizes[{op.attr('number')}]"
        case "arith.cmpi":
            predicate = op.attr("predicate")
            left, right = ("{sa}", "{sb}") if predicate.startswith("s") else ("{a}", "{b}")
            template = f"{left} {COMPARISONS[predicate[-2:]]} {right}"
        case name:
            template = EXPRESSIONS[name]
    words = {"n": str(op.operands[0].type.bits)} if op.operands else {}
    for letter, value in zip("abc", op.operands, strict=False):
        words[letter] = f"(uint64_t)v{value.id}"
        words[f"s{letter}"] = f"SIGNED(v{value.id}, {value.type.bits})"
    return template.format(**words)
