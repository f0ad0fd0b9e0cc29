"""What makes two failures one fault."""

import re
from typing import NamedTuple

from difftest.engine.backend import Blame
from difftest.engine.verdict import Kind, Verdict
from difftest.ir.module import MACHINE_WIDTHS
from difftest.ir.program import Op, Program

OUR_PASS = "pass:"
"""How the blame begins when one of difftest's own passes is at fault."""

_LONGEST = 400
_TELLING = re.compile(r"assert|unreachable|llvm error|fatal|error|cannot|failed", re.IGNORECASE)
_ASSERTION = re.compile(r"^(?P<place>.*)Assertion [`'](?P<condition>.*)' failed", re.MULTILINE)
_UNREACHABLE = re.compile(
    r"^(?:(?P<words>.*)\n)?UNREACHABLE executed at (?:.*/)?(?P<file>[\w.]+):\d+", re.MULTILINE
)
_NOT_THE_NAME = re.compile(r"<[^<>]*>|decltype ?\(auto\)")
_FUNCTION = re.compile(r"([\w:~]+(?:\[\])?)\(")
_ASSERTED = re.compile(r"[\w:~]+(?:\[\])?: Assertion `")
_CONDITION_BEFORE_WORDS = re.compile(r'(?<=Assertion `).*&& (?=")')
_CANNOT_SELECT = re.compile(r"Cannot select: [^=]*= ([\w:]+)")
_INVALID_IR = re.compile(r"[\w-]+ made invalid IR")
_INCIDENTAL = [
    (re.compile(r"(?:[\w.+-]*/)+[\w.+-]+(?::\d+)*"), ""),  # paths
    (re.compile(r"\b(?:vector|tensor|memref)<[^<>]*>|<\d+ x \w+>|\b(?:nx)?v\d+[if]\d+\b"), "T"),
    (re.compile(r"[%@][\w.$#-]+"), "V"),
    (re.compile(r"0x[0-9a-fA-F]+|\d+"), "N"),
    (re.compile(r"\s+"), " "),
]
_SILENT = re.compile(r"killed by|exit status|over the memory limit|no result within")
_COMMON_CHECK = re.compile(
    r"(?:llvm::|mlir::|std::)?"
    r"(?:(?:dyn_)?cast\w*|APInt|SmallVector\w*|ArrayRef|DenseMap\w*|optional|\w+::Create)\b"
)
"""Assertions in code that every pass calls."""


def _function(declaration: str) -> str | None:
    """A C++ function's qualified name, without its return type and template arguments."""
    while _NOT_THE_NAME.search(declaration):
        declaration = _NOT_THE_NAME.sub("", declaration)
    name = _FUNCTION.search(declaration)
    return name[1].lstrip(":") if name else None


def headline(message: str) -> str:
    """The one line of a compiler's output that says what went wrong."""
    assertion = _ASSERTION.search(message)
    if assertion and (function := _function(assertion["place"])):
        return f"{function}: Assertion `{assertion['condition']}' failed"[:_LONGEST]
    if unreachable := _UNREACHABLE.search(message):
        return f"UNREACHABLE in {unreachable['file']}: {unreachable['words'] or ''}"[
            :_LONGEST
        ].strip()
    lines = [line.strip() for line in message.splitlines() if line.strip()] or [""]
    return next((line for line in lines if _TELLING.search(line)), lines[0])[:_LONGEST]


def normalise(message: str) -> str:
    """The headline, without what differs between two meetings with one fault."""
    text = headline(message)
    if _ASSERTED.match(text):
        # It is the compiler's source code, in which every digit counts. Within one function,
        # assertions with the same words are sides of one check.
        return _CONDITION_BEFORE_WORDS.sub("", text).strip()
    if unselectable := _CANNOT_SELECT.search(text):
        return f"Cannot select {unselectable[1]}"  # The rest lists the node's operands.
    if invalid := _INVALID_IR.match(text):
        return invalid[0]  # The rest names the op that met the bad value, not the cause.
    for pattern, replacement in _INCIDENTAL:
        text = pattern.sub(replacement, text)
    return text.strip()


class Symptom(NamedTuple):
    """What can be said of a failure before it is reduced. Reduction keeps it."""

    kind: Kind
    message: str

    @staticmethod
    def of(verdict: Verdict) -> "Symptom":
        worded = verdict.kind in ("crash", "rejected")
        return Symptom(verdict.kind, normalise(verdict.message) if worded else "")

    @property
    def names_the_fault(self) -> bool:
        """Most assertions do. A wrong value, a bare signal or a bad cast does not."""
        vague = _SILENT.match(self.message) or _COMMON_CHECK.match(self.message)
        return bool(self.message) and not vague


class Signature(NamedTuple):
    symptom: Symptom
    culprit: str
    shape: tuple[str, ...]
    root: str = ""
    platform: str = ""

    @property
    def keys(self) -> list[object]:
        """Signatures that share one of these are one fault."""
        return [(*self[:3], self.platform), *[(self.root, self.platform)] * bool(self.root)]

    def same_fault(self, other: "Signature") -> bool:
        return any(key in other.keys for key in self.keys)


def platform_of(spec: str) -> str:
    """A backend that serves several vendors' compilers pins the one in use as `platform=`."""
    options = dict(option.partition("=")[::2] for option in spec.partition(":")[2].split(","))
    return options.get("platform", "")


def width_class(bits: int) -> str:
    """Widths that compilers treat alike."""
    return "i1" if bits == 1 else "machine" if bits in MACHINE_WIDTHS else "odd"


def op_class(op: Op) -> str:
    source = op.operands[0] if op.operands else op.result
    return f"{op.kind.name}:{width_class(source.type.bits)}:{width_class(op.type.bits)}"


def working_ops(program: Program) -> list[Op]:
    return [op for op in program.ops if op.kind.family not in ("constant", "empty", "size")]


def _shape(blame: Blame, reduced: Program) -> tuple[str, ...]:
    if blame.cause:
        return (blame.cause,)
    ops = working_ops(reduced)
    if blame.name.startswith(OUR_PASS):
        # One of our passes does one thing, so little more is needed to tell its faults apart.
        return (ops[-1].kind.family,) if ops else ()
    classes = {op_class(op) for op in ops} or {width_class(reduced.results[0].type.bits)}
    return tuple(sorted(classes))


def signature(verdict: Verdict, blame: Blame, reduced: Program, spec: str = "") -> Signature:
    symptom, culprit = Symptom.of(verdict), blame.name
    platform = "" if culprit.startswith(OUR_PASS) else platform_of(spec)
    # Code generators share their helpers' assertions, and each target misuses them its own way.
    if symptom.names_the_fault and ":codegen-" not in culprit:
        culprit = culprit.partition(":")[0]
    if symptom.names_the_fault:
        return Signature(symptom, culprit, (), blame.root, platform)
    shape = (blame.root,) if _COMMON_CHECK.match(symptom.message) else _shape(blame, reduced)
    return Signature(symptom, culprit, shape, blame.root, platform)
