import json

import pytest

from difftest.cli import main

PROGRAM = """func.func @main(%a: vector<3xi8>) -> vector<3xi8> {
  %r = arith.OP %a, %a : vector<3xi8>
  return %r : vector<3xi8>
}
"""


class Folder:
    """The current folder, with cases and results written by hand."""

    hostile = (
        "<script>alert(1)</script> ]]> &amp; \"' | `` [x](http://a.example) @b \x00\x1b\ud800\uffff"
    )

    def __init__(self, root):
        self.root = root

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return name

    def case(self, name, title="wrong sum", op="addi", status="open", sets=1, **notes):
        cell = {"label": "llvm:O2", "backend": "llvm:O2,cpu=x86-64-v3", "pipeline": "vector"}
        notes = {
            "kind": "mismatch",
            "blame": "llvm:instcombine",
            "cell": {**cell, "passes": [], "junk": 1},
            "observed": [[2, 77, -6]],
            "right": ["llvm:O0 / vector"],
            "versions": {"llvm": "22.1.0", "difftest": "0.1.0"},
            "found": "2026-03-01",
            **notes,
        }
        lines = [f"// {title}", "// difftest-format: 1", f"// difftest-status: {status}"]
        lines += [f"// difftest-{key}: {json.dumps(value)}" for key, value in notes.items()]
        lines += ['// difftest-run: {"args": [[1, 2, -3]]}'] * sets
        return self.write(name, "\n".join([*lines, PROGRAM.replace("OP", op)]))

    def sections(self, name, *cases):
        texts = [(self.root / self.case(name, **case)).read_text() for case in cases]
        return self.write(name, "// -----\n".join(texts))

    @staticmethod
    def cell(backend="llvm:O2", **counts):
        kinds = dict.fromkeys(("ok", "mismatch", "crash", "timeout", "rejected", "unsupported"), 0)
        return {"backend": backend, "pipeline": "vector", "compile_only": False, **kinds, **counts}

    @staticmethod
    def finding(path, **fields):
        where = {"backend": "llvm:O2", "pipeline": "vector", "blame": "llvm:instcombine"}
        more = {"message": "wrong values", "right": [], "seconds": 5, "ops": 1, "hits": 2}
        return {"path": path, "kind": "mismatch", "new": True, **where, **more, **fields}

    @staticmethod
    def data(**fields):
        run = {"format": 1, "programs": 10, "seconds": 20, "started": "2026-03-02T01:00:00+00:00"}
        return {**run, "cells": [], "findings": [], **fields}

    def results(self, name, **fields):
        return self.write(name, json.dumps(self.data(**fields), indent=1))

    def report(self, out, *arguments):
        assert main(["report", "--out", out, *arguments]) == 0
        return (self.root / out).read_text(encoding="utf-8")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Folder(tmp_path)
