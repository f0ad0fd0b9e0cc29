"""Why a pass is not explored."""

import re

_LEFT_OUT = {
    "affine-loop-unroll-jam|test-loop-(permutation|fusion)|test-scf-(pipelining|parallel-loop-coll.*)"
    "|test-multi-buffering|test-linalg-greedy-fusion": "the caller must know the dependences",
    ".*emulate-(wide|narrow)-int|test-memref-flatten.*|tosa-narrow-.*|.*-out-params"
    "|drop-equivalent-buffer-results|symbol-(privatize|dce)"
    "|tosa-convert-integer-type-to-signless": "it may change the function's signature",
    "convert-(to|arith-to|cf-to|func-to|index-to|math-to|ub-to|vector-to)-llvm|convert-scf-to-cf"
    "|convert-linalg-to-loops"
    "|convert-bufferization-to-memref|finalize-memref-to-llvm|reconcile-.*": "the lowering runs it",
    "ownership-based-.*|buffer-deallocation-simplification"
    "|bufferization-lower-deallocations": "it runs in buffer-deallocation-pipeline",
    ".*(acc|amdgpu|amx|arm|async|emitc|gpu|libm|mlprogram|mpi|nvvm|omp|openmp|rocdl|spirv|xe(gpu|vm))"
    r"\b.*|convert-linalg-to-std|affine-pipeline-data-transfer|llvm-.*|.*-llvm-.*|form-expressions"
    "|lower-host-to-llvm": "it is for another target, or needs a runtime",
    r".*(complex|float|pdl|quant|shape-|shard|spars|realloc|memory-space|cf-to-scf|from-elements).*"
    "|math-.*|memref-expand|affine-expand-index-ops.*": "no generated program has its ops",
    "print-.*|view-op-graph|.*-(debuginfo|locations|test|validate|target)|transform-.*"
    "|composite-fixed-point-pass|topological-sort": "it prints, checks or drives other passes",
    "test-.*": "it tests MLIR's own machinery, and promises no meaning",
}
"""The first pattern that fits a pass's name gives the reason."""


def reason_left_out(name: str) -> str:
    fits = (reason for pattern, reason in _LEFT_OUT.items() if re.fullmatch(pattern, name))
    return next(fits, "the table does not know its preconditions")
