"""Other versions of MLIR, for which wrappers of the installed one stand in."""

import sysconfig
from pathlib import Path

import pytest

from difftest.engine.cells import open_backends, open_cells
from difftest.errors import MissingPassError
from difftest.kit.reproducer import CANNOT_TELL, FAULTY
from difftest_backends.mlir import syntax
from difftest_backends.mlir.execute import without_constant_products
from tests.backends.mlir.helpers import CASES, REPORTS, binary, load, with_inputs, written

needs_mlir = pytest.mark.needs("mlir")

BYTE, WORD = "tensor<1xi8>", "tensor<1xi32>"
CONSTANTS = (
    f'%0 = "tosa.const"() <{{values = dense<3> : {BYTE}}}> : () -> {BYTE}\n'
    f"%10 = arith.constant dense<-7> : {BYTE}\n"
)


@pytest.mark.parametrize(
    ("change", "printed", "respelled"),
    [
        (
            "tosa.mul",
            f"tosa.mul %a, %b, %0 : ({WORD}, {WORD}, {BYTE}) -> {WORD}",
            f"tosa.mul %a, %b {{shift = 3 : i8}} : ({WORD}, {WORD}) -> {WORD}",
        ),
        (
            "tosa.negate",
            f"tosa.negate %a, %10, %0 : ({BYTE}, {BYTE}, {BYTE}) -> {BYTE}",
            "tosa.negate %a {quantization_info = #tosa.unary_quant<input_zp = -7, output_zp = 3>}"
            f" : ({BYTE}) -> {BYTE}",
        ),
        (
            "TOSA's own form",
            "tosa.rescale %a, %b {rounding_mode = DOUBLE_ROUND} : types",
            '"tosa.rescale"(%a, %b) {rounding_mode = #tosa.rounding_mode<DOUBLE_ROUND>} : types',
        ),
    ],
)
def test_respelling(change, printed, respelled):
    assert syntax.respell(f"{CONSTANTS}%r = {printed}", [change]) == f"{CONSTANTS}%r = {respelled}"


@needs_mlir
def test_the_version_that_we_print_for_reads_every_sample():
    assert open_backends("mlir:plain")[0].tools.lacks == frozenset()


@needs_mlir
def test_a_bare_spec_leaves_out_what_the_build_lacks_and_says_so(own_build, caplog):
    folder = own_build(
        'case "$*" in *test-*) echo "error: \'test-it\' is not registered" >&2; exit 1;; esac'
    )
    names = [each.label.partition(",")[0] for each in open_backends(f"mlir:bin={folder}")]
    assert len(names) == 6
    assert "mlir:wide-int" not in names
    assert [line.split("run ")[1].split(": ")[0] for line in caplog.messages] == [
        *("mlir:wide-int", "mlir:narrow-emulation")
    ]
    with pytest.raises(MissingPassError, match="MLIR_INCLUDE_TESTS"):
        open_backends(f"mlir:wide-int,bin={folder}")


@needs_mlir
@pytest.mark.parametrize(("version", "kind"), [("21.1.0", "unsupported"), ("22.1.0", "rejected")])
def test_only_an_older_version_is_excused_for_what_it_cannot_read(
    session, own_build, version, kind
):
    folder = own_build('text=$(echo "$text" | sed s/exact/unheard-of/)')
    script = folder / "mlir-opt"
    banner = f'[ "$1" = --version ] && exec echo LLVM version {version}\ncase'
    script.write_text(script.read_text().replace("case", banner, 1))
    flagged = written("%a: i8", "arith.divui %a, %a exact : i8", "i8")
    (verdicts,) = session.run(open_cells([f"mlir:plain,bin={folder}"]), [flagged, binary("addi")])
    assert [verdict.kind for verdict in verdicts] == [kind, "ok"]


@pytest.mark.needs("iree")
def test_iree_opt_answers_where_the_reference_can_judge(session):
    folder = sysconfig.get_path("scripts")
    (cell,) = open_cells([f"mlir:narrow-rewrites,bin={folder}"])
    (verdicts,) = session.run([cell], [load(CASES / "extsi_of_bitcast.mlir"), binary("addi")])
    assert [verdict.kind for verdict in verdicts] == ["mismatch", "ok"]
    assert next(iter(cell.backend.versions())) == "iree-opt"
    with pytest.raises(MissingPassError, match="no lowering"):
        open_backends(f"mlir:plain,bin={folder}")


@pytest.mark.needs("iree")
def test_iree_opt_replays_a_draw_that_the_reference_judges(session):
    spec = f"mlir:explore,bin={sysconfig.get_path('scripts')},via=reference,passes=cse+"
    vectorize = "func.func(affine-super-vectorize{virtual-vector-size=4})"
    bufferize = "one-shot-bufferize{bufferize-function-boundaries=true}"
    for passes, name, kind in (
        (vectorize, "affine-vectorize-tail", "mismatch"),
        (bufferize, "linalg-specialize-drops-extui", "unsupported"),
    ):
        (cell,) = open_cells([spec + passes])
        assert session.verdict(cell, load(REPORTS / f"{name}.mlir")).kind == kind


MASKED_COPY = """func.func @main(%a: tensor<2xi8>, %b: tensor<2xi8>, %m: vector<2xi1>) -> tensor<2xi8> {
  %c0 = arith.constant 0 : index
  %p = arith.constant 0 : i8
  %v = vector.transfer_read %a[%c0], %p {in_bounds = [true]} : tensor<2xi8>, vector<2xi8>
  %r = vector.transfer_write %v, %b[%c0], %m {in_bounds = [true]} : vector<2xi8>, tensor<2xi8>
  return %r : tensor<2xi8>
}"""  # noqa: E501


@needs_mlir
@pytest.mark.needs("iree")
def test_a_mended_iree_opt_is_not_blamed_for_the_folder_that_lowers_its_output(session):
    (cell,) = open_cells(["mlir:canonicalize"])
    trial = with_inputs(MASKED_COPY)
    evidence = session.evidence(cell, trial, session.verdict(cell, trial))
    account = cell.backend.export(evidence, cell.backend.blame(evidence)).account
    assert account.shown.status == FAULTY
    assert account.try_build(Path(sysconfig.get_path("scripts"))).status == CANNOT_TELL


def test_an_old_versions_constant_product_becomes_a_size():
    size = "ptrtoint (ptr getelementptr (<3 x i8>, ptr null, {}) to i64)"
    old = f"i64 mul (i64 2, i64 mul (i64 {size.format('i32 1')}, i64 35))"
    assert without_constant_products(old) == f"i64 {size.format('i64 70')}"
