"""The parts of a reproducer that are made from text alone."""

from difftest_backends.mlir.explore.scripts import scripted
from difftest_backends.mlir.export import lit
from difftest_backends.mlir.export.recipe import Recipe
from difftest_backends.mlir.export.transforms import plain_script, transforms_in
from difftest_backends.mlir.pipeline import parse_passes

FILLED = """#map = affine_map<(d0) -> (d0)>
func.func @f(%arg0: index, %arg1: i8) -> memref<?xi8> {
  %alloc = memref.alloc(%arg0) {alignment = 64 : i64} : memref<?xi8>
  linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%alloc : memref<?xi8>) {
  ^bb0(%out: i8):
    linalg.yield %arg1 : i8
  }
  return %alloc : memref<?xi8>
}
"""  # noqa: E501


def test_a_plain_script_has_none_of_the_guards():
    step = scripted(*parse_passes("transform.structured.tile_reduction_using_for{sizes=2}"))
    ((_, script),) = plain_script(step, FILLED).files
    assert 'ops{["linalg.generic"]}' in script and "foreach" not in script
    assert transforms_in(script) == ["transform.structured.tile_reduction_using_for"]


def test_an_op_is_cut_with_its_region_and_its_arguments():
    cuts = [each.text for each in Recipe(None, FILLED, (), None).cuts()]
    assert any("alignment" not in text for text in cuts)
    assert any("linalg" not in text and "%arg1" not in text for text in cuts)


def test_checks_spell_out_a_map():
    head, function = FILLED.split("\n", 1)
    printed = f"{head}\nmodule {{\n{function}}}\n"
    assert "indexing_maps = [affine_map<(d0) -> (d0)>]" in "".join(lit._function(printed))
