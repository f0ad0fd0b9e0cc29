// With -slp-revec and -slp-vectorize-non-power-of-2, SLP asserts "Number of scalars must be divisible by NumParts"
// difftest-format: 1
// difftest-status: open
// difftest-kind: "crash"
// difftest-cell: {"label": "llvm:explore", "backend": "llvm:O2,cpu=x86-64,slp-threshold=-100,slp-vectorize-non-power-of-2,slp-vectorize-hor-store,slp-revec,load=integer", "pipeline": "vector-packed", "passes": ["lower-control", "lower-tosa", "lower-linalg", "unroll-bitcast", "vectorize", "lower-table", "lower-bitcast", "expand-arith", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 4294968248}
// difftest-builds-through-clang: ["llvm 23.1.3"]
// difftest-builds-unchecked: ["llvm 19.1.7", "llvm 21.1.8", "llvm 22.1.8", "llvm 23.1.3"]
// difftest-builds: {"llvm 19.1.7": "cannot tell", "llvm 21.1.8": "cannot tell", "llvm 22.1.8": "cannot tell", "llvm 23.1.3": "cannot tell"}
// difftest-message: "llvm::slpvectorizer::BoUpSLP::isGatherShuffledEntry: Assertion `VL.size() % NumParts == 0 && \"Number of scalars must be divisible by NumParts.\"' failed"
// difftest-blame: "llvm:slp-vectorizer"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "crash", "diagnostic": {"form": "assertion", "text": "Assertion `\"Number of scalars must be divisible by NumParts.\"' failed", "function": "llvm::slpvectorizer::BoUpSLP::isGatherShuffledEntry"}}
// difftest-clues: {"folder": "llvm:constant-folder"}
// difftest-learned-timeout: 2.4
// difftest-right: ["llvm:O2,cpu=x86-64,slp-threshold=-100,slp-vectorize-non-power-of-2,slp-vectorize-hor-store,slp-revec,load=integer / bytes", "llvm:O2,cpu=x86-64,slp-threshold=-100,slp-vectorize-non-power-of-2,slp-vectorize-hor-store,slp-revec,load=integer / packed", "llvm:O2,cpu=x86-64,slp-threshold=-100,slp-vectorize-non-power-of-2,slp-vectorize-hor-store,slp-revec,load=integer / i32", "llvm:O2,cpu=x86-64,slp-threshold=-100,slp-vectorize-non-power-of-2,slp-vectorize-hor-store,slp-revec,load=integer / packed-i32", "llvm:O2,cpu=x86-64,slp-threshold=-100,slp-vectorize-non-power-of-2,slp-vectorize-hor-store,slp-revec,load=integer / fused", "llvm:O0,cpu=x86-64,slp-threshold=-100,slp-vectorize-non-power-of-2,slp-vectorize-hor-store,slp-revec,load=integer / vector-packed", "llvm:O2,cpu=x86-64,slp-vectorize-non-power-of-2,slp-vectorize-hor-store,slp-revec,load=integer / vector-packed", "llvm:O2,cpu=x86-64,slp-threshold=-100,slp-vectorize-hor-store,slp-revec,load=integer / vector-packed", "llvm:O2,cpu=x86-64,slp-threshold=-100,slp-vectorize-non-power-of-2,slp-revec,load=integer / vector-packed", "llvm:O2,cpu=x86-64,slp-threshold=-100,slp-vectorize-non-power-of-2,slp-vectorize-hor-store,load=integer / vector-packed"]
// difftest-versions: {"llvm": "22.1.0", "llvmlite": "0.50.0", "assertions": "on", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-found: "2026-12-31"
// difftest-origin: {"seed": 1, "index": 952, "options": ["-b", "llvm:explore"]}
// difftest-upstream: "probably https://github.com/llvm/llvm-project/issues/192963"
// difftest-related: "That change closed https://github.com/llvm/llvm-project/issues/192963, which has the same assertion with the same two flags."
// difftest-analysis: "`findReusedOrderedScalars` splits a gathered node into as many parts as its vector type has registers, and `isGatherShuffledEntry` asserts that this divides the number of scalars. Under `-slp-revec` a scalar may itself be a vector, so it need not. (This analysis is model-labelled.)"
// difftest-fix: "https://github.com/llvm/llvm-project/pull/193085"
// difftest-run: {"args": [[[[[7]], [[31]], [[-85]], [[-91]]]], [[[[18], [4]], [[-108], [48]]], [[[-7], [27]], [[115], [101]]], [[[59], [-65]], [[-92], [-71]]]], [32]], "expect": [[[[[-3190, 3548, -2407]], [[9770, -9960, 9681]], [[8330, -9838, 3389]]]]]}
func.func @main(%arg0: tensor<1x4x1x1xi8>, %arg1: tensor<3x2x2x1xi8>, %arg2: tensor<1xi32>) -> tensor<1x3x1x3xi32> {
  %0 = arith.constant dense<0> : tensor<1xi8>
  %1 = tosa.conv2d %arg0, %arg1, %arg2, %0, %0 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 1>, stride = array<i64: 1, 1>} : (tensor<1x4x1x1xi8>, tensor<3x2x2x1xi8>, tensor<1xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x3x1x3xi32>
  return %1 : tensor<1x3x1x3xi32>
}
