"""The function of a reproducer as lines of LLVM IR, with the values of one call."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from difftest.ir.case import as_signed
from difftest_backends.llvm.dialect import for_version

TYPE = r"<\d+ x i\d+>|\bi\d+\b|ptr(?: addrspace\(\d\))?"
NAME = r"%[\w.]+"
_DEFINITION = re.compile(
    rf"^define (?P<start>.*?)(?P<returns>void|{TYPE}) @f\((?P<parameters>.*)\)(?P<end>.*?) \{{\n"
    r"(?P<body>(?s:.*?))^\}",
    re.MULTILINE,
)
_PARAMETER = re.compile(rf"({TYPE})(.*?) ({NAME})(?:, |$)")
_INSTRUCTION = re.compile(rf"(?![\w.]+:)(?:({NAME}) = )?(?:tail )?(\w+) ?(.*)")
_INTRINSIC = re.compile(r"@llvm\.([a-z_.]+?)(?:\.[vip]\d.*?)?\(")
_ANNOTATION = re.compile(
    r", ![\w.]+ !\d+| #\d+| +;.*|\btail | (?:noundef|nonnull|(?:range|dereferenceable)\(.*?\))"
)
_ANNOTATING_LINE = re.compile(r"^(?:attributes |!|target |declare .*@llvm\.|;).*\n?", re.MULTILINE)
_SHORT_NAMES = {
    "getelementptr": "gep",
    "shufflevector": "shuffle",
    "extractelement": "lane",
    "insertelement": "insert",
}
CASTS = ("bitcast", "trunc", "zext", "sext")


def lanes_of(type_: str) -> tuple[int, int]:
    """Their number, which is 1 for a scalar, and their bits."""
    *count, bits = map(int, re.findall(r"\d+", type_))
    return count[0] if count else 1, bits


def bits_of(type_: str) -> int:
    count, bits = lanes_of(type_)
    return count * bits


def split(number: int, type_: str) -> list[int]:
    """Lane 0 is in the low bits."""
    count, bits = lanes_of(type_)
    return [number >> at * bits & (1 << bits) - 1 for at in range(count)]


def spelled(number: int, type_: str) -> list[str]:
    bits = lanes_of(type_)[1]
    return [str(as_signed(n, bits) if bits > 1 else n) for n in split(number, type_)]


def constant(number: int, type_: str) -> str:
    lanes = ", ".join(f"i{lanes_of(type_)[1]} {lane}" for lane in spelled(number, type_))
    return f"{type_} <{lanes}>" if type_.startswith("<") else lanes


def _stem(operation: str) -> str:
    return _SHORT_NAMES.get(operation) or operation.rpartition(".")[2]


class Buffer(NamedTuple):
    before: bytes
    after: bytes = b""
    mask: bytes = b""
    """The bits of `after` that count. Empty if the buffer is not checked."""
    start: int = 0
    """Where the pointer points. As many bytes follow the end."""
    is_input: bool = True


class Parameter(NamedTuple):
    type: str
    name: str
    attributes: str = ""
    value: int | Buffer | None = None


class Instruction(NamedTuple):
    name: str
    opcode: str
    rest: str

    @staticmethod
    def of(line: str) -> "Instruction":
        parts = _INSTRUCTION.match(line.strip())
        return Instruction(*parts.groups("")) if parts else Instruction("", "", "")

    @property
    def operands(self) -> list[str]:
        return re.findall(NAME, self.rest)

    @property
    def types(self) -> list[str]:
        return re.findall(TYPE, re.sub(r"@[\w.]+|%[\w.]+", "", self.rest))

    @property
    def operation(self) -> str:
        intrinsic = _INTRINSIC.search(self.rest)
        return intrinsic[1] if intrinsic else self.opcode

    @property
    def type(self) -> str:
        """Of its result."""
        types = self.types
        vectors = [each for each in types if each.startswith("<")]
        if self.opcode == "icmp":
            return re.sub(r"i\d+", "i1", types[0])
        if self.opcode == "shufflevector":
            return f"<{lanes_of(vectors[-1])[0]} x i{lanes_of(vectors[0])[1]}>"
        if self.opcode == "extractelement":
            return f"i{lanes_of(types[0])[1]}"
        last = self.opcode in CASTS
        return types[-1 if last else int(self.opcode in ("select", "getelementptr"))]


class Function(NamedTuple):
    """`@f`. Nothing is run unless its parameters have values."""

    start: str
    parameters: tuple[Parameter, ...]
    end: str
    lines: tuple[str, ...]
    around: tuple[str, str]
    """The rest of the module."""
    major: int
    """The oldest version that must read it."""
    returns: str = "void"
    result: tuple[int, int] | None = None
    """What it should return, and the bits of that which count."""

    @staticmethod
    def read(text: str, major: int) -> "Function | None":
        if not (found := _DEFINITION.search(text)):
            return None
        given = _PARAMETER.findall(found["parameters"])
        parameters = tuple(Parameter(type_, name, middle) for type_, middle, name in given)
        around = text[: found.start()].lstrip(), text[found.end() :]
        lines = tuple(found["body"].splitlines())
        return Function(
            found["start"], parameters, found["end"], lines, around, major, found["returns"]
        )

    def text(self, name: str = "f") -> str:
        parameters = ", ".join(f"{p.type}{p.attributes} {p.name}" for p in self.parameters)
        head = f"define {self.start}{self.returns} @{name}({parameters}){self.end} {{"
        definition = "\n".join([head, *self.lines, "}"])
        whole = f"{self.around[0]}{definition}{self.around[1]}".rstrip()
        return re.sub(r"(?m)^\}\ndeclare", "}\n\ndeclare", for_version(f"{whole}\n", self.major))

    @property
    def instructions(self) -> list[Instruction]:
        return list(map(Instruction.of, self.lines))

    @property
    def is_straight(self) -> bool:
        """Whether it has no choice of path, though it may have several blocks."""
        return not any(re.match(r"  (br i1|switch|\S+ = phi) ", line) for line in self.lines)

    @property
    def data_flow(self) -> list[Instruction]:
        """Those that make what is stored or returned, without loop counters and addresses."""
        every = self.instructions
        kept = [each for each in every if each.opcode in ("store", "ret")]
        for each in kept:
            if each.opcode != "getelementptr":
                kept += [x for x in every if x.name in each.operands and x not in kept]
        return [each for each in every if each in kept]

    def uses(self, name: str) -> int:
        return sum(each.operands.count(name) for each in self.instructions)

    def accesses(self, pointer: str) -> list[Instruction]:
        """The loads and stores through it, at any offset."""
        every, addresses = self.instructions, {pointer}
        for each in every:
            if each.opcode == "getelementptr" and addresses.intersection(each.operands[:1]):
                addresses.add(each.name)
        accessing = (each for each in every if each.opcode in ("load", "store"))
        return [each for each in accessing if addresses.intersection(each.operands[-1:])]

    def without_annotations(self, but: str = "") -> "Function":
        """They only make promises, so the function stays defined. Parameters keep `but`."""
        lines = [_ANNOTATION.sub("", line) for line in self.lines if line.strip()]
        labels = [line for line in lines if line.endswith(":")]
        # Numbered values and blocks could not be dropped or moved.
        lines = [re.sub(r"(?<=%)(?=\d)|^(?=\d+:)", "t", line) for line in lines]
        lines = lines[labels == lines[:1] :]
        before, after = (_ANNOTATING_LINE.sub("", part).strip() for part in self.around)
        return self._replace(
            parameters=tuple(
                each._replace(attributes=f" {but}" * (but in each.attributes.split()))
                for each in self.parameters
            ),
            end=" nounwind",
            lines=tuple(lines),
            around=(f"{before}\n\n".lstrip(), f"\n\n{after}"),
        )

    def _names(self) -> Iterator[tuple[str, str]]:
        for each in self.parameters:
            written = any(x.opcode == "store" for x in self.accesses(each.name))
            yield each.name, "x" if "ptr" not in each.type else "dst" if written else "src"
        yield from ((x.name, _stem(x.operation)) for x in self.instructions if x.name)
        labels = ((at, line[:-1]) for at, line in enumerate(self.lines) if line.endswith(":"))
        yield from ((f"%{label}", "bb" if at else "entry") for at, label in labels)

    def renamed(self) -> "Function":
        """Each value after what makes it."""
        stems = dict(self._names())
        total, seen, names = Counter(stems.values()), Counter[str](), {}
        for old, stem in stems.items():
            names[old] = f"%{stem}{seen[stem] if total[stem] > 1 else ''}"
            seen[stem] += 1
        lines = (re.sub(NAME, lambda old: names.get(old[0], old[0]), x) for x in self.lines)
        return self._replace(
            parameters=tuple(each._replace(name=names[each.name]) for each in self.parameters),
            lines=tuple(f"{names['%' + x[:-1]][1:]}:" if x.endswith(":") else x for x in lines),
        )
