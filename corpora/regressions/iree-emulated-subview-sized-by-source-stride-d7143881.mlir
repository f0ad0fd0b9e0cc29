// EmulateNarrowType makes an invalid memref.subview, twice too long, for the last row of 1x2x2 x i4
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "iree:vmvx", "backend": "iree:vmvx,storage=packed", "pipeline": "source", "passes": [], "junk": 8710193676325}
// difftest-builds: {"iree-compile 3.10.0rc20260107 ae97779f59a8": "cannot tell", "iree-compile 3.14.0rc20261115 5332c68297a6": "wrong"}
// difftest-message: "expected result type to be 'memref<2xi8, strided<[1], offset: 1>, #hal.descriptor_type<storage_buffer>>' or a rank-reduced version. (mismatch of result sizes), but got 'memref<1xi8, strided<[1], offset: 1>, #hal.descriptor_type<storage_buffer>>'"
// difftest-blame: "iree:EmulateNarrowType"
// difftest-timeout: 20.0
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "expected result type to be 'memref<NxiN, strided<[N], offset: N>, #hal.descriptor_type<storage_buffer>>' or a rank-reduced version. (mismatch of result sizes), but got 'memref<NxiN, strided<[N], offset: N>, #hal.descriptor_type<storage_buffer>>'"}}
// difftest-learned-timeout: 16.9
// difftest-right: ["iree:llvm-cpu / source"]
// difftest-versions: {"iree-compile": "3.14.0rc20261115", "commit": "5332c68297a6", "assertions": "off", "iree-base-runtime": "3.14.0", "difftest": "0.2.0", "hypothesis": "6.179.0", "numpy": "2.4.6", "python": "3.11.7"}
// difftest-origin: {"seed": 2028, "index": 37, "options": ["-b", "iree:vmvx"]}
// difftest-found: "2026-12-31"
// difftest-upstream: "no report found"
// difftest-analysis: "The pass is given `memref.subview %m[0, 1, 0] [1, 1, 2] [1, 1, 1]` of `memref<1x2x2xi4>`. Its two elements fill one byte, as the converted type says, but the new subview has a size of two bytes. That fits a size taken as the largest `size * stride` with the source's strides, where the unit dimension gives 4 elements. The pattern is upstream MLIR's: `mlir-opt --test-emulate-narrow-int=memref-load-bitwidth=8` 22.1.8 gives the same error on that subview. (This analysis is model-labelled.)"
// difftest-run: {"args": [[[[-7, -1], [2, 5]]]], "expect": [[2, 5]]}
func.func @main(%arg0: vector<1x2x2xi4>) -> vector<2xi8> {
  %0 = vector.extract %arg0[0, 1] : vector<2xi4> from vector<1x2x2xi4>
  %1 = arith.extui %0 : vector<2xi4> to vector<2xi8>
  return %1 : vector<2xi8>
}
