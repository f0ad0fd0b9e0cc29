"""From failing programs to their groups, on compilers whose faults the test chooses."""

import re

import pytest

from difftest.engine.backend import Blame, Fault, ProgramBackend, Ran
from difftest.engine.cells import SOURCE, Cell
from difftest.ir.edit import assemble
from difftest.ir.ops import arith
from difftest.reference.evaluate import evaluate
from difftest.triage.finding import investigate
from difftest.triage.recognise import recognise


class Compiler(ProgramBackend):
    """Right, except that it stops on the first op for which `complain` has a Fault."""

    isolated = False
    label = resolved = "toy"

    def __init__(self, complain=lambda op: None, blame=lambda program: Blame("toy")):
        self.complain, self.find_blame = complain, blame

    @classmethod
    def open(cls, options, settings):
        return [cls()]

    def run(self, jobs):
        return [self.run_one(job.code, job.inputs) for job in jobs]

    def run_one(self, program, inputs):
        fault = next(filter(None, map(self.complain, program.ops)), None)
        return fault or Ran([evaluate(program, group).results for group in inputs])

    def blame(self, evidence):
        return self.find_blame(evidence.subject)


def chain(type_, *names):
    """Each op takes the result of the one before, and the second argument."""
    ops = [f"%{at + 1} = arith.{name} %{at}, %b : {type_}" for at, name in enumerate(names)]
    body = "\n".join([*ops, f"return %{len(names)} : {type_}"]).replace("%0,", "%a,")
    body = re.sub(r"arith.ctpop (%\w+), %b", r"math.ctpop \1", body)
    return f"func.func @main(%a: {type_}, %b: {type_}) -> {type_} {{\n{body}\n}}"


@pytest.fixture
def groups(session, failing):
    """The groups of each program, numbered as a campaign would meet them."""

    def of(compiler, *texts, recognising=True):
        patterns, numbers, found = [], {}, []
        for text in texts:
            failure = failing(Cell(compiler, SOURCE), text)
            keys, rest = recognise(session, failure, patterns if recognising else [])
            if rest:
                finding = investigate(session, rest, 60)
                patterns += finding.patterns
                keys.append(finding.fingerprint)
            found.append([numbers.setdefault(key, len(numbers)) for key in keys])
        return found

    return of


@pytest.mark.parametrize("recognising", [True, False])
@pytest.mark.parametrize("kind", ["rejected", "crash"])
@pytest.mark.parametrize("words", ["{op} on {type} is bad, see /tmp/{id}/log:{id}", "no", ""])
def test_a_backend_that_gives_a_bare_message_is_grouped_well(groups, words, kind, recognising):
    def complain(op):
        message = words.format(op=op.kind.name, type=op.type, id=op.result.id)
        return Fault(kind, message) if op.kind in (arith.MULI, arith.CTPOP) else None

    forms = [
        chain(type_, *before, name, *after)
        for name in ("muli", "ctpop")
        for type_, before, after in [
            ("i8", [], []),
            ("vector<3xi5>", ["xori"], ["addi"]),
            ("tensor<2x2xi64>", ["subi", "ori"], []),
        ]
    ]
    assert groups(Compiler(complain), *forms, recognising=recognising) == [[0]] * 3 + [[1]] * 3


def test_one_fault_that_any_op_meets_is_one_group(groups):
    def complain(op):
        return Fault("rejected", "bad type") if op.type.bits == 5 else None

    forms = chain("i5", "muli"), chain("vector<3xi5>", "maxui", "subi"), chain("i5", "xori")
    assert groups(Compiler(complain), *forms) == [[0]] * 3


@pytest.mark.parametrize("message", ["error: invalid IR", "f.cpp:1: f(): Assertion `x' failed", ""])
@pytest.mark.parametrize("field", ["name", "root"])
def test_a_new_fault_does_not_hide_behind_the_same_ops_and_message(groups, message, field):
    def blame(program):
        wide = any(op.type.bits == 64 for op in program.ops)
        return Blame("toy")._replace(**{field: "toy:wide" if wide else "toy:narrow"})

    def complain(op):
        return Fault("crash", message) if op.kind is arith.MULI else None

    forms = chain("i8", "muli"), chain("i64", "muli"), chain("i16", "muli", "addi")
    assert groups(Compiler(complain, blame), *forms) == [[0], [1], [0]]


class WrongMaximum(Compiler):
    """Its maxui gives zero, and its code traps as a processor does on a zero divisor."""

    def run_one(self, program, inputs):
        ops = [
            op._replace(kind=arith.XORI, operands=op.operands[:1] * 2)
            if op.kind is arith.MAXUI
            else op
            for op in program.ops
        ]
        runs = [evaluate(assemble(program.arguments, ops, program.results), g) for g in inputs]
        if any(run.undefined for run in runs):
            return Fault("crash", "", ending="SIGFPE")
        return Ran([run.results for run in runs])


DIVIDES = """
func.func @main(%a: i8, %b: i8) -> i8 {
  %0 = arith.maxui %a, %b : i8
  %1 = arith.divui %b, %0 : i8
  return %1 : i8
}"""


@pytest.mark.parametrize("order", [1, -1])
def test_a_wrong_value_that_reaches_a_divisor_is_not_filed_again(groups, failing, order):
    assert failing(Cell(WrongMaximum(), SOURCE), DIVIDES).verdict.ending == "SIGFPE"
    forms = [chain("i8", "maxui"), DIVIDES, DIVIDES.replace("i8", "i16")][::order]
    assert groups(WrongMaximum(), *forms) == [[0]] * 3


def test_a_division_that_traps_on_right_operands_is_a_fault_of_its_own(groups):
    def complain(op):
        return Fault("crash", "", ending="SIGFPE") if op.kind.divides else None

    assert groups(Compiler(complain), DIVIDES, chain("i16", "divui")) == [[0], [0]]
