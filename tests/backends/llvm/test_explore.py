"""`llvm:explore`, the flags that it draws, and `cpu=each`."""

import shutil
from pathlib import Path
from random import Random

import pytest

from difftest.campaign.plan import generator_options
from difftest.corpus.casefile import load_cases
from difftest.engine.cells import Cell, open_backends, open_cells, spec_options
from difftest.engine.trial import Trial
from difftest.errors import UserError
from difftest.generate.options import Options
from difftest.generate.ratios import OPENING_IF_ODD
from difftest.generate.stream import draw_case
from difftest.passes.pipelines import find_pipeline
from difftest.triage.finding import reduce_and_blame
from difftest.triage.reduce import Failure
from difftest_backends.llvm import draw, host, passes
from difftest_backends.llvm.builds import on_path
from difftest_backends.llvm.choice import Choice
from difftest_backends.llvm.flags import FLAGS
from difftest_backends.llvm.toolchain import LLVMLITE, Machine

CASES = Path(__file__).parent / "cases"
PACKED = find_pipeline("vector-packed")
V2 = "cpu=x86-64-v2"
STORES = """
define void @f(ptr noalias %a, ptr noalias %b) {
  %x = load <4 x i8>, ptr %a
  %y = mul <4 x i8> %x, %x
  store <4 x i8> %y, ptr %b
  ret void
}"""


def trial(name, seed=0):
    return Trial(load_cases(CASES / f"{name}.mlir")[0].case, seed)


def drawn(spec, settings=None, batches=24):
    (explorer,) = open_backends(spec, settings)
    random, programs = Random(1), [trial("signed_shift").case.program]
    return [each for _ in range(batches) for each in explorer.explore(programs, random)]


def options_of(draws):
    return [spec_options(each.backend.resolved) for each in draws]


def test_every_program_is_drawn_and_the_seed_decides_how():
    (explorer,) = open_backends("llvm:explore")
    programs = [trial("signed_shift").case.program] * 40
    first, again, other = (
        [(each.backend.resolved, each.programs) for each in explorer.explore(programs, Random(n))]
        for n in (1, 1, 2)
    )
    assert first == again != other
    assert {at for _, places in first for at in places} == set(range(40))


def test_each_vectoriser_gets_the_programs_that_have_something_for_it():
    def stages(ops):
        case = draw_case(1, 0, Options.parse([ops])).case
        draws = (each for n in range(20) for each in explorer.explore([case.program], Random(n)))
        lists = [spec_options(each.backend.resolved).get("passes", "") for each in draws]
        return [sum(name in each for each in lists) for name in ("slp-vec", "loop-vec")]

    (explorer,) = open_backends("llvm:explore")
    (slp_on_rows, loops_on_rows), (slp_on_loops, on_loops) = stages("rows"), stages("scf.for")
    assert slp_on_rows >= 20 > slp_on_loops
    assert on_loops > loops_on_rows == 0


def test_an_explorer_gets_more_odd_widths_and_fewer_structured_programs():
    def counts(spec):
        options, *_ = generator_options(Options.parse(), open_cells([spec]))
        indexes = range(OPENING_IF_ODD, OPENING_IF_ODD + 40)
        programs = [draw_case(1, index, options).case.program for index in indexes]
        odd = sum(any(v.type.bits.bit_count() > 1 for v in each.values()) for each in programs)
        return odd, sum(any(op.kind.structured for op in each.ops) for each in programs)

    (odd, structured), (usually_odd, usually_structured) = counts("llvm:explore"), counts("llvm")
    assert odd > usually_odd
    assert structured < usually_structured


@pytest.mark.parametrize(
    ("asked", "start", "least", "most"),
    [({}, 0, 1, 10), ({}, OPENING_IF_ODD, 15, 70), ({"shapes": ["dynamic"]}, 0, 70, 70)],
)
def test_an_explorer_opens_with_programs_that_compile_fast(asked, start, least, most):
    def is_slow(program):
        is_static = all(value.type.is_static for value in program.values())
        return program.size > 9 or any(op.kind.structured for op in program.ops) or not is_static

    options, *_ = generator_options(Options.parse(**asked), open_cells(["llvm:explore"]))
    programs = [draw_case(1, start + index, options).case.program for index in range(70)]
    assert least <= sum(map(is_slow, programs)) <= most


def test_the_opening_is_small_and_rich_in_bitcasts_unless_the_user_gives_a_size():
    def programs(start, **asked):
        options, *_ = generator_options(Options.parse(**asked), open_cells(["llvm:explore"]))
        indexes = [index for index in range(start, start + 140) if options.at(index % 7) != options]
        return [draw_case(1, index, options).case.program for index in indexes]

    def with_bitcast(programs):
        return sum(any(op.kind.regroups_bits for op in program.ops) for program in programs)

    opening, later = programs(0), programs(7 * OPENING_IF_ODD)
    assert len(opening) == len(later) == 120
    assert with_bitcast(opening) > 1.5 * with_bitcast(later) > 0
    assert max(program.size for program in opening) == 5
    assert max(program.size for program in programs(0, max_ops=9)) == 9
    vectors = [v.type for each in opening for v in each.values() if v.type.container == "vector"]
    assert max(type_.count for type_ in vectors) == 48


@pytest.mark.parametrize("spec", ["llvm:explore", "llvm:explore,target=riscv64,compile-only"])
def test_a_draw_replays_from_its_spec_alone(spec):
    for backend, *_ in drawn(spec):
        (again,) = open_backends(backend.resolved)
        assert (backend.label, backend.explores, again.explores) == (spec, False, False)
        assert again.setup == backend.setup
        assert not any("explore" in neighbour for neighbour in backend.neighbours())


def test_what_the_user_gives_stays_fixed():
    draws = drawn(f"llvm:explore,O1,{V2},isel=fast", batches=16)
    simpler = [each for backend, *_ in draws for each in backend.simpler()]
    for backend in (*(each.backend for each in draws), *simpler):
        options = spec_options(backend.resolved)
        assert (options["O1"], options["cpu"], options["isel"]) == ("", "x86-64-v2", "fast")
        assert "default<" not in options.get("passes", "").replace("default<O1>", "")
    assert len({each.get("passes") for each in options_of(draws)}) > 5


def test_only_cpus_that_the_host_runs_are_taken(monkeypatch):
    has = ["cx16", "popcnt", "sse3", "ssse3", "sse4.1", "sse4.2"]
    lacks = dict.fromkeys(["avx", "sse4a", "movbe"], False)
    monkeypatch.setattr(host, "_features", lambda: dict.fromkeys(has, True) | lacks)
    assert host.runnable_cpus() == ["x86-64", "x86-64-v2", "core2", "penryn"]
    assert {each["cpu"] for each in options_of(drawn("llvm:explore"))} == {*host.runnable_cpus()}


def test_a_list_from_the_settings_is_drawn_and_named_as_a_stage():
    settings = {"llvm": {"pipelines": {"mine": {"command": [shutil.which("cat")]}}}}
    draws = drawn(f"llvm:explore,{V2}", settings)
    own = [each for each in draws if "llvm:cat" in each.stages]
    assert 0 < len(own) < len(draws)
    assert all("mine" in each and each["passes"] == "tool:cat" for each in options_of(own))
    assert open_backends(own[0].backend.resolved, settings)[0].setup == own[0].backend.setup


def test_no_chain_of_simpler_set_ups_comes_back():
    cpus = ["x86-64", "x86-64-v2", "core2"]
    flags = (("isel", "global"), ("slp-threshold", "-5"))
    start = Choice(3, "core2", ("scalarizer<load-store>", "default<O3>"), flags)
    ended = set()

    def walk(choice, path):
        assert choice not in path
        if choice not in ended:
            for other in choice.simpler(cpus):
                walk(other, {*path, choice})
            ended.add(choice)

    walk(start, set())
    assert Choice(2, "x86-64") in ended


def test_reduction_leaves_only_the_passes_that_matter(session):
    (explorer,) = open_backends("llvm:explore,load=integer")
    items = ("sccp", "instcombine", "vector-combine", "loop(indvars)", "slp-vectorizer")
    choice = Choice(3, "x86-64-v2", items, (("isel", "fast"), ("slp-threshold", "-5")))
    cell = Cell(explorer._drawn(explorer._spaces[0], choice), PACKED)
    failing = trial("bitcast_of_shuffle")
    failure = Failure(failing.case, cell, 0, session.verdict(cell, failing))
    finding = reduce_and_blame(session, failure, 30)
    assert finding.blame.name == "llvm:vector-combine"
    resolved = finding.failure.cell.backend.resolved
    assert resolved == "llvm:O2,cpu=x86-64,load=integer,passes=instcombine+vector-combine"


def test_a_flag_holds_for_one_compile():
    def vectorises(*flags):
        machine = Machine(2, cpu="x86-64", flags=flags)
        after = LLVMLITE.optimise(STORES, machine, "scalarizer<load-store>,slp-vectorizer")
        return "mul <4 x i8>" in after

    eager, never = ("slp-threshold", "-9999"), ("slp-threshold", "9999")
    usual = vectorises()
    assert (vectorises(eager), vectorises()) == (True, usual)
    assert (vectorises(never), vectorises()) == (False, usual)


def test_a_selector_holds_for_one_compile():
    text = "define i32 @f(i32 %x) {\n  %y = mul i32 %x, 9\n  ret i32 %y\n}"
    choices = [(), (("isel", "global"),), ()]
    usual, other, again = (
        LLVMLITE.compile(text, Machine(2, cpu="x86-64", flags=flags), False) for flags in choices
    )
    assert usual == again != other


@pytest.mark.needs("llvm-tools")
def test_llvm_22_takes_the_whole_table():
    """llvmlite ignores a flag that it does not know, so `opt` is asked."""
    machine = Machine(2, cpu="x86-64")
    pairs = {(name, value) for name, flag in FLAGS.items() for value in flag.drawn}
    assert draw.menu(on_path(), machine) == draw.menu(LLVMLITE, machine)
    assert draw.menu(LLVMLITE, machine) == ({*passes.SPELLINGS}, pairs)


@pytest.mark.needs("llvm-tools")
def test_a_build_is_not_given_what_it_lacks(tmp_path, session):
    refusals = """case "$*" in
        *-slp-revec*) echo "Unknown command line argument '-slp-revec'" >&2; exit 1;;
        *vector-combine*) echo "opt: unknown pass name 'vector-combine'" >&2; exit 1;;
    esac"""
    for name, first in (("opt", refusals), ("llc", "")):
        (tmp_path / name).write_text(f'#!/bin/sh\n{first}\nexec {name}-22 "$@"\n')
        (tmp_path / name).chmod(0o755)
    draws = drawn(f"llvm:explore,{V2},bin={tmp_path}")
    specs = " ".join(each.backend.resolved for each in draws)
    assert "slp-threshold" in specs
    assert not any(word in specs for word in ("slp-revec", "vector-combine", "bin="))
    cells = [Cell(each.backend, PACKED) for each in draws[:4]]
    assert {verdict.kind for (verdict,) in session.run(cells, [trial("signed_shift")])} == {"ok"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("explore,O1,O2", "at most one level"),
        ("isel=global,target=s390x", "no isel=global for s390x"),
        ("force-vector-width=3", "one of 2, 4"),
        ("info-output-file=x", "no option 'info-output-file'"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(UserError, match=cause):
        open_backends(f"llvm:{options}")


@pytest.mark.needs("avx2")
def test_each_cpu_takes_its_turn_and_is_recorded(session):
    (backend,) = open_backends("llvm:O2,cpu=each,load=integer")
    cell, turns = Cell(backend, PACKED), range(0, 3 * backend.vary_every, backend.vary_every)
    (verdicts,) = session.run([cell], [trial("mask24", seed) for seed in turns])
    assert [verdict.kind for verdict in verdicts] == ["ok", "ok", "mismatch"]
    (again,) = open_backends(cell.resolved(turns[2]))
    assert again.setup == open_backends("llvm:O2,cpu=x86-64-v3")[0].setup
    blame = session.blame(cell, trial("mask24", turns[2]), verdicts[2])
    assert (blame.name, blame.clues.right_on) == ("llvm:codegen", "x86-64-v2")
