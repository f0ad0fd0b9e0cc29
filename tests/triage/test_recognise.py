from dataclasses import replace
from pathlib import Path

import pytest

from difftest.campaign.check import Planner, run_on
from difftest.campaign.plan import Rig
from difftest.corpus.store import load_entries
from difftest.engine.backend import Blame, Fault
from difftest.engine.trial import verdict_of
from difftest.triage.finding import investigate
from difftest.triage.fingerprint import Facts, fingerprint
from difftest.triage.recognise import Culprit, Pattern, named_fault, recognise
from difftest.triage.symptom import Symptom

RELEASED = Path(__file__).parents[1] / "corpus" / "release-0.1" / "regressions"
SUM = """
func.func @main(%a: i64, %b: i64) -> i64 {
  %0 = arith.addi %a, %b : i64
  return %0 : i64
}"""
SUM_AMONG_OTHERS = """
func.func @main(%a: vector<5xi64>, %b: vector<5xi64>) -> vector<5xi64> {
  %0 = arith.ori %a, %b : vector<5xi64>
  %1 = arith.addi %0, %b : vector<5xi64>
  %2 = arith.xori %1, %a : vector<5xi64>
  return %2 : vector<5xi64>
}"""
SUM_AND_MASK = """
func.func @main(%a: vector<5xi64>, %b: vector<5xi64>, %m: vector<5xi1>) -> vector<5xi64> {
  %0 = arith.addi %a, %b : vector<5xi64>
  %1 = arith.extsi %m : vector<5xi1> to vector<5xi64>
  %2 = arith.xori %0, %1 : vector<5xi64>
  return %2 : vector<5xi64>
}"""


@pytest.fixture
def cell(planted):
    return planted("i32", "carry-lost", "true-extends-to-one")


@pytest.fixture
def known(session, cell, failing):
    return investigate(session, failing(cell, SUM), 60)


def test_a_repeat_is_recognised_without_reducing(session, cell, failing, known):
    failure = failing(cell, SUM_AMONG_OTHERS)
    start = session.trials
    assert recognise(session, failure, known.patterns) == ([known.fingerprint], None)
    assert session.trials - start <= 8


def test_a_second_fault_in_the_same_program_is_not_hidden(session, cell, failing, known):
    fingerprints, rest = recognise(session, failing(cell, SUM_AND_MASK), known.patterns)
    assert fingerprints == [known.fingerprint]
    second = investigate(session, rest, 60)
    assert (known.blame.name, second.blame.name) == ("pass:split-i64", "pass:lower-trunc-to-i1")


def test_the_known_ops_must_fail_by_themselves(session, planted, failing, known):
    failure = failing(planted("i32", "true-extends-to-one"), SUM_AND_MASK)
    fingerprints, rest = recognise(session, failure, known.patterns)
    assert fingerprints == []
    assert rest is failure


def test_another_backends_fault_explains_nothing(session, cell, failing, known):
    elsewhere = [pattern._replace(backend="opencl") for pattern in known.patterns]
    assert recognise(session, failing(cell, SUM), elsewhere).fingerprints == []


def test_another_drivers_fault_explains_nothing(session, cell, failing, known):
    theirs = replace(known.fingerprint, platform="intel")
    patterns = [pattern._replace(fingerprint=theirs) for pattern in known.patterns]
    assert recognise(session, failing(cell, SUM), patterns).fingerprints == []


def test_the_same_ops_with_another_blame_explain_nothing(session, cell, failing, known):
    other = Culprit.of(Blame("llvm:codegen"))
    patterns = [pattern._replace(culprit=other) for pattern in known.patterns]
    failure = failing(cell, SUM)
    assert recognise(session, failure, patterns) == ([], failure)


@pytest.mark.parametrize(
    ("message", "named"), [("LLVM ERROR: Cannot select", True), ("error: bad", False), ("", False)]
)
def test_only_a_telling_message_names_a_known_fault(cell, failing, message, named):
    verdict = verdict_of(Fault("crash", message, ending="SIGABRT"))
    failure = failing(cell, SUM)._replace(verdict=verdict)
    facts = Facts(Symptom.of(verdict), Blame("llvm:codegen"), failure.case.program)
    patterns = [Pattern.of(fingerprint(facts), cell.backend.label, facts)]
    assert named_fault(failure, patterns) == (fingerprint(facts) if named else None)


@pytest.mark.needs("avx2")
def test_an_assertion_is_a_repeat_only_in_the_same_stage(session):
    entry = load_entries(RELEASED.glob("llvm-x86-mask*"))[0]
    (result,) = run_on(session, [Planner(Rig()).recorded(entry)])
    facts = entry.record.facts(entry.file)
    assert facts.symptom.names_the_fault
    for stage, repeats in ((facts.blame.name, 1), ("llvm:instcombine", 0)):
        known = facts._replace(blame=facts.blame._replace(name=stage))
        patterns = [Pattern.of(fingerprint(known), result.failure.cell.backend.label, known)]
        assert len(recognise(session, result.failure, patterns).fingerprints) == repeats
