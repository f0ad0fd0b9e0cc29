// Every op of the language, in each of its forms.
#identity = affine_map<(d0, d1) -> (d0, d1)>
!t = tensor<2x3xi8>
!w = tensor<2xi32>
!b = tensor<2xi1>
func.func @main(%s: i8, %v: vector<4xi8>, %t: !t, %w: !w, %b: !b, %d: tensor<?x4xi8>, %i: index,
                %z: tensor<i8>, %table: tensor<256xi8>) -> (i8, vector<2xi8>) {
  %c0 = arith.constant 0 : index
  %true = arith.constant true
  %least = arith.constant -9223372036854775808 : i64
  %half = arith.constant 1.1 : f16
  %floats = arith.constant dense<[1.1, 0x7fc00001, -1.0e30, 16777215.0, -0.0, 1.0e-45]> : vector<6xf32>
  %mask = arith.constant dense<[true, false, true, true]> : vector<4xi1>
  %bits = arith.constant dense<[[1, 0, 0, 1, 1], [0, 1, 1, 1, 1]]> : tensor<2x5xi1>
  %nibbles = arith.constant dense<[-8, 7, 15]> : vector<3xi4>
  %odd = arith.constant dense<[986637, -2]> : vector<2xi24>
  %indices = arith.constant dense<[-1, 5]> : vector<2xindex>
  %point = arith.constant dense<3> : vector<i3>
  %zero = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %pick = arith.select %true, %v, %v : vector<4xi8>
  %blend = arith.select %mask, %v, %v : vector<4xi1>, vector<4xi8>
  %narrow = arith.trunci %v overflow<nsw> : vector<4xi8> to vector<4xi2>
  %zext = arith.extui %s : i8 to i33
  %sext = arith.extsi %d : tensor<?x4xi8> to tensor<?x4xi16>
  %raw = arith.bitcast %half : f16 to i16
  %at = arith.index_cast %s : i8 to index
  %byte = arith.index_castui %i : index to i8
  %read = vector.transfer_read %t[%c0, %c0], %s {permutation_map = #identity} : !t, vector<2x3xi8>
  %read0 = vector.transfer_read %z[], %s : tensor<i8>, vector<i8>
  %write = vector.transfer_write %read, %t[%c0, %c0] {in_bounds = [true, false]} : vector<2x3xi8>, !t
  %write0 = vector.transfer_write %read0, %z[] : vector<i8>, tensor<i8>
  %cast = vector.bitcast %v : vector<4xi8> to vector<16xi2>
  %spread = vector.broadcast %s : i8 to vector<2x2xi8>
  %flat = vector.shape_cast %read : vector<2x3xi8> to vector<6xi8>
  %lane = vector.extract %read[%i, 1] : i8 from vector<2x3xi8>
  %lane0 = vector.extract %read0[] : i8 from vector<i8>
  %row = vector.extract %read[1] : vector<3xi8> from vector<2x3xi8>
  %put = vector.insert %s, %read[1, %i] : i8 into vector<2x3xi8>
  %put0 = vector.insert %s, %read0[] : i8 into vector<i8>
  %mixed = vector.shuffle %v, %row [6, -1, 0] : vector<4xi8>, vector<3xi8>
  %part = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4xi8> to vector<2xi8>
  %whole = vector.insert_strided_slice %part, %read {offsets = [1, 1], strides = [1]} : vector<2xi8> into vector<2x3xi8>
  %turned = vector.transpose %read, [1, 0] : vector<2x3xi8> to vector<3x2xi8>
  %woven = vector.interleave %v, %v : vector<4xi8> -> vector<8xi8>
  %woven0 = vector.interleave %read0, %read0 : vector<i8> -> vector<2xi8>
  %halves:2 = vector.deinterleave %v : vector<4xi8> -> vector<2xi8>
  %sum = vector.reduction <add>, %halves#1, %s : vector<2xi8> into i8
  %size = tensor.dim %d, %c0 : tensor<?x4xi8>
  %empty = tensor.empty(%size) : tensor<?xi8>
  %empty0 = tensor.empty() : tensor<3xi8>
  %splat = tensor.splat %s[%i] : tensor<?xi8>
  %splat0 = tensor.splat %s : tensor<3xi8>
  %element = tensor.extract %t[%i, %c0] : !t
  %element0 = tensor.extract %z[] : tensor<i8>
  %collapsed = tensor.collapse_shape %d [[0, 1]] : tensor<?x4xi8> into tensor<?xi8>
  %collapsed0 = tensor.collapse_shape %zero [] : tensor<1xi8> into tensor<i8>
  %expanded = tensor.expand_shape %collapsed [[0, 1]] output_shape [%i, 2] : tensor<?xi8> into tensor<?x2xi8>
  %slice = tensor.extract_slice %d[%i, 0] [1, %i] [1, 2] : tensor<?x4xi8> to tensor<?xi8>
  %patched = tensor.insert_slice %slice into %d[%i, 0] [1, %i] [1, 1] : tensor<?xi8> into tensor<?x4xi8>
  %joined = tensor.concat dim(1) %t, %t : (!t, !t) -> tensor<2x6xi8>
  %looked = tosa.table %t, %table : (!t, tensor<256xi8>) -> !t
  %product = tosa.mul %t, %t, %zero : (!t, !t, tensor<1xi8>) -> tensor<2x3xi32>
  %negated = tosa.negate %t, %zero, %zero : (!t, tensor<1xi8>, tensor<1xi8>) -> !t
  %clamped = tosa.clamp %t {min_val = 255 : i8, max_val = 100 : i8, nan_mode = IGNORE} : (!t) -> !t
  %tested = tosa.cast %w : (!w) -> !b
  %chosen = tosa.select %b, %w, %w : (!b, !w, !w) -> !w
  %not = tosa.logical_not %b : (!b) -> !b
  %rounded = tosa.arithmetic_right_shift %t, %t {round = true} : (!t, !t) -> !t
  %floored = tosa.arithmetic_right_shift %t, %t {round = false} : (!t, !t) -> !t
  %1 = arith.addi %v, %v : vector<4xi8>
  %2 = arith.subi %v, %v : vector<4xi8>
  %3 = arith.muli %v, %v : vector<4xi8>
  %4 = arith.andi %v, %v : vector<4xi8>
  %5 = arith.ori %v, %v : vector<4xi8>
  %6 = arith.xori %v, %v : vector<4xi8>
  %7 = arith.shli %v, %v : vector<4xi8>
  %8 = arith.shrui %v, %v : vector<4xi8>
  %9 = arith.shrsi %v, %v : vector<4xi8>
  %10 = arith.minui %v, %v : vector<4xi8>
  %11 = arith.maxui %v, %v : vector<4xi8>
  %12 = arith.minsi %v, %v : vector<4xi8>
  %13 = arith.maxsi %v, %v : vector<4xi8>
  %14 = arith.divui %v, %v : vector<4xi8>
  %15 = arith.divsi %v, %v : vector<4xi8>
  %16 = arith.remui %v, %v : vector<4xi8>
  %17 = arith.remsi %v, %v : vector<4xi8>
  %18 = arith.ceildivui %v, %v : vector<4xi8>
  %19 = arith.ceildivsi %v, %v : vector<4xi8>
  %20 = arith.floordivsi %v, %v : vector<4xi8>
  %21 = arith.addi %s, %s overflow<nuw, nsw> : i8
  %22 = arith.subi %s, %s overflow<nuw> : i8
  %23 = arith.muli %s, %s overflow<nsw> : i8
  %24 = arith.shli %s, %s overflow<none> : i8
  %25 = arith.shrui %s, %s exact : i8
  %26 = arith.shrsi %s, %s exact : i8
  %27 = arith.divui %s, %s exact : i8
  %28 = arith.divsi %s, %s exact : i8
  %29 = math.absi %v : vector<4xi8>
  %30 = math.ctpop %v : vector<4xi8>
  %31 = math.ctlz %v : vector<4xi8>
  %32 = math.cttz %v : vector<4xi8>
  %33 = arith.cmpi eq, %v, %v : vector<4xi8>
  %34 = arith.cmpi ne, %v, %v : vector<4xi8>
  %35 = arith.cmpi slt, %v, %v : vector<4xi8>
  %36 = arith.cmpi sle, %v, %v : vector<4xi8>
  %37 = arith.cmpi sgt, %v, %v : vector<4xi8>
  %38 = arith.cmpi sge, %v, %v : vector<4xi8>
  %39 = arith.cmpi ult, %v, %v : vector<4xi8>
  %40 = arith.cmpi ule, %v, %v : vector<4xi8>
  %41 = arith.cmpi ugt, %v, %v : vector<4xi8>
  %42 = arith.cmpi uge, %v, %v : vector<4xi8>
  %43:2 = arith.mului_extended %v, %v : vector<4xi8>
  %44:2 = arith.mulsi_extended %v, %v : vector<4xi8>
  %45:2 = arith.addui_extended %v, %v : vector<4xi8>, vector<4xi1>
  %46 = tosa.add %w, %w : (!w, !w) -> !w
  %47 = tosa.sub %w, %w : (!w, !w) -> !w
  %48 = tosa.minimum %w, %w : (!w, !w) -> !w
  %49 = tosa.maximum %w, %w : (!w, !w) -> !w
  %50 = tosa.bitwise_and %w, %w : (!w, !w) -> !w
  %51 = tosa.bitwise_or %w, %w : (!w, !w) -> !w
  %52 = tosa.bitwise_xor %w, %w : (!w, !w) -> !w
  %53 = tosa.logical_left_shift %w, %w : (!w, !w) -> !w
  %54 = tosa.logical_right_shift %w, %w : (!w, !w) -> !w
  %55 = tosa.equal %w, %w : (!w, !w) -> !b
  %56 = tosa.greater %w, %w : (!w, !w) -> !b
  %57 = tosa.greater_equal %w, %w : (!w, !w) -> !b
  %58 = tosa.abs %w : (!w) -> !w
  %59 = tosa.bitwise_not %w : (!w) -> !w
  %60 = tosa.clz %w : (!w) -> !w
  %61 = tosa.logical_and %b, %b : (!b, !b) -> !b
  %62 = tosa.logical_or %b, %b : (!b, !b) -> !b
  %63 = tosa.logical_xor %b, %b : (!b, !b) -> !b
  %64 = vector.reduction <add>, %v : vector<4xi8> into i8
  %65 = vector.reduction <mul>, %v : vector<4xi8> into i8
  %66 = vector.reduction <and>, %v : vector<4xi8> into i8
  %67 = vector.reduction <or>, %v : vector<4xi8> into i8
  %68 = vector.reduction <xor>, %v : vector<4xi8> into i8
  %69 = vector.reduction <minui>, %v : vector<4xi8> into i8
  %70 = vector.reduction <maxui>, %v : vector<4xi8> into i8
  %71 = vector.reduction <minsi>, %v : vector<4xi8> into i8
  %72 = vector.reduction <maxsi>, %v : vector<4xi8> into i8
  %73 = tosa.intdiv %w, %w : (!w, !w) -> !w
  %74 = tosa.reverse %w {axis = 0 : i32} : (!w) -> !w
  func.return %sum, %halves#0 : i8, vector<2xi8>
}
