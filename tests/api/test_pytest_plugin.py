import subprocess
import sys

import pytest

from difftest_backends.interp import InterpBackend
from tests.plugins.bench import XOR_CASE, filed

ONE_CELL = "--difftest-backend interp --difftest-pipeline bytes"


@pytest.fixture
def run_pytest(bench, capsys):
    """In this process. Gives the exit status, the outcome of each test, and the output."""
    bench.write("pytest.ini", "[pytest]\nxfail_strict = true\n")

    def run(options=""):
        outcomes = {}

        class Listener:
            def pytest_runtest_logreport(self, report):
                if report.when == "call":
                    expected = "x" * hasattr(report, "wasxfail")
                    outcomes[report.nodeid] = expected + report.outcome

        capsys.readouterr()
        status = pytest.main(["-rs", "-p", "no:cacheprovider", *options.split()], [Listener()])
        return status, outcomes, "".join(capsys.readouterr())

    return run


def test_each_marked_file_is_one_test_for_each_case_and_cell(bench, run_pytest):
    bench.write("one.mlir")
    bench.write("two.mlir", f"{XOR_CASE}// -----\n{XOR_CASE.replace('xori', 'andi')}")
    bench.write("lit_test.mlir", "// RUN: mlir-opt %s\nnot ours")
    status, outcomes, output = run_pytest(f"{ONE_CELL} --difftest-backend mock:wrong")
    assert outcomes == {
        "one.mlir::interp/bytes": "passed",
        "one.mlir::mock:wrong/bytes": "failed",
        "two.mlir::case1/interp/bytes": "passed",
        "two.mlir::case1/mock:wrong/bytes": "failed",
        "two.mlir::case2/interp/bytes": "passed",
        "two.mlir::case2/mock:wrong/bytes": "passed",
    }
    assert (status, "observed 0 0 8" in output) == (1, True)
    assert run_pytest(f"{ONE_CELL} two.mlir::case2/interp/bytes")[1] == {
        "two.mlir::case2/interp/bytes": "passed"
    }


def test_a_filed_case_runs_in_its_own_cell_and_an_open_one_is_expected_to_fail(bench, run_pytest):
    bench.write("open.mlir", filed())
    bench.write("mended.mlir", filed(backend="interp"))
    bench.write("fixed.mlir", filed("fixed"))
    bench.write("broken_harness.mlir", filed(backend="mock:no-such-act"))
    assert run_pytest(ONE_CELL)[1] == {
        "open.mlir::mock:wrong/bytes": "xskipped",
        "mended.mlir::interp/bytes": "xpassed",
        "fixed.mlir::mock:wrong/bytes": "failed",
        "broken_harness.mlir::mock:no-such-act/bytes": "failed",
    }


def test_pending_is_left_out_unless_it_is_named(bench, run_pytest):
    bench.write("corpora/pending/case.mlir")
    assert run_pytest(f"{ONE_CELL} corpora")[1] == {}
    assert list(run_pytest(f"{ONE_CELL} corpora/pending")[1].values()) == ["passed"]


def test_unsupported_and_unrunnable_cells_skip_with_the_reason(bench, run_pytest):
    bench.write("filed.mlir", filed(backend="mock:refuse"))
    _, outcomes, output = run_pytest(ONE_CELL)
    assert (list(outcomes.values()), "it takes nothing" in output) == (["skipped"], True)
    bench.write("plain.mlir")
    bench.remove_mock()
    _, outcomes, output = run_pytest("--difftest-backend mock")
    assert outcomes == {"filed.mlir::mock:refuse/bytes": "skipped", "plain.mlir::mock": "skipped"}
    assert "the mock is not installed" in output


def test_the_settings_file_selects_cells(bench, run_pytest):
    bench.write("case.mlir")
    bench.write("difftest.toml", 'backends = ["interp"]\npipelines = ["i32"]\ntime = "1h"\n')
    assert run_pytest()[1] == {"case.mlir::interp/i32": "passed"}
    assert run_pytest("--difftest-pipeline fused")[1] == {"case.mlir::interp/fused": "passed"}


@pytest.mark.parametrize(
    ("name", "text", "options", "status", "cause"),
    [
        ("case.mlir", XOR_CASE.replace("xori", "frob"), ONE_CELL, 2, "case.mlir:5:12: "),
        ("difftest.toml", "jobs = 0", "", 2, "difftest.toml:1:1: jobs"),
        ("difftest.toml", "", "--difftest-backend gcc", 4, "there is no backend 'gcc'"),
    ],
    ids=["case", "settings", "option"],
)
def test_bad_input_is_a_clean_error(bench, run_pytest, name, text, options, status, cause):
    bench.write("case.mlir")
    bench.write(name, text)
    exit_status, _, output = run_pytest(options)
    assert (exit_status, cause in output, ".py:" in output) == (status, True, False), output


def test_selected_tests_on_one_backend_share_a_batch(bench, run_pytest, monkeypatch):
    batches, run = [], InterpBackend.run
    monkeypatch.setattr(InterpBackend, "run", lambda *a: batches.append(len(a[1])) or run(*a))
    for number in range(6):
        bench.write(f"case{number}.mlir")
    bench.write("difftest.toml", "batch = 3\n")
    assert run_pytest(f"{ONE_CELL} --deselect case1.mlir")[0] == 0
    assert batches == [3, 2]


def test_it_runs_under_xdist_and_leaves_nothing_behind(bench):
    bench.write("plain.mlir")
    bench.write("open.mlir", filed(backend="mock:abort"))
    command = [sys.executable, "-m", "pytest", "-n2", "--difftest-backend=interp"]
    done = subprocess.run(
        [*command, f"--basetemp={bench.state}/base"], capture_output=True, text=True
    )
    assert (done.returncode, "7 passed, 1 xfailed" in done.stdout) == (0, True), done.stdout
    assert (bench.survivors(), list(bench.temporary.iterdir())) == ([], [])
