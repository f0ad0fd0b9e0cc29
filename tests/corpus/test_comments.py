"""A comment that is meant for difftest is read or refused, and never passed over."""

import pytest

from difftest.corpus import store
from difftest.corpus.casefile import format_case, is_case_file, read_cases
from difftest.errors import InputError
from tests.plugins.bench import filed

COPY = "func.func @main(%a: i8) -> i8 { return %a : i8 }\n"
WRONG = '{"args": [1], "expect": [2]}'
SPELLINGS = ["// Difftest-", "// difftest_", "/// difftest-", "//DIFFTEST_", "//\u00a0difftest-"]


@pytest.mark.parametrize("key", [*(f"{start}run" for start in SPELLINGS), "// difftest-Run "])
def test_a_run_is_checked_however_its_key_is_spelt(key):
    with pytest.raises(InputError, match="the run expects 2, but the reference gives 1"):
        read_cases(f"{key}: {WRONG}\n{COPY}")


@pytest.mark.parametrize(
    "comment",
    [
        *(f"{key}: {WRONG}" for key in ("difftest-runs", "diftest-run", "difftest run", "RUN")),
        *(f"{key}: {WRONG}" for key in ("my run", "difftest - run", "- difftest-run")),
        *(f"{key}: {WRONG}" for key in ("difftest\u2013run", "\u200bdifftest-run")),
        f"difftest-runs: [{WRONG}]",
        'difftest-test: {"expect": [2], "args": [1]}',
        "difftest-expect: [2]",
        WRONG,
    ],
)
def test_a_run_under_any_other_key_is_refused(comment):
    with pytest.raises(InputError, match=r"^<text>:2:4: this would not be read as a run"):
        read_cases(f"\n// {comment}\n{COPY}")


@pytest.mark.parametrize("start", SPELLINGS)
def test_every_other_key_may_be_spelt_as_loosely(tmp_path, start):
    path = tmp_path / "case.mlir"
    path.write_text(filed())
    (exact,) = store.load_entries([path])
    path.write_text(filed().replace("// difftest-", start), encoding="utf-8")
    (loose,) = store.load_entries([path])
    assert (loose.record, loose.file.title, loose.is_open) == (exact.record, exact.file.title, True)
    assert is_case_file(path)
    store.mark_fixed(loose.file)
    assert store.load_entries([path])[0].record.status == "fixed"


def test_a_misspelt_cell_is_refused():
    with pytest.raises(InputError, match=r"3:20: difftest-cells .* did you mean difftest-cell\?"):
        read_cases(filed().replace("difftest-cell", "difftest-cells"))


@pytest.mark.parametrize(
    "comment",
    [
        "Difftest-based tests miss this.",
        "difftest_backends: llvm gets it wrong",
        f"A run is written {WRONG}",
        f"// difftest-run: {WRONG}",
    ],
)
def test_prose_and_a_run_that_is_commented_out_stay_plain_comments(comment):
    (file,) = read_cases(f"// {comment}\n{COPY}")
    assert (file.notes, file.case.sets > 1) == ({}, True)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ('{"args": [1], "expect": [2], "expect": [1]}', "1:18: the key 'expect' is given twice"),
        ("{\u201cargs\u201d: [1]}", r"1:19: .* \(found left double quotation mark\)"),
    ],
)
def test_a_mistyped_run_is_refused_with_its_cause(value, cause):
    with pytest.raises(InputError, match=cause):
        read_cases(f"// difftest-run: {value}\n{COPY}")


def test_a_title_that_looks_like_a_run_is_written_so_that_it_reads_back():
    (file,) = read_cases(COPY)
    (saved,) = read_cases(format_case(file.case, {}, f"my run: {WRONG}"))
    assert saved.title == f"(my run: {WRONG})"


def test_a_title_keeps_the_joiners_in_its_words_and_loses_control_characters():
    (file,) = read_cases(COPY)
    (saved,) = read_cases(format_case(file.case, {}, "\u0645\u06cc\u200c\u0634\u0648\u062f\x1bx"))
    assert saved.title == "\u0645\u06cc\u200c\u0634\u0648\u062f x"
