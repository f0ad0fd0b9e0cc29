"""Rewrites the IR that we emit for versions of LLVM that cannot read it."""

import re

OLDEST = 16

_SPLAT = re.compile(r"splat \((i\d+ \S+?)\)")
_LANES = re.compile(r"<(\d+) x i\d+>")
_CALL = re.compile(r"call (i\d+|<.+?>) (@llvm\.[\w.]+)\((.*)\)$", re.MULTILINE)
_ARGUMENT_TYPE = re.compile(r"(?:^|, )(<\d+ x i\d+>|i\d+) (?:<.*?>|[^,]*)")
_BARE_INSTCOMBINE = re.compile(r"(?<![\w-])instcombine(?![\w<-])")
_FLAGS_SINCE = {18: r"(?<== zext) nneg|(?<== or) disjoint", 19: r"(?<== trunc)(?: nuw| nsw)+"}


def _written_out(splat: re.Match[str]) -> str:
    """The last type before a constant is its own."""
    line = splat.string[splat.string.rfind("\n", 0, splat.start()) + 1 : splat.start()]
    return f"<{', '.join([splat[1]] * int(_LANES.findall(line)[-1]))}>"


def _declarations(text: str) -> str:
    declared = {
        name: f"declare {result} {name}({', '.join(_ARGUMENT_TYPE.findall(arguments))})\n"
        for result, name, arguments in _CALL.findall(text)
    }
    return "".join(line for line in declared.values() if line not in text)


def for_version(text: str, major: int) -> str:
    """A flag that the version lacks is dropped, which leaves a defined program as it was."""
    for since, flags in _FLAGS_SINCE.items():
        text = re.sub(flags, "", text) if major < since else text
    if major < 18:
        text = _SPLAT.sub(_written_out, text)
    return text + _declarations(text) if major < 19 else text


def passes_for_version(passes: str, major: int) -> str:
    """Named alone, instcombine aborts unless one round is enough. That is for LLVM's own tests."""
    if major < 18:
        return passes
    return _BARE_INSTCOMBINE.sub("instcombine<no-verify-fixpoint>", passes)
