// affine-super-vectorize stores a whole vector where the loop ends inside one; from a report, not from a campaign
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:custom", "backend": "mlir:custom,passes=func.func(affine-super-vectorize{virtual-vector-size=4})", "pipeline": "source", "passes": [], "junk": 0}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "wrong values after affine-super-vectorize"
// difftest-blame: "mlir:affine-super-vectorize"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [[1]]
// difftest-learned-timeout: 10.1
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-counted: false
// difftest-found: "2026-12-27"
// difftest-run: {"args": [[0], 1, 1], "expect": [[0]]}
func.func @main(%arg0: vector<1xi8>, %arg1: index, %arg2: i8) -> vector<1xi8> {
  %0 = memref.alloc() : memref<2xi8>
  vector.store %arg0, %0[%arg1] : memref<2xi8>, vector<1xi8>
  affine.for %1 = 0 to 1 {
    affine.store %arg2, %0[%1] : memref<2xi8>
  }
  %2 = vector.load %0[%arg1] : memref<2xi8>, vector<1xi8>
  return %2 : vector<1xi8>
}
