"""Speeds and memory as ratios within one run: `python benchmarks/speed.py [NAME...]`.

Each campaign starts from an empty corpus and reduces nothing, so only fuzzing is measured.
"""

import json
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import Any

import psutil


def fuzz(options: str) -> dict[str, Any]:
    """The campaign's JSON, with the peak memory of its processes and the files it left behind."""
    with tempfile.TemporaryDirectory() as name:
        folder, home = Path(name), Path(name) / "home"
        home.mkdir()
        command = f"fuzz --seed 1 --reduce-share 0 --max-pending 0 --json out.json {options}"
        process = psutil.Popen(
            [sys.executable, "-m", "difftest", *command.split()],
            cwd=folder,
            env={**os.environ, **dict.fromkeys(("HOME", "XDG_CACHE_HOME", "TMPDIR"), str(home))},
            stdout=subprocess.DEVNULL,
        )
        totals, own, largest = [], 0, 0
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                sizes = [p.memory_info().rss for p in (process, *process.children(recursive=True))]
                totals.append(sum(sizes) >> 20)
                largest, own = max(largest, *sizes), max(own, _own_bytes(process))
            time.sleep(0.5)
        results: dict[str, Any] = json.loads((folder / "out.json").read_text())
        left = [path for path in home.rglob("*") if path.is_file()]
    # A compiler that loops can fill `--memory-mb` for a moment, so a peak need not be a leak.
    late = median(totals[len(totals) * 3 // 4 :])
    sizes_mb = {"total_mb": max(totals), "late_mb": late, "largest_mb": largest >> 20}
    return results | sizes_mb | {"own_mb": own >> 20, "left": len(left)}


def _own_bytes(campaign: psutil.Process) -> int:
    """Of the largest of a campaign and its runners, which run no compiler."""
    runners = [runner for supervisor in campaign.children() for runner in supervisor.children()]
    return max(int(each.memory_info().rss) for each in (campaign, *runners))


def rate(results: dict[str, Any]) -> float:
    return float(results["programs"] / results["seconds"])


def batching() -> None:
    """Default cells: batches against `--batch 1`, and two jobs against one."""
    alone, one, two = (
        fuzz(f"--programs {options}") for options in ("24 -j 1 --batch 1", "256 -j 1", "256 -j 2")
    )
    cpu = one["cpu_seconds"]
    print(f"programs a second: {rate(alone):.2f} at --batch 1, {rate(one):.2f} in batches")
    print(f"batches against --batch 1: {rate(one) / rate(alone):.1f}")
    print(f"CPU time in the compilers: {cpu['compiling'] / cpu['total']:.0%}")
    print(f"-j 2 against -j 1: {rate(two) / rate(one):.2f}")


def stress() -> None:
    """`llvm:O2` on `vector-packed` against a loop of llvm-stress and llc."""
    generator, llc = (shutil.which(f"{tool}-22") or tool for tool in ("llvm-stress", "llc"))
    programs, instructions = 200, 0
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    for seed in range(programs):
        text = subprocess.check_output([generator, "-size", "100", "-seed", str(seed)])
        subprocess.run([llc, "-O2", "-o", os.devnull], input=text, capture_output=True, check=False)
        instructions += sum(line.startswith(b"  ") for line in text.splitlines())
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    theirs = programs / (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    results = fuzz("--programs 2000 -j 1 -b llvm:O2 -p vector-packed")
    ours = results["programs"] / results["cpu_seconds"]["total"]
    print(f"programs a CPU second: {ours:.1f}, against {theirs:.1f} for llvm-stress")
    print(f"difftest against llvm-stress: {ours / theirs:.2f}")
    print(
        f"a program: {results['mean_ops']} ops, lowered to {lowered_instructions():.0f} LLVM "
        f"instructions, against {instructions / programs:.0f} for llvm-stress"
    )


def lowered_instructions(programs: int = 200) -> float:
    with tempfile.TemporaryDirectory() as folder:
        difftest = [sys.executable, "-m", "difftest"]
        generate = ["gen", "--seed", "1", "--programs", str(programs), "--out", folder]
        subprocess.check_output([*difftest, *generate])
        joined = Path(folder) / "all.txt"
        joined.write_text("// -----\n".join(p.read_text() for p in Path(folder).glob("*.mlir")))
        lower = ["lower", str(joined), "-p", "vector-packed", "--emit", "llvm"]
        lines = subprocess.check_output([*difftest, *lower]).splitlines()
    return sum(line.startswith(b"  ") for line in lines) / programs


def memory() -> None:
    """Default cells: ten times the programs."""
    _compare_memory("-j 2", 128)


def exploring_memory() -> None:
    """`llvm:explore`, reducing and steering: ten times the programs."""
    _compare_memory("-b llvm:explore -j 1 --reduce-share 0.5 --max-pending 200 --time 1h", 2000)


def _compare_memory(options: str, programs: int) -> None:
    few, many = (fuzz(f"--programs {n} {options}") for n in (programs, 10 * programs))
    print(f"programs: {few['programs']}, then {many['programs']}")
    print(f"peak of the campaign or a runner: {few['own_mb']} MB, then {many['own_mb']} MB")
    print(f"peak of all processes: {few['total_mb']} MB, then {many['total_mb']} MB")
    print(f"ten times the programs against one: {many['total_mb'] / few['total_mb']:.2f}")
    print(f"median of the last quarter: {few['late_mb']:.0f} MB, then {many['late_mb']:.0f} MB")
    print(f"largest process: {many['largest_mb']} MB; files left behind: {many['left']}")


def source_backends() -> None:
    """`mlir` and `iree`: batches against `--batch 1`."""
    for backend, few, many in (("mlir:canonicalize", 100, 640), ("iree:llvm-cpu", 32, 128)):
        alone = fuzz(f"-b {backend} -j 1 --programs {few} --batch 1")
        batched = fuzz(f"-b {backend} -j 1 --programs {many}")
        print(f"{backend}, batches against --batch 1: {rate(batched) / rate(alone):.1f}")


BENCHMARKS = {
    each.__name__: each for each in (batching, stress, memory, exploring_memory, source_backends)
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
        sys.exit(f"there is no benchmark {min(unknown)!r}; there are {', '.join(BENCHMARKS)}")
    for chosen in sys.argv[1:] or BENCHMARKS:
        print(BENCHMARKS[chosen].__doc__)
        BENCHMARKS[chosen]()
