"""The grouping rules. Two failures are one fault if their fingerprints are equal.

A rule looks at the facts of one reduced failure, and gives a fingerprint or passes. The first
that gives one decides, so `RULES` runs from the best evidence to the weakest.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from difftest.engine.backend import Blame
from difftest.engine.cells import spec_options
from difftest.ir.program import Program
from difftest.triage.op_classes import (
    depends_on_sign,
    op_class,
    shared_code,
    structure,
    width_class,
    working_ops,
)
from difftest.triage.symptom import Symptom

OUR_PASS = "pass:"
"""How the blame begins when one of difftest's own passes is at fault."""
_WORD_BITS = 32


class Facts(NamedTuple):
    symptom: Symptom
    blame: Blame
    program: Program


@dataclass(frozen=True)
class Fingerprint:
    """A rule leaves out whatever can differ between two meetings with one fault."""

    place: str
    """A stage, or code that stages share."""
    details: tuple[str | int, ...] = ()
    symptom: Symptom | None = None
    rule: str = ""
    platform: str = ""
    """Two drivers' failures are never one fault."""

    @property
    def holds_unreduced(self) -> bool:
        """Whether its rule reads nothing that reduction would change."""
        rules = (by_root, by_rewrite, by_gap, by_check, by_caller)
        return self.rule in (rule.__name__ for rule in rules)


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(names)))


def _constructs(program: Program) -> tuple[str, ...]:
    """Its op classes or, if it only copies a value, how that value lies in memory."""
    type_ = program.results[0].type
    if ops := working_ops(program):
        return structure(program) or _distinct(map(op_class, ops))
    return width_class(type_.bits), "padded" if type_.count * type_.bits % 8 else "whole"


def by_root(facts: Facts) -> Fingerprint | None:
    """The backend has named the fault itself."""
    return Fingerprint("", (facts.blame.root,)) if facts.blame.root else None


def by_our_pass(facts: Facts) -> Fingerprint | None:
    """One of our passes does one thing, so little more is needed to tell its faults apart."""
    symptom, blame, program = facts
    if not blame.name.startswith(OUR_PASS):
        return None
    last = working_ops(program)[-1:] if symptom.kind == "mismatch" else []
    details = structure(program) if last else ()
    return Fingerprint(blame.name, details or tuple(op.kind.family for op in last), symptom)


def by_rewrite(facts: Facts) -> Fingerprint | None:
    """Switching off one pattern cures it."""
    rewrite = facts.blame.clues.rewrite
    return Fingerprint(facts.blame.name, (rewrite,)) if rewrite else None


def by_folder(facts: Facts) -> Fingerprint | None:
    """Folding alone shows it, so the pass that called the folder does not matter."""
    clues = facts.blame.clues
    place = clues.folder or facts.blame.name
    return Fingerprint(place, _distinct(clues.folded)) if clues.folded else None


def by_gap(facts: Facts) -> Fingerprint | None:
    """An incomplete conversion refuses one op after another."""
    return Fingerprint(facts.blame.name) if facts.blame.clues.unimplemented else None


def by_check(facts: Facts) -> Fingerprint | None:
    """An assertion or a fatal error is in the code that went wrong."""
    symptom, blame, _ = facts
    return Fingerprint(blame.name, (), symptom) if symptom.names_the_fault else None


def by_caller(facts: Facts) -> Fingerprint | None:
    """An assertion in support code is the fault of the caller, which many stages may share."""
    symptom, blame, _ = facts
    compiler = blame.name.partition(":")[0]
    return Fingerprint(compiler, (blame.clues.caller,), symptom) if blame.clues.caller else None


def by_undefined_op(facts: Facts) -> Fingerprint | None:
    """The undefined op that a pass made says more than the ops that led it there."""
    op = facts.blame.clues.undefined or facts.symptom.undefined
    return Fingerprint(facts.blame.name, (op,)) if op else None


def by_cause(facts: Facts) -> Fingerprint | None:
    """The backend has a label that tells this fault from the stage's others."""
    symptom, blame, _ = facts
    return Fingerprint(blame.name, (blame.cause,), symptom) if blame.cause else None


def by_access(facts: Facts) -> Fingerprint | None:
    """Only the load of a copy goes wrong, or only its store."""
    symptom, blame, _ = facts
    access = blame.clues.access
    return Fingerprint(blame.name, (access,), symptom) if access else None


def by_source_ops(facts: Facts) -> Fingerprint | None:
    """The stage went wrong on the program's own ops."""
    symptom, blame, program = facts
    ops = working_ops(program)
    if not (blame.clues.on_source and ops) or symptom.kind == "timeout":
        return None
    if symptom.kind != "mismatch":
        # Without assertions, one mistake crashes on some types and fails to verify on others.
        return Fingerprint(blame.name, ("stops", *_distinct(map(shared_code, ops))))
    if details := structure(program):
        return Fingerprint(blame.name, details)
    # The last op is the one that goes wrong. Those before it set the scene, and many would do.
    last = ops[-1]
    values = last.operands if last.kind.compares else (*last.operands[-1:], *last.results[:1])
    bits = min(value.type.bits for value in values)
    if depends_on_sign(last) and bits < _WORD_BITS:
        # Compilers move narrow ops to another width, and share the code that extends the operands.
        return Fingerprint(blame.name, ("sign",))
    return Fingerprint(blame.name, (last.kind.name, width_class(bits)))


def by_instructions(facts: Facts) -> Fingerprint | None:
    """Lowering adds casts and shuffles, so different ops reach one fault by the same IR."""
    symptom, blame, _ = facts
    clues, bits = blame.clues, blame.clues.lane_bits
    if not (clues.opcodes or bits):
        return None
    # The reducer can settle on a power of two. Other widths are tied to the number of lanes.
    if bits.bit_count() > 1:
        lanes: tuple[str | int, ...] = (width_class(bits),)
    else:
        # Packing pads the lanes, so their number counts only where nothing else is known.
        lanes = (bits,) if clues.opcodes or symptom.kind == "timeout" else (bits, clues.lanes)
    return Fingerprint(blame.name, (*_distinct(clues.opcodes), *lanes, clues.right_on), symptom)


def by_message(facts: Facts) -> Fingerprint | None:
    """Two faults may give one error message, so the op that meets it counts too."""
    symptom, blame, program = facts
    last = structure(program) or tuple(op.kind.name for op in working_ops(program)[-1:])
    return Fingerprint(blame.name, last, symptom) if symptom.diagnostic else None


def by_program(facts: Facts) -> Fingerprint:
    """Nothing is known but what the reduced program holds."""
    return Fingerprint(facts.blame.name, _constructs(facts.program), facts.symptom)


RULES: tuple[Callable[[Facts], Fingerprint | None], ...] = (
    by_root,
    by_our_pass,
    by_rewrite,
    by_folder,
    by_gap,
    by_check,
    by_caller,
    by_undefined_op,
    by_cause,
    by_access,
    by_source_ops,
    by_instructions,
    by_message,
    by_program,
)


def platform_of(spec: str) -> str:
    """A backend that serves several vendors' compilers pins the one in use as `platform=`."""
    return spec_options(spec).get("platform", "")


def fingerprint(facts: Facts, spec: str = "") -> Fingerprint:
    """`spec` is the backend's resolved SPEC."""
    rule, found = next((rule, found) for rule in RULES if (found := rule(facts)))
    platform = "" if rule is by_our_pass else platform_of(spec)
    return replace(found, rule=rule.__name__, platform=platform)
