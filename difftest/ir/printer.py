"""Prints programs as MLIR, and modules in the same style."""

import re
from collections.abc import Callable, Sequence
from math import prod
from textwrap import indent
from typing import Any

from difftest.ir.builder import Builder
from difftest.ir.case import as_signed
from difftest.ir.module import Buffer, Module
from difftest.ir.ops.kind import CUSTOM, DIRECTIVE
from difftest.ir.program import Op, Program, Region, Value
from difftest.ir.syntax import dialects  # noqa: F401 (it registers the forms)
from difftest.ir.syntax.forms import FORMS, Writer, commas
from difftest.ir.types import DYNAMIC, I1, Element, Type

Namer = Callable[[Value], str]


def format_element(bits: int, element: Element) -> str:
    if element.kind == "float":
        return f"0x{bits:0{element.bits // 4}X}"
    if element == I1:
        return "true" if bits else "false"
    return str(as_signed(bits, element.bits))


def _nested(items: Sequence[str], shape: Sequence[int]) -> str:
    if not shape:
        return items[0]
    step = prod(shape[1:])
    rows = (_nested(items[at : at + step], shape[1:]) for at in range(0, len(items), step))
    return f"[{commas(rows)}]"


def format_constant(value: Sequence[int], type_: Type) -> str:
    items = [format_element(bits, type_.element) for bits in value]
    if type_.is_scalar:
        return items[0] if type_.element == I1 else f"{items[0]} : {type_}"
    return f"dense<{_nested(items, type_.shape if len(items) > 1 else ())}> : {type_}"


def _attribute(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{commas(map(_attribute, value))}]"
    return str(value).lower()


def _dictionary(op: Op) -> str:
    def entry(name: str, value: Any) -> str:
        declared = op.kind.attribute_types.get(name)
        type_ = op.type.element if declared == "element" else declared
        return f"{name} = {_attribute(value)}" + (f" : {type_}" if type_ else "")

    entries = commas(entry(*attribute) for attribute in op.attrs)
    return f" {{{entries}}}" if entries else ""


def _flags(op: Op) -> str:
    if "exact" in op.flags:
        return " exact"
    return f" overflow<{commas(op.flags)}>" if op.flags else ""


def _in_bounds(op: Op) -> str:
    return f" {{in_bounds = {_attribute((True,) * op.type.rank)}}}" if op.type.rank else ""


def _select_types(op: Op) -> str:
    condition = op.operands[0].type
    return str(op.type) if condition.is_scalar else f"{condition}, {op.type}"


def _constant(op: Op) -> str:
    return format_constant(op.attr("value"), op.type)


_FORMS: dict[str, Callable[[Op], str]] = {
    "attributes": _dictionary,
    "constant": _constant,
    "flags": _flags,
    "generic_constant": lambda op: f"() <{{values = {_constant(op)}}}> : () -> {op.type}",
    "in_bounds": _in_bounds,
    "select_types": _select_types,
    "signature": lambda op: f"({commas(value.type for value in op.operands)}) -> {op.type}",
}


def format_op(op: Op, name: Namer, callee: Callable[[Region], str] = lambda _: "callee") -> str:
    """An op with regions takes several lines."""
    above = ""
    if op.kind.syntax == CUSTOM:
        out, form = (
            Writer(name, lambda inner: format_op(inner, name, callee), callee),
            FORMS[op.kind],
        )
        above = form.before(op, out) if form.before else ""
        text = op.kind.name + form.write(op, out)
    else:
        text = _follow_syntax(op, name)
    return above + (f"{commas(map(name, op.results))} = {text}" if op.results else text)


def _follow_syntax(op: Op, name: Namer) -> str:
    operands = [name(operand) for operand in op.operands]

    def expand(match: re.Match[str]) -> str:
        word = match[0].strip("{}")
        if word == "$":
            return operands.pop(0)
        if word == "$*":
            later = op.kind.syntax[match.end() :].count("$")
            return commas(operands.pop(0) for _ in range(len(operands) - later))
        if word == "dynamic_sizes":
            return f"[{commas(operands)}]" if operands else ""
        if word[0] == "@":
            return f"[{commas(operands.pop(0) if n == DYNAMIC else n for n in op.attr(word[1:]))}]"
        if word[1:].lstrip("-").isdigit():
            return str((op.operands if word[0] == "t" else op.results)[int(word[1:])].type)
        return _FORMS[word](op) if word in _FORMS else _attribute(op.attr(word))

    rest = DIRECTIVE.sub(expand, op.kind.syntax)
    head = f'"{op.kind.name}"' if op.kind.syntax == "{generic_constant}" else op.kind.name
    return head + rest if rest[0] == "(" else f"{head} {rest}"


def value_namer(arguments: int) -> Namer:
    return lambda value: f"%arg{value.id}" if value.id < arguments else f"%{value.id - arguments}"


def _format_function(program: Program, head: str, callee: Callable[[Region], str]) -> str:
    name = value_namer(len(program.arguments))
    arguments = commas(f"{name(argument)}: {argument.type}" for argument in program.arguments)
    types = commas(result.type for result in program.results)
    returns = types if len(program.results) == 1 else f"({types})"
    lines = [
        f"func.func {head}({arguments}) -> {returns} {{",
        *(indent(format_op(op, name, callee), "  ") for op in program.ops),
        f"  return {commas(map(name, program.results))} : {types}" if types else "  return",
        "}",
    ]
    return "\n".join(lines) + "\n"


def format_program(program: Program, function: str = "main") -> str:
    """Its callees follow it as private functions, one for all the calls with equal bodies."""
    names: dict[Program, str] = {}
    texts: list[str] = []

    def callee(body: Region) -> str:
        build = Builder(argument.type for argument in body.arguments)
        called = build.program(build.inline(body, build.arguments))
        if called not in names:
            names[called] = f"{function}_callee{len(names)}"
            texts.append(_format_function(called, f"private @{names[called]}", callee))
        return names[called]

    return "".join([_format_function(program, f"@{function}", callee), *texts])


def _format_buffer(number: int, buffer: Buffer) -> str:
    role = buffer.role + (f" {buffer.position}" if buffer.role in ("input", "output") else "")
    data = f" = [{commas(buffer.data)}]" if buffer.data else ""
    return (
        f"buffer @b{number} : i{buffer.view.bits}, {buffer.nbytes} bytes, {role}, holds "
        f"{buffer.elements} x {buffer.host.bits} bits in slots of {buffer.host.slot}{data}"
    )


def format_module(module: Module) -> str:
    name = value_namer(0)
    inputs = sum(buffer.role == "input" for buffer in module.buffers)
    lines = [
        f"size{number} = "
        + ("" if axis is None else f"dimension {axis} of ")
        + (f"input {argument}" if argument < inputs else f"output {argument - inputs}")
        for number, (argument, axis) in enumerate(module.sizes)
    ]
    lines += [_format_buffer(*numbered) for numbered in enumerate(module.buffers)]
    for number, kernel in enumerate(module.kernels):
        lines.append(f"kernel @k{number} over {kernel.items} {{")
        lines += [indent(format_op(op, name), "  ") for op in kernel.ops]
        lines.append("}")
    return "\n".join(lines) + "\n"


def format_ir(ir: Program | Module) -> str:
    return format_program(ir) if isinstance(ir, Program) else format_module(ir)
