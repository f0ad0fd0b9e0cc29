// --sccp replaces the shared_outs argument of an scf.forall with a constant, and makes invalid IR
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=sccp,via=reference", "pipeline": "source", "passes": [], "junk": 4294967314}
// difftest-builds: {"mlir-opt 19.1.7": "right", "mlir-opt 21.1.8": "right", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "'tensor.parallel_insert_slice' op may only insert into an output block argument"
// difftest-blame: "mlir:sccp"
// difftest-root: "mlir:sccp: an op may only insert into an output block argument"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'tensor.parallel_insert_slice' op may only insert into an output block argument"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 3.9
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 1, "index": 18, "options": ["-b", "mlir:explore"]}
// difftest-upstream: "no report found"
// difftest-analysis: "The data-flow analysis seems to forward the constant start value to the region's argument, which is then replaced. But that argument names the destination of `tensor.parallel_insert_slice`, and must stay. `--int-range-optimizations` fails alike. (This analysis is model-labelled.)"
// difftest-run: {"args": [[1]], "expect": [[1]]}
func.func @main(%arg0: tensor<1xi8>) -> tensor<1xi8> {
  %0 = arith.constant dense<0> : tensor<1xi8>
  %5 = scf.forall (%1, %2) in (1, 1) shared_outs(%3 = %0) -> (tensor<1xi8>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg0 into %3[0] [1] [1] : tensor<1xi8> into tensor<1xi8>
    }
  }
  return %5 : tensor<1xi8>
}

// -----

// The same through the analysis of integer ranges
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:explore", "backend": "mlir:explore,passes=func.func(int-range-optimizations),via=reference", "pipeline": "source", "passes": [], "junk": 433791697337}
// difftest-builds: {"mlir-opt 19.1.7": "right", "mlir-opt 21.1.8": "right", "mlir-opt 22.1.8": "wrong"}
// difftest-message: "'tensor.parallel_insert_slice' op may only insert into an output block argument"
// difftest-blame: "mlir:int-range-optimizations"
// difftest-root: "mlir:int-range-optimizations: an op may only insert into an output block argument"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "'tensor.parallel_insert_slice' op may only insert into an output block argument"}}
// difftest-clues: {"folder": "mlir:folder", "on_source": true}
// difftest-learned-timeout: 3.0
// difftest-right: ["mlir:plain / source"]
// difftest-versions: {"mlir-opt": "22.1.8", "assertions": "off", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 101, "index": 441, "options": ["-b", "mlir:explore"]}
// difftest-found: "2026-12-31"
// difftest-run: {"args": [[1]], "expect": [[0]]}
func.func @main(%arg0: tensor<1xi8>) -> tensor<1xi8> {
  %0 = arith.constant dense<0> : tensor<1xi8>
  %4 = scf.forall (%1) in (0) shared_outs(%2 = %0) -> (tensor<1xi8>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg0 into %2[0] [1] [1] : tensor<1xi8> into tensor<1xi8>
    }
  }
  return %4 : tensor<1xi8>
}
