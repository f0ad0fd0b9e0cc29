"""The `@main` that calls a reproducer's function, and writes out the bits that count."""

from collections.abc import Iterator, Sequence

from difftest.engine.backend import Evidence, Launch
from difftest.ir.module import Module
from difftest.kit.reproducer import template
from difftest_backends.llvm.experiments import byte_array
from difftest_backends.llvm.export.function import Buffer, Function, bits_of, constant

_GUARD_BYTES = 16


def calls(function: Function, evidence: Evidence[Module, Launch]) -> Iterator[Function]:
    """The function with the values of the input set that fails, or else of each in a group."""
    verdict = evidence.verdict
    group = verdict.where[0] if verdict.where else 0
    launch, (wanted, mask) = evidence.job.inputs[group], evidence.wanted(group)
    # With no wrong element, the fault is a write past a buffer.
    margin = _GUARD_BYTES * (verdict.kind == "mismatch" and verdict.observed is None)
    for row in [verdict.where[1]] if verdict.where else range(len(launch.memory)):
        values: list[int | Buffer] = []
        for at, buffer in enumerate(evidence.subject.buffers):
            offset = launch.offsets[at]
            span = slice(offset - margin, offset + launch.lengths[at] + margin)
            before = launch.memory[row, span].tobytes()
            held = Buffer(before, start=margin, is_input=buffer.role != "output")
            if buffer.role == "output" or margin:
                after = (wanted[row, span] & mask[span]).tobytes()
                held = held._replace(after=after, mask=mask[span].tobytes())
            values.append(held)
        values += launch.sizes + launch.items if launch.sizes else ()
        pairs = zip(function.parameters, values, strict=True)
        yield function._replace(parameters=tuple(p._replace(value=value) for p, value in pairs))


def checked(call: Function) -> Iterator[tuple[str, Buffer]]:
    """What the driver writes out, in order. The returned value has no name."""
    if call.result:
        size = -(-bits_of(call.returns) // 8)
        after, mask = (number.to_bytes(size, "little") for number in call.result)
        yield "", Buffer(bytes(size), after, mask)
    for each in call.parameters:
        if isinstance(each.value, Buffer) and each.value.mask:
            yield each.name, each.value


def expected(call: Function) -> str:
    return b"".join(buffer.after for _, buffer in checked(call)).hex(" ")


def driver(every: Sequence[Function]) -> str:
    data, main = [], []
    for number, call in enumerate(every):
        end, arguments = f".{number}" * bool(every[1:]), []
        for type_, name, _, value in call.parameters:
            if isinstance(value, Buffer):
                data.append(f"@{name[1:]}{end} = global {byte_array(value.before)}, align 16")
                inside = f"getelementptr (i8, ptr @{name[1:]}{end}, i64 {value.start})"
                arguments.append(f"ptr {inside}" if value.start else f"ptr @{name[1:]}{end}")
            else:
                arguments.append(constant(value or 0, type_))
        called = f"call {call.returns} @f({', '.join(arguments)})"
        main.append(f"%returned = {called}" if call.result else called)
        for name, buffer in checked(call):
            place, size = f"@{name[1:] or 'result'}{end}", len(buffer.mask)
            if not name:
                data.append(f"{place} = global [{size} x i8] zeroinitializer")
                main += _stored(call.returns, size, place)
            if set(buffer.mask) <= {0xFF} or (not name and call.result and _is_whole(call)):
                main.append(f"call i64 @write(i64 1, ptr {place}, i64 {size})")
            else:
                data.append(f"{place}.mask = constant {byte_array(buffer.mask)}")
                main.append(f"call void @show(ptr {place}, ptr {place}.mask, i64 {size})")
    types = ", ".join(each.type for each in every[0].parameters)
    lines = [
        *data,
        f"\ndeclare {every[0].returns} @f({types})\ndeclare i64 @write(i64, ptr, i64)\n",
        "define i32 @main() {",
        *(f"  {line}" for line in [*main, "ret i32 0"]),
        "}\n",
        *[template(__package__, "show.ll")] * any("@show" in line for line in main),
    ]
    return "\n".join(lines)


def _is_whole(call: Function) -> bool:
    return call.result is not None and call.result[1] == 2 ** bits_of(call.returns) - 1


def _stored(type_: str, size: int, place: str) -> Iterator[str]:
    """As whole bytes, with the spare bits zero."""
    value, bits = "%returned", f"i{bits_of(type_)}"
    if type_ != bits:
        yield f"%bits = bitcast {type_} {value} to {bits}"
        value = "%bits"
    if bits != f"i{8 * size}":
        yield f"%bytes = zext {bits} {value} to i{8 * size}"
        value = "%bytes"
    yield f"store i{8 * size} {value}, ptr {place}, align 1"
