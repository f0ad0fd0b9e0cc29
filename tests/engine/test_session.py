import os
import time

import numpy as np
import psutil
import pytest

from difftest.engine.cells import open_cells, pair
from difftest.engine.session import OutOfTimeError, Session, Trial
from difftest.errors import UserError
from difftest.ir.case import Case, Group
from difftest.ir.reader import read_program
from difftest.passes.pipelines import Pipeline, find_pipeline, schedule
from difftest.passes.rewrite import Pass
from tests.engine import mocks


def trials(*ops, type_="i8"):
    inputs = (Group(2, (np.array([5, 200], np.uint64), np.array([3, 7], np.uint64))),)
    text = "func.func @f(%a: T, %b: T) -> T { %r = arith.OP %a, %b : T  return %r : T }"
    programs = [read_program(text.replace("T", type_).replace("OP", op)) for op in ops]
    return [Trial(Case(program, inputs), seed) for seed, program in enumerate(programs)]


def run(session, backend, *ops):
    return session.run(pair([backend], [find_pipeline("bytes")]), trials(*ops))[0]


def kinds(verdicts):
    return [verdict.kind for verdict in verdicts]


@pytest.mark.parametrize(
    ("act", "kind", "words"),
    [
        (mocks.abort, "crash", "killed by SIGABRT\nAssertion `lanes > 0' failed."),
        (mocks.segfault, "crash", "killed by SIGSEGV"),
        (mocks.leave, "crash", "exit status 7"),
        (mocks.hang, "timeout", "no result within 1 s"),
        (mocks.eat_memory, "crash", "over the memory limit of 200 MB"),
        (mocks.refuse, "rejected", "cannot select"),
    ],
)
def test_only_the_guilty_program_gets_the_verdict(act, kind, words):
    backend = mocks.Misbehaving(act, "arith.muli")
    with Session(timeout=1 if kind == "timeout" else 60, memory_mb=200) as session:
        verdicts = run(session, backend, "addi", "ori", "muli", "subi", "xori")
        assert kinds(verdicts) == ["ok", "mismatch", kind, "ok", "ok"]
        assert words in verdicts[2].message
        assert not verdicts[2].batch
        assert kinds(run(session, backend, "addi")) == ["ok"]


@pytest.mark.parametrize("first", ["xori", "ori"])
def test_a_failure_only_in_a_batch_is_kept_even_beside_wrong_values(first):
    with Session() as session:
        backend = mocks.Misbehaving(mocks.abort, "arith.addi", "arith.subi")
        verdicts = run(session, backend, first, "addi", "subi", "muli")
    (crash,) = [verdict for verdict in verdicts if verdict.kind == "crash"]
    assert crash.batch == (0, 1, 2, 3)
    assert kinds(verdicts).count("mismatch") == (first == "ori")


def test_a_hang_past_the_deadline_is_no_verdict():
    with Session(timeout=60) as session, pytest.raises(OutOfTimeError):
        session.deadline = time.monotonic() + 1
        run(session, mocks.Misbehaving(mocks.hang), "addi")


def test_identical_lowered_code_is_compiled_once():
    backend = mocks.Counting()
    cells = pair([backend], [find_pipeline(name) for name in ("bytes", "packed", "i32")])
    verdicts = Session().run(cells, trials("addi", "subi"))
    assert list(map(kinds, verdicts)) == [["ok", "ok"]] * 3
    assert backend.batches == [4]


def test_batches_keep_to_their_size():
    backend = mocks.Counting()
    run(Session(batch=2), backend, "addi", "subi", "muli", "xori", "andi")
    assert backend.batches == [2, 2, 1]


def test_wide_division_is_unsupported_with_a_reason():
    (cell,) = open_cells(["interp"], ["i32"])
    verdict = Session().verdict(cell, *trials("divui", type_="i64"))
    assert (verdict.kind, verdict.failed) == ("unsupported", False)
    assert "division wider than 32 bits" in verdict.message


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (lambda module: 1 // 0, "crash"),
        (lambda module: module._replace(buffers=()), "rejected"),
        (lambda module: module._replace(buffers=(), kernels=()), "mismatch"),
    ],
)
def test_a_faulty_pass_is_a_verdict(change, kind):
    pipeline = Pipeline("faulty", schedule(["outline", Pass("faulty", change)], then=()))
    (cell,) = pair([mocks.Counting()], [pipeline])
    assert Session().verdict(cell, *trials("addi")).kind == kind


@pytest.mark.parametrize(
    ("spec", "message"), [("gcc", "no backend 'gcc'"), ("interp:O2", "no option 'O2'")]
)
def test_a_bad_spec_is_explained(spec, message):
    with pytest.raises(UserError, match=message):
        open_cells([spec])


def test_a_session_at_rest_keeps_one_supervisor_and_no_worker():
    backends = [mocks.Misbehaving(mocks.abort) for _ in range(2)]
    backends[1].resolved = "another"
    with Session() as session:

        def family(backend):
            return [session.call(backend, 60, pid) for pid in (os.getppid, os.getpid)]

        (supervisor, worker), other = map(family, backends)
        session.rest(backends[0])
        assert [psutil.pid_exists(pid) for pid in (supervisor, worker, *other)] == [1, 0, 0, 0]
        assert family(backends[0])[0] == supervisor
