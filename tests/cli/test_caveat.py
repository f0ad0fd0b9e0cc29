"""Wherever a finding is shown, it says if its program is outside the TOSA specification."""

from html import unescape
from pathlib import Path

from difftest.corpus.store import load_entries

OUTSIDE = "The program is outside the TOSA specification: "
CELL = "-j 1 -b interp -p static-tosa,outline"

DYNAMIC_XOR = """!t = tensor<?xi32>
// difftest-run: {"args": [[1, 3], [1, 2]]}
func.func @main(%a: !t, %b: !t) -> !t {
  %r = tosa.bitwise_xor %a, %b : (!t, !t) -> !t
  return %r : !t
}
"""


def test_a_campaign_says_so_in_the_case_its_summary_its_json_and_its_reports(bench):
    options = "--seed 1 --programs 6 --ops tosa.add --shapes dynamic --max-ops 2"
    outcome = bench.json(f"fuzz {CELL} {options}")
    (entry,) = load_entries([Path("corpora")])
    caveat = entry.record.caveat
    assert caveat.startswith(f"{OUTSIDE}tosa.add has a dynamic size")
    assert caveat in outcome.out
    assert [finding["caveat"] for finding in outcome.json["findings"]] == [caveat]
    for name in ("page.html", "summary.md"):
        bench(f"report --out {name}", bench.state / "results.json")
        assert caveat in unescape(Path(name).read_text())


def test_run_replay_and_reduce_say_so_only_of_a_case_that_fails(bench):
    case = bench.write("case.mlir", DYNAMIC_XOR)
    for command in ("run", "replay", "reduce -o small.mlir"):
        assert OUTSIDE in bench(f"{command} {case} {CELL}").out
    assert OUTSIDE not in bench(f"run {case} -j 1 -b interp -p bytes").out


def test_a_reproducers_report_says_so(bench):
    case = bench.write("case.mlir", DYNAMIC_XOR)
    assert bench(f"export {case} --out out -j 1 -b bad-llvm:O0,cpu=x86-64 -p bytes").status == 0
    assert OUTSIDE in Path("out/REPORT.md").read_text()
