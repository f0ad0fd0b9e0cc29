"""Says where in IREE a case goes wrong."""

import re

import numpy as np

from difftest.engine.backend import Blame, Clues, Evidence, Fault
from difftest.engine.verdict import Verdict
from difftest.ir.case import Group
from difftest.ir.program import Program
from difftest.kit.experiments import attempt
from difftest_backends.iree.config import Config
from difftest_backends.iree.flags import DEFAULTS, FLAGS
from difftest_backends.iree.toolchain import IreeToolchain

_PARTS = {"storage": "packed-i1", "ints": "{ints}-ints"}
"""The part of a variant at fault when changing this option gives the right value."""
_NO_PATTERN = re.compile(r"failed to legalize operation|is not implemented")
"""A conversion that is incomplete refuses one op after another."""


def _wrong_alike(first: Verdict, second: Verdict) -> bool:
    if first.observed is None or second.observed is None or first.where != second.where:
        return False
    return all(map(np.array_equal, first.observed.values, second.observed.values))


def flag_stage(option: str) -> str:
    """The blame for a wrong value that needs this flag."""
    return f"iree:llvm-cpu/{option}"


def find_blame(tools: IreeToolchain, evidence: Evidence[Program, Group], config: Config) -> Blame:
    clues = Clues(on_source=evidence.verdict.kind == "mismatch")
    target = Blame(f"iree:{config.variant}", clues=clues)
    if evidence.verdict.kind in ("crash", "rejected"):
        source = config.function(evidence.subject).text()
        guilty = attempt(evidence, tools.failing_pass, source, config.flags)
        if isinstance(guilty, Fault):
            return target
        if guilty:
            lacks = _NO_PATTERN.search(evidence.verdict.message)
            return guilty._replace(clues=Clues(unimplemented=bool(lacks)))
    if evidence.verdict.kind == "timeout":
        return target
    # Most faults need no flag, and one compile shows that.
    needs_flags = bool(config.tuning) and evidence.retry(DEFAULTS).kind == "ok"
    for change in config.nearby(evidence.subject):
        (name,) = change
        if name in FLAGS and needs_flags and evidence.retry(change).kind == "ok":
            return target._replace(name=flag_stage(name))
        if name in _PARTS and evidence.retry(change).kind == "ok":
            return target._replace(name=f"{target.name}/{_PARTS[name].format(ints=config.ints)}")
        if name == "variant" and _wrong_alike(evidence.verdict, evidence.retry(change)):
            return target._replace(name="iree:frontend")
    return target
