// opencl: wrong result for absi, mul on tensor<2xi32>
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "opencl", "backend": "opencl:platform=portable-computing-language,device=pthread-amd-epyc,exact,cpu=builtins,form=switch,local=8", "pipeline": "fused", "passes": ["lower-control", "lower-tosa", "lower-linalg", "fold", "cse", "dce", "outline", "lower-table", "lower-bitcast", "expand-arith", "fuse", "cse", "dce", "freeze-stores", "pack-sub-byte", "access-bytes"], "junk": 1297080123571}
// difftest-message: "wrong values"
// difftest-symptom: {"kind": "mismatch"}
// difftest-observed: [[-1073741824, -1073741824]]
// difftest-pending: "it is not reduced yet"
// difftest-origin: {"seed": 302, "index": 179, "difftest": "0.1", "options": ["-b", "opencl", "--ops=straight-line"]}
// difftest-failing-run: 3
// difftest-run: {"args": [[-1, -1], [-1, -1]], "expect": [[0, 0]]}
// difftest-run: {"args": [[0, 0], [0, 0]], "expect": [[0, 0]]}
// difftest-run: {"args": [[-2147483648, -2147483648], [-2147483648, -2147483648]], "expect": [[1073741824, 1073741824]]}
// difftest-run: {"args": [[-1, -1], [1073741824, -32768]], "expect": [[0, 0]]}
// difftest-run: {"args": [[-1214904752, 734754494], [1965223080, -596134051]], "expect": [[555896866, -101982656]]}
// difftest-run: {"args": [[1866064601, -601552372], [1866064601, -601552372]], "expect": [[810762191, -84253321]]}
// difftest-run: {"args": [[-45848259, 383241597], [2147483647, 821243801]], "expect": [[22924129, 73279903]]}
// difftest-run: {"args": [[-708889175, -1363097881], [-1178092790, 2041684085]], "expect": [[-194445538, 647971232]]}
// difftest-run: {"args": [[310771229, 877547986], [-2147483647, 127]], "expect": [[-155385614, 26]]}
// difftest-run: {"args": [[-48116, -1], [-2147483648, 2147483647]], "expect": [[-24058, 0]]}
// difftest-run: {"args": [[0, 532179565], [1132085972, 3]], "expect": [[0, 0]]}
// difftest-run: {"args": [[2147483647, 16], [-1, -2147483647]], "expect": [[0, -8]]}
// difftest-run: {"args": [[32, 32], [127, 65535]], "expect": [[0, 0]]}
// difftest-run: {"args": [[-1550990411, 211633198], [-1550990411, 211633198]], "expect": [[-560090704, 10428161]]}
// difftest-run: {"args": [[-91278509, 1431655765], [-536870913, -1]], "expect": [[-11409814, 0]]}
// difftest-run: {"args": [[-1744984009, 287033711], [-2002073667, 1]], "expect": [[-813414001, 0]]}
// difftest-run: {"args": [[31, 32], [-32, -8]], "expect": [[0, 0]]}
// difftest-run: {"args": [[-1, -513], [0, 1024]], "expect": [[0, 0]]}
// difftest-run: {"args": [[-2007328878, -369391364], [-569052178, -1163183345]], "expect": [[-265956593, -100040315]]}
// difftest-run: {"args": [[-1, -1], [2147483647, -2147483648]], "expect": [[0, 0]]}
// difftest-run: {"args": [[1611621692, 692677624], [0, 64]], "expect": [[0, 10]]}
// difftest-run: {"args": [[5385, -1280], [5385, -1280]], "expect": [[0, 0]]}
// difftest-run: {"args": [[65535, 65535], [-63666, 0]], "expect": [[-1, 0]]}
// difftest-run: {"args": [[-129, -1], [-2147483648, -2147483648]], "expect": [[-64, 0]]}
// difftest-run: {"args": [[-8, 162809341], [-3, 6507777]], "expect": [[0, 246690]]}
// difftest-run: {"args": [[-32, 1051200663], [2147483647, 32]], "expect": [[16, 8]]}
// difftest-run: {"args": [[-2147483648, 0], [-53, 7488750]], "expect": [[27, 0]]}
// difftest-run: {"args": [[-2147483648, 32], [65536, 1073741824]], "expect": [[-32768, 8]]}
// difftest-run: {"args": [[256, 0], [-2147483648, 1]], "expect": [[-128, 0]]}
// difftest-run: {"args": [[782605705, 0], [782605705, 0]], "expect": [[142602178, 0]]}
// difftest-run: {"args": [[-2147483648, -32], [1, -8]], "expect": [[0, 0]]}
// difftest-run: {"args": [[8, 128], [32, 0]], "expect": [[0, 0]]}
// difftest-run: {"args": [[1661267410, -1373742111], [-1091881701, 1319870010]], "expect": [[-422333247, 422159446]]}
// difftest-run: {"args": [[0, 1048576], [-1894710505, 602510947]], "expect": [[0, 147097]]}
// difftest-run: {"args": [[644, -1], [1073741824, 0]], "expect": [[161, 0]]}
// difftest-run: {"args": [[-1, 128], [-452313064, 31]], "expect": [[0, 0]]}
// difftest-run: {"args": [[-1, 15], [-9, 2147483647]], "expect": [[0, 7]]}
// difftest-run: {"args": [[-578002354, 793887705], [-578002354, 793887705]], "expect": [[-77785626, 146743303]]}
func.func @main(%arg0: tensor<2xi32>, %arg1: tensor<2xi32>) -> tensor<2xi32> {
  %0 = math.absi %arg0 : tensor<2xi32>
  %1 = "tosa.const"() <{values = dense<32> : tensor<1xi8>}> : () -> tensor<1xi8>
  %2 = tosa.mul %0, %arg1, %1 : (tensor<2xi32>, tensor<2xi32>, tensor<1xi8>) -> tensor<2xi32>
  return %2 : tensor<2xi32>
}
