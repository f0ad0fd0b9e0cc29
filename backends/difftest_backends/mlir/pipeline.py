"""Lists of MLIR passes: their text, and the default lowering that follows every variant."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from difftest.errors import UserError
from difftest.kit.pass_lists import UserTool

PRELOAD = "transform-preload-library"


class Pass(NamedTuple):
    name: str
    text: str
    """As it stands inside `builtin.module(...)`."""
    files: tuple[tuple[str, str], ...] = ()
    """The name and text of each file that it reads from the working folder."""
    preloads: tuple[str, ...] = ()
    """The earlier passes that load its transform libraries, which last only for one process."""
    tool: UserTool | None = None
    """The user's program that runs in place of `mlir-opt`."""


def _entries(text: str) -> list[str]:
    """Split at the commas that no bracket encloses."""
    entries, depth, start = [], 0, 0
    for at, character in enumerate(text):
        depth += (character in "({") - (character in ")}")
        if depth < 0:
            break
        if character == "," and depth == 0:
            entries.append(text[start:at].strip())
            start = at + 1
    if depth:
        raise UserError(f"the brackets of the pass list {text!r} do not match")
    return [*entries, text[start:].strip()]


def parse_passes(text: str) -> tuple[Pass, ...]:
    """One pass for each that `text` names: `func.func(a,b)` is `func.func(a),func.func(b)`."""
    passes: list[Pass] = []
    for entry in _entries(text):
        if nested := re.fullmatch(r"([\w.]+)\((.*)\)", entry, re.DOTALL):
            anchor, inner = nested[1], parse_passes(nested[2])
            if anchor != "builtin.module":
                inner = tuple(each._replace(text=f"{anchor}({each.text})") for each in inner)
            passes += inner
        elif named := re.fullmatch(r"([\w.-]+)\s*(\{.*\})?", entry, re.DOTALL):
            passes.append(Pass(named[1], entry))
        else:
            raise UserError(f"{entry!r}, in the pass list {text!r}, is not a pass")
    return tuple(passes)


def options_of(each: Pass) -> dict[str, str]:
    """For a pass whose values hold no spaces."""
    written = each.text.partition("{")[2].rpartition("}")[0]
    return dict(option.partition("=")[::2] for option in written.split())


def with_options(each: Pass, options: Mapping[str, str]) -> Pass:
    """In place of those that it has. One with no value is left out."""
    written = " ".join(f"{name}={value}" for name, value in options.items() if value)
    head, _, tail = re.sub(r"\{.*\}", "", each.text).rpartition(each.name)
    return each._replace(text=head + each.name + (written and f"{{{written}}}") + tail)


def attach_preloads(passes: Iterable[Pass]) -> tuple[Pass, ...]:
    """Makes each preload a part of the transform passes after it, so that they can run alone."""
    loads: list[Pass] = []
    attached = []
    for each in passes:
        if each.name == PRELOAD:
            loads.append(each)
        elif "transform" in each.name and not (each.tool or each.preloads):
            files, texts = (*files_of(loads), *each.files), tuple(load.text for load in loads)
            attached.append(each._replace(files=files, preloads=texts))
        else:
            attached.append(each)
    return tuple(attached)


def format_passes(passes: Iterable[Pass]) -> str:
    """For one run of `mlir-opt`, in which a library may be loaded only once."""
    texts: list[str] = []
    for each in passes:
        texts += [*(load for load in dict.fromkeys(each.preloads) if load not in texts), each.text]
    return ",".join(texts)


def pipeline_flag(passes: Iterable[Pass]) -> str:
    return f"--pass-pipeline=builtin.module({format_passes(passes)})"


def files_of(passes: Iterable[Pass]) -> list[tuple[str, str]]:
    return list(dict.fromkeys(file for each in passes for file in each.files))


def may_name_a_file(passes: Iterable[Pass]) -> bool:
    """Whether an option could make a pass read, write or run a file.

    Passes run in an empty folder, which a word with no slash, dot or escape cannot leave.
    """
    for each in passes:
        options = each.text.partition("{")[2]
        if re.search(r"[^\w\s,=(){}-]|(file|path|dir|lib|toolkit|plugin)[\w-]*\s*=", options):
            return True
    return False


def transform_script(name: str, body: str) -> Pass:
    """A pass for what only the transform dialect offers. `body` works on the module `%root`."""
    entry = name.replace("-", "_")
    script = (
        "module attributes {transform.with_named_sequence} {\n"
        f"  transform.named_sequence @{entry}(%root: !transform.any_op {{transform.readonly}}) {{\n"
        f"{body}    transform.yield\n  }}\n}}\n"
    )
    file = f"{name}.mlir"
    preload = f"{PRELOAD}{{transform-library-paths={file}}}"
    text = f"transform-interpreter{{entry-point={entry}}}"
    return Pass(name, text, ((file, script),), (preload,))


def transform_patterns(name: str, patterns: str) -> Pass:
    body = f"""\
    %functions = transform.structured.match ops{{["func.func"]}} in %root
        : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %functions {{
      transform.apply_patterns.{patterns}
    }} : !transform.any_op
"""
    return transform_script(name, body)


def canonicalizes(each: Pass) -> bool:
    """With all its patterns, on the whole module."""
    return bool(re.fullmatch(r"canonicalize(\{(?!.*able-patterns).*\})?", each.text))


CANONICALIZE = Pass("canonicalize", "canonicalize")
FOLD = Pass("canonicalize", "canonicalize{enable-patterns=none}")
"""No pattern has that name, so only the ops' folders run."""
BUFFERIZE = "one-shot-bufferize"
LOWERING = parse_passes(
    "func.func(tosa-to-linalg,tosa-to-arith{include-apply-rescale=true},tosa-to-tensor),"
    "convert-elementwise-to-linalg,one-shot-bufferize{bufferize-function-boundaries "
    "function-boundary-type-conversion=identity-layout-map},"
    "convert-linalg-to-loops,expand-strided-metadata,convert-vector-to-scf,lower-affine,"
    "func.func(lower-vector-multi-reduction),arith-expand,convert-scf-to-cf,"
    "convert-vector-to-llvm,convert-math-to-llvm,finalize-memref-to-llvm,convert-arith-to-llvm,"
    "convert-index-to-llvm,convert-cf-to-llvm,convert-func-to-llvm,convert-ub-to-llvm,"
    "reconcile-unrealized-casts"
)
