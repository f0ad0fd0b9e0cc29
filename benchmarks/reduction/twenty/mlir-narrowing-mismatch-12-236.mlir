// mlir:narrowing: wrong result for insert, shrsi, extsi, shrui, trunci on i16
// difftest-format: 1
// difftest-status: open
// difftest-kind: "mismatch"
// difftest-cell: {"label": "mlir:narrowing", "backend": "mlir:narrowing", "pipeline": "source", "passes": [], "junk": 51539607788}
// difftest-message: "after arith-int-range-narrowing, arith.shrsi is undefined: it gives poison, which reaches a result"
// difftest-symptom: {"kind": "mismatch", "undefined": "amount"}
// difftest-pending: "it is not reduced yet"
// difftest-origin: {"seed": 12, "index": 236, "options": ["-b", "mlir:narrowing"]}
// difftest-failing-run: 1
// difftest-run: {"args": [-1, [-1, -1, -1, -1, -1, -1], [31, 31, 31, 31, 31, 31]], "expect": [[1, 1, 1, 1, 1, 1]]}
// difftest-run: {"args": [0, [0, 0, 0, 0, 0, 0], [0, 0, 0, 0, 0, 0]], "expect": [[0, 0, 0, 0, 0, 0]]}
// difftest-run: {"args": [-32768, [-32768, -32768, -32768, -32768, -32768, -32768], [0, 0, 0, 0, 0, 0]], "expect": [[-1, -1, -1, -1, -1, -1]]}
// difftest-run: {"args": [8192, [-32768, -32768, -32768, -32768, -32768, -32768], [6, 6, 6, 6, 6, 6]], "expect": [[-1, 0, -1, -1, -1, -1]]}
// difftest-run: {"args": [88, [32766, -32768, 6, 21845, -1, -1], [0, 0, 16, 0, 0, 0]], "expect": [[0, 0, 0, 0, -1, -1]]}
// difftest-run: {"args": [25562, [-3139, 32767, 9, 7, 32767, -30849], [29, 31, 9, 7, 31, 31]], "expect": [[7, 0, 0, 0, 0, 1]]}
// difftest-run: {"args": [0, [10, 15, 5, -32768, 15, -1], [2, 30, 7, 16, 0, 5]], "expect": [[0, 0, 0, -1, 0, -1]]}
// difftest-run: {"args": [22270, [-8, 15, -32768, 1, 16384, 16], [28, 27, 0, 0, 0, 14]], "expect": [[15, 0, -1, 0, 0, 0]]}
// difftest-run: {"args": [-24689, [15072, 13505, -6092, 20528, -29462, -1107], [6, 6, 28, 18, 21, 9]], "expect": [[0, -1, 15, 0, 2047, -1]]}
// difftest-run: {"args": [-2, [-32767, 1, -21846, 256, -2, 2], [28, 26, 29, 30, 10, 13]], "expect": [[15, 63, 7, 0, -1, 0]]}
// difftest-run: {"args": [14646, [21845, 7, 127, 128, 32767, -32768], [7, 2, 27, 24, 23, 4]], "expect": [[0, 0, 0, 0, 0, -1]]}
// difftest-run: {"args": [5, [-902, -2218, -22, -41, 2011, -166], [0, 0, 0, 0, 0, 0]], "expect": [[-1, 0, -1, -1, 0, -1]]}
// difftest-run: {"args": [1, [19, -1, -15, -2, -7, -2], [11, 27, 8, 8, 27, 26]], "expect": [[0, 0, -1, -1, 31, 63]]}
// difftest-run: {"args": [15, [8, 256, 2, 16, 6, 32767], [8, 0, 2, 16, 6, 31]], "expect": [[0, 0, 0, 0, 0, 0]]}
// difftest-run: {"args": [15, [127, 15, 128, 16, 128, -32767], [2, 2, 2, 2, 2, 2]], "expect": [[0, 0, 0, 0, 0, -1]]}
// difftest-run: {"args": [-32768, [15, -6, -21846, 32767, 1, -1], [23, 25, 20, 19, 16, 11]], "expect": [[0, 127, 4095, 0, 0, -1]]}
// difftest-run: {"args": [6, [-7389, -31741, 20924, 4040, -32107, 3987], [6, 14, 14, 28, 15, 16]], "expect": [[-1, 0, 0, 0, -1, 0]]}
// difftest-run: {"args": [1, [595, -5889, -28151, 26873, 23791, -10045], [6, 23, 12, 8, 26, 5]], "expect": [[0, 0, -1, 0, 0, -1]]}
// difftest-run: {"args": [6, [15, -32767, 7, -32767, 9, 1], [11, 31, 0, 19, 19, 4]], "expect": [[0, 0, 0, 8191, 0, 0]]}
// difftest-run: {"args": [24985, [-7325, 18357, -22619, 8, 256, 25809], [30, 31, 29, 25, 14, 26]], "expect": [[3, 0, 7, 0, 0, 0]]}
// difftest-run: {"args": [-1, [1, -26333, 23288, 6, 0, 7834], [3, 15, 0, 21, 31, 17]], "expect": [[0, -1, 0, 0, 0, 0]]}
// difftest-run: {"args": [26739, [-12347, -2819, -23928, 3458, -2743, -1575], [5, 29, 8, 2, 9, 25]], "expect": [[-1, 0, -1, 0, -1, 127]]}
// difftest-run: {"args": [32, [29326, -16728, -838, 17260, -12100, -1481], [4, 24, 6, 1, 26, 3]], "expect": [[0, 0, -1, 0, 63, -1]]}
// difftest-run: {"args": [-18206, [26306, 1, -275, 25, -6611, 44], [31, 31, 31, 31, 31, 31]], "expect": [[0, 1, 1, 0, 1, 0]]}
// difftest-run: {"args": [8, [-20060, -24288, 14782, -1664, -25665, -14520], [0, 21, 15, 31, 0, 2]], "expect": [[-1, 0, 0, 1, -1, -1]]}
// difftest-run: {"args": [7, [14342, 20445, -12978, -8276, -10057, 7370], [0, 6, 30, 31, 15, 0]], "expect": [[0, 0, 3, 1, -1, 0]]}
// difftest-run: {"args": [-1, [0, 0, 0, 32, 0, 0], [13, 21, 16, 23, 1, 31]], "expect": [[0, 2047, 0, 0, 0, 0]]}
// difftest-run: {"args": [16, [-2049, -1, -1, -1, -1, -1], [0, 16, 26, 16, 12, 21]], "expect": [[-1, 0, 63, -1, -1, 2047]]}
// difftest-run: {"args": [5, [-129, -6, -1, 16, 15, 16], [8, 19, 15, 27, 28, 5]], "expect": [[-1, 0, -1, 0, 0, 0]]}
// difftest-run: {"args": [-32403, [7515, 25880, -8793, -30720, 30280, -3243], [27, 24, 7, 0, 8, 21]], "expect": [[0, 255, -1, -1, 0, 2047]]}
// difftest-run: {"args": [7, [9, -19143, 16, 6, -13567, 255], [3, 30, 31, 15, 23, 15]], "expect": [[0, 0, 0, 0, 511, 0]]}
// difftest-run: {"args": [-9, [5, -8, 127, -1, 8, -9], [13, 3, 18, 4, 2, 3]], "expect": [[0, -1, 0, -1, 0, -1]]}
// difftest-run: {"args": [-15777, [0, -32768, 7, 9, -15, 14], [0, 31, 0, 16, 7, 0]], "expect": [[0, 1, 0, 0, -1, 0]]}
// difftest-run: {"args": [15, [3, -22882, 8, -11600, 256, 6], [26, 24, 27, 29, 31, 10]], "expect": [[0, 0, 0, 7, 0, 0]]}
// difftest-run: {"args": [-244, [472, -3595, -66, -1, 577, 28458], [0, 7, 20, 1, 17, 7]], "expect": [[0, -1, 4095, -1, 0, 0]]}
// difftest-run: {"args": [-6, [-11448, -23316, -7394, -13818, 23625, 19265], [1, 24, 4, 31, 9, 22]], "expect": [[-1, 255, -1, 1, 0, 0]]}
// difftest-run: {"args": [1024, [23, -1, 309, 3322, 1, 0], [5, 3, 31, 23, 31, 14]], "expect": [[0, 0, 0, 0, 0, 0]]}
// difftest-run: {"args": [12057, [15, 9, -3429, -32768, -129, -1], [15, 9, 27, 0, 31, 31]], "expect": [[0, 0, 31, -1, 1, 1]]}
func.func @main(%arg0: i16, %arg1: vector<6xi16>, %arg2: vector<6xi16>) -> vector<6xi16> {
  %0 = vector.insert %arg0, %arg1[1] : i16 into vector<6xi16>
  %1 = arith.constant dense<15> : vector<6xi16>
  %2 = arith.shrsi %0, %1 : vector<6xi16>
  %3 = arith.constant dense<[9, 6, 15, 12, 12, 14]> : vector<6xi16>
  %4 = arith.shrsi %2, %3 : vector<6xi16>
  %5 = arith.extsi %4 : vector<6xi16> to vector<6xi32>
  %6 = arith.extsi %arg2 : vector<6xi16> to vector<6xi32>
  %7 = arith.shrui %5, %6 : vector<6xi32>
  %8 = arith.trunci %7 : vector<6xi32> to vector<6xi16>
  return %8 : vector<6xi16>
}
