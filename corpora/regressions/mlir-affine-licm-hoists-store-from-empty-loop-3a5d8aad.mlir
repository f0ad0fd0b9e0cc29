// --affine-loop-invariant-code-motion hoists an affine.store out of a loop that may never run
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(affine-loop-invariant-code-motion),via=reference", "pipeline": "source", "passes": [], "junk": 4294967298}
// difftest-builds: {"mlir-opt 19.1.7": "wrong", "mlir-opt 21.1.8": "wrong", "iree-opt 22.0.0git": "wrong", "iree-opt 24.0.0git": "right", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "wrong values after affine-loop-invariant-code-motion"
// difftest-blame: "mlir:affine-loop-invariant-code-motion"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "mismatch"}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-observed: [0]
// difftest-learned-timeout: 3.9
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 1, "index": 2, "options": ["-b", "mlir:explore", "--seeds=examples/seeds/invariant-store.mlir"], "mutant_of": ["examples/seeds/invariant-store.mlir:3 @invariant_store"], "digest": "f27601d1a289"}
// difftest-found: "2026-12-31"
// difftest-upstream: "probably https://github.com/llvm/llvm-project/issues/128273"
// difftest-related: "https://github.com/llvm/llvm-project/pull/189165 may be the fix. Its description speaks of a constant trip count of 0, but the bound here is known only at run time."
// difftest-analysis: "The store's operands do not vary and nothing else in the loop uses its memref, so it is moved in front of the loop. That is valid only if the loop is known to run at least once. (This analysis is model-labelled.)"
// difftest-run: {"args": [1, 0, 0], "expect": [1]}
func.func @main(%arg0: i8, %arg1: index, %arg2: i8) -> i8 {
  %0 = memref.alloc() : memref<1xi8>
  affine.store %arg0, %0[0] : memref<1xi8>
  affine.for %1 = 0 to %arg1 {
    affine.store %arg2, %0[0] : memref<1xi8>
  }
  %2 = affine.load %0[0] : memref<1xi8>
  return %2 : i8
}
