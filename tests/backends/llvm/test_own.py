"""A user's own build, pass lists, plugins and tools."""

import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from difftest.corpus.casefile import load_cases
from difftest.engine.cells import open_backends, pair, trusted
from difftest.engine.trial import Trial
from difftest.errors import MissingBackendError, MissingPassError, UserError
from difftest.passes.pipelines import find_pipeline
from difftest_backends.llvm import dumps
from difftest_backends.llvm.dialect import for_version
from difftest_backends.llvm.emit import joined
from difftest_backends.llvm.toolchain import LLVMLITE, Machine
from tests.plugins.bench import bench

__all__ = ["bench"]

CASES = Path(__file__).parent / "cases"
PLUGIN = Path(__file__).parents[3] / "examples/llvm-plugin"
CPU = "cpu=x86-64-v2"
SWAP = "sed s/ashr/lshr/"
needs_llvm = pytest.mark.needs("llvm-tools")


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def build(folder, opt='exec opt-22 "$@"', llc='exec llc-22 "$@"'):
    script(folder / "opt", opt)
    script(folder / "llc", llc)
    return folder


def lists(**pipelines):
    return {"llvm": {"pipelines": pipelines}}


def investigate(session, spec, settings=None, name="signed_shift"):
    (cell,) = pair(open_backends(spec, settings), [find_pipeline("vector-packed")])
    trial = Trial(load_cases(CASES / f"{name}.mlir")[0].case)
    verdict = session.verdict(cell, trial)
    assert verdict.failed
    return verdict, cell.backend.blame(session.evidence(cell, trial, verdict))


def test_a_tool_from_the_settings_is_found_blamed_and_replayed_only_with_them(bench):
    script(Path("project/my-opt"), SWAP)
    bench.write("project/my.toml", '[backend.llvm.pipelines]\nmine = { command = ["./my-opt"] }')
    cell = f"-b llvm:mine,{CPU} -p bytes --ops arith.shrsi --types i8 --max-ops 1 --shapes scalar"
    found = bench.json(f"fuzz --config project/my.toml {cell} --seed 1 --programs 1 -j 1")
    (finding,) = found.json["findings"]
    assert (found.status, finding["blame"], finding["ops"]) == (1, "llvm:my-opt", 1)
    assert "passes=tool:my-opt" in Path(finding["path"]).read_text()
    assert bench("run --config project/my.toml", finding["path"]).status == 1
    without = bench("run", finding["path"])
    assert (without.status, "only the settings" in without.err) == (2, True)


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("kill -SEGV $$", "crash"),
        ("sed s/ashr/shr/", "rejected"),
        ("sed s/@f/@g/", "rejected"),
    ],
)
def test_a_tool_that_fails_is_blamed(session, tmp_path, command, kind):
    script(tmp_path / "bad", command)
    settings = lists(mine=[{"command": ["cat"]}, {"command": [str(tmp_path / "bad")]}])
    verdict, blame = investigate(session, f"llvm:mine,{CPU}", settings)
    assert (verdict.kind, blame.name) == (kind, "llvm:bad")


@needs_llvm
def test_a_tool_between_passes_is_blamed(session):
    settings = lists(both=["instcombine", {"command": SWAP.split()}, "globalopt", "sroa"])
    _, blame = investigate(session, f"llvm:both,{CPU}", settings)
    assert (blame.name, "ashr" in blame.before, "ashr" in blame.after) == ("llvm:sed", True, False)


@needs_llvm
@pytest.mark.parametrize("options", ["O2", "passes=instcombine+vector-combine+dce"])
def test_blame_names_a_pass_of_a_build(session, tmp_path, options):
    spec = f"llvm:{options},{CPU},load=vector,bin={build(tmp_path)}"
    verdict, blame = investigate(session, spec, name="narrowed_load")
    assert (verdict.kind, blame.name) == ("mismatch", "llvm:vector-combine")
    assert "target-cpu" not in blame.before


@needs_llvm
def test_an_assertion_in_llc_is_blamed_with_its_caller(session, tmp_path):
    (tmp_path / "log").write_text(
        "llc: APInt.cpp:9: llvm::APInt llvm::APInt::trunc(unsigned): Assertion `fits' failed.\n"
        "PLEASE submit a bug report\n"
        " #0 0x01 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (llc+0x1)\n"
        " #1 0x02 abort (/lib/libc.so.6+0x2)\n"
        " #2 0x03 llvm::APInt::trunc(unsigned int) const (llc+0x3)\n"
        " #3 0x04 (anonymous namespace)::DAGCombiner::visitSRA(llvm::SDNode*) DAGCombiner.cpp:0:0\n"
    )
    dies = f"cat {tmp_path}/log >&2; kill -ABRT $$"
    llc = f'ir=$(cat); case $ir in *ashr*) {dies}; esac; echo "$ir" | llc-22 "$@"'
    verdict, blame = investigate(session, f"llvm:O2,{CPU},bin={build(tmp_path, llc=llc)}")
    assert (verdict.kind, "Assertion `fits'" in verdict.message) == ("crash", True)
    assert (blame.name, blame.clues.caller) == ("llvm:codegen", "DAGCombiner::visitSRA")


@needs_llvm
def test_a_baseline_excuses_only_what_it_gets_wrong_too(bench, tmp_path):
    good, bad = build(tmp_path / "good"), build(tmp_path / "bad", f'opt-22 "$@" | {SWAP}')
    cases = [CASES / "signed_shift.mlir", CASES / "next_is_greater.mlir"]
    replay = ["replay -j 1 -p bytes -b", f"llvm:O2,{CPU},bin={bad}", *cases, "--baseline"]
    assert [bench(*replay, baseline).status for baseline in (bad, good)] == [0, 1]


@needs_llvm
def test_a_change_outside_all_passes_is_blamed_on_opt(session, tmp_path):
    wrapped = build(tmp_path, f'opt-22 "$@" | {SWAP}')
    assert investigate(session, f"llvm:O2,{CPU},bin={wrapped}")[1].name == "llvm:opt"


@pytest.mark.skipif(
    not (shutil.which("c++") and Path("/usr/lib/llvm-22/include/llvm/Plugins").is_dir()),
    reason="needs c++ and llvm-22-dev",
)
def test_the_example_plugin_is_blamed(session, tmp_path):
    flags = shlex.split(subprocess.check_output(["llvm-config-22", "--cxxflags"], text=True))
    plugin = tmp_path / "SwapShifts.so"
    compile_ = ["c++", "-shared", "-fPIC", *flags, PLUGIN / "SwapShifts.cpp", "-o", plugin]
    subprocess.run(compile_, check=True)
    table = {"bin": "/usr/lib/llvm-22/bin", "plugins": [str(plugin)]}
    settings = {"llvm": {**table, "pipelines": {"mine": "instcombine,swap-shifts,dce"}}}
    assert investigate(session, f"llvm:mine,{CPU}", settings)[1].name == "llvm:swap-shifts"
    assert investigate(session, f"llvm:O2,{CPU}", settings)[1].name == "llvm:PlantedFault"
    (backend,) = open_backends("llvm:O2", settings)
    with pytest.raises(MissingBackendError, match=r"needs the plugin SwapShifts\.so"):
        open_backends(backend.resolved)


@needs_llvm
def test_a_case_records_the_passes_and_not_the_build(tmp_path):
    settings = lists(mine=["instcombine,sroa", "globalopt"])
    (backend,) = open_backends(f"llvm:mine,{CPU},bin={build(tmp_path)}", settings)
    assert backend.label == f"llvm:mine,{CPU},bin={tmp_path}"
    assert backend.resolved == f"llvm:O2,{CPU},mine,passes=instcombine+sroa++globalopt"
    assert list(backend.versions()) == ["llvm", "assertions"]
    (again,) = open_backends(trusted(backend.resolved, backend.label))
    assert (again.setup, again.resolved) == (backend.setup, backend.resolved)
    with pytest.raises(UserError, match="may not set llvm:bin"):
        trusted(backend.label)


@needs_llvm
@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ("passes=no-such-pass", MissingPassError, "unknown pass name 'no-such-pass'"),
        ("cpu=pentium9", MissingPassError, "no such CPU"),
        ("features=+wings", MissingPassError, "no such CPU or feature"),
        ("passes=memprof-use<profile-filename=/etc/x>", UserError, "may name a file"),
        ("passes=tool:rm", MissingBackendError, "only the settings"),
    ],
)
def test_what_a_build_cannot_take(tmp_path, options, error, cause):
    with pytest.raises(error, match=cause):
        open_backends(f"llvm:{options},bin={build(tmp_path)}")


@needs_llvm
def test_a_plugin_that_does_not_load(tmp_path):
    table = {"bin": str(build(tmp_path)), "plugins": [str(tmp_path / "opt")]}
    with pytest.raises(MissingPassError, match="cannot take a plugin"):
        open_backends("llvm:O2", {"llvm": table})


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ({"bin": "nowhere"}, "is not a folder"),
        ({"bin": "."}, "neither opt and llc, nor clang"),
        ({"plugins": ["none.so"]}, "plugins: there is no file"),
        ({"pipelines": {"O2": "dce"}}, "built-in name"),
        ({"pipelines": {"mine": {"command": ["./none"]}}}, "no program in"),
    ],
)
def test_bad_settings_are_named(tmp_path, monkeypatch, table, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match=cause):
        open_backends("llvm:mine", {"llvm": {"pipelines": {"mine": "dce"}, **table}})


def test_old_versions_get_what_they_can_read():
    text = """define <2 x i4> @f(<2 x i8> %a, <2 x i1> %c) {
  %s = select <2 x i1> splat (i1 true), <2 x i8> %a, <2 x i8> splat (i8 -3)
  %m = call <2 x i8> @llvm.umin.v2i8(<2 x i8> <i8 1, i8 2>, <2 x i8> %s)
  %t = trunc nuw nsw <2 x i8> %m to <2 x i4>
  ret <2 x i4> %t
}
"""
    old = for_version(text, 16)
    assert "<i1 true, i1 true>, <2 x i8> %a, <2 x i8> <i8 -3, i8 -3>" in old
    assert ("= trunc <2" in old, for_version(text, 19)) == (True, text)
    module = joined([old, old], ["f0", "f1"])
    assert module.count("declare <2 x i8> @llvm.umin.v2i8(<2 x i8>, <2 x i8>)") == 1
    LLVMLITE.verify(module, Machine(0))


def test_dumps_name_a_plugins_pass_and_the_pass_that_died():
    log = (
        "*** IR Dump Before Mine on f ***\n@a\nwords of the pass\n"
        "*** IR Dump After Mine on f ***\n@b\n"
        "; *** IR Dump Before InstCombinePass on f ***\n@b\nStack dump:\n"
    )
    names = dumps.pass_names("my-pass,instcombine", "function(Mine,instcombine<x;y>),verify")
    changes = [("opt", "@a\n"), ("my-pass", "@b\n"), ("instcombine", None)]
    assert dumps.changes(log, None, names) == changes
