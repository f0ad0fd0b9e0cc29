// difftest-format: 1
// difftest-run: {"args": [[1, 2, 3], [4, 5, -6]]}
func.func @main(%a: vector<3xi24>, %b: vector<3xi24>) -> vector<3xi24> {
  %sum = arith.addi %a, %b : vector<3xi24>
  return %sum : vector<3xi24>
}
