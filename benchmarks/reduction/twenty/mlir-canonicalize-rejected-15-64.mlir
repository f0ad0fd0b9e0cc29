// mlir:canonicalize: refusal for splat, divsi, muli, subi, minui, ori on i4
// difftest-format: 1
// difftest-status: open
// difftest-kind: "rejected"
// difftest-cell: {"label": "mlir:canonicalize", "backend": "mlir:canonicalize", "pipeline": "source", "passes": [], "junk": 64424509504}
// difftest-message: "elements literal type must have static shape"
// difftest-symptom: {"kind": "rejected", "diagnostic": {"form": "error", "text": "elements literal type must have static shape"}}
// difftest-pending: "it is not reduced yet"
// difftest-origin: {"seed": 15, "index": 64, "difftest": "0.1", "options": ["-b", "mlir:canonicalize", "--ops=straight-line"]}
// difftest-run: {"args": [[0, 0]], "expect": [[0, 0]]}
// difftest-run: {"args": [[1, 0]], "expect": [[1, 0]]}
// difftest-run: {"args": [[2, 0]], "expect": [[2, 0]]}
// difftest-run: {"args": [[3, 0]], "expect": [[3, 0]]}
// difftest-run: {"args": [[4, 0]], "expect": [[4, 0]]}
// difftest-run: {"args": [[5, 0]], "expect": [[5, 0]]}
// difftest-run: {"args": [[6, 0]], "expect": [[-6, 0]]}
// difftest-run: {"args": [[7, 0]], "expect": [[-5, 0]]}
// difftest-run: {"args": [[-8, 0]], "expect": [[-2, 0]]}
// difftest-run: {"args": [[-7, 0]], "expect": [[-1, 0]]}
// difftest-run: {"args": [[-6, 0]], "expect": [[6, 0]]}
// difftest-run: {"args": [[-5, 0]], "expect": [[-5, 0]]}
// difftest-run: {"args": [[-4, 0]], "expect": [[-4, 0]]}
// difftest-run: {"args": [[-3, 0]], "expect": [[-3, 0]]}
// difftest-run: {"args": [[-2, 0]], "expect": [[-2, 0]]}
// difftest-run: {"args": [[-1, 0]], "expect": [[-1, 0]]}
// difftest-run: {"args": [[0, 1]], "expect": [[0, 1]]}
// difftest-run: {"args": [[1, 1]], "expect": [[1, 1]]}
// difftest-run: {"args": [[2, 1]], "expect": [[2, 1]]}
// difftest-run: {"args": [[3, 1]], "expect": [[3, 1]]}
// difftest-run: {"args": [[4, 1]], "expect": [[4, 1]]}
// difftest-run: {"args": [[5, 1]], "expect": [[5, 1]]}
// difftest-run: {"args": [[6, 1]], "expect": [[-6, 1]]}
// difftest-run: {"args": [[7, 1]], "expect": [[-5, 1]]}
// difftest-run: {"args": [[-8, 1]], "expect": [[-2, 1]]}
// difftest-run: {"args": [[-7, 1]], "expect": [[-1, 1]]}
// difftest-run: {"args": [[-6, 1]], "expect": [[6, 1]]}
// difftest-run: {"args": [[-5, 1]], "expect": [[-5, 1]]}
// difftest-run: {"args": [[-4, 1]], "expect": [[-4, 1]]}
// difftest-run: {"args": [[-3, 1]], "expect": [[-3, 1]]}
// difftest-run: {"args": [[-2, 1]], "expect": [[-2, 1]]}
// difftest-run: {"args": [[-1, 1]], "expect": [[-1, 1]]}
// difftest-run: {"args": [[0, 2]], "expect": [[0, 2]]}
// difftest-run: {"args": [[1, 2]], "expect": [[1, 2]]}
// difftest-run: {"args": [[2, 2]], "expect": [[2, 2]]}
// difftest-run: {"args": [[3, 2]], "expect": [[3, 2]]}
// difftest-run: {"args": [[4, 2]], "expect": [[4, 2]]}
// difftest-run: {"args": [[5, 2]], "expect": [[5, 2]]}
// difftest-run: {"args": [[6, 2]], "expect": [[-6, 2]]}
// difftest-run: {"args": [[7, 2]], "expect": [[-5, 2]]}
// difftest-run: {"args": [[-8, 2]], "expect": [[-2, 2]]}
// difftest-run: {"args": [[-7, 2]], "expect": [[-1, 2]]}
// difftest-run: {"args": [[-6, 2]], "expect": [[6, 2]]}
// difftest-run: {"args": [[-5, 2]], "expect": [[-5, 2]]}
// difftest-run: {"args": [[-4, 2]], "expect": [[-4, 2]]}
// difftest-run: {"args": [[-3, 2]], "expect": [[-3, 2]]}
// difftest-run: {"args": [[-2, 2]], "expect": [[-2, 2]]}
// difftest-run: {"args": [[-1, 2]], "expect": [[-1, 2]]}
// difftest-run: {"args": [[0, 3]], "expect": [[0, 3]]}
// difftest-run: {"args": [[1, 3]], "expect": [[1, 3]]}
// difftest-run: {"args": [[2, 3]], "expect": [[2, 3]]}
// difftest-run: {"args": [[3, 3]], "expect": [[3, 3]]}
// difftest-run: {"args": [[4, 3]], "expect": [[4, 3]]}
// difftest-run: {"args": [[5, 3]], "expect": [[5, 3]]}
// difftest-run: {"args": [[6, 3]], "expect": [[-6, 3]]}
// difftest-run: {"args": [[7, 3]], "expect": [[-5, 3]]}
// difftest-run: {"args": [[-8, 3]], "expect": [[-2, 3]]}
// difftest-run: {"args": [[-7, 3]], "expect": [[-1, 3]]}
// difftest-run: {"args": [[-6, 3]], "expect": [[6, 3]]}
// difftest-run: {"args": [[-5, 3]], "expect": [[-5, 3]]}
// difftest-run: {"args": [[-4, 3]], "expect": [[-4, 3]]}
// difftest-run: {"args": [[-3, 3]], "expect": [[-3, 3]]}
// difftest-run: {"args": [[-2, 3]], "expect": [[-2, 3]]}
// difftest-run: {"args": [[-1, 3]], "expect": [[-1, 3]]}
// difftest-run: {"args": [[0, 4]], "expect": [[0, 4]]}
// difftest-run: {"args": [[1, 4]], "expect": [[1, 4]]}
// difftest-run: {"args": [[2, 4]], "expect": [[2, 4]]}
// difftest-run: {"args": [[3, 4]], "expect": [[3, 4]]}
// difftest-run: {"args": [[4, 4]], "expect": [[4, 4]]}
// difftest-run: {"args": [[5, 4]], "expect": [[5, 4]]}
// difftest-run: {"args": [[6, 4]], "expect": [[-6, 4]]}
// difftest-run: {"args": [[7, 4]], "expect": [[-5, 4]]}
// difftest-run: {"args": [[-8, 4]], "expect": [[-2, 4]]}
// difftest-run: {"args": [[-7, 4]], "expect": [[-1, 4]]}
// difftest-run: {"args": [[-6, 4]], "expect": [[6, 4]]}
// difftest-run: {"args": [[-5, 4]], "expect": [[-5, 4]]}
// difftest-run: {"args": [[-4, 4]], "expect": [[-4, 4]]}
// difftest-run: {"args": [[-3, 4]], "expect": [[-3, 4]]}
// difftest-run: {"args": [[-2, 4]], "expect": [[-2, 4]]}
// difftest-run: {"args": [[-1, 4]], "expect": [[-1, 4]]}
// difftest-run: {"args": [[0, 5]], "expect": [[0, 5]]}
// difftest-run: {"args": [[1, 5]], "expect": [[1, 5]]}
// difftest-run: {"args": [[2, 5]], "expect": [[2, 5]]}
// difftest-run: {"args": [[3, 5]], "expect": [[3, 5]]}
// difftest-run: {"args": [[4, 5]], "expect": [[4, 5]]}
// difftest-run: {"args": [[5, 5]], "expect": [[5, 5]]}
// difftest-run: {"args": [[6, 5]], "expect": [[-6, 5]]}
// difftest-run: {"args": [[7, 5]], "expect": [[-5, 5]]}
// difftest-run: {"args": [[-8, 5]], "expect": [[-2, 5]]}
// difftest-run: {"args": [[-7, 5]], "expect": [[-1, 5]]}
// difftest-run: {"args": [[-6, 5]], "expect": [[6, 5]]}
// difftest-run: {"args": [[-5, 5]], "expect": [[-5, 5]]}
// difftest-run: {"args": [[-4, 5]], "expect": [[-4, 5]]}
// difftest-run: {"args": [[-3, 5]], "expect": [[-3, 5]]}
// difftest-run: {"args": [[-2, 5]], "expect": [[-2, 5]]}
// difftest-run: {"args": [[-1, 5]], "expect": [[-1, 5]]}
// difftest-run: {"args": [[0, 6]], "expect": [[0, -6]]}
// difftest-run: {"args": [[1, 6]], "expect": [[1, -6]]}
// difftest-run: {"args": [[2, 6]], "expect": [[2, -6]]}
// difftest-run: {"args": [[3, 6]], "expect": [[3, -6]]}
// difftest-run: {"args": [[4, 6]], "expect": [[4, -6]]}
// difftest-run: {"args": [[5, 6]], "expect": [[5, -6]]}
// difftest-run: {"args": [[6, 6]], "expect": [[-6, -6]]}
// difftest-run: {"args": [[7, 6]], "expect": [[-5, -6]]}
// difftest-run: {"args": [[-8, 6]], "expect": [[-2, -6]]}
// difftest-run: {"args": [[-7, 6]], "expect": [[-1, -6]]}
// difftest-run: {"args": [[-6, 6]], "expect": [[6, -6]]}
// difftest-run: {"args": [[-5, 6]], "expect": [[-5, -6]]}
// difftest-run: {"args": [[-4, 6]], "expect": [[-4, -6]]}
// difftest-run: {"args": [[-3, 6]], "expect": [[-3, -6]]}
// difftest-run: {"args": [[-2, 6]], "expect": [[-2, -6]]}
// difftest-run: {"args": [[-1, 6]], "expect": [[-1, -6]]}
// difftest-run: {"args": [[0, 7]], "expect": [[0, -5]]}
// difftest-run: {"args": [[1, 7]], "expect": [[1, -5]]}
// difftest-run: {"args": [[2, 7]], "expect": [[2, -5]]}
// difftest-run: {"args": [[3, 7]], "expect": [[3, -5]]}
// difftest-run: {"args": [[4, 7]], "expect": [[4, -5]]}
// difftest-run: {"args": [[5, 7]], "expect": [[5, -5]]}
// difftest-run: {"args": [[6, 7]], "expect": [[-6, -5]]}
// difftest-run: {"args": [[7, 7]], "expect": [[-5, -5]]}
// difftest-run: {"args": [[-8, 7]], "expect": [[-2, -5]]}
// difftest-run: {"args": [[-7, 7]], "expect": [[-1, -5]]}
// difftest-run: {"args": [[-6, 7]], "expect": [[6, -5]]}
// difftest-run: {"args": [[-5, 7]], "expect": [[-5, -5]]}
// difftest-run: {"args": [[-4, 7]], "expect": [[-4, -5]]}
// difftest-run: {"args": [[-3, 7]], "expect": [[-3, -5]]}
// difftest-run: {"args": [[-2, 7]], "expect": [[-2, -5]]}
// difftest-run: {"args": [[-1, 7]], "expect": [[-1, -5]]}
// difftest-run: {"args": [[0, -8]], "expect": [[0, -2]]}
// difftest-run: {"args": [[1, -8]], "expect": [[1, -2]]}
// difftest-run: {"args": [[2, -8]], "expect": [[2, -2]]}
// difftest-run: {"args": [[3, -8]], "expect": [[3, -2]]}
// difftest-run: {"args": [[4, -8]], "expect": [[4, -2]]}
// difftest-run: {"args": [[5, -8]], "expect": [[5, -2]]}
// difftest-run: {"args": [[6, -8]], "expect": [[-6, -2]]}
// difftest-run: {"args": [[7, -8]], "expect": [[-5, -2]]}
// difftest-run: {"args": [[-8, -8]], "expect": [[-2, -2]]}
// difftest-run: {"args": [[-7, -8]], "expect": [[-1, -2]]}
// difftest-run: {"args": [[-6, -8]], "expect": [[6, -2]]}
// difftest-run: {"args": [[-5, -8]], "expect": [[-5, -2]]}
// difftest-run: {"args": [[-4, -8]], "expect": [[-4, -2]]}
// difftest-run: {"args": [[-3, -8]], "expect": [[-3, -2]]}
// difftest-run: {"args": [[-2, -8]], "expect": [[-2, -2]]}
// difftest-run: {"args": [[-1, -8]], "expect": [[-1, -2]]}
// difftest-run: {"args": [[0, -7]], "expect": [[0, -1]]}
// difftest-run: {"args": [[1, -7]], "expect": [[1, -1]]}
// difftest-run: {"args": [[2, -7]], "expect": [[2, -1]]}
// difftest-run: {"args": [[3, -7]], "expect": [[3, -1]]}
// difftest-run: {"args": [[4, -7]], "expect": [[4, -1]]}
// difftest-run: {"args": [[5, -7]], "expect": [[5, -1]]}
// difftest-run: {"args": [[6, -7]], "expect": [[-6, -1]]}
// difftest-run: {"args": [[7, -7]], "expect": [[-5, -1]]}
// difftest-run: {"args": [[-8, -7]], "expect": [[-2, -1]]}
// difftest-run: {"args": [[-7, -7]], "expect": [[-1, -1]]}
// difftest-run: {"args": [[-6, -7]], "expect": [[6, -1]]}
// difftest-run: {"args": [[-5, -7]], "expect": [[-5, -1]]}
// difftest-run: {"args": [[-4, -7]], "expect": [[-4, -1]]}
// difftest-run: {"args": [[-3, -7]], "expect": [[-3, -1]]}
// difftest-run: {"args": [[-2, -7]], "expect": [[-2, -1]]}
// difftest-run: {"args": [[-1, -7]], "expect": [[-1, -1]]}
// difftest-run: {"args": [[0, -6]], "expect": [[0, 6]]}
// difftest-run: {"args": [[1, -6]], "expect": [[1, 6]]}
// difftest-run: {"args": [[2, -6]], "expect": [[2, 6]]}
// difftest-run: {"args": [[3, -6]], "expect": [[3, 6]]}
// difftest-run: {"args": [[4, -6]], "expect": [[4, 6]]}
// difftest-run: {"args": [[5, -6]], "expect": [[5, 6]]}
// difftest-run: {"args": [[6, -6]], "expect": [[-6, 6]]}
// difftest-run: {"args": [[7, -6]], "expect": [[-5, 6]]}
// difftest-run: {"args": [[-8, -6]], "expect": [[-2, 6]]}
// difftest-run: {"args": [[-7, -6]], "expect": [[-1, 6]]}
// difftest-run: {"args": [[-6, -6]], "expect": [[6, 6]]}
// difftest-run: {"args": [[-5, -6]], "expect": [[-5, 6]]}
// difftest-run: {"args": [[-4, -6]], "expect": [[-4, 6]]}
// difftest-run: {"args": [[-3, -6]], "expect": [[-3, 6]]}
// difftest-run: {"args": [[-2, -6]], "expect": [[-2, 6]]}
// difftest-run: {"args": [[-1, -6]], "expect": [[-1, 6]]}
// difftest-run: {"args": [[0, -5]], "expect": [[0, -5]]}
// difftest-run: {"args": [[1, -5]], "expect": [[1, -5]]}
// difftest-run: {"args": [[2, -5]], "expect": [[2, -5]]}
// difftest-run: {"args": [[3, -5]], "expect": [[3, -5]]}
// difftest-run: {"args": [[4, -5]], "expect": [[4, -5]]}
// difftest-run: {"args": [[5, -5]], "expect": [[5, -5]]}
// difftest-run: {"args": [[6, -5]], "expect": [[-6, -5]]}
// difftest-run: {"args": [[7, -5]], "expect": [[-5, -5]]}
// difftest-run: {"args": [[-8, -5]], "expect": [[-2, -5]]}
// difftest-run: {"args": [[-7, -5]], "expect": [[-1, -5]]}
// difftest-run: {"args": [[-6, -5]], "expect": [[6, -5]]}
// difftest-run: {"args": [[-5, -5]], "expect": [[-5, -5]]}
// difftest-run: {"args": [[-4, -5]], "expect": [[-4, -5]]}
// difftest-run: {"args": [[-3, -5]], "expect": [[-3, -5]]}
// difftest-run: {"args": [[-2, -5]], "expect": [[-2, -5]]}
// difftest-run: {"args": [[-1, -5]], "expect": [[-1, -5]]}
// difftest-run: {"args": [[0, -4]], "expect": [[0, -4]]}
// difftest-run: {"args": [[1, -4]], "expect": [[1, -4]]}
// difftest-run: {"args": [[2, -4]], "expect": [[2, -4]]}
// difftest-run: {"args": [[3, -4]], "expect": [[3, -4]]}
// difftest-run: {"args": [[4, -4]], "expect": [[4, -4]]}
// difftest-run: {"args": [[5, -4]], "expect": [[5, -4]]}
// difftest-run: {"args": [[6, -4]], "expect": [[-6, -4]]}
// difftest-run: {"args": [[7, -4]], "expect": [[-5, -4]]}
// difftest-run: {"args": [[-8, -4]], "expect": [[-2, -4]]}
// difftest-run: {"args": [[-7, -4]], "expect": [[-1, -4]]}
// difftest-run: {"args": [[-6, -4]], "expect": [[6, -4]]}
// difftest-run: {"args": [[-5, -4]], "expect": [[-5, -4]]}
// difftest-run: {"args": [[-4, -4]], "expect": [[-4, -4]]}
// difftest-run: {"args": [[-3, -4]], "expect": [[-3, -4]]}
// difftest-run: {"args": [[-2, -4]], "expect": [[-2, -4]]}
// difftest-run: {"args": [[-1, -4]], "expect": [[-1, -4]]}
// difftest-run: {"args": [[0, -3]], "expect": [[0, -3]]}
// difftest-run: {"args": [[1, -3]], "expect": [[1, -3]]}
// difftest-run: {"args": [[2, -3]], "expect": [[2, -3]]}
// difftest-run: {"args": [[3, -3]], "expect": [[3, -3]]}
// difftest-run: {"args": [[4, -3]], "expect": [[4, -3]]}
// difftest-run: {"args": [[5, -3]], "expect": [[5, -3]]}
// difftest-run: {"args": [[6, -3]], "expect": [[-6, -3]]}
// difftest-run: {"args": [[7, -3]], "expect": [[-5, -3]]}
// difftest-run: {"args": [[-8, -3]], "expect": [[-2, -3]]}
// difftest-run: {"args": [[-7, -3]], "expect": [[-1, -3]]}
// difftest-run: {"args": [[-6, -3]], "expect": [[6, -3]]}
// difftest-run: {"args": [[-5, -3]], "expect": [[-5, -3]]}
// difftest-run: {"args": [[-4, -3]], "expect": [[-4, -3]]}
// difftest-run: {"args": [[-3, -3]], "expect": [[-3, -3]]}
// difftest-run: {"args": [[-2, -3]], "expect": [[-2, -3]]}
// difftest-run: {"args": [[-1, -3]], "expect": [[-1, -3]]}
// difftest-run: {"args": [[0, -2]], "expect": [[0, -2]]}
// difftest-run: {"args": [[1, -2]], "expect": [[1, -2]]}
// difftest-run: {"args": [[2, -2]], "expect": [[2, -2]]}
// difftest-run: {"args": [[3, -2]], "expect": [[3, -2]]}
// difftest-run: {"args": [[4, -2]], "expect": [[4, -2]]}
// difftest-run: {"args": [[5, -2]], "expect": [[5, -2]]}
// difftest-run: {"args": [[6, -2]], "expect": [[-6, -2]]}
// difftest-run: {"args": [[7, -2]], "expect": [[-5, -2]]}
// difftest-run: {"args": [[-8, -2]], "expect": [[-2, -2]]}
// difftest-run: {"args": [[-7, -2]], "expect": [[-1, -2]]}
// difftest-run: {"args": [[-6, -2]], "expect": [[6, -2]]}
// difftest-run: {"args": [[-5, -2]], "expect": [[-5, -2]]}
// difftest-run: {"args": [[-4, -2]], "expect": [[-4, -2]]}
// difftest-run: {"args": [[-3, -2]], "expect": [[-3, -2]]}
// difftest-run: {"args": [[-2, -2]], "expect": [[-2, -2]]}
// difftest-run: {"args": [[-1, -2]], "expect": [[-1, -2]]}
// difftest-run: {"args": [[0, -1]], "expect": [[0, -1]]}
// difftest-run: {"args": [[1, -1]], "expect": [[1, -1]]}
// difftest-run: {"args": [[2, -1]], "expect": [[2, -1]]}
// difftest-run: {"args": [[3, -1]], "expect": [[3, -1]]}
// difftest-run: {"args": [[4, -1]], "expect": [[4, -1]]}
// difftest-run: {"args": [[5, -1]], "expect": [[5, -1]]}
// difftest-run: {"args": [[6, -1]], "expect": [[-6, -1]]}
// difftest-run: {"args": [[7, -1]], "expect": [[-5, -1]]}
// difftest-run: {"args": [[-8, -1]], "expect": [[-2, -1]]}
// difftest-run: {"args": [[-7, -1]], "expect": [[-1, -1]]}
// difftest-run: {"args": [[-6, -1]], "expect": [[6, -1]]}
// difftest-run: {"args": [[-5, -1]], "expect": [[-5, -1]]}
// difftest-run: {"args": [[-4, -1]], "expect": [[-4, -1]]}
// difftest-run: {"args": [[-3, -1]], "expect": [[-3, -1]]}
// difftest-run: {"args": [[-2, -1]], "expect": [[-2, -1]]}
// difftest-run: {"args": [[-1, -1]], "expect": [[-1, -1]]}
// difftest-run: {"args": [[3, 1, -6, -1, 1, -6]], "expect": [[3, 1, 6, -1, 1, 6]]}
// difftest-run: {"args": [[-5, 6, 5, 5, -1, -8]], "expect": [[-5, -6, 5, 5, -1, -2]]}
// difftest-run: {"args": [[-2, 0, -6, -1, 0, 0]], "expect": [[-2, 0, 6, -1, 0, 0]]}
// difftest-run: {"args": [[3, 1, 2, 4, -6, 3]], "expect": [[3, 1, 2, 4, 6, 3]]}
// difftest-run: {"args": [[-6, -8, -6, 4, 1, -8]], "expect": [[6, -2, 6, 4, 1, -2]]}
// difftest-run: {"args": [[0, -1, -1, 0, -4, -1, -5, 1, -1]], "expect": [[0, -1, -1, 0, -4, -1, -5, 1, -1]]}
// difftest-run: {"args": [[6, 4, -1, -2, 0, 0, -4, 1, -1]], "expect": [[-6, 4, -1, -2, 0, 0, -4, 1, -1]]}
// difftest-run: {"args": [[5, -2, 0, -1, 1, -5, 5, -3, -1]], "expect": [[5, -2, 0, -1, 1, -5, 5, -3, -1]]}
// difftest-run: {"args": [[-2, 1, -5, -5, 1, 3, 0, -2, -6]], "expect": [[-2, 1, -5, -5, 1, 3, 0, -2, 6]]}
// difftest-run: {"args": [[0, -7, -8, -7, 1, -6, -8, 2, 2]], "expect": [[0, -1, -2, -1, 1, 6, -2, 2, 2]]}
// difftest-run: {"args": [[-1, 0, -1, -3, 5, -1, 0, -2, -2]], "expect": [[-1, 0, -1, -3, 5, -1, 0, -2, -2]]}
// difftest-run: {"args": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]], "expect": [[-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1]]}
// difftest-run: {"args": [[7, -8, 0, 6, 7, 0, -6, -7, 2, 2, 6, 3, -7, 4, -6, -7, -1, -7, -1, 2, 7, 2, 7, -1, 7, 1, -2, 0, -1, -8, 0]], "expect": [[-5, -2, 0, -6, -5, 0, 6, -1, 2, 2, -6, 3, -1, 4, 6, -1, -1, -1, -1, 2, -5, 2, -5, -1, -5, 1, -2, 0, -1, -2, 0]]}
// difftest-run: {"args": [[3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3]], "expect": [[3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3, 3]]}
// difftest-run: {"args": [[-3, 5, 0, -1, 5, -7, 6, 7, 0, 2, -5, 3, 1, -8, -8, 0, 3, 5, 4, 7, 2, 0, -1, 0, -4, -6, -2, 1, 0, 0, -1]], "expect": [[-3, 5, 0, -1, 5, -1, -6, -5, 0, 2, -5, 3, 1, -2, -2, 0, 3, 5, 4, -5, 2, 0, -1, 0, -4, 6, -2, 1, 0, 0, -1]]}
// difftest-run: {"args": [[2, 4, 5, -5, -8, 7, -1, 6, 4, -5, 1, -7, -7, 7, -8, -7, -7, 4, -4, -1, 4, 2, -5, -7, 6, 4, 5, -7, 0, 4, -3]], "expect": [[2, 4, 5, -5, -2, -5, -1, -6, 4, -5, 1, -1, -1, -5, -2, -1, -1, 4, -4, -1, 4, 2, -5, -1, -6, 4, 5, -1, 0, 4, -3]]}
// difftest-run: {"args": [[6, 0, 0, 4, -7, -1, 3, 4, 0, -1, -1, 1, 7, 7, 1, 7, -6, 0, 0, 4, 1, 0, -1, 0, 4, -1, -6, -6, 7, 5, -5]], "expect": [[-6, 0, 0, 4, -1, -1, 3, 4, 0, -1, -1, 1, -5, -5, 1, -5, 6, 0, 0, 4, 1, 0, -1, 0, 4, -1, 6, 6, -5, 5, -5]]}
// difftest-run: {"args": [[7, -8, 1, -6, 2, -5, -7, 6, 1, -7, 4, 3, -6, -4, 6, -4, 7, -6, -2, 2, -3, -6, 7, -8, -8, 0, -4, 7, -5, -8, 6]], "expect": [[-5, -2, 1, 6, 2, -5, -1, -6, 1, -1, 4, 3, 6, -4, -6, -4, -5, 6, -2, 2, -3, 6, -5, -2, -2, 0, -4, -5, -5, -2, -6]]}
// difftest-run: {"args": [[5, -6, -8, 2, -8, -6, -4, -8, -1, 6, 6, 2, 7, 6, 1, 6, -2, -2, 7, -8, 6, -1, -3, -4, 4, -8, -8, 1, -5, -1, 0]], "expect": [[5, 6, -2, 2, -2, 6, -4, -2, -1, -6, -6, 2, -5, -6, 1, -6, -2, -2, -5, -2, -6, -1, -3, -4, 4, -2, -2, 1, -5, -1, 0]]}
// difftest-run: {"args": [[-5, -1, -2, -2, 0, -6, 4, 0, 0, 0, 3, -7, 5, -2, -1, -8, -8, 3, -6, 3, 0, -6, -1, 1, -1, 6, 7, 0, 4, -7, -5]], "expect": [[-5, -1, -2, -2, 0, 6, 4, 0, 0, 0, 3, -1, 5, -2, -1, -2, -2, 3, 6, 3, 0, 6, -1, 1, -1, -6, -5, 0, 4, -1, -5]]}
// difftest-run: {"args": [[-1, -6, 5, -2, 7, 0, -7, 0, 0, -8, 0, 0, 4, 7, -1, 6, 5, 5, -6, 1, -1, -7, 3, -8, 0, 1, 1, 1, 0, 0, -7]], "expect": [[-1, 6, 5, -2, -5, 0, -1, 0, 0, -2, 0, 0, 4, -5, -1, -6, 5, 5, 6, 1, -1, -1, 3, -2, 0, 1, 1, 1, 0, 0, -1]]}
func.func @main(%arg0: tensor<?xi4>) -> tensor<?xi4> {
  %0 = arith.constant -6 : i4
  %1 = arith.constant 0 : index
  %2 = tensor.dim %arg0, %1 : tensor<?xi4>
  %3 = tensor.splat %0[%2] : tensor<?xi4>
  %4 = arith.divsi %arg0, %3 : tensor<?xi4>
  %5 = arith.muli %4, %3 : tensor<?xi4>
  %6 = arith.subi %arg0, %5 : tensor<?xi4>
  %7 = arith.subi %6, %arg0 : tensor<?xi4>
  %8 = arith.minui %6, %arg0 : tensor<?xi4>
  %9 = arith.ori %8, %7 : tensor<?xi4>
  return %9 : tensor<?xi4>
}
