// RUN: my-opt --split-input-file --verify-diagnostics %s | FileCheck %s

// CHECK-LABEL: func.func @average(
//       CHECK:   arith.shrsi {{.*}} : vector<4xi16
func.func @average(%a: vector<4xi8>, %b: vector<4xi8>) -> vector<4xi8> {
  %one = arith.constant dense<1> : vector<4xi16>
  %x = arith.extsi %a : vector<4xi8> to vector<4xi16>
  %y = arith.extsi %b : vector<4xi8> to vector<4xi16>
  %sum = arith.addi %x, %y {my.marker} : vector<4xi16>
  %half = arith.shrsi %sum, %one : vector<4xi16>
  %r = arith.trunci %half : vector<4xi16> to vector<4xi8>
  return %r : vector<4xi8>
}

func.func private @declared(i8) -> i8

util.func public @quotient(%a: i8, %b: i8) -> i8 {
  %q = arith.divsi %a, %b : i8
  %r = arith.xori %q, %a : i8
  util.return %r : i8
}

// -----

!wide = tensor<512x384xf32>
func.func @product(%a: tensor<512x256xf32>, %b: tensor<256x384xf32>) -> !wide {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : !wide
  %start = linalg.fill ins(%zero : f32) outs(%empty : !wide) -> !wide
  %r = linalg.matmul ins(%a, %b : tensor<512x256xf32>, tensor<256x384xf32>)
                     outs(%start : !wide) -> !wide
  return %r : !wide
}

// -----

my.container @outer {
  func.func @in_place(%buffer: memref<6xi16>, %x: i16) {
    affine.for %i = 0 to 6 {
      %old = affine.load %buffer[%i] : memref<6xi16>
      %new = arith.maxui %old, %x : i16
      affine.store %new, %buffer[%i] : memref<6xi16>
    }
    return
  }
}

// -----

func.func @foreign(%a: i8) -> i8 {
  %b = my.scramble %a : i8
  %c = my.scramble %b : i8
  %d = my.blend %b, %c : i8
  return %d : i8
}

func.func @foreign_too(%a: i8) -> i8 {
  %b = "my.scramble"(%a) : (i8) -> i8
  return %b : i8
}

func.func @never_defined(%a: i8) -> i8 {
  %zero = arith.constant 0 : i8
  %r = arith.divui %a, %zero : i8
  return %r : i8
}

// -----

func.func @refused(%a: i8) -> i8 {
  // expected-error @+1 {{my.rule is broken}}
  %r = arith.addi %a, %a {my.rule} : i8
  return %r : i8
}

// -----

func.func @cut_short(%a: i8) -> i8 {
  // expected-error @below {{expected operation name}}
  %r =
