"""The commands that compile a program with IREE and run it."""

import shlex
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from difftest.ir.case import Bits, Group, as_signed
from difftest_backends.iree.abi import Port
from difftest_backends.iree.config import Config
from difftest_backends.iree.export.control import Part

JUNK = "90"
"""For glibc's MALLOC_PERTURB_, so that memory which is never written does not hold zeros."""
_MOST_PRINTED = 1024
"""`iree-run-module` leaves out the elements after these."""


def _has_text(port: Port, value: Bits) -> bool:
    is_integer = port.type.element.kind != "float"
    return is_integer and port.type.bits >= 8 and 0 < value.size <= _MOST_PRINTED


def elements(port: Port, value: Bits) -> list[str]:
    bits = port.type.bits
    return [str(as_signed(n, bits) if bits > 1 else n) for n in value.ravel().tolist()]


class Call(NamedTuple):
    """One run of `iree-run-module`."""

    before: Sequence[str]
    """Commands that write the arguments that have no exact text."""
    command: str
    after: Sequence[str]
    """Those that print the results, if it does not."""
    expected: Sequence[str]


class Recipe(NamedTuple):
    parts: Sequence[Part]
    config: Config
    given: Group
    wanted: Group
    runs: bool
    junk: bool = True
    dropped: tuple[str, ...] = ()
    """Flags of `iree-compile` that the fault does not need."""
    bare: bool = False
    """Whether odd widths stay in the signature, without the casts that a call needs."""

    def _named(self) -> dict[str, Part]:
        return {f"part{at}" if self.parts[1:] else "main": x for at, x in enumerate(self.parts)}

    @property
    def text(self) -> str:
        named = self._named().items()
        return "".join(
            self.config.function(part.program, self.bare).text(name) for name, part in named
        )

    def compilation(self, file: str, folder: str = "") -> str:
        flags = " ".join(shlex.quote(x) for x in self.config.flags if x not in self.dropped)
        return f"iree-compile {file} {flags} -o {folder}main.vmfb"

    def calls(self, folder: str = "") -> Iterator[Call]:
        """`folder` starts each file's name."""
        for name, part in self._named().items() if self.runs else ():
            function, before = self.config.function(part.program), []
            words = [f"env MALLOC_PERTURB_={JUNK}"] * self.junk
            words += [f"iree-run-module --device={self.config.driver}"]
            words += [f"--module={folder}main.vmfb --function={name}"]
            for at, (port, value) in enumerate(
                zip(function.arguments, self.given.values, strict=True)
            ):
                content = ",".join(elements(port, value))
                if not _has_text(port, value):
                    octal = "".join(f"\\{byte:03o}" for byte in np.ravel(port.encode(value)))
                    before.append(f"printf '{octal}' > {folder}argument{at}.bin")
                    content = f"@{folder}argument{at}.bin"
                type_ = "x".join(map(str, (*value.shape[1:], port.type.element)))
                words.append(f"--input={type_}={content}")
            values = [self.wanted.values[number] for number in part.results]
            results = list(zip(function.results, values, strict=True))
            if all(_has_text(*result) for result in results):
                yield Call(before, " ".join(words), [], [" ".join(elements(*x)) for x in results])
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
        if memoizing := tuple(
            x for x in self.config.flags if "memoization" in x and not self.dropped
        ):
            yield self._replace(dropped=memoizing)
        if self.junk and self.runs:
            yield self._replace(junk=False)
