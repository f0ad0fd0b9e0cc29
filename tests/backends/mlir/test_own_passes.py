"""A user's pass lists, tools, libraries and lowering, given only in the settings."""

import pytest

from difftest.engine.cells import open_backends, open_cells
from difftest.errors import MissingBackendError, MissingPassError
from difftest.kit.settings import FileTable
from tests.backends.mlir.helpers import CASES, CONFORMANCE, binary, blamed, load, with_inputs

pytestmark = pytest.mark.needs("mlir")

TO_SHRUI = {"command": ["sed", "s/arith.shrsi/arith.shrui/"]}
LIBRARY = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @go(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root
        : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.rewrite_narrow_types
    } : !transform.any_op
    transform.yield
  }
}"""


@pytest.fixture
def settings(tmp_path):
    return lambda **table: {"mlir": FileTable(table, tmp_path / "difftest.toml")}


def test_a_tool_between_passes_is_blamed_and_only_the_settings_run_it(session, settings):
    given = settings(pipelines={"mine": ["cse", TO_SHRUI, "sccp"]})
    verdict, blame = blamed(session, "mlir:mine", binary("shrsi"), given)
    assert (verdict.kind, blame.name) == ("mismatch", "mlir:sed")
    assert ("arith.shrsi" in blame.before, "arith.shrui" in blame.after) == (True, True)
    (backend,) = open_backends("mlir:mine", given)
    assert backend.resolved == "mlir:mine,passes=cse++tool:sed++sccp"
    assert open_backends(backend.resolved, given)[0].variant == backend.variant
    with pytest.raises(MissingBackendError, match="only the settings"):
        open_backends(backend.resolved)


def test_a_tools_invalid_output_is_its_own_fault(session, settings):
    given = settings(pipelines={"mine": {"command": ["sed", "s/arith.addi/arith.nonesuch/"]}})
    verdict, blame = blamed(session, "mlir:mine", binary("addi"), given)
    assert (verdict.kind, blame.name) == ("rejected", "mlir:sed")


def test_a_preloaded_library_follows_the_pass_that_needs_it(session, settings, tmp_path):
    (tmp_path / "lib.mlir").write_text(LIBRARY)
    passes = "transform-preload-library{transform-library-paths=lib.mlir},cse,"
    given = settings(pipelines={"mine": passes + "transform-interpreter{entry-point=go}"})
    verdict, blame = blamed(session, "mlir:mine", load(CASES / "extsi_of_bitcast.mlir"), given)
    assert (verdict.kind, blame.name) == ("mismatch", "mlir:transform-interpreter")
    assert blame.before != blame.after
    interpreter = open_backends("mlir:mine", given)[0].variant.passes[-1]
    assert [text for _, text in interpreter.files] == [LIBRARY]


def test_the_lowering_finishes_what_a_users_bufferisation_began(session, settings):
    cells = open_cells(["mlir:mine"], settings=settings(pipelines={"mine": "one-shot-bufferize"}))
    trials = [load(CONFORMANCE / "i2_insert_mid_byte.mlir"), binary("addi", "tensor<2xi8>")]
    (verdicts,) = session.run(cells, trials)
    assert [verdict.kind for verdict in verdicts] == ["ok", "unsupported"]


def test_the_lowering_can_be_extended_or_replaced(session, settings):
    extended = settings(lowering=[TO_SHRUI, "default-lowering"])
    assert blamed(session, "mlir:plain", binary("shrsi"), extended)[1].name == "mlir:sed"
    (backend,) = open_backends("mlir:plain", settings(lowering="convert-func-to-llvm"))
    (replaced,) = open_cells([backend.resolved])
    assert "'arith.addi' unconverted" in session.verdict(replaced, binary("addi")).message


def test_a_pass_that_the_lowering_has_too_is_told_from_the_users(session, own_build):
    folder = own_build(
        'case "$* $text" in *copy-before-write*arith.subi*) kill -SEGV $$;; esac',
    )
    spec = f"mlir:passes=one-shot-bufferize,bin={folder}"
    assert blamed(session, spec, binary("subi"))[1].name == "mlir:lowering/one-shot-bufferize"


def test_a_plugin_that_does_not_load_stops_only_the_lists_that_may_need_it(settings, tmp_path):
    (tmp_path / "MyPass.so").write_text("not a library")
    given = settings(plugins=["MyPass.so"], pipelines={"mine": "cse"})
    with pytest.raises(MissingPassError, match=r"cannot load the plugin .*MyPass\.so"):
        open_backends("mlir:mine", given)
    assert open_backends("mlir:canonicalize", given)[0].tools.plugin_flags == ()


def test_a_crash_in_a_folder_is_blamed_on_the_folder(session):
    trial = with_inputs("""func.func @main(%a: vector<i8>) -> i8 {
      %s = vector.shuffle %a, %a [0] : vector<i8>, vector<i8>
      %e = vector.extract %s[0] : i8 from vector<1xi8>
      %r = arith.addi %e, %e : i8
      return %r : i8
    }""")
    verdict, blame = blamed(session, "mlir:plain", trial)
    assert (verdict.kind, blame.name) == ("crash", "mlir:fold/vector.extract")
