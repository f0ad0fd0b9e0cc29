// --affine-data-copy-generate copies out of bounds for a store under an affine.if
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-loop-tile{tile-size=2 separate=true})+func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}),via=reference", "pipeline": "source", "passes": [], "junk": 12884902079}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "wrong"}
// difftest-message: "after affine-data-copy-generate, affine.load is undefined: it is out of bounds"
// difftest-blame: "mlir:affine-data-copy-generate"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "affine.load"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 4.3
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 3, "index": 191, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "no report found"
// difftest-analysis: "The input is what `--affine-loop-tile` with `separate` makes of a loop of 17. The region of the first store seems to be taken from its loops' bounds, without the condition, and so ends at 18. The fast buffer has the memref's 17 elements, but the copy loop is not clamped to them. (This analysis is model-labelled.)"
// difftest-run: {"args": [1], "expect": [1]}
func.func @main(%arg0: i8) -> i8 {
  %0 = memref.alloc() : memref<17xi8>
  affine.for %1 = 0 to 17 {
    affine.store %arg0, %0[%1] : memref<17xi8>
  }
  return %arg0 : i8
}

// -----

// The same below the buffer's start, after unrolling
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-loop-unroll)+func.func(affine-data-copy-generate{generate-dma=false fast-mem-space=0}),via=reference", "pipeline": "source", "passes": [], "junk": 433791697004}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "mlir-opt 22.1.8": "wrong", "iree-opt 24.0.0git": "right"}
// difftest-message: "after affine-data-copy-generate, affine.load is undefined: it is out of bounds"
// difftest-blame: "mlir:affine-data-copy-generate"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch", "undefined": "affine.load"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 2.0
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 108, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-run: {"args": [1, -1], "expect": [1]}
func.func @main(%arg0: index, %arg1: i8) -> index {
  %0 = memref.alloc() : memref<1xi8>
  affine.for %1 = 0 to %arg0 {
    affine.store %arg1, %0[%1] : memref<1xi8>
  }
  return %arg0 : index
}
