"""The commands that compile a program with IREE and run it."""

import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from difftest.ir.case import Bits, Group, as_signed
from difftest.ir.program import Program
from difftest_backends.iree.abi import Port
from difftest_backends.iree.config import Config
from difftest_backends.iree.export.control import Part
from difftest_backends.iree.flags import spell
from difftest_backends.iree.translate import Function, uses_tosa

JUNK = "90"
"""For glibc's MALLOC_PERTURB_, so that memory which is never written does not hold zeros."""
_MOST_PRINTED = 1024
"""`iree-run-module` leaves out the elements after these."""


def _has_text(port: Port, value: Bits) -> bool:
    is_integer = port.type.element.kind != "float"
    return is_integer and port.slot >= 8 and 0 < value.size <= _MOST_PRINTED


def elements(port: Port, value: Bits) -> list[str]:
    bits = port.type.bits
    return [str(as_signed(n, bits) if bits > 1 else n) for n in value.ravel().tolist()]


def _words(port: Port, value: Bits) -> list[str]:
    """As `iree-run-module` reads and prints them, which for i1 is a byte in hex."""
    return [word.zfill(2 if port.type.bits == 1 else 0) for word in elements(port, value)]


def _type(port: Port, value: Bits) -> str:
    passed = port.type.with_bits(64) if port.type.bits == 48 else port.type
    return "x".join(map(str, (*value.shape[1:], passed.element)))


def _is_plain_tosa(program: Program) -> bool:
    """IREE's importer then turns each i48 into an i64 of the same value, in the signature too."""
    types = [value.type for value in (*program.arguments, *program.results)]
    return (
        uses_tosa(program)
        and all(op.kind.dialect == "tosa" or op.kind.constant for op in program.ops)
        and all(x.element.kind == "int" and x.bits in (1, 8, 16, 32, 48) for x in types)
        # Only as text do the values get their sign.
        and all(x.is_static and 0 < x.count <= _MOST_PRINTED for x in types)
    )


class Call(NamedTuple):
    """One run of `iree-run-module`."""

    before: Sequence[str]
    """Commands that write the arguments that have no exact text."""
    command: str
    after: Sequence[str]
    """Those that print the results, if it does not."""
    expected: Sequence[str]
    checks: Sequence[str] = ()
    """Flags with which it compares the results itself, if they have an exact text."""


class Recipe(NamedTuple):
    parts: Sequence[Part]
    config: Config
    given: Group
    wanted: Group
    runs: bool
    junk: bool = True
    dropped: tuple[str, ...] = ()
    """Flags of `iree-compile`, and features of its target, that the fault does not need."""
    bare: bool = False
    """Whether odd widths stay in the signature, without the casts that a call needs."""

    def _named(self) -> dict[str, Part]:
        return {f"part{at}" if self.parts[1:] else "main": x for at, x in enumerate(self.parts)}

    def function(self, part: Part) -> Function:
        return self.config.function(part.program, self.bare or _is_plain_tosa(part.program))

    @property
    def text(self) -> str:
        return "".join(self.function(part).text(name) for name, part in self._named().items())

    @property
    def flags(self) -> list[str]:
        kept = (flag for flag in self.config.flags if flag not in self.dropped)
        return [",".join(x for x in flag.split(",") if x not in self.dropped) for flag in kept]

    def compilation(self, file: str, folder: str = "") -> str:
        return f"iree-compile {file} -o {folder}main.vmfb {shlex.join(self.flags)}"

    def calls(self, folder: str = "") -> Iterator[Call]:
        """`folder` starts each file's name."""
        for name, part in self._named().items() if self.runs else ():
            function, before = self.function(part), []
            words = [f"env MALLOC_PERTURB_={JUNK}"] * self.junk
            words += [f"iree-run-module --device={self.config.driver}"]
            words += [f"--module={folder}main.vmfb --function={name}"]
            for at, (port, value) in enumerate(
                zip(function.arguments, self.given.values, strict=True)
            ):
                content = ",".join(_words(port, value))
                if not _has_text(port, value):
                    octal = "".join(f"\\{byte:03o}" for byte in np.ravel(port.encode(value)))
                    before.append(f"printf '{octal}' > {folder}argument{at}.bin")
                    content = f"@{folder}argument{at}.bin"
                words.append(f"--input={_type(port, value)}={content}")
            values = [self.wanted.values[number] for number in part.results]
            results = list(zip(function.results, values, strict=True))
            if all(_has_text(*result) for result in results):
                checks = [f"--expected_output={_type(*x)}={','.join(_words(*x))}" for x in results]
                expected = [" ".join(_words(*x)) for x in results]
                yield Call(before, " ".join(words), [], expected, checks)
                continue
            paths = [f"{folder}result{number}.bin" for number in part.results]
            command = " ".join([*words, *(f"--output=@{path}" for path in paths)])
            expected = [port.encode(value)[0].tobytes().hex(" ") for port, value in results]
            yield Call(before, command, [f"od -An -v -tx1 {path}" for path in paths], expected)

    def lines(self, file: str, folder: str = "") -> list[str]:
        """As a person would type them."""
        later = (
            x for call in self.calls(folder) for x in (*call.before, call.command, *call.after)
        )
        return [self.compilation(file, folder), *later]

    def script(self, file: str) -> str:
        lines = [f"compile {self.compilation(file)}"]
        for call in self.calls():
            lines += [*call.before, f"call {self.config.driver} {call.command}"]
            for at, expected in enumerate(call.expected):
                observed = f"{call.after[at]} | xargs" if call.after else f"printed {at}"
                lines.append(f"compare '{expected}' \"$({observed})\"")
        return "\n".join(lines)

    def plainer(self) -> Iterator["Recipe"]:
        if not self.runs and (bare := self._replace(bare=True)).text != self.text:
            yield bare
        if self.config.cpu != "generic":
            yield self._replace(config=self.config._replace(cpu="generic"))
        tuning = spell(dict(self.config.tuning))
        features = [word for flag in self.flags for word in flag.split(",")[1:]]
        for needless in (
            *([flag] for flag in self.flags if flag in tuning or "memoization" in flag),
            *([word for word in features if bits in word] for bits in ("16", "8")),
        ):
            if needless:
                yield self._replace(dropped=(*self.dropped, *needless))
        if self.junk and self.runs:
            yield self._replace(junk=False)
