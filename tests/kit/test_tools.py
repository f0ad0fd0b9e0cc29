import errno
import subprocess
import tempfile
from functools import partial

import pytest

from difftest.engine.memo import with_memo
from difftest.engine.trial import verdict_of
from difftest.errors import HostError
from difftest.kit.toolchains import BinFolder, find_program
from difftest.kit.tools import run_tool


def shell(text):
    return run_tool(["sh", "-c", text])


def test_a_tool_reads_its_input_its_files_and_its_variables():
    done = run_tool(["sh", "-c", "cat - file; echo $X >&2"], "a", [("file", b"b")], {"X": "c"})
    assert done == (0, b"ab", "c\n")


def test_a_failure_of_the_tool_is_its_own():
    assert shell("echo error: no >&2; exit 1").status == 1
    assert shell("kill -SEGV $$").ending == "SIGSEGV"
    assert shell("kill -40 $$").ending == "signal 40"


def test_only_the_tools_own_words_are_parsed():
    silent = shell("kill -SEGV $$").crash("SIGSEGV in mlir::emitError")
    assert verdict_of(silent).diagnostic is None
    fatal = shell("echo LLVM ERROR: no >&2; kill -ABRT $$").crash("SIGABRT")
    assert verdict_of(fatal).diagnostic.text == "LLVM ERROR: no"


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("cp /bin/sh /dev/full", "set TMPDIR"),
        ("exec ./absent", "install it again"),
        ("echo 'opt: error while loading shared libraries: x.so' >&2; exit 127", "x.so; install"),
        ("echo 'pthread_create: Resource temporarily unavailable' >&2; kill -ABRT $$", "fewer"),
    ],
)
def test_a_failure_of_the_machine_has_a_remedy(text, remedy):
    with pytest.raises(HostError, match=remedy):
        shell(text)


def test_a_silent_death_on_a_full_disk_is_the_machines(monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", partial(open, "/dev/full", "wb"))
    with pytest.raises(HostError, match="make room"):
        shell("kill -BUS $$")


def test_a_machine_that_cannot_fork(monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EAGAIN, "no more processes")

    monkeypatch.setattr(subprocess, "run", refuse)
    with pytest.raises(HostError, match="fewer workers"):
        shell("true")


class Folder(BinFolder):
    programs = ("opt", "llc")


def test_a_folder_of_programs(tmp_path):
    (tmp_path / "opt-19").write_text("#!/bin/sh\necho My build; echo '  version 19.1'\n")
    (tmp_path / "opt-19").chmod(0o755)
    assert find_program(["opt", "opt-19"], str(tmp_path)) == tmp_path / "opt-19"
    tools = Folder(tmp_path, "-19")
    assert tools.versions() == {"opt": "19.1", "assertions": "off"}
    assert "llc-19" in tools.host_problem()
    (tmp_path / "llc-19").symlink_to("opt-19")
    assert tools.host_problem() is None


def program(path, script):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_a_build_tree_gives_its_commit_and_its_assertions(tmp_path):
    program(tmp_path / "bin/opt", "echo LLVM version 23.0.0git; echo DEBUG build with assertions.")
    program(tmp_path / "include/llvm/Support/VCSRevision.h", f'#define LLVM_REVISION "{"ab" * 20}"')
    versions = Folder(tmp_path / "bin").versions()
    assert versions == {"opt": "23.0.0git", "commit": "ab" * 6, "assertions": "on"}


def test_a_wrapper_gets_the_libraries_of_an_unpacked_package_first(tmp_path, monkeypatch):
    monkeypatch.setenv("LD_LIBRARY_PATH", "/other")
    program(tmp_path / "lib/llvm-19/bin/llc", "true")
    (tmp_path / "lib/x86_64-linux-gnu").mkdir()
    program(tmp_path / "mine/bin/opt", "echo $LD_LIBRARY_PATH")
    (tmp_path / "mine/bin/llc").symlink_to(tmp_path / "lib/llvm-19/bin/llc")
    said = Folder(tmp_path / "mine/bin").run("opt", []).text
    assert said == f"{tmp_path}/lib/x86_64-linux-gnu:/other\n"


def test_a_tool_runs_once_on_one_input_only_within_the_memo(tmp_path):
    program(tmp_path / "opt", f"echo >> {tmp_path}/runs; wc -l < {tmp_path}/runs")

    def counts(*runs):
        return [int(Folder(tmp_path).run("opt", *run).text) for run in runs]

    first, others = ([], "a"), [([], "b"), (["-O2"], "a"), ([], "a", [("script", "c")])]
    assert with_memo(counts, first, *others, first) == [1, 2, 3, 4, 1]
    assert counts(first, first) == [5, 6]
