"""Writes a `main` in MLIR that calls the function and prints its results."""

import re
from collections.abc import Iterator, Sequence

from difftest.ir.case import Bits, Group, as_signed
from difftest.ir.printer import format_constant
from difftest.ir.types import I1, Type
from difftest_backends.mlir.boundary import FUNCTION, Boundary, Port


def _define(name: str, port: Port, bits: Bits) -> list[str]:
    static = port.type.with_shape(bits.shape)
    constant = f"arith.constant {format_constant(bits.ravel().tolist(), static)}"
    if port.in_memory:
        return [
            f"{name}_bytes = {constant}",
            f"{name} = memref.alloc() : {port}",
            f"bufferization.materialize_in_destination {name}_bytes in writable {name}"
            f" : ({static}, {port}) -> ()",
        ]
    if static is port.type:
        return [f"{name} = {constant}"]
    return [f"{name}_fixed = {constant}", f"{name} = tensor.cast {name}_fixed : {static} to {port}"]


def _print_value(name: str, type_: Type) -> list[str]:
    if type_.element.kind == "int":
        return [f"vector.print {name} : {type_}"]
    cast = "arith.bitcast" if type_.element.kind == "float" else "arith.index_cast"
    bits = type_.with_bits(type_.bits)
    return [f"{name}_bits = {cast} {name} : {type_} to {bits}", *_print_value(f"{name}_bits", bits)]


def _print(name: str, port: Port) -> list[str]:
    if port.type.container != "tensor":
        return _print_value(name, port.type)
    shape = port.type.shape
    dialect, read = ("memref", "load") if port.in_memory else ("tensor", "extract")
    indices = ["%c0" if size == 1 else f"{name}_i{axis}" for axis, size in enumerate(shape)]
    lines = [
        f"{name}_item = {dialect}.{read} {name}[{', '.join(indices)}] : {port}",
        *_print_value(f"{name}_item", Type(port.type.element)),
    ]
    for axis, index in reversed([each for each in enumerate(indices) if each[1] != "%c0"]):
        lines = [
            f"{index}_end = {dialect}.dim {name}, %c{axis} : {port}",
            f"scf.for {index} = %c0 to {index}_end step %c1 {{",
            *(f"  {line}" for line in lines),
            "}",
        ]
    return lines


def format_main(boundary: Boundary, inputs: Sequence[Group]) -> str:
    """Each group holds one input set."""
    arguments, results = boundary.argument_ports(), boundary.result_ports()
    rank = max(port.type.rank * (port.type.container == "tensor") for port in results)
    lines = [f"%c{n} = arith.constant {n} : index" for n in range(rank and max(rank, 2))]
    types = f"({', '.join(map(str, arguments))}) -> ({', '.join(map(str, results))})"
    for run, group in enumerate(inputs):
        end = f"_{run}" * bool(inputs[1:])
        given = [f"%arg{at}{end}" for at in range(len(arguments))]
        got = [f"%result{at if results[1:] else ''}{end}" for at in range(len(results))]
        held = boundary.encode_arguments(group.values, 1)
        for name, port, bits in zip(given, arguments, held, strict=True):
            lines += _define(name, port, bits[0, ...])
        lines.append(f"{', '.join(got)} = call @{FUNCTION}({', '.join(given)}) : {types}")
        lines += [line for named in zip(got, results, strict=True) for line in _print(*named)]
    used = re.findall(r"%c\d+\b(?! =)", "\n".join(lines))
    lines = [x for x in lines if not x.startswith("%c") or x.partition(" ")[0] in used]
    return "\n  ".join(["func.func @main() {", *lines, "return"]) + "\n}\n"


def _nested(items: Sequence[str], shape: Sequence[int]) -> str:
    step = len(items) // shape[0]
    rows = (items[at : at + step] for at in range(0, len(items), step))
    return f"( {', '.join(_nested(row, shape[1:]) if shape[1:] else row[0] for row in rows)} )"


def printed_rows(boundary: Boundary, results: Sequence[Group]) -> Iterator[str]:
    """The lines that `main` prints when the function gives these results."""
    for group in results:
        held = boundary.encode(boundary.program.results, group.values)
        for (type_, _), bits in zip(boundary.result_ports(), held, strict=True):
            numbers = bits.ravel().tolist()
            items = [str(n if type_.element == I1 else as_signed(n, type_.bits)) for n in numbers]
            yield from (
                [_nested(items, type_.shape or [1])] if type_.container == "vector" else items
            )


def printed(boundary: Boundary, results: Sequence[Group]) -> str:
    """Only the numbers in those lines."""
    return " ".join(re.findall(r"-?\d+", " ".join(printed_rows(boundary, results))))
