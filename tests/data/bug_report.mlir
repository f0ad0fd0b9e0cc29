// RUN: mlir-opt %s --canonicalize --split-input-file | FileCheck %s
// The mask loses its top lane.
#set = affine_set<(d0) : (d0 - 1 >= 0)>
#here = loc("kernel.py":3:9)
!byte = i8
module @outer attributes {llvm.target_triple = "x86_64", dlti.dl_spec = #dlti.dl_spec<index = 64 : i32>} {
  memref.global "private" constant @weights : memref<2xf64> = dense<[1.0, 2.0]>
  func.func private @print(memref<*xf32>, !llvm.ptr<1>) -> !llvm.struct<(i8, i8)> attributes {llvm.emit_c_interface}
  func.func @loop(%n: index, %x: f64) -> f64 {
    %r = affine.if #set(%n) -> f64 {
      affine.yield %x : f64
    } else {
      %y = arith.addf %x, %x {note = "a } and a // in a string"} : f64
      affine.yield %y : f64
    }
    return %r : f64
  }
  module {
    // CHECK-LABEL: func @main(
    // CHECK: %[[R:.*]] = arith.trunci {{.*}}
    func.func public @main(%a: vector<3x!byte> {test.name = "a"} loc(#here)) -> (vector<3xi1> {test.out})
        attributes {llvm.emit_c_interface} {
      %r = arith.trunci %a {test.tag = [1, {x = 2}]} : vector<3xi8> to vector<3xi1> loc(fused["a", #here])
      return %r : vector<3xi1> loc(unknown)
    } loc(callsite("f" at #here))
  }
}
