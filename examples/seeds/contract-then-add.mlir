// A contraction that does not add starts from zero, and a sum follows it.
// For: canonicalize
func.func @contract_then_add(%a: vector<2x3xi32>, %b: vector<3xi32>, %c: vector<2xi32>) -> vector<2xi32> {
  %zero = arith.constant dense<0> : vector<2xi32>
  %d = vector.contract {indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>], iterator_types = ["parallel", "reduction"], kind = #vector.kind<maxsi>} %a, %b, %zero : vector<2x3xi32>, vector<3xi32> into vector<2xi32>
  %r = arith.addi %d, %c : vector<2xi32>
  return %r : vector<2xi32>
}
