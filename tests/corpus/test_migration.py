"""The corpus of difftest 0.1 holds its evidence as sentences, and must group as it did."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from difftest.campaign.check import Planner, run_on
from difftest.campaign.known import Known
from difftest.campaign.plan import Rig
from difftest.campaign.work import Confirmed
from difftest.corpus.casefile import read_cases
from difftest.corpus.record import Record, read_record
from difftest.corpus.store import case_text, load_entries
from difftest.engine.backend import Clues
from difftest.triage.finding import reduce_and_blame

RELEASED = Path(__file__).parent / "release-0.1" / "regressions"
SHIPPED = Path(__file__).parents[2] / "corpora" / "regressions"


@pytest.fixture(scope="module")
def released():
    return load_entries([RELEASED])


def entry(name):
    return load_entries(RELEASED.glob(f"{name}*"))[0]


@pytest.mark.parametrize("folder", [RELEASED, SHIPPED], ids=["released", "shipped"])
def test_each_file_is_a_group_of_its_own(folder):
    known = Known(folder)
    assert known.unreadable == []
    for file, record, _ in load_entries([folder]):
        if record.status == "open":
            assert known.sighting(record.fingerprint(file)).path == file.path


def test_no_released_sentence_is_left_in_a_fingerprint(released):
    assert sum(bool(record.root or record.cause) for _, record, _ in released) > 40
    for file, record, _ in released:
        guilty = record.facts(file).blame
        assert (guilty.root, guilty.cause) == ("", ""), file.name


@pytest.mark.parametrize(
    ("name", "clues"),
    [
        ("iree-vulkan-conversion", Clues(unimplemented=True)),
        ("llvm-aarch64-store", Clues(caller="performSTORECombine", lanes=3, lane_bits=8)),
        ("llvm-avx2-mask", Clues(lanes=24, lane_bits=1)),
        ("llvm-constant-folder", Clues(folder="llvm:constant-folder", folded=("vector.bitcast",))),
        ("llvm-riscv", Clues(opcodes=("minmax",), lane_bits=1)),
        ("mlir-index-cast-round", Clues(rewrite="IndexCastOfIndexCast", on_source=True)),
    ],
)
def test_a_sentence_becomes_clues(name, clues):
    file, record, _ = entry(name)
    assert record.facts(file).blame.clues == clues


@pytest.mark.parametrize("note", ["root", "cause"])
def test_another_backends_sentence_stays_as_a_label(note):
    file, record, _ = entry("pocl-abs")
    one, other = (replace(record, **{note: words}) for words in ("my fault", "my other fault"))
    assert one.fingerprint(file).details == ("my fault",)
    assert one.fingerprint(file) != other.fingerprint(file)


def test_evidence_that_is_written_as_data_reads_back(released):
    for file, record, _ in released:
        symptom, guilty, _ = record.facts(file)
        typed = replace(record, cause="", root="", symptom=symptom, clues=guilty.clues)
        (again,) = read_cases(case_text(file.case, typed).text)
        assert read_record(again).fingerprint(again) == record.fingerprint(file)


def needing(tool, *names):
    return [pytest.param(name, marks=pytest.mark.needs(tool)) for name in names]


@pytest.mark.parametrize(
    "name",
    [
        *needing("avx2", "llvm-avx2-mask", "llvm-constant-folder", "llvm-x86-mask"),
        *needing("avx2", "llvm-vector-combine-shrinks", "llvm-amdgpu-promotes"),
        *needing("mlir", "mlir-fold-makes", "mlir-narrowing-shift", "mlir-extract-of-0d"),
    ],
)
def test_a_released_fault_that_is_met_again_is_not_filed_again(tmp_path, name):
    old = entry(name)
    shutil.copy(old.file.path, tmp_path)
    with Rig().session() as session:
        (result,) = run_on(session, [Planner(Rig()).recorded(old)])
        failure, guilty, key, *_ = reduce_and_blame(session, result.failure, 0)
    record, known = Record.of(failure, guilty), Known(tmp_path)
    known.file(Confirmed(key, case_text(failure.case, record), record, guilty, 1, 1))
    assert list(tmp_path.iterdir()) == [known.sighting(key).path]
