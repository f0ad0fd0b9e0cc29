"""A transform script as a person would write it for one function.

Those that difftest runs take any program, and have names that tell them apart in one process.
"""

import re
import textwrap

from difftest_backends.mlir.pipeline import PRELOAD, Pass, transform_script

FILE = "transform.mlir"
_BODY = re.compile(r"@\w+\(%root: .*\n((?s:.*))    transform.yield\n  \}\n\}\n")
_MATCH = re.compile(
    r"    (%\w+) = transform\.structured\.match (\S.*?) in %root\s+: (.*)\n"
    r"((?:(?!.*structured\.match ).*\n)*)"
)
_FOR_EACH = re.compile(r"^    transform\.foreach %ops .*\n.*\n((?s:.*))    \}\n", re.MULTILINE)
_NEST = re.compile(r"\blinalg\.(?!yield|index|type_fn)\w+")
_DOES = re.compile(r"transform\.(?:apply_patterns\.|loop\.|structured\.(?!match))[\w.]+")


def _step(found: re.Match[str], function: str) -> str:
    """Empty if the function has none of its ops."""
    handle, matched, types, rest = found.groups()
    names = re.findall(r'"(.*?)"', matched) or _NEST.findall(function)
    present = [f'"{x}"' for x in dict.fromkeys(names) if re.search(rf"\b{x}\b", function)]
    if looped := _FOR_EACH.search(rest):
        handle, rest = "%op", textwrap.indent(textwrap.dedent(looped[1]), "    ")
    match = f"transform.structured.match ops{{[{', '.join(present)}]}} in %root : {types}"
    tidy = re.sub(r"(?<=%op) (\{\})? :", " :", rest)
    return f"    {handle} = {match}\n{tidy}" * bool(present)


def plain_script(each: Pass, function: str) -> Pass | None:
    """None if the pass has no script of difftest's."""
    body = _BODY.search("".join(text for _, text in each.files))
    if not body or not (steps := [_step(x, function) for x in _MATCH.finditer(body[1])]):
        return None
    ((_, script),) = transform_script("__transform_main", "".join(steps)).files
    preload = f"{PRELOAD}{{transform-library-paths={FILE}}}"
    return Pass(each.name, "transform-interpreter", ((FILE, script),), (preload,))


def transforms_in(script: str) -> list[str]:
    """The ops that change the function."""
    return _DOES.findall(script)
