"""Proposes plainer forms of a reproducer's function.

Our own IR moves every value through memory, where a maintainer would write arguments and `ret`.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from difftest.engine.backend import BatchError
from difftest.errors import MissingBackendError
from difftest_backends.llvm.builds import on_path
from difftest_backends.llvm.export.function import (
    NAME,
    TYPE,
    Buffer,
    Function,
    Instruction,
    Parameter,
    bits_of,
    lanes_of,
    split,
)
from difftest_backends.llvm.toolchain import InvalidIRError, Machine

_VALUE = re.compile(rf"  (?:store|ret) ({TYPE}) (.*?)(?:, ptr.*? ({NAME})(?:, align.*)?)?$")
_FLAG = re.compile(r" (?:nuw|nsw|exact|disjoint|nneg|samesign)(?= )")
_STEP = re.compile(rf"(?:inbounds |nuw )*i(8|16|32|64), ptr ({NAME}), i\d+ (\d+)")
_LONG_NUMBER = re.compile(r"(?<= )-?\d{4,}\b(?! x)")
_FILLING = b"\xaa"
_TIDYING = ("sccp,simplifycfg,adce", "loop-unroll,simplifycfg", "sccp", "adce", "instsimplify")
_FOLDING = ("instcombine<no-verify-fixpoint>", "early-cse", "instsimplify")
"""The first has been seen to change a function's meaning."""
_LONG_FUNCTION = 12
_VECTOR_BITCAST = re.compile(r"  %([\w.]+) = bitcast (<\d+ x i\d+>) (.*) to (<\d+ x i\d+>)")


def _swept(function: Function) -> Function:
    """Without the instructions and the parameters that nothing uses."""
    every = function.instructions
    live = [each for each in every if not each.name or each.opcode == "atomicrmw"]
    for each in live:
        live += [x for x in every if x.name in each.operands and x not in live]
    used = {operand for each in live for operand in each.operands}
    lines = [line for line, each in zip(function.lines, every, strict=True) if each in live]
    parameters = tuple(each for each in function.parameters if each.name in used)
    return function._replace(parameters=parameters, lines=tuple(lines))


def _with_line(function: Function, at: int, *lines: str) -> Function:
    return function._replace(lines=(*function.lines[:at], *lines, *function.lines[at + 1 :]))


def _as_parameter(function: Function, at: int, value: int | None) -> Function:
    made = function.instructions[at]
    parameters = (*function.parameters, Parameter(made.type, made.name, "", value))
    return _swept(_with_line(function, at)._replace(parameters=parameters))


def _bypassed(function: Function, at: int, operand: str) -> Function:
    """Whatever used the instruction uses its operand."""
    old = rf"{re.escape(function.instructions[at].name)}(?![\w.])"
    lines = (re.sub(old, operand, line) for line in _with_line(function, at).lines)
    return function._replace(lines=tuple(lines))


def _returning(function: Function, type_: str, value: str, lines: int) -> Function:
    """After its first `lines` lines."""
    body = (*function.lines[:lines], f"  ret {type_} {value}")
    return _swept(function._replace(lines=body, returns=type_))


def _truncated(number: int, wide: str, narrow: str) -> int:
    bits = lanes_of(narrow)[1]
    return sum(lane % 2**bits << at * bits for at, lane in enumerate(split(number, wide)))


def _cast(function: Function, name: str) -> tuple[Instruction, str] | None:
    """The cast that makes `name`, and its operand."""
    for each in function.instructions:
        if each.name == name and (cast := re.search(rf"(?:{TYPE}) (.*) to ", each.rest)):
            return each, cast[1]
    return None


def merged_accesses(function: Function) -> Iterator[Function]:
    """A load or a store takes over the bitcast beside it, if the lanes are whole bytes."""
    for at, each in enumerate(function.instructions):
        stored = _VALUE.match(function.lines[at]) if each.opcode == "store" else None
        if stored and (made := _cast(function, stored[2])) and made[0].opcode == "bitcast":
            source = made[0].types[0]
            if lanes_of(source)[1] % 8 == 0:
                line = function.lines[at].replace(f"{stored[1]} {stored[2]}", f"{source} {made[1]}")
                yield _swept(_with_line(function, at, line))
        if each.opcode == "bitcast" and each.operands and lanes_of(each.type)[1] % 8 == 0:
            for place, load in enumerate(function.instructions):
                if (load.name, load.opcode) == (each.operands[0], "load"):
                    line = f"  {each.name} = load {each.type},{load.rest.partition(',')[2]}"
                    if function.uses(load.name) == 1:
                        yield _with_line(_with_line(function, at), place, line)


def _known(function: Function, made: Instruction) -> int | None:
    """Its value, if it loads an input, or cuts up a parameter that nothing else uses."""
    given = {each.name: each.value for each in function.parameters if function.uses(each.name) == 1}
    value = given.get(made.operands[0]) if len(made.operands) == 1 else None
    place = _place(function, made.operands[0]) if made.opcode == "load" and made.operands else None
    if place and place[0].is_input and not place[0].mask and "ptr" not in made.type:
        return int.from_bytes(place[0].before[place[1] :], "little") % (1 << bits_of(made.type))
    if made.opcode in ("bitcast", "trunc") and isinstance(value, int):
        return _truncated(value, *made.types) if made.opcode == "trunc" else value
    return None


def _place(function: Function, pointer: str) -> tuple[Buffer, int] | None:
    """The buffer that it points into, and at which byte, if that is a constant."""
    for each in function.parameters:
        if each.name == pointer and isinstance(each.value, Buffer):
            return each.value, each.value.start
    for made in function.instructions:
        step = _STEP.fullmatch(made.rest) if made.name == pointer else None
        if step and (base := _place(function, step[2])):
            return base[0], base[1] + int(step[1]) // 8 * int(step[3])
    return None


def _each_store_returned(function: Function) -> Iterator[Function]:
    """Where stores fill a buffer piece by piece and nothing reads it, one piece is enough."""
    pieces = []
    for each, line in zip(function.instructions, function.lines, strict=True):
        if each.opcode not in ("load", "store", "atomicrmw"):
            continue
        place = _place(function, each.operands[-1]) if each.operands else None
        stored = _VALUE.match(line) if each.opcode == "store" else None
        if not place or bool(stored) != bool(place[0].mask) or bits_of(each.types[0]) % 8:
            return
        if stored:
            pieces.append((stored, place[0], range(place[1], place[1] + bits_of(stored[1]) // 8)))
    written = [(buffer, at) for _, buffer, span in pieces for at in span]
    if len(set(written)) < len(written) or not pieces[1:]:
        return
    lines = tuple(line for line in function.lines[:-1] if not line.startswith("  store "))
    for stored, buffer, span in pieces:
        wanted, mask = (
            int.from_bytes(part[span.start : span.stop], "little")
            for part in (buffer.after, buffer.mask)
        )
        returning = _returning(function._replace(lines=lines), stored[1], stored[2], len(lines))
        yield returning._replace(result=(wanted, mask))


def by_value(function: Function) -> Iterator[Function]:
    """Loads become parameters and the store a `ret`. The call's values follow."""
    for at, each in enumerate(function.instructions):
        if (value := _known(function, each)) is not None:
            yield _as_parameter(function, at, value)
    yield from _each_store_returned(function)
    count = len(function.lines)
    checked = [p for p in function.parameters if isinstance(p.value, Buffer) and p.value.mask]
    stored = _VALUE.match(function.lines[-2]) if count > 1 else None
    if stored and [p.name for p in checked] == [stored[3]] and function.uses(stored[3]) == 1:
        buffer = checked[0].value
        if isinstance(buffer, Buffer) and 8 * len(buffer.after) == bits_of(stored[1]):
            wanted, mask = (int.from_bytes(part, "little") for part in (buffer.after, buffer.mask))
            yield _returning(function, stored[1], stored[2], count - 2)._replace(
                result=(wanted, mask)
            )
    returned = _VALUE.match(function.lines[-1])
    if function.result and returned and (made := _cast(function, returned[2])):
        (cast, operand), (wanted, mask) = made, function.result
        if cast.opcode == "zext":
            wanted, mask = (_truncated(n, cast.type, cast.types[0]) for n in (wanted, mask))
        if cast.opcode in ("bitcast", "zext"):
            plainer = _returning(function, cast.types[0], operand, count - 1)
            yield plainer._replace(result=(wanted, mask))


def _after(passes: str, function: Function, machine: Machine) -> Function:
    """By the `opt` on PATH. As it was, if that is missing or fails."""
    with suppress(MissingBackendError, BatchError, InvalidIRError):
        if made := Function.read(on_path().optimise(function.text(), machine, passes), 0):
            return _swept(function._replace(lines=made.without_annotations().lines))
    return function


def tidied(function: Function, machine: Machine) -> Iterator[Function]:
    """With less control flow and the same meaning."""
    every = (_after(passes, function, machine) for passes in _TIDYING)
    return (each for each in every if len(each.lines) < len(function.lines))


def folded(function: Function, machine: Machine, keep_meaning: bool) -> Iterator[Function]:
    """A long function without its repeated and constant instructions."""
    if len(function.lines) > _LONG_FUNCTION:
        for passes in _FOLDING[keep_meaning:]:
            made = _after(passes, function, machine)
            yield from [made] * (len(made.lines) < len(function.lines))


def joined_blocks(function: Function) -> Iterator[Function]:
    """Each loses one branch to the next line. A fault may need a value to cross one."""
    lines = function.lines
    for at, line in enumerate(lines[1:]):
        label = f"%{line.removesuffix(':')}"
        if lines[at] == f"  br label {label}" and function.uses(label) == 1:
            joined = function._replace(lines=(*lines[:at], *lines[at + 2 :]))
            yield function._replace(lines=joined.without_annotations().lines)


def one_way(function: Function, machine: Machine, keep_meaning: bool) -> Iterator[Function]:
    """Each branch in turn loses a target, and nothing else is folded.

    To keep the meaning, that must be a block which constant propagation finds dead.
    """
    live = _after("sccp", function, machine).lines if keep_meaning else ()
    for at, line in enumerate(function.lines):
        targets = re.findall(r"label %([\w.]+)", line) if line.startswith("  br i1 ") else []
        for kept, lost in zip(targets, targets[::-1], strict=True):
            if f"{lost}:" not in live:
                # The lost edge stays in a block that nothing reaches, so that phis stay valid.
                block = next((x[:-1] for x in function.lines[at::-1] if x.endswith(":")), "0")
                start = function.lines.index(f"{lost}:") + 1
                phis = takewhile(lambda x: " = phi " in x, function.lines[start:])
                moved = [x.replace(f"%{block} ]", "%unreached ]") for x in phis]
                lines = [*function.lines[:start], *moved, *function.lines[start + len(moved) :]]
                lines[at : at + 1] = f"  br label %{kept}", "unreached:", f"  br label %{lost}"
                made = _after(
                    "unreachableblockelim", function._replace(lines=tuple(lines)), machine
                )
                yield from [made] * (len(made.lines) < len(function.lines))


def without_flags(function: Function) -> Function:
    """They only make promises, so the function keeps its meaning."""
    return function._replace(lines=tuple(_FLAG.sub("", line) for line in function.lines))


def cuts(function: Function) -> Iterator[Function]:
    """For a function that is only compiled, and so may change its meaning. The largest first."""
    instructions, count = function.instructions, len(function.lines)
    stores = [at for at, each in enumerate(instructions) if each.opcode == "store"]
    if function.start:
        yield function._replace(start="")
    for at in stores if stores[1:] else ():
        yield _swept(_with_line(function, at))
    if not function.start and function.is_straight:
        for at, each in enumerate(instructions):
            is_returned = at == count - 2 and function.returns != "void"
            if each.name and each.opcode != "load" and "ptr" not in each.type and not is_returned:
                yield _returning(function, each.type, each.name, at + 1)
    for at, each in reversed(list(enumerate(instructions))):
        if each.name and (at < count - 2):
            yield _as_parameter(function, at, None)
    types = {each.name: each.type for each in instructions if each.name}
    types |= {each.name: each.type for each in function.parameters}
    for at, each in enumerate(instructions if function.is_straight else ()):
        for operand in dict.fromkeys(each.operands):
            if each.name and types.get(operand) == each.type:
                yield _swept(_bypassed(function, at, operand))


def smaller_constants(function: Function) -> Iterator[Function]:
    """For a function that is only compiled. Each has one long number replaced by a short one."""
    for at, line in enumerate(function.lines):
        for number in dict.fromkeys(_LONG_NUMBER.findall(line)):
            for short in ("1", "7"):
                new = re.sub(rf"(?<= ){number}\b(?! x)", short, line)
                yield _with_line(function, at, new)


def with_even_filling(function: Function) -> Function:
    """What the call must overwrite, or leave alone, holds one byte throughout in place of junk."""

    def filled(buffer: Buffer) -> Buffer:
        guard, inside = _FILLING * buffer.start, slice(buffer.start, -buffer.start or None)
        after = guard + buffer.after[inside] + guard
        held = buffer.before[inside] if buffer.is_input else _FILLING * len(buffer.before[inside])
        masked = bytes(a & b for a, b in zip(after, buffer.mask, strict=False))
        return buffer._replace(before=guard + held + guard, after=masked)

    parameters = (
        each._replace(value=filled(each.value)) if isinstance(each.value, Buffer) else each
        for each in function.parameters
    )
    return function._replace(parameters=tuple(parameters))


def with_known_padding(function: Function) -> Function:
    """Where one store of a scalar `zext` writes a whole buffer, its spare bits count too."""

    def whole(each: Parameter) -> Parameter:
        buffer, accesses = each.value, function.accesses(each.name)
        if not isinstance(buffer, Buffer) or [x.opcode for x in accesses] != ["store"]:
            return each
        made = _cast(function, accesses[0].operands[0])
        if not made or (made[0].opcode, made[0].type) != ("zext", f"i{8 * len(buffer.mask)}"):
            return each
        if int.from_bytes(buffer.mask, "little") != 2 ** bits_of(made[0].types[0]) - 1:
            return each
        return each._replace(value=buffer._replace(mask=b"\xff" * len(buffer.mask)))

    return function._replace(parameters=tuple(map(whole, function.parameters)))


def without_freezes(function: Function) -> Iterator[Function]:
    """Arguments and memory hold no poison, so only the function's own text could bring some."""
    if not re.search(r"poison|undef|\b(n[su]w|exact|shl|[al]shr)\b", "\n".join(function.lines)):
        for at, each in enumerate(function.instructions):
            if each.opcode == "freeze" and each.operands:
                yield _bypassed(function, at, each.operands[0])


def with_other_types(function: Function) -> Iterator[tuple[str, Function]]:
    """One width, length or vector type changed throughout, with words for it. It may be invalid."""
    text = "\n".join(function.lines)
    vectors = list(dict.fromkeys(re.findall(r"<(\d+) x i(\d+)>", text)))
    changes = {}
    for _, bits in vectors:
        if (usual := max(8, 1 << (int(bits) - 1).bit_length())) != int(bits):
            changes[f"`i{usual}` in place of `i{bits}`"] = rf"(?<![a-z%])i{bits}\b", f"i{usual}"
    for count, bits in vectors:
        if (usual := max(2, 1 << (int(count) - 1).bit_length())) != int(count):
            old = rf"(?<=<){count}(?= x)|(?<=\.v){count}(?=i)|(?<![x\d] i)(?<=\bi){count}\b"
            changes[f"{usual} lanes in place of {count}"] = old, str(usual)
        new = f"<{int(count) * int(bits)} x i1>"
        changes[f"`{new}` in place of `<{count} x i{bits}>`"] = f"<{count} x i{bits}>", new
    for words, (old, new) in changes.items():
        changed = function._replace(
            parameters=tuple(
                p._replace(type=re.sub(old, new, p.type)) for p in function.parameters
            ),
            lines=tuple(re.sub(old, new, line) for line in function.lines),
            returns=re.sub(old, new, function.returns),
        )
        if changed != function:
            yield words, changed


def with_opaque_bitcasts(function: Function) -> Function:
    """Each goes by way of an integer in volatile memory, so that nothing can fold it."""

    def divide(bitcast: re.Match[str]) -> str:
        name, source, operand, type_ = bitcast.groups()
        whole = f"i{bits_of(source)}"
        return (
            f"  %slot.{name} = alloca {whole}\n"
            f"  %stored.{name} = bitcast {source} {operand} to {whole}\n"
            f"  store volatile {whole} %stored.{name}, ptr %slot.{name}\n"
            f"  %loaded.{name} = load volatile {whole}, ptr %slot.{name}\n"
            f"  %{name} = bitcast {whole} %loaded.{name} to {type_}"
        )

    return function._replace(lines=tuple(_VECTOR_BITCAST.sub(divide, x) for x in function.lines))
