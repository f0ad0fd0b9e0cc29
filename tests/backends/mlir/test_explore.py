"""`mlir:explore`: what it draws, what it excuses, and what becomes of a drawn failure."""

import subprocess
from itertools import takewhile
from random import Random

import pytest

from difftest.engine.cells import Cell, open_backends, open_cells
from difftest.engine.trial import Trial
from difftest.errors import UserError
from difftest.kit.settings import FileTable
from difftest.triage.blame import blame
from difftest.triage.finding import reduce_and_blame
from difftest.triage.recognise import recognise
from difftest.triage.reduce import Failure, reduce
from difftest_backends.mlir import MlirBackend
from difftest_backends.mlir.explore.offer import offered
from difftest_backends.mlir.explore.paths import PATHS
from difftest_backends.mlir.explore.table import ENTRIES
from tests.backends.mlir.helpers import REPORTS, binary, blamed, load, with_inputs, written

pytestmark = pytest.mark.needs("mlir")

LOOP, NEST, PRODUCT = (
    load(REPORTS / f"{name}.mlir")
    for name in ("scf-peel-empty-loop", "affine-vectorize-tail", "linalg-specialize-drops-extui")
)
VECTORIZE = "func.func(affine-super-vectorize{virtual-vector-size=4})"
SPECIALIZE = "func.func(linalg-specialize-generic-ops)"


def drawn(*passes, via="reference"):
    return f"mlir:explore,passes={'+'.join(passes)},via={via}"


def verdict(session, spec, trial):
    return session.verdict(*open_cells([spec]), trial)


def draws(trials, batches, settings=None):
    (explorer,) = open_backends("mlir:explore", settings)
    programs = [trial.case.program for trial in trials]
    return [each for n in range(batches) for each in explorer.explore(programs, Random(n))]


def test_the_build_has_every_pass_and_step_of_the_table():
    (explorer,) = open_backends("mlir:explore")
    entries = [entry for topic in offered(explorer.tools).topics.values() for entry in topic]
    assert entries == ENTRIES


def test_list_says_why_a_pass_is_not_explored():
    lines = " ".join(MlirBackend.survey())
    explored, *left_out = lines.split("not explored, as ")
    assert "affine-loop-tile," in explored and "unroll-jam" not in explored
    (reason,) = (each for each in left_out if "affine-loop-unroll-jam" in each)
    assert reason.startswith("the caller must know the dependences")


def test_passes_suit_the_programs_and_every_program_is_drawn():
    for trial, suits, other in ((NEST, "affine-loop", "linalg-"), (PRODUCT, "linalg-", "tosa-")):
        stages = [stage for draw in draws([trial] * 8, 4) for stage in draw.stages]
        assert any(suits in stage for stage in stages)
        assert not any(other in stage for stage in stages)
    mixed = draws([NEST, binary("addi"), PRODUCT], 1)
    assert {at for draw in mixed for at in draw.programs} == {0, 1, 2}


def test_a_draw_opens_again_from_its_spec_and_explores_no_more():
    for backend, *_ in draws([LOOP, NEST, PRODUCT] * 3, 1)[::3]:
        (again,) = open_backends(backend.resolved)
        assert (again.variant, again.explores) == (backend.variant, False)


def test_a_list_from_the_settings_is_explored_among_other_passes(session, tmp_path):
    table = {"pipelines": {"mine": {"command": ["sed", "s/arith.shrsi/arith.shrui/"]}}}
    settings, trial = {"mlir": FileTable(table, tmp_path / "difftest.toml")}, binary("shrsi")
    own = [draw for draw in draws([trial], 4, settings) if "mlir:sed" in draw.stages]
    assert len(own) == 4
    longest = max(own, key=lambda draw: len(draw.stages))
    assert len(longest.stages) > 1
    found, guilty = blamed(session, longest.backend.resolved, trial, settings)
    assert (found.kind, guilty.name) == ("mismatch", "mlir:sed")


@pytest.mark.parametrize("via", ["reference", "default"])
def test_the_run_itself_names_the_pass_that_changes_a_value(session, via):
    found, guilty = blamed(session, drawn("canonicalize", VECTORIZE, "cse", via=via), NEST)
    assert (found.kind, found.stage) == ("mismatch", "affine-super-vectorize")
    assert guilty.name == "mlir:affine-super-vectorize"


def test_a_pass_that_stops_on_a_miscompiled_program_is_not_blamed(session):
    trial = with_inputs("""
    func.func @main(%a: tensor<1x?xi8>, %b: tensor<1x?xi8>, %c: tensor<1x1xi8>) -> tensor<1x1xi8> {
      %r = linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
          affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
        ins(%a, %b : tensor<1x?xi8>, tensor<1x?xi8>) outs(%c : tensor<1x1xi8>) -> tensor<1x1xi8>
      return %r : tensor<1x1xi8>
    }""")
    tile = "transform.structured.tile_reduction_using_for{sizes=0+0+3}"
    spec = drawn("func.func(linalg-generalize-named-ops)", SPECIALIZE, tile)
    found, guilty = blamed(session, spec, trial)
    assert (found.kind, guilty.name) == ("mismatch", "mlir:linalg-specialize-generic-ops")


def test_what_the_reference_cannot_read_is_lowered_and_run(session):
    bufferize = (
        "one-shot-bufferize{bufferize-function-boundaries=true "
        "function-boundary-type-conversion=identity-layout-map}"
    )
    assert verdict(session, drawn(bufferize), PRODUCT).kind == "ok"
    found, guilty = blamed(session, drawn(bufferize, SPECIALIZE), PRODUCT)
    assert (found.kind, found.stage) == ("mismatch", "")
    assert guilty.name == "mlir:linalg-specialize-generic-ops"


def test_a_call_on_tensors_is_inlined_before_bufferisation_copies():
    (backend,) = open_backends("mlir:explore,via=default")
    text = """func.func @f(%a: tensor<4xi8>) -> tensor<4xi8> {
      %r = func.call @twice(%a) : (tensor<4xi8>) -> tensor<4xi8>
      return %r : tensor<4xi8>
    }
    func.func private @twice(%a: tensor<4xi8>) -> tensor<4xi8> {
      %r = arith.addi %a, %a : tensor<4xi8>
      return %r : tensor<4xi8>
    }"""
    before = takewhile(lambda each: each.name != "one-shot-bufferize", backend.variant.lowering)
    (after,) = backend.tools.stage(*before).run([text])
    assert "arith.addi" in after and "twice" not in after


def test_a_wrong_loop_is_recognised_whatever_its_body(session):
    (cell,) = open_cells([drawn("func.func(scf-for-loop-peeling{peel-front=true})")])
    other = with_inputs("""func.func @main(%n: i8, %x: i8) -> i8 {
      %c0 = arith.constant 0 : i8
      %c1 = arith.constant 1 : i8
      %r = scf.for %i = %c0 to %n step %c1 iter_args(%y = %x) -> (i8) : i8 {
        %next = arith.shrui %y, %c1 : i8
        scf.yield %next : i8
      }
      return %r : i8
    }""")
    first, second = (Failure(t.case, cell, 0, session.verdict(cell, t)) for t in (LOOP, other))
    known = reduce_and_blame(session, first, seconds=0)
    assert second.verdict.kind == "mismatch"
    assert recognise(session, second, known.patterns) == ([known.fingerprint], None)


def test_a_pass_without_its_precondition_gives_no_finding(session):
    trial = with_inputs("""func.func @main(%a: vector<8xi32>) -> vector<8xi32> {
      %c0 = arith.constant 0 : index
      %m = memref.alloca() : memref<8xi32>
      vector.store %a, %m[%c0] : memref<8xi32>, vector<8xi32>
      %next = memref.subview %m[1] [4] [1] : memref<8xi32> to memref<4xi32, strided<[1], offset: 1>>
      affine.for %i = 0 to 4 {
        %x = affine.load %m[%i] : memref<8xi32>
        affine.store %x, %next[%i] : memref<4xi32, strided<[1], offset: 1>>
      }
      %r = vector.load %m[%c0] : memref<8xi32>, vector<8xi32>
      return %r : vector<8xi32>
    }""")
    found = verdict(session, drawn("func.func(affine-parallelize)"), trial)
    assert found.kind == "unsupported" and "one name for each buffer" in found.message


@pytest.mark.parametrize(
    ("step", "given", "needs"),
    [
        ("split{after=1}", "i mod 2", "subscripts that are sums"),
        ("vectorize{sizes=4}", "i", "reduction loops that pick no place"),
    ],
)
def test_a_precondition_sees_the_maps_of_a_nest(session, step, given, needs):
    trial = with_inputs(f"""func.func @main(%a: tensor<4xi8>, %b: tensor<4xi8>) -> tensor<4xi8> {{
      %r = linalg.generic {{
        indexing_maps = [affine_map<(i) -> ({given})>, affine_map<(i) -> (i)>],
        iterator_types = ["reduction"]}} ins(%a : tensor<4xi8>) outs(%b : tensor<4xi8>) {{
      ^bb0(%x: i8, %sum: i8):
        %next = arith.addi %x, %sum : i8
        linalg.yield %next : i8
      }} -> tensor<4xi8>
      return %r : tensor<4xi8>
    }}""")
    found = verdict(session, drawn(f"transform.structured.{step}"), trial)
    assert found.kind == "unsupported" and needs in found.message


def test_output_beyond_the_reference_is_right_only_if_it_is_run(session):
    """This lowering counts on the order of a reduction, which the reference leaves open."""
    argmax = "tosa.argmax %a {axis = 0 : i32} : (tensor<3xi8>) -> tensor<i32>"
    trial = written("%a: tensor<3xi8>", argmax, "tensor<i32>")
    unjudged = verdict(session, drawn("func.func(tosa-to-linalg)"), trial)
    assert unjudged.kind == "unsupported" and "order of its reduction" in unjudged.message
    assert verdict(session, drawn("func.func(tosa-to-linalg)", via="default"), trial).kind == "ok"


def test_a_gather_that_a_pass_made_may_run_across_rows(session):
    trial = with_inputs("""func.func @main(%a: tensor<2x2xi8>, %b: tensor<2xi1>) -> tensor<2xi8> {
      %empty = tensor.empty() : tensor<2xi8>
      %r = linalg.generic {
        indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>],
        iterator_types = ["parallel"]} ins(%b : tensor<2xi1>) outs(%empty : tensor<2xi8>) {
      ^bb0(%bit: i1, %unused: i8):
        %at = arith.index_castui %bit : i1 to index
        %x = tensor.extract %a[%at, %at] : tensor<2x2xi8>
        linalg.yield %x : i8
      } -> tensor<2xi8>
      return %r : tensor<2xi8>
    }""")
    step = "transform.structured.vectorize_children_and_apply_patterns{also=vectorize_nd_extract}"
    (cell,) = open_cells([drawn(step)])
    text = cell.backend.source(trial.case.program, {})
    assert "vector.gather" in cell.backend.tools.stage(*cell.backend.variant.passes).run([text])[0]
    assert not session.verdict(cell, trial).failed


def test_affine_loops_are_not_made_inside_tiles_of_run_time_size(session):
    spec = drawn("transform.structured.tile_using_for{sizes=0+0+2}", via="affine-loops")
    assert not verdict(session, spec, PRODUCT).failed


def test_a_fused_nest_may_race_on_a_result_that_is_not_used(session):
    trial = with_inputs("""func.func @main(%a: tensor<1xi8>, %b: tensor<2xi8>) -> tensor<2xi8> {
      %twice = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>],
        iterator_types = ["parallel"]} outs(%a : tensor<1xi8>) {
      ^bb0(%x: i8):
        %sum = arith.addi %x, %x : i8
        linalg.yield %sum : i8
      } -> tensor<1xi8>
      %r = linalg.generic {indexing_maps = [affine_map<(i) -> (0)>, affine_map<(i) -> (i)>],
        iterator_types = ["parallel"]} ins(%twice : tensor<1xi8>) outs(%b : tensor<2xi8>) {
      ^bb0(%read: i8, %kept: i8):
        linalg.yield %kept : i8
      } -> tensor<2xi8>
      return %r : tensor<2xi8>
    }""")
    assert verdict(session, drawn("func.func(linalg-fuse-elementwise-ops)"), trial).kind == "ok"


def test_bufferisation_is_blamed_if_its_other_mode_is_right(session):
    trial = with_inputs("""
    func.func @main(%v: vector<8xi8>, %t: tensor<8xi8>, %m: vector<8xi1>) -> tensor<8xi8> {
      %c0 = arith.constant 0 : index
      %r = vector.transfer_write %v, %t[%c0], %m : vector<8xi8>, tensor<8xi8>
      return %r : tensor<8xi8>
    }""")
    found, guilty = blamed(session, "mlir:explore,via=default", trial)
    assert (found.kind, guilty.name) == ("mismatch", "mlir:one-shot-bufferize")
    # The masked lanes are never written, and show the heap's junk.
    assert 0xA5 in found.observed.values[0]


@pytest.mark.parametrize("via", PATHS)
def test_every_lowering_runs_a_product_rightly(session, via):
    assert verdict(session, f"mlir:explore,via={via}", PRODUCT).kind == "ok"


def test_a_step_passes_over_an_op_that_it_may_not_change(session):
    (backend,) = open_backends(drawn("transform.structured.tile_using_forall{sizes=2}"))
    (illegal,) = open_backends(drawn("transform.structured.tile_using_forall{sizes=0+0+2}"))
    text = backend.source(PRODUCT.case.program, {})
    after = [each.tools.stage(*each.variant.passes).run([text])[0] for each in (backend, illegal)]
    assert ["scf.forall" in each for each in after] == [True, False]


def test_reduction_leaves_one_step_with_plain_options_which_exports(session):
    spec = drawn("cse", "canonicalize{top-down=false}", "transform.loop.unroll{factor=4}", "sccp")
    (cell,) = open_cells([spec.replace("reference", "one-step")])
    failure = Failure(LOOP.case, cell, 0, session.verdict(cell, LOOP))
    reduced = reduce(session, failure).failure
    assert reduced.cell.backend.resolved == drawn("transform.loop.unroll{factor=2}")
    guilty = blame(session, reduced)
    assert guilty.name == "mlir:transform.loop.unroll"
    (again,) = open_backends(reduced.cell.backend.resolved)
    evidence = session.evidence(Cell(again, cell.pipeline), Trial(reduced.case), reduced.verdict)
    files = again.export(evidence, guilty)
    _, entry, match, step, *_ = files["transform.mlir"].splitlines()
    assert "@__transform_main(" in entry and 'ops{["scf.for"]}' in match
    assert step.startswith("    transform.loop.unroll %op {factor = 2}")
    assert files.account.command.endswith("=transform.mlir --transform-interpreter")


def test_a_script_bufferises_its_caller_with_the_analysis(session):
    """Without it, MLIR 22 crashes or hangs on the call in some runs."""
    (cell,) = open_cells([drawn(SPECIALIZE)])
    failure = Failure(PRODUCT.case, cell, 0, session.verdict(cell, PRODUCT))
    evidence = session.evidence(cell, PRODUCT, failure.verdict)
    script = cell.backend.export(evidence, blame(session, failure))["run.sh"]
    assert "no-analysis-func-filter=f" in script and "copy-before-write" not in script


def test_a_report_does_not_call_a_bad_access_poison(session):
    trial = with_inputs("""
    func.func @main(%v: vector<1xi8>, %t: tensor<1xi8>, %at: i1) -> tensor<1xi8> {
      %i = arith.index_castui %at : i1 to index
      %r = vector.transfer_write %v, %t[%i] : vector<1xi8>, tensor<1xi8>
      return %r : tensor<1xi8>
    }""")
    (cell,) = open_cells([drawn("func.func(test-scalar-vector-transfer-lowering)")])
    failure = Failure(trial.case, cell, 0, session.verdict(cell, trial))
    evidence = session.evidence(cell, trial, failure.verdict)
    told = cell.backend.export(evidence, blame(session, failure)).account
    assert "out of bounds" in told.expected
    assert "poison" not in f"{told.title} {told.opening} {told.expected}".lower()


def test_a_bad_access_that_a_run_hides_is_shown_by_run_time_checks(session, tmp_path):
    trial = with_inputs("""
    func.func @main(%a: i8) -> i8 {
      %m = memref.alloc() : memref<17xi8>
      affine.for %i = 0 to 17 { affine.store %a, %m[%i] : memref<17xi8> }
      return %a : i8
    }""")
    tile = "func.func(affine-loop-tile{tile-size=2 separate=true})"
    copy = "func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0})"
    (cell,) = open_cells([drawn(tile, copy)])
    failure = Failure(trial.case, cell, 0, session.verdict(cell, trial))
    evidence = session.evidence(cell, trial, failure.verdict)
    files = cell.backend.export(evidence, blame(session, failure))
    told = files.account
    assert "--generate-runtime-verification" in told.test.text and told.test.fails_on
    assert "aborts" in told.remarks[-1] and "never" not in told.exits
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    runs = (["sh", tmp_path / "run.sh", *mode] for mode in ([], ["control"]))
    assert [subprocess.run(each, capture_output=True).returncode for each in runs] == [1, 0]


def test_a_refusal_has_one_root_with_and_without_a_branch_beside_it(session):
    cast = "%r = vector.bitcast %a : vector<6xi8> to vector<3xi16>"
    spec, roots = drawn("func.func(test-vector-break-down-bitcast)"), set()
    for branch in ("", "%s = scf.if %c -> i1 { scf.yield %c : i1 } else { scf.yield %c : i1 }"):
        trial = with_inputs(f"""
        func.func @main(%a: vector<6xi8>, %c: i1) -> (vector<3xi16>, i1) {{
          {cast}
          {branch}
          return %r, {"%s" if branch else "%c"} : vector<3xi16>, i1
        }}""")
        roots.add(blamed(session, spec, trial)[1].root)
    assert len(roots) == 1 and "" not in roots


@pytest.mark.parametrize(
    ("step", "says"),
    [
        ("transform.nonesuch", "there is no transform step"),
        ("transform.loop.unroll", "needs the option factor"),
        ("transform.structured.fuse{sizes=many}", "with numbers such as"),
        ("transform.loop.unroll{factor=-2}", "only numbers and plain words"),
    ],
)
def test_a_bad_step_is_a_clear_error(step, says):
    with pytest.raises(UserError, match=says):
        open_backends(drawn(step))
