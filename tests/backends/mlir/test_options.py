from urllib.parse import quote

import pytest

from difftest.engine.cells import open_backends, open_cells
from difftest.errors import MissingBackendError, UserError
from difftest_backends.mlir.pipeline import parse_passes

needs_mlir = pytest.mark.needs("mlir")


def pipelines(**lists):
    return {"mlir": {"pipelines": lists}}


def test_a_nested_list_gives_one_step_for_each_pass():
    passes = parse_passes("builtin.module(func.func(a, b{x=1,2 y=(3)}),\n c)")
    assert [(each.name, each.text) for each in passes] == [
        ("a", "func.func(a)"),
        ("b", "func.func(b{x=1,2 y=(3)})"),
        ("c", "c"),
    ]


@pytest.mark.parametrize("text", ["", "cse,", "cse),builtin.module(cse", "cse{", "a b"])
def test_a_damaged_pass_list_is_refused(text):
    with pytest.raises(UserError, match="pass list"):
        parse_passes(text)


def test_a_missing_mlir_says_how_to_get_it(tmp_path):
    with pytest.raises(MissingBackendError, match="apt-get install mlir-22-tools"):
        open_backends(f"mlir:bin={tmp_path}")


@pytest.mark.parametrize(
    ("spec", "settings", "cause"),
    [
        ("mlir:narow", None, "no option 'narow'"),
        ("mlir:plain=1", None, "takes no value"),
        ("mlir:bin", None, "takes a folder"),
        ("mlir:narrow-emulation,offset=8", None, "7, not '8'"),
        ("mlir:plain,passes=cse", None, "built-in"),
        ("mlir", pipelines(plain="cse"), "built-in"),
        ("mlir:../up,passes=cse", None, "a name such as"),
        ("mlir:one,two,passes=cse", None, "no option 'two'"),
        ("mlir", pipelines(**{"a,b": "cse"}), "a name such as"),
        ("mlir", pipelines(mine=[3]), "as a string"),
        ("mlir", {"mlir": {"pipeline": {}}}, "no setting 'pipeline'"),
    ],
)
def test_bad_options_are_named(spec, settings, cause):
    with pytest.raises(UserError, match=cause):
        open_backends(spec, settings)


@needs_mlir
def test_a_bare_spec_names_all_eight_variants():
    assert [backend.label.removeprefix("mlir:") for backend in open_backends("mlir")] == [
        *("plain", "canonicalize", "int-range", "narrowing", "wide-int"),
        *("narrow-rewrites", "narrow-emulation", "spirv"),
    ]


@needs_mlir
def test_an_unknown_pass_is_refused_before_any_program_runs():
    with pytest.raises(UserError, match="'no-such-pass' does not refer to a registered pass"):
        open_backends("mlir:mine", pipelines(mine="cse,no-such-pass"))


@needs_mlir
def test_a_recorded_cell_holds_the_pass_list_but_not_the_build(own_build):
    folder = own_build()
    settings = pipelines(mine="canonicalize{max-iterations=2},func.func(cse)")
    (mine,) = open_backends(f"mlir:mine,bin={folder}", settings)
    (again,) = open_backends(mine.resolved)
    assert mine.tools.opt.parent == folder != again.tools.opt.parent
    assert (again.label, again.variant) == ("mlir:mine", mine.variant)
    assert mine.neighbours() == [f"mlir:plain,bin={folder}"]


@needs_mlir
def test_the_build_for_a_replay_comes_from_the_settings_or_the_environment(own_build, monkeypatch):
    folder = own_build()
    (backend,) = open_backends("mlir:plain", {"mlir": {"bin": str(folder)}})
    assert backend.tools.opt.parent == folder
    monkeypatch.setenv("DIFFTEST_MLIR_BIN", str(folder))
    assert open_backends("mlir:plain")[0].tools.opt.parent == folder


@needs_mlir
def test_only_the_settings_may_give_a_pass_a_file(tmp_path):
    written = tmp_path / "snapshot.mlir"
    text = f"snapshot-op-locations{{filename={written}}}"
    spec = f"mlir:mine,passes={quote(text, safe='')}"
    with pytest.raises(UserError, match="may name a file"):
        open_backends(spec)
    assert not written.exists()
    assert open_backends(spec, pipelines(mine=text))[0].resolved == f"mlir:mine,passes={text}"


@needs_mlir
def test_programs_take_every_offset_and_record_theirs():
    (cell,) = open_cells(["mlir:narrow-emulation"])
    recorded = [cell.resolved(seed) for seed in range(8)]
    assert recorded == [f"mlir:narrow-emulation,offset={n}" for n in range(8)]
    (pinned,) = open_cells([recorded[5]])
    assert pinned.resolved(2) == recorded[5]
    assert [cell.backend.label for cell in open_cells(recorded[:2])] == recorded[:2]


@pytest.mark.needs("mlir")
def test_two_pass_lists_may_not_share_a_name():
    with pytest.raises(UserError, match="both called mlir:custom"):
        open_cells(["mlir:passes=cse", "mlir:passes=canonicalize"])
