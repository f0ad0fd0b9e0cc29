import json
import sys

from difftest.campaign.known import Known
from difftest.corpus.store import load_entries


def write_case(folder, name, spec="llvm:O2", blame="llvm:gvn"):
    cell = {"label": "x", "backend": spec, "pipeline": "bytes", "passes": [], "junk": 0}
    path = folder / f"{name}.mlir"
    path.write_text(
        f'// difftest-status: open\n// difftest-kind: "mismatch"\n// difftest-blame: "{blame}"\n'
        f'// difftest-cell: {json.dumps(cell)}\n// difftest-run: {{"args": [1]}}\n'
        "func.func @main(%a: i8) -> i8 {\n  return %a : i8\n}\n"
    )
    return path


def key_of(path):
    ((file, record, _),) = load_entries([path])
    return record.fingerprint(file)


def calls_to_load(folder):
    calls = 0

    def count(*_):
        nonlocal calls
        calls += 1

    sys.setprofile(count)
    try:
        Known(folder)
    finally:
        sys.setprofile(None)
    return calls


def test_loading_a_corpus_is_linear(tmp_path):
    counts = []
    for first in (0, 100, 200):
        for number in range(first, first + 100):
            write_case(tmp_path, number, blame=f"llvm:pass-{number}")
        Known(tmp_path)  # Fills the caches.
        counts.append(calls_to_load(tmp_path))
    assert counts[2] - counts[1] <= 1.01 * (counts[1] - counts[0])


def test_a_torn_case_is_named_and_the_others_are_known(tmp_path):
    whole, torn = write_case(tmp_path, "b"), write_case(tmp_path, "a", blame="llvm:sroa")
    torn.write_text(torn.read_text()[:-12])
    known = Known(tmp_path)
    (problem,) = known.unreadable
    assert problem.startswith(f"{torn}:7:")
    assert known.sighting(key_of(whole)).path == whole


def test_one_drivers_fault_does_not_hide_anothers(tmp_path):
    (corpus := tmp_path / "corpus").mkdir()
    write_case(corpus, "a", "opencl:platform=pocl,device=one", "opencl:optimiser")
    same = write_case(tmp_path, "b", "opencl:platform=pocl,device=two", "opencl:optimiser")
    other = write_case(tmp_path, "c", "opencl:platform=intel,device=one", "opencl:optimiser")
    assert Known(corpus).sighting(key_of(same))
    assert Known(corpus).sighting(key_of(other)) is None
