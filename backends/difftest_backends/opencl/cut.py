"""Cuts statements out of a kernel on which the driver's compiler stops.

One op of a program can become dozens of statements, so the reduced case may still be long here.
"""

import re
from collections.abc import Callable, Iterator, Sequence

_DECLARED = re.compile(r"  (\w+) (v\d+) = (.*)")
_STORE = re.compile(r"  (vstore\d+\(|p\d+\[)")
_NAME = re.compile(r"\bv\d+\b")
_FRAGILE = re.compile(
    r"p\d+(\[| \+ )v\d| [/%] .*\b(v\d|(255|65535|4294967295|18446744073709551615)(?!\d))"
    r"|^ +(v\d|for |if \(!?v|atomic)",
    re.MULTILINE,
)
"""Addresses, divisions and control flow, which other values could make undefined."""
_MOST_TRIES = 40


def _without_unused(lines: Sequence[str]) -> list[str]:
    kept, used = list[str](), set[str]()
    for line in reversed(lines):
        if not (declared := _DECLARED.match(line)) or declared[2] in used:
            kept.append(line)
            used.update(_NAME.findall(line))
    return kept[::-1]


def _smaller(lines: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """With a name for each cut: a store goes, or a value gives way to an operand of its type."""
    stores = [line for line in lines if _STORE.match(line)]
    for store in stores if stores[1:] else ():
        yield store, _without_unused([line for line in lines if line != store])
    declarations = [found for line in lines if (found := _DECLARED.match(line))]
    types = {found[2]: found[1] for found in declarations}
    for found in reversed(declarations):
        others = [line for line in lines if line != found.string]
        for operand in (x for x in _NAME.findall(found[3]) if types.get(x) == found[1]):
            renamed = [re.sub(rf"\b{found[2]}\b", operand, line) for line in others]
            yield f"{found[2]} {operand}", _without_unused(renamed)


def cut(source: str, fails: Callable[[str], bool]) -> str:
    """The kernel stays defined, but computes other values."""
    if _FRAGILE.search(source) or source.count("void ") > 1:
        return source
    lines, tried = source.splitlines(keepends=True), set[str]()
    while len(tried) < _MOST_TRIES:
        offer = next((each for each in _smaller(lines) if each[0] not in tried), None)
        if offer is None:
            break
        tried.add(offer[0])
        if fails("".join(offer[1])):
            lines = offer[1]
    return "".join(lines)
