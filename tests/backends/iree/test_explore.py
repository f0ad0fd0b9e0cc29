"""`iree:explore`, `cpu=each` and the flags."""

import shlex
from random import Random

import pytest

from difftest.engine.cells import SOURCE, Cell, open_backends, open_cells
from difftest.errors import MissingPassError, UserError
from difftest_backends.iree import IreeBackend
from difftest_backends.iree.flags import FLAGS
from difftest_backends.iree.toolchain import COMPILER, IreeToolchain, find_tools
from tests.backends.iree.test_backend import CPU, binary, script_statuses

pytestmark = pytest.mark.needs("iree")


def drawn(spec, count):
    (explorer,) = open_backends(spec)
    programs, random = [binary("addi", "i32").case.program], Random(1)
    return explorer, [next(explorer.explore(programs, random)).backend for _ in range(count)]


def options(backend):
    return dict(word.split("=") for word in backend.resolved.split(",")[1:])


def shrunk(backend, fails):
    while other := next((each for each in backend.simpler() if fails(options(each))), None):
        backend = other
    return backend


def wrapped(folder, script):
    """The wheel's tools, with `script` in place of the compiler, which it has as `$real`."""
    real = shlex.quote(str(find_tools().program(COMPILER)))
    (folder / COMPILER).write_text(f"#!/bin/sh\nreal={real}\n{script}\n")
    (folder / COMPILER).chmod(0o755)
    return IreeToolchain(folder, is_wheel=True)


def test_draws_have_every_flag_and_replay_without_exploring():
    explorer, backends = drawn("iree:explore", 100)
    assert {name for backend in backends for name in options(backend)} == {"cpu", *FLAGS}
    assert "generic" in {options(backend)["cpu"] for backend in backends}
    for backend in backends:
        assert (backend.label, backend.worker_key) == ("iree:explore", explorer.worker_key)
        (again,) = open_backends(backend.resolved)
        assert (again.resolved, again.explores) == (backend.resolved, False)


def test_each_program_is_in_one_draw():
    (explorer,) = open_backends("iree:explore,cpu=generic")
    programs = [binary("addi", type_).case.program for type_ in ("i8", "tensor<2xi4>", "i32")]
    assert [draw.programs for draw in explorer.explore(programs, Random(1))] == [[0, 2], [1]]


def test_what_the_spec_sets_is_neither_drawn_nor_reduced():
    _, backends = drawn("iree:explore,cpu=generic,opt=O2,data-tiling=off", 20)
    assert not any("data-tiling" in options(backend) for backend in backends)
    assert {shrunk(backend, bool).resolved for backend in backends} == {f"{CPU},opt=O2"}


def test_reduction_leaves_the_flag_that_matters_even_inside_a_level():
    def fails(given):
        by_level = "on" if given.get("opt", "O0") >= "O2" else "off"
        return given.get("aggressive-fusion", by_level) == "on"

    _, backends = drawn("iree:explore", 30)
    failing = [backend for backend in backends if fails(options(backend))]
    assert any("opt" in options(backend) for backend in failing)
    assert {shrunk(backend, fails).resolved for backend in failing} == {
        "iree:llvm-cpu,aggressive-fusion=on,cpu=generic"
    }


@pytest.mark.parametrize("cpu", ["x86-64-v2", "each"])
def test_a_spec_that_does_not_explore_loses_what_the_fault_does_not_need(cpu):
    (backend,) = open_backends(f"iree:llvm-cpu,cpu={cpu},opt=O2,data-tiling=on,ukernels=none")
    reduced = shrunk(backend, lambda given: "data-tiling" in given)
    assert (reduced.resolved, reduced.label) == (f"{CPU},data-tiling=on", backend.label)
    assert not list(open_backends("iree:vmvx")[0].simpler())


def test_each_cpu_has_a_run_of_programs_in_both_storages():
    (cell,) = open_cells(["iree:llvm-cpu,cpu=each"])
    cpus = list(dict.fromkeys(cell.backend.varied["cpu"]))
    picks = [cell.options(seed) for seed in range(32 * len(cpus))]
    assert cpus[0] == "generic"
    assert [pick["cpu"] for pick in picks] == [cpu for cpu in cpus for _ in range(32)]
    assert {pick["storage"] for pick in picks[:32]} == {"bytes", "packed"}
    assert open_backends(cell.resolved(0))[0].resolved == f"{CPU},storage=bytes"


@pytest.mark.parametrize("spec", ["iree:vmvx,opt=O2", "iree:vmvx,explore", "iree:opt=O4"])
def test_a_flag_that_does_not_fit_is_refused(spec):
    with pytest.raises(UserError, match="the option"):
        open_backends(spec)


def test_a_build_is_not_given_a_flag_that_it_lacks(tmp_path):
    tools = wrapped(tmp_path, '"$real" "$@" | grep -av -e --iree-opt-data-tiling')
    with pytest.raises(MissingPassError, match="no flag --iree-opt-data-tiling"):
        IreeBackend("llvm-cpu", {"data-tiling": "on"}, tools)
    explorer = IreeBackend("llvm-cpu", {"explore": "", "cpu": "generic"}, tools)
    assert FLAGS.keys() - explorer._space.free == {"data-tiling"}


def test_the_compiler_takes_every_flag(session):
    spec = ",".join([CPU, *(f"{name}={flag.values[1]}" for name, flag in FLAGS.items())])
    assert session.verdict(open_cells([spec])[0], binary("addi", "tensor<5xi8>")).kind == "ok"


def test_a_fault_that_needs_a_flag_is_blamed_on_it_and_exported(session, tmp_path):
    spoilt = 'case "$*" in *slp-vectorization=true*) edit=s/xori/ori/ ;; esac\n'
    # The reproducer gives a file, and the backend standard input.
    spoilt += 'for a; do shift; case $a in *.mlir) file=$a a=- ;; esac; set -- "$@" "$a"; done\n'
    tools = wrapped(tmp_path, spoilt + 'sed "$edit" $file | "$real" "$@"')
    given = {"cpu": "generic", "storage": "bytes", "slp-vectorization": "on", "memoization": "on"}
    backend, trial = IreeBackend("llvm-cpu", given, tools), binary("xori", "tensor<2xi8>")
    cell = Cell(backend, SOURCE)
    evidence = session.evidence(cell, trial, session.verdict(cell, trial))
    blame = backend.blame(evidence)
    assert blame.name == "iree:llvm-cpu/slp-vectorization"
    (tmp_path / "out").mkdir()
    statuses, printed = script_statuses(tmp_path / "out", backend, evidence, blame)
    assert statuses == [1, 0] and "without `--iree-llvmcpu-slp-vectorization=true`" in printed
