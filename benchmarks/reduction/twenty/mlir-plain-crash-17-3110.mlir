// mlir:plain: crash for shrsi, minui, shuffle, extract, muli, broadcast on vector<i48>
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "mlir:plain", "backend": "mlir:plain", "pipeline": "source", "passes": [], "junk": 73014447142}
// difftest-message: "SIGSEGV in mlir::vector::ExtractOp::fold in mlir::Operation::fold in mlir::OpBuilder::tryFold"
// difftest-symptom: {"kind": "crash", "ending": "SIGSEGV", "function": "mlir::vector::ExtractOp::fold"}
// difftest-pending: "it is not reduced yet"
// difftest-origin: {"seed": 17, "index": 3110, "difftest": "0.1", "options": ["-b", "mlir:plain", "--ops=straight-line"]}
// difftest-run: {"args": [-1, [-1]], "expect": [[49], [49]]}
// difftest-run: {"args": [0, [0]], "expect": [[0], [0]]}
// difftest-run: {"args": [-140737488355328, [-140737488355328]], "expect": [[0], [49]]}
// difftest-run: {"args": [32768, [-112031984706526]], "expect": [[0], [0]]}
// difftest-run: {"args": [138141851269967, [-4673730859363]], "expect": [[17], [49]]}
// difftest-run: {"args": [256, [-68955809860537]], "expect": [[0], [0]]}
// difftest-run: {"args": [16777216, [29505341846504]], "expect": [[32], [49]]}
// difftest-run: {"args": [140737488355327, [-36392603447531]], "expect": [[17], [49]]}
// difftest-run: {"args": [4183201176, [-140737488355327]], "expect": [[1], [49]]}
// difftest-run: {"args": [7669017527080, [-128]], "expect": [[0], [49]]}
// difftest-run: {"args": [15726570988877, [-2916914590]], "expect": [[32], [49]]}
// difftest-run: {"args": [-97828934226852, [70368744177664]], "expect": [[0], [49]]}
// difftest-run: {"args": [32767, [2]], "expect": [[0], [0]]}
// difftest-run: {"args": [-68719476737, [-140737488355327]], "expect": [[1], [49]]}
// difftest-run: {"args": [-17179869183, [-17179869183]], "expect": [[1], [49]]}
// difftest-run: {"args": [-129, [-32769]], "expect": [[49], [49]]}
// difftest-run: {"args": [8192, [-18935444011580]], "expect": [[0], [0]]}
// difftest-run: {"args": [66208934524796, [0]], "expect": [[0], [49]]}
// difftest-run: {"args": [94921801343660, [114367091060145]], "expect": [[49], [49]]}
// difftest-run: {"args": [133733507189486, [2473717528144]], "expect": [[16], [49]]}
// difftest-run: {"args": [-103114127819135, [127]], "expect": [[49], [49]]}
// difftest-run: {"args": [118597587180280, [-129]], "expect": [[49], [49]]}
// difftest-run: {"args": [-19, [-8]], "expect": [[48], [49]]}
// difftest-run: {"args": [109400884326981, [19]], "expect": [[17], [49]]}
// difftest-run: {"args": [-31545435885383, [17179869183]], "expect": [[49], [49]]}
// difftest-run: {"args": [-140737488355327, [8]], "expect": [[0], [49]]}
// difftest-run: {"args": [-16777217, [-9]], "expect": [[49], [49]]}
// difftest-run: {"args": [65535, [19]], "expect": [[0], [0]]}
// difftest-run: {"args": [13206664307456, [1]], "expect": [[1], [49]]}
// difftest-run: {"args": [-128, [48]], "expect": [[48], [49]]}
// difftest-run: {"args": [-34301017529833, [57693454723315]], "expect": [[49], [49]]}
// difftest-run: {"args": [-31272270673506, [-91466167033428]], "expect": [[32], [49]]}
// difftest-run: {"args": [72122156203748, [140737488355327]], "expect": [[49], [49]]}
// difftest-run: {"args": [70368744177664, [17179869182]], "expect": [[48], [49]]}
// difftest-run: {"args": [-117922934446925, [-25121783798977]], "expect": [[49], [49]]}
// difftest-run: {"args": [-104232462978252, [-51087212944105]], "expect": [[17], [49]]}
// difftest-run: {"args": [175702126, [16]], "expect": [[16], [49]]}
// difftest-run: {"args": [0, [-70553786209247]], "expect": [[0], [0]]}
func.func @main(%arg0: vector<i48>, %arg1: vector<1xi48>) -> (vector<1xi48>, vector<1xi48>) {
  %0 = arith.constant dense<19> : vector<i48>
  %1 = arith.shrsi %arg0, %0 : vector<i48>
  %2 = arith.constant dense<7> : vector<i48>
  %3 = arith.minui %1, %2 : vector<i48>
  %4 = vector.shuffle %3, %arg0 [0] : vector<i48>, vector<i48>
  %5 = arith.constant dense<17179869183> : vector<1xi48>
  %6 = vector.shuffle %4, %5 [0] : vector<1xi48>, vector<1xi48>
  %7 = vector.extract %6[0] : i48 from vector<1xi48>
  %8 = arith.muli %7, %7 : i48
  %9 = vector.broadcast %8 : i48 to vector<1xi48>
  %10 = arith.andi %arg1, %9 : vector<1xi48>
  return %10, %9 : vector<1xi48>, vector<1xi48>
}
