"""Reads the evidence of a case that difftest 0.1 filed, which kept it only in sentences.

This is the one place that matches difftest's own words. They are those of that release, and fixed.
"""

import re
from dataclasses import replace
from typing import Any

from difftest.engine.backend import Blame, Clues
from difftest.engine.verdict import Kind, Verdict
from difftest.ir.program import Program
from difftest.kit.diagnostics import parse_message
from difftest.triage.fingerprint import Facts
from difftest.triage.op_classes import working_ops
from difftest.triage.symptom import Symptom

_LLVM_FOLDER, _MLIR_FOLDER = "llvm:constant-folder", "mlir:folder"
_UNDEFINED = re.compile(r"([\w.]*) is undefined")
_OUR_PASS_STOPPED = re.compile(r"([\w-]+) (?:made invalid IR|raised: (.*))")
_DIED = re.compile(r"(?:killed by |iree-compile died of )?(SIG[A-Z]+)(?: in ([\w:]+::[\w:]+))?")
_EXITED = re.compile(r"(?:exit status|iree-compile exited with) (\d+)")
_GENERATED = re.compile(r"(.+) on (?:lanes of i(\d+)|<(\d+) x i(\d+)>)")
_OUR_ADDITIONS = re.compile(r"^[\w ]+ produced invalid IR: |^the lowering left '|' unconverted$")
_NO_ARITHMETIC = "casts and moves"
_SAID_BY_THE_PROGRAM = re.compile(
    r"a wrong value from |poison from |a copy that ends |a narrow op on operands "
    r"|IR that does not parse: |[\w-]+ stops on |the patterns that merge "
)
"""The grouping rules now work these out for themselves."""


def _symptom(kind: Kind, message: str) -> Symptom:
    verdict = Verdict(kind)
    if kind == "mismatch":
        undefined = _UNDEFINED.search(message)
        verdict = replace(verdict, undefined_op=undefined[1] if undefined else None)
    elif ours := _OUR_PASS_STOPPED.match(message):
        verdict = replace(verdict, stage=ours[1], diagnostic=parse_message(ours[2] or ""))
    elif died := _DIED.match(message):
        verdict = replace(verdict, ending=died[1], stack=(died[2],) if died[2] else ())
    elif exited := _EXITED.match(message):
        verdict = replace(verdict, ending=f"exit {exited[1]}")
    elif message.startswith("over the memory limit"):
        verdict = replace(verdict, ending="memory")
    else:
        verdict = replace(verdict, diagnostic=parse_message(_OUR_ADDITIONS.sub("", message)))
    return Symptom.of(verdict)


def _from_root(root: str, program: Program) -> dict[str, Any] | None:
    if caller := re.match(r"(\S+) trips an assertion in ", root):
        return {"caller": caller[1]}
    if root.startswith("LLVM's constant folder, on a bitcast"):
        return {"folder": _LLVM_FOLDER, "folded": ("vector.bitcast",)}
    if re.match(r"a crash in mlir::\S+::fold", root):
        return {
            "folder": _MLIR_FOLDER,
            "folded": tuple(sorted({o.kind.name for o in working_ops(program)})),
        }
    if root.endswith("makes a load of a type that is not whole bytes"):
        return {"undefined": "load"}
    if root.endswith((" lacks patterns", " lacks intrinsics that its optimiser makes")):
        return {"unimplemented": True}
    return {} if _SAID_BY_THE_PROGRAM.match(root) else None


def _from_cause(cause: str, name: str) -> dict[str, Any] | None:
    if cause.startswith("the pattern "):
        return {"rewrite": cause.removeprefix("the pattern ")}
    if _SAID_BY_THE_PROGRAM.match(cause):
        return {"on_source": name.startswith(("mlir:", "iree:"))}
    if not name.startswith("llvm:"):
        return None
    if given := _GENERATED.fullmatch(cause):
        names = given[1].replace("min or max", "minmax").split(", ")
        opcodes = tuple(name for name in names if name != _NO_ARITHMETIC)
        lanes, bits = int(given[3] or 0), int(given[2] or given[4])
        return {"opcodes": opcodes, "lanes": lanes, "lane_bits": bits}
    if cause.startswith("a rewrite of "):
        return {"opcodes": tuple(cause.removeprefix("a rewrite of ").split(", "))}
    old, to, new = cause.partition(" to ")
    changes = [sign + op for sign, ops in (("-", old), ("+", new)) for op in ops.split(", ")]
    return {"opcodes": tuple(each for each in changes if each[1:] != "nothing")} if to else None


def migrate(kind: Kind, message: str, blame: Blame, program: Program) -> Facts:
    """A `root` or a `cause` that no built-in backend wrote stays as a label."""
    root, cause = _from_root(blame.root, program), _from_cause(blame.cause, blame.name)
    clues = Clues(**{"on_source": blame.name.startswith("mlir:"), **(cause or {}), **(root or {})})
    if message.startswith("the lowering left "):
        clues = replace(clues, unimplemented=True)
    ops = working_ops(program)
    if blame.name.startswith("llvm:codegen") and len(ops) == 1 and not program.arguments:
        clues = replace(clues, folded=(ops[0].kind.name,))
    labels = blame.cause * (cause is None), blame.root * (root is None)
    return Facts(_symptom(kind, message), Blame(blame.name, "", "", *labels, clues), program)


def as_released(facts: Facts) -> Facts:
    """Without the results of experiments that 0.1 did not make, to compare with its cases."""
    clues = replace(facts.blame.clues, right_on="", access="")
    if clues.folder == _MLIR_FOLDER:
        clues = replace(clues, folded=())
    if facts.symptom.kind != "mismatch":
        clues = replace(clues, rewrite="")
    return facts._replace(blame=facts.blame._replace(clues=clues))
