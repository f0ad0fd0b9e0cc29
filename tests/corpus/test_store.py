import errno
import os
import re
from pathlib import Path

import pytest

from difftest.corpus import store
from difftest.errors import HostError, InputError
from difftest.files import write_atomically
from tests.plugins.bench import XOR_CASE, filed


def test_a_name_ends_in_a_hash_of_everything_but_the_status():
    name = store.CaseText("stem", filed()).name
    assert re.fullmatch(r"stem-[0-9a-f]{8}\.mlir", name)
    assert store.CaseText("stem", filed("fixed")).name == name
    assert store.CaseText("stem", filed(backend="interp")).name != name


def test_a_filed_case_reads_back_and_its_name_is_safe_whatever_the_blame(tmp_path):
    (tmp_path / "case.mlir").write_text(filed())
    ((file, record, _),) = store.load_entries([tmp_path])
    hostile = store.Record("crash", record.cell, message="a\n// b", blame="../$(x):\nY")
    path = store.save(tmp_path / "out", store.case_text(file.case, hostile))
    assert re.fullmatch(r"x-y-crash-addi-xori-subi-[0-9a-f]{8}\.mlir", path.name)
    ((again, read, _),) = store.load_entries([path])
    assert (again.case.program, read) == (file.case.program, hostile)


def test_a_file_names_its_fault_only_once_a_person_has_titled_and_renamed_it(tmp_path):
    def words(name, text):
        (tmp_path / name).write_text(text)
        return store.written_name(store.load_entries([tmp_path / name])[0])

    (tmp_path / "case.mlir").write_text(filed())
    ((file, record, _),) = store.load_entries([tmp_path])
    as_filed, titled = (store.case_text(file.case, record, title) for title in (None, "It fails"))
    name = f"{record.cell.label.partition(':')[0]}-drops-the-carry-0123abcd.mlir"
    assert words(name, titled.text) == ["drops", "the", "carry"]
    assert words(name, as_filed.text) == words(titled.name, titled.text) == []


def test_saving_never_rewrites_a_case(tmp_path):
    case = store.CaseText("stem", filed())
    path = store.save(tmp_path, case)
    path.write_text(f"// A person's remark.\n{filed()}")
    assert store.save(tmp_path, case) == path
    assert path.read_text().startswith("// A person's remark.")


def test_a_corpus_leaves_out_pending_hidden_and_half_written_files(tmp_path):
    for name in ("b/case.mlir", "a.mlir", "pending/c.mlir", ".git/d.mlir", "b/.1f.partial"):
        write_atomically(tmp_path / name, "")
    (tmp_path / "folder.mlir").mkdir()
    assert list(store.case_paths([tmp_path])) == [tmp_path / "a.mlir", tmp_path / "b/case.mlir"]
    assert list(store.case_paths([tmp_path / "pending"])) == [tmp_path / "pending/c.mlir"]


@pytest.mark.parametrize(("mark", "newline"), [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_marking_a_case_fixed_changes_one_word_of_its_own_section(tmp_path, mark, newline):
    def content(second):
        text = f"{mark}// Still open.\n{filed()}// -----\n{filed(second)}"
        return text.replace("\n", newline).encode()

    path = tmp_path / "case.mlir"
    path.write_bytes(content("open"))
    store.mark_fixed(store.load_entries([path])[1].file)
    assert path.read_bytes() == content("fixed")


def test_a_damaged_file_is_named_and_the_others_are_read(tmp_path):
    contents = {
        "a-torn": filed()[:-40].encode(),
        "b-good": filed().encode(),
        "c-empty": b"",
        "d-zeroed": bytes(200),
        "e-bad-seed": b"// difftest-junk: -1\n" + XOR_CASE.encode(),
        "f-not-utf8": b"\xff" + filed().encode(),
    }
    for name, content in contents.items():
        (tmp_path / f"{name}.mlir").write_bytes(content)
    (tmp_path / "g-dangling.mlir").symlink_to("nowhere")
    entries, errors = store.read_corpus([tmp_path])
    assert [entry.file.path.stem for entry in entries] == ["b-good"]
    assert [Path(error.source).name[0] for error in errors] == list("acdefg")
    with pytest.raises(InputError, match="a-torn"):
        store.load_entries([tmp_path])


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EDQUOT])
def test_a_full_disk_is_the_hosts_fault_and_damages_no_file(tmp_path, monkeypatch, code):
    def fsync(_):
        raise OSError(code, os.strerror(code))

    old = store.save(tmp_path, store.CaseText("old", filed()))
    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(HostError, match=r"new-.*free some space"):
        store.save(tmp_path, store.CaseText("new", filed()))
    with pytest.raises(HostError):
        store.mark_fixed(store.load_entries([old])[0].file)
    assert {path: path.read_text() for path in tmp_path.iterdir()} == {old: filed()}
