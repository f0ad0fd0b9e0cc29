"""The fixture `bench`: an empty folder in which the command line finds the faulty plugins."""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from functools import cache
from itertools import count
from operator import eq
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest

from difftest.cli import main
from difftest.generate.options import Options
from difftest.generate.stream import draw_case
from difftest.passes.pipelines import known_passes
from tests.plugins import faults

ROOT = Path(__file__).parents[2]

ENTRY_POINTS = """\
[difftest.passes]
bad-xor = tests.plugins.faults:BAD_XOR
static-tosa = tests.plugins.tosa:STATIC_TOSA
[difftest.backends]
built = tests.plugins.builds:Built
drawn = tests.plugins.explorer:Explorer
mock = tests.plugins.faults:Mock
recorder = tests.plugins.faults:Recorder
unloadable = tests.plugins.absent:Backend
bad-llvm = tests.plugins.emitters:BadLlvm
bad-opencl = tests.plugins.emitters:BadOpencl
wide-crash = tests.plugins.emitters:WideCrash
wide-hang = tests.plugins.emitters:WideHang
"""


def install_plugins(site):
    distribution = site / "faults-1.dist-info"
    distribution.mkdir(parents=True)
    (distribution / "METADATA").write_text("Metadata-Version: 2.1\nName: faults\nVersion: 1\n")
    (distribution / "entry_points.txt").write_text(ENTRY_POINTS)


def holds_xor(seed, programs):
    """For each of a seed's first programs under `small`."""
    options = Options.parse(["xori,addi,subi"], ["i8"], ["scalar,vector-1d"], 6)
    drawn = (draw_case(seed, index, options).case.program for index in range(programs))
    return (any(op.kind.name == "arith.xori" for op in program.ops) for program in drawn)


@cache
def small_seed():
    """One whose first three programs are the same mix, however the generator changes."""
    return next(seed for seed in count(1) if all(map(eq, holds_xor(seed, 3), [True, False, True])))


def small():
    """Generator options under which programs are cheap, and many hold an xor."""
    narrowing = "--ops xori,addi,subi --types i8 --shapes scalar,vector-1d --max-ops 6"
    return f"--seed {small_seed()} {narrowing}"


XOR_CASE = """\
// difftest-format: 1
// difftest-run: {"args": [[1, 2, 4], [0, 0, 8]]}
func.func @main(%a: vector<3xi8>, %b: vector<3xi8>) -> vector<3xi8> {
  %sum = arith.addi %a, %b : vector<3xi8>
  %mixed = arith.xori %sum, %b : vector<3xi8>
  %r = arith.subi %mixed, %a : vector<3xi8>
  return %r : vector<3xi8>
}
"""


def filed(status="open", backend="mock:wrong", kind=None):
    """XOR_CASE as a finding."""
    cell = {"label": backend, "backend": backend, "pipeline": "bytes", "passes": ["outline"]}
    notes = f"// difftest-status: {status}\n// difftest-cell: {json.dumps({**cell, 'junk': 0})}\n"
    notes += f'// difftest-kind: "{kind}"\n' if kind else ""
    return XOR_CASE.replace("// difftest-run", f"{notes}// difftest-run")


def wait_for(condition, what):
    """The limit only keeps a broken test from hanging."""
    give_up = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < give_up, f"gave up waiting for {what}"
        time.sleep(0.05)


def _hear_interrupts():
    """A shell's background job ignores SIGINT, nohup ignores SIGHUP, and children inherit that."""
    for stop in (signal.SIGINT, signal.SIGHUP):
        signal.signal(stop, signal.SIG_DFL)


class Outcome(NamedTuple):
    status: int
    out: str
    err: str
    json: dict | None


class Bench:
    def __init__(self, folder, capsys, monkeypatch):
        self.state, self.temporary = folder / "state", folder / "tmp"
        self._capsys, self._monkeypatch, self._started = capsys, monkeypatch, []

    def __call__(self, command, *more):
        """Run a command in this process."""
        self._capsys.readouterr()
        return Outcome(main([*command.split(), *map(str, more)]), *self._capsys.readouterr(), None)

    def json(self, command, *more):
        path = self.state / "results.json"
        path.unlink(missing_ok=True)
        outcome = self(command, *more, "--json", path)
        assert path.exists(), outcome.err
        return outcome._replace(json=json.loads(path.read_text()))

    def fuzz(self, options):
        return self.json(f"fuzz -j 1 {small()} {options}")

    def start(self, command, module="difftest", output=subprocess.PIPE, **options):
        """Run a command in a process of its own."""
        process = subprocess.Popen(
            [sys.executable, "-m", module, *command.split()],
            stdout=output,
            stderr=subprocess.STDOUT,
            text=True,
            **{"preexec_fn": _hear_interrupts, **options},
        )
        self._started.append(process)
        return process

    def write(self, name, text=XOR_CASE):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
        return Path(name)

    def files(self, folder="."):
        return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}

    def mend(self):
        self._monkeypatch.setenv(faults.MENDED, "1")

    def remove_mock(self):
        self._monkeypatch.setenv(faults.ABSENT, "1")

    def recorded(self):
        """What `recorder` has been given since this was last called."""
        log = self.state / "log"
        lines = log.read_text().split()
        log.unlink()
        return sorted(lines)

    def survivors(self):
        """Processes started from this bench, found by its variable however they were orphaned."""
        found = []
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                ours = process.environ().get(faults.FOLDER) == str(self.state)
                found += [process] * (ours and process.pid != os.getpid())
        return found

    def close(self):
        for process in self._started:
            with process:
                process.kill()


@pytest.fixture
def bench(tmp_path, capsys, monkeypatch):
    made, site = Bench(tmp_path, capsys, monkeypatch), tmp_path / "site"
    for folder in (made.state, made.temporary, tmp_path / "work"):
        folder.mkdir()
    install_plugins(site)
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(site), str(ROOT)]))
    monkeypatch.setenv(faults.FOLDER, str(made.state))
    monkeypatch.setenv("TMPDIR", str(made.temporary))
    monkeypatch.setattr(tempfile, "tempdir", None)
    monkeypatch.chdir(tmp_path / "work")
    known_passes.cache_clear()
    yield made
    made.close()
    known_passes.cache_clear()
