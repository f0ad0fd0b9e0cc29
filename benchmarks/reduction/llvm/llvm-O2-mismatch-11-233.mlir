// llvm:O2,cpu=x86-64-v3: wrong result for select, minui, shrsi, extsi on vector<i1>
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "llvm:O2,cpu=x86-64-v3", "backend": "llvm:O2,cpu=x86-64-v3,load=vector", "pipeline": "vector-packed", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 47244640489}
// difftest-message: "wrong values"
// difftest-symptom: {"kind": "mismatch"}
// difftest-observed: [0]
// difftest-pending: "it is not reduced yet"
// difftest-origin: {"seed": 11, "index": 233, "difftest": "0.1", "options": ["-b", "llvm:O2,cpu=x86-64-v3", "--ops=straight-line"]}
// difftest-failing-run: 2
// difftest-run: {"args": [1, -1, -1, 1], "expect": [-129]}
// difftest-run: {"args": [0, 0, 0, 0], "expect": [1]}
// difftest-run: {"args": [1, -32768, -32768, 1], "expect": [-129]}
// difftest-run: {"args": [1, 32101, -9, 0], "expect": [4012]}
// difftest-run: {"args": [1, -129, 21215, 0], "expect": [-17]}
// difftest-run: {"args": [0, -601, -601, 1], "expect": [1]}
// difftest-run: {"args": [0, -353, -8433, 0], "expect": [1]}
// difftest-run: {"args": [1, 1, -30884, 0], "expect": [0]}
// difftest-run: {"args": [1, -32767, -3017, 1], "expect": [-129]}
// difftest-run: {"args": [0, 0, -27439, 1], "expect": [1]}
// difftest-run: {"args": [0, -2, -32767, 1], "expect": [1]}
// difftest-run: {"args": [1, 31346, -5430, 1], "expect": [-129]}
// difftest-run: {"args": [0, 26386, 15901, 1], "expect": [1]}
// difftest-run: {"args": [1, 16384, 16384, 0], "expect": [2048]}
// difftest-run: {"args": [1, -32768, 21845, 0], "expect": [-4096]}
// difftest-run: {"args": [0, 129, -129, 1], "expect": [1]}
// difftest-run: {"args": [1, 4096, -12, 1], "expect": [-129]}
// difftest-run: {"args": [0, 17817, 32767, 1], "expect": [1]}
// difftest-run: {"args": [1, -32768, 673, 1], "expect": [-129]}
// difftest-run: {"args": [1, 3, 30045, 1], "expect": [-129]}
// difftest-run: {"args": [1, 16, -173, 1], "expect": [-129]}
// difftest-run: {"args": [1, 1, 1, 1], "expect": [-129]}
// difftest-run: {"args": [1, 21845, -129, 1], "expect": [-129]}
// difftest-run: {"args": [0, 32766, 127, 1], "expect": [1]}
// difftest-run: {"args": [1, 9850, -128, 0], "expect": [1231]}
// difftest-run: {"args": [1, -2375, 4096, 0], "expect": [-297]}
// difftest-run: {"args": [1, -129, -32768, 0], "expect": [-17]}
// difftest-run: {"args": [0, 32767, -19483, 1], "expect": [1]}
// difftest-run: {"args": [1, 15, -19276, 1], "expect": [-129]}
// difftest-run: {"args": [0, 15, 15, 0], "expect": [1]}
// difftest-run: {"args": [0, 7, 1, 1], "expect": [1]}
// difftest-run: {"args": [1, -129, 28249, 1], "expect": [-129]}
// difftest-run: {"args": [1, 1, 14, 1], "expect": [-129]}
// difftest-run: {"args": [0, 31606, 8, 1], "expect": [1]}
// difftest-run: {"args": [1, 16023, 6918, 0], "expect": [2002]}
// difftest-run: {"args": [0, -24, 255, 1], "expect": [1]}
// difftest-run: {"args": [0, 5511, -129, 1], "expect": [1]}
// difftest-run: {"args": [1, -20686, -20686, 0], "expect": [-2586]}
func.func @main(%arg0: vector<i1>, %arg1: vector<i16>, %arg2: vector<i16>, %arg3: i1) -> vector<i32> {
  %0 = arith.select %arg0, %arg1, %arg2 : vector<i1>, vector<i16>
  %1 = arith.constant dense<-1> : vector<i16>
  %2 = arith.minui %0, %1 : vector<i16>
  %3 = arith.constant dense<3> : vector<i16>
  %4 = arith.shrsi %2, %3 : vector<i16>
  %5 = arith.constant dense<-129> : vector<i16>
  %6 = arith.select %arg3, %5, %4 : vector<i16>
  %7 = arith.constant dense<1> : vector<i16>
  %8 = arith.select %arg0, %6, %7 : vector<i1>, vector<i16>
  %9 = arith.extsi %8 : vector<i16> to vector<i32>
  return %9 : vector<i32>
}
