"""Parses what a compiler printed when it stopped. Every backend's messages are read here, once."""

import re

from difftest.engine.failure import Diagnostic, Form

_LONGEST = 400
_TELLING = re.compile(
    r"assert|unreachable|llvm error|fatal|error|cannot|failed|terminate called", re.IGNORECASE
)
_ASSERTION = re.compile(r"^(?P<place>.*)Assertion [`'](?P<condition>.*)' failed", re.MULTILINE)
_SHORT_ASSERTION = re.compile(r"(?P<function>[\w:~]+(?:\[\])?): (?P<check>Assertion `.*)")
_UNREACHABLE = re.compile(
    r"^(?:(?P<words>.*)\n)?UNREACHABLE executed at (?:.*/)?(?P<file>[\w.]+):\d+", re.MULTILINE
)
_FATAL = re.compile(r"LLVM ERROR: (?!out of memory)|UNREACHABLE |Assertion [`']")
"""A failed allocation is no check: a stray read can give it in one run and a signal in the next."""
_NOT_THE_NAME = re.compile(r"<[^<>]*>|decltype ?\(auto\)|\(anonymous namespace\)::")
_FUNCTION = re.compile(r"([\w:~]+(?:\[\])?)\(")
_CONDITION_BEFORE_WORDS = re.compile(r'(?<=Assertion `).*&& (?=")')
_TYPES_AGREE = re.compile(r"getType\(\) == [\w>.-]*getType\(\)")
_CANNOT_SELECT = re.compile(r"Cannot select: [^=]*= ([\w:]+)")
_INCIDENTAL = [
    (re.compile(r"(?:[\w.+-]*/)+[\w.+-]+(?::\d+)*"), ""),  # paths
    (re.compile(r"\b(?:vector|tensor|memref)<[^<>]*>|<\d+ x \w+>|\b(?:nx)?v\d+[if]\d+\b"), "T"),
    (re.compile(r"\b[su]?i\d+\b"), "T"),
    (re.compile(r"[%@][\w.$#-]+"), "V"),
    (re.compile(r"0x[0-9a-fA-F]+|\d+"), "N"),
    (re.compile(r"\s+"), " "),
]
_SUPPORT_CODE = re.compile(
    r"(?:llvm::|mlir::|std::)?(?:detail::)?(?:"
    r"(?:(?:dyn_)?cast\w*|APInt|SmallVector\w*|ArrayRef|DenseMap\w*|optional|\w+::Create)\b"
    r"|SelectionDAG::(?:get|Fold)|\w+::init|\w+Inst::|(?:EVT|MVT|LLT|IRBuilder\w*|Value)::)"
)


def is_support_code(function: str) -> bool:
    """Containers, casts and IR builders, whose assertions catch the mistakes of their callers."""
    return bool(_SUPPORT_CODE.match(function))


def function_name(declaration: str) -> str | None:
    """A C++ function's qualified name, without its return type and template arguments."""
    while _NOT_THE_NAME.search(declaration):
        declaration = _NOT_THE_NAME.sub("", declaration)
    name = _FUNCTION.search(declaration)
    return name[1].lstrip(":") if name else None


def headline(message: str) -> str:
    """The one line of a compiler's output that says what went wrong."""
    assertion = _ASSERTION.search(message)
    if assertion and (function := function_name(assertion["place"])):
        return f"{function}: Assertion `{assertion['condition']}' failed"[:_LONGEST]
    if unreachable := _UNREACHABLE.search(message):
        words = f"UNREACHABLE in {unreachable['file']}: {unreachable['words'] or ''}"
        return words[:_LONGEST].strip()
    lines = [line.strip() for line in message.splitlines() if line.strip()] or [""]
    return next((line for line in lines if _TELLING.search(line)), lines[0])[:_LONGEST]


def parse_message(message: str) -> Diagnostic | None:
    """For text that is known to be the complaint. Its headline gives the same result."""
    text = headline(message)
    if assertion := _SHORT_ASSERTION.match(text):
        # It is the compiler's source code, in which every digit counts. Within one function,
        # assertions with the same words are sides of one check.
        check = _CONDITION_BEFORE_WORDS.sub("", assertion["check"]).strip()
        function = assertion["function"]
        whose: Form = "misuse" if is_support_code(function) else "assertion"
        return Diagnostic(whose, check, function, bool(_TYPES_AGREE.search(text)))
    if unselectable := _CANNOT_SELECT.search(text):
        # The rest lists the node's operands.
        return Diagnostic("fatal", f"Cannot select {unselectable[1]}")
    form: Form = "fatal" if _FATAL.search(text) else "error"
    for pattern, replacement in _INCIDENTAL:
        text = pattern.sub(replacement, text)
    return Diagnostic(form, text.strip()) if text else None


def parse_log(log: str) -> Diagnostic | None:
    """For all that a process wrote before it died, which may hold no complaint."""
    return parse_message(log) if _TELLING.search(log) else None
