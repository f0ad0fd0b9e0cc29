from pathlib import Path

import numpy as np
import pytest

from difftest.corpus.casefile import load_cases
from difftest.engine.backend import BatchError, Job, Launch
from difftest.engine.cells import open_backends, open_cells
from difftest.engine.session import Session
from difftest.engine.trial import Trial
from difftest.ir.reader import read_program
from difftest.passes.lower import Lowering
from difftest.passes.pipelines import find_pipeline
from difftest_backends.llvm.targets import TARGETS
from difftest_backends.llvm.toolchain import LLVMLITE, InvalidIRError, Machine

CONFORMANCE = Path(__file__).parents[3] / "corpora" / "conformance"
CASES = Path(__file__).parent / "cases"


def load(path):
    return load_cases(path)[0].case


def failures(spec, pipelines, paths):
    cells = open_cells([spec], pipelines)
    with Session(timeout=120) as session:
        rows = session.run(cells, [Trial(load(path)) for path in paths])
    return {
        (str(cell), path.stem): verdict.kind
        for cell, row in zip(cells, rows, strict=True)
        for path, verdict in zip(paths, row, strict=True)
        if verdict.kind != "ok"
    }


def source(text, pipeline, spec="llvm:O2,cpu=x86-64-v2"):
    module = Lowering(read_program(text)).through(find_pipeline(pipeline).passes)
    return open_backends(spec)[0].source(module, {})


@pytest.mark.parametrize(
    ("spec", "pipelines"),
    [
        ("llvm:cpu=x86-64-v2,load=integer", []),
        ("llvm:O0,cpu=x86-64-v2,load=vector", ["vector", "vector-packed"]),
        pytest.param(
            "llvm:target=aarch64,load=integer",
            ["packed-i32", "vector-packed"],
            marks=pytest.mark.needs("qemu"),
        ),
        pytest.param(
            "llvm:target=riscv64,load=integer",
            ["packed-i32", "vector-packed"],
            marks=pytest.mark.needs("qemu"),
        ),
    ],
)
def test_conformance(spec, pipelines):
    paths = sorted(CONFORMANCE.glob("*.mlir"))
    assert paths
    assert failures(spec, pipelines, paths) == {}


@pytest.mark.parametrize("target", sorted(TARGETS))
def test_every_target_compiles(target):
    spec = f"llvm:O2,target={target},cpu={TARGETS[target].cpu},compile-only"
    assert failures(spec, ["packed-i32", "vector"], [CASES / "next_is_greater.mlir"]) == {}


def test_an_abort_spares_the_rest_of_its_batch():
    paths = [CASES / f"{name}.mlir" for name in ("next_is_greater", "mask33", "narrowed_load")]
    spec = "llvm:O2,cpu=x86-64-v2,load=integer"
    found = failures(spec, ["vector-packed"], paths)
    assert found == {(f"{spec} / vector-packed", "mask33"): "crash"}


def test_more_buffers_than_the_smallest_caller_passes(tmp_path):
    names, types = [f"%a{at}" for at in range(20)], ", ".join(["i8"] * 20)
    path = tmp_path / "reversed.mlir"
    path.write_text(
        f"func.func @main({', '.join(f'{name}: i8' for name in names)}) -> ({types}) {{\n"
        f"  return {', '.join(reversed(names))} : {types}\n}}"
    )
    assert failures("llvm:O0,cpu=x86-64-v2", ["bytes"], [path]) == {}


@pytest.mark.parametrize(
    ("style", "parts"),
    [
        ("integer", ["load i40", "trunc i40", "to <33 x i1>"]),
        ("vector", ["load <5 x i8>", "to <40 x i1>", "shufflevector <40 x i1>"]),
    ],
)
def test_packed_vectors_load_whole_bytes(style, parts):
    text = source((CASES / "mask33.mlir").read_text(), "vector-packed", f"llvm:O2,load={style}")
    assert [part for part in [*parts, "zext <33 x i1>"] if part not in text] == []


def test_flags_reach_llvm():
    text = source(
        """func.func @main(%a: i16, %b: i16) -> i8 {
          %sum = arith.addi %a, %b overflow<nsw, nuw> : i16
          %half = arith.shrui %sum, %b exact : i16
          %low = arith.trunci %half overflow<nuw> : i16 to i8
          return %low : i8
        }""",
        "vector",
    )
    assert [part for part in ("add nsw nuw", "lshr exact", "trunc nuw") if part not in text] == []


def test_loops_are_vectorised():
    text = source(
        """func.func @main(%a: tensor<?xi16>) -> tensor<?xi16> {
          %square = arith.muli %a, %a : tensor<?xi16>
          return %square : tensor<?xi16>
        }""",
        "bytes",
    )
    (optimised,) = LLVMLITE.optimiser(Machine(2, cpu="x86-64-v2")).run([text])
    assert "mul <8 x i16>" in optimised


def test_our_own_invalid_ir_is_no_verdict():
    (backend,) = open_backends("llvm:O0")
    with pytest.raises(InvalidIRError, match="undefined value"):
        backend.run([Job("define i8 @f() { ret i8 %nothing }", {}, [])])


@pytest.mark.needs("qemu")
@pytest.mark.parametrize("target", ["aarch64", "riscv64"])
def test_emulated_code_can_call_the_memory_functions(target):
    text = """define void @f(ptr %bytes, i64 %count) {
      %second = getelementptr i8, ptr %bytes, i64 1
      %middle = getelementptr i8, ptr %bytes, i64 8
      %end = getelementptr i8, ptr %bytes, i64 12
      call void @llvm.memmove.p0.p0.i64(ptr %second, ptr %bytes, i64 %count, i1 false)
      call void @llvm.memcpy.p0.p0.i64(ptr %middle, ptr %second, i64 %count, i1 false)
      call void @llvm.memset.p0.i64(ptr %end, i8 99, i64 %count, i1 false)
      ret void
    }"""
    launch = Launch(np.arange(16, dtype=np.uint8)[None], (0,), (16,), (3,), ())
    (ran,) = open_backends(f"llvm:O0,target={target}")[0].run([Job(text, {}, [launch])])
    assert ran.outputs[0].tolist() == [[0, 0, 1, 2, 4, 5, 6, 7, 0, 1, 2, 11, 99, 99, 99, 15]]


@pytest.mark.needs("qemu")
def test_a_segfault_under_the_emulator_is_a_crash():
    text = "define void @f() {\n store volatile i8 1, ptr inttoptr (i64 8 to ptr)\n ret void\n}"
    launch = Launch(np.zeros((1, 16), np.uint8), (), (), (), ())
    with pytest.raises(BatchError) as raised:
        open_backends("llvm:O0,target=aarch64")[0].run([Job(text, {}, [launch])])
    assert raised.value.fault[:2] == (
        "crash",
        "the compiled code died of SIGSEGV under qemu-aarch64",
    )
