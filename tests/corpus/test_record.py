from dataclasses import replace

import pytest

from difftest.corpus.casefile import format_case, read_cases
from difftest.corpus.record import read_details, read_record
from difftest.errors import InputError
from tests.plugins.bench import filed


def with_note(note):
    return filed().replace("// difftest-cell", f"// difftest-{note}\n// difftest-cell")


def read(text):
    (file,) = read_cases(text)
    return read_record(file)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            with_note('kind: "wrong"'),
            "kind: expected crash or mismatch or ok or rejected or timeout or unsupported, "
            'not "wrong"',
        ),
        (with_note("blame: 3"), "blame: expected a string, not 3"),
        (with_note("timeout: 0"), "timeout: expected a number above 0, not 0"),
        (filed().replace(', "junk": 0', ""), 'cell: "junk" is missing'),
        (filed().replace(": 0}", ": -1}"), "cell.junk: expected a whole number from 0, not -1"),
        (filed().replace(": 0}", ": true}"), "cell.junk: expected a whole number from 0, not true"),
        (filed().replace('"outline"', '"cse", 7'), "cell.passes.1: expected a string, not 7"),
    ],
)
def test_a_bad_note_is_refused_with_its_line_key_and_value(text, cause):
    with pytest.raises(InputError) as raised:
        read(text)
    assert (raised.value.line, raised.value.cause) == (3, f"difftest-{cause}")


def test_unknown_notes_are_kept_and_unknown_keys_of_the_cell_are_tolerated():
    record = read(with_note('details: {"a": 1}').replace('"junk"', '"later": [], "junk"'))
    assert (record.details, record.cell) == ({"details": {"a": 1}}, read(filed()).cell)


def test_a_record_reads_back_and_leaves_out_what_it_does_not_know():
    (file,) = read_cases(filed())
    plain = read_record(file)
    assert list(plain.notes()) == ["status", "kind", "cell"]
    cell = replace(plain.cell, junk=2**70)
    full = replace(plain, cell=cell, timeout=2.5, caveat="Why.", details={"mine": None})
    assert read(format_case(file.case, full.notes())) == full


@pytest.mark.parametrize(
    ("note", "cause"),
    [
        ('found: "May"', 'found: expected a date such as "2026-01-31", not "May"'),
        ('versions: {"llvm": 22}', "versions.llvm: expected a string, not 22"),
        ('right: "interp"', 'right: expected a list, not "interp"'),
    ],
)
def test_a_bad_note_for_reports_is_refused_there_and_does_not_stop_a_replay(note, cause):
    (file,) = read_cases(with_note(note))
    assert read_record(file)
    with pytest.raises(InputError) as raised:
        read_details(file)
    assert (raised.value.line, raised.value.cause) == (3, f"difftest-{cause}")
