"""Exports each counted finding, and checks that its script and its test for lit tell the truth.

    python benchmarks/reproducers.py --out DIR [--bin DIR]... [--export-only] [CASE...]

Each report names what its script did on each `--bin`. The script must exit 1 on the build that the
fault was found in, and the test must fail there. On each other build, its answer is compared with
the case's `builds` note, which `replay --bin` wrote by other means. Where the script exits 0, the
test must pass. Exports in DIR are used again.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

from difftest.corpus.store import load_entries

CORPUS = Path(__file__).parents[1] / "corpora/regressions"
TOOLS = {"LLVM_BIN": ("llc", "clang"), "MLIR_BIN": ("mlir-opt",), "IREE_BIN": ("iree-compile",)}
DRIVER = "import pyopencl as cl; print(cl.get_platforms()[0].get_devices()[0].driver_version)"
ANSWERS = {0: "right", 1: "wrong", 2: "cannot tell"}
UNTRUE = re.compile(
    "script exits [02]|control exits 1|own build: test passes is True"
    "|says right, note says wrong|says wrong, note says right|other builds: test passes is False"
)
NO_TEST_PASSES = "Unknown command line argument '--test-"
LIT_CONFIG = """\
import os, platform, lit.formats
config.name, config.test_format = "reproducer", lit.formats.ShTest()
config.suffixes, config.environment = [".ll", ".mlir"], dict(os.environ)
# Without these, lit skips a test that runs its code, and exits 0.
config.available_features |= {"native", f"target={platform.machine()}-unknown-linux-gnu"}
config.substitutions.append(("%mlir_c_runner_utils", os.environ["RUNTIME"]))
"""


def shell(script: Path, *arguments: str, **variables: str) -> int:
    variables = {"CPU_LIMIT": "5", "TIME_LIMIT": "120", **os.environ, **variables}
    return subprocess.run(["sh", script, *arguments], env=variables, capture_output=True).returncode


def lit_passes(folder: Path, lit: Path, **variables: str) -> bool | None:
    """With lit itself, and the tools that the script would use.

    None if there is no test, or the build was made without the passes that only tests use.
    """
    named = re.search(r"^For `\S+/(\S+)`", (folder / "REPORT.md").read_text(), re.MULTILINE)
    if not named:
        return None
    start = (folder / "run.sh").read_text().partition('if [ "${1-}" = control ]')[0]
    (folder / "lit.cfg").write_text(LIT_CONFIG)
    (folder / "lit.sh").write_text(
        f'{start}mkdir "$work/suite" && cp "$here/lit.cfg" "$here/{named[1]}" "$work/suite"\n'
        f'RUNTIME=${{RUNTIME-}} PATH="$PATH:{lit.parent}" {lit} -vj 1 "$work/suite" >"$work/said"\n'
        f'[ $? = 0 ] || {{ grep -qF -e "{NO_TEST_PASSES}" "$work/said" && exit 3; exit 1; }}\n'
    )
    status = shell(folder / "lit.sh", **variables)
    for name in ("lit.cfg", "lit.sh"):
        (folder / name).unlink()
    return None if status == 3 else status == 0


def version_of(folder: Path, programs: tuple[str, ...]) -> str | None:
    """None if the folder has none of these."""
    libraries = [*folder.glob("../../*-linux-gnu"), folder / "../lib"]
    variables = {**os.environ, "LD_LIBRARY_PATH": os.pathsep.join(map(str, libraries))}
    for program in (folder / name for name in programs if (folder / name).exists()):
        said = subprocess.run([program, "--version"], env=variables, capture_output=True, text=True)
        return re.findall(r"version (\d+\.\d+\.\d+)", said.stdout)[0]
    return None


def driver_in(folder: Path) -> str | None:
    """The version of the OpenCL driver that is installed beside it, if there is one."""
    for entry in folder.glob("../etc/OpenCL/vendors/*.icd"):
        variables = {**os.environ, "OCL_ICD_VENDORS": str(entry)}
        command = [sys.executable, "-c", DRIVER]
        return subprocess.run(command, env=variables, capture_output=True, text=True).stdout.strip()
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("cases", nargs="*", type=Path, default=sorted(CORPUS.glob("*.mlir")))
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--bin", type=Path, action="append", default=[])
    parser.add_argument("--lit", type=Path, default=shutil.which("lit") or shutil.which("lit-22"))
    parser.add_argument("--export-only", action="store_true", help="check nothing")
    given = parser.parse_args()
    if given.lit is None:
        parser.error("there is no lit on PATH; give --lit, as from Debian's llvm-22-tools")
    if not shutil.which("FileCheck", path=f"{os.environ['PATH']}:{given.lit.parent}"):
        parser.error("there is no FileCheck on PATH or beside lit, so every test would fail")
    builds = [
        (variable, folder.absolute(), version)
        for variable, programs in TOOLS.items()
        for folder in given.bin
        if (version := version_of(folder, programs))
    ]
    builds += [("OPENCL_BIN", x.absolute(), driver) for x in given.bin if (driver := driver_in(x))]
    counts: Counter[str] = Counter()
    for path in given.cases:
        case, folder = load_entries([path])[0].file, given.out / path.stem
        if case.notes.get("counted") is False or case.notes.get("status") != "open":
            continue
        if not (folder / "REPORT.md").exists():
            command = [sys.executable, "-m", "difftest", "export", path, "--out", folder]
            own = f"{case.notes['cell']['backend'].partition(':')[0].upper()}_BIN"
            command += [f"--try={place}" for variable, place, _ in builds if variable == own]
            done = subprocess.run(command, capture_output=True, text=True)
            if "cpu=builtins" in done.stdout + done.stderr:
                # The wheel's PoCL does not know this host's CPU, as it did the recorded one.
                spec = case.notes["cell"]["backend"].replace(",exact", ",cpu=builtins")
                done = subprocess.run([*command, "-b", spec], capture_output=True, text=True)
            if done.returncode:
                counts["not exported on this host"] += 1
                print(f"{path.stem}: {(done.stdout + done.stderr).strip().splitlines()[-1]}")
                continue
        if given.export_only:
            continue
        script = folder / "run.sh"
        facts = [
            f"own build: script exits {shell(script)}",
            f"own build: control exits {shell(script, 'control')}",
            f"own build: test passes is {lit_passes(folder, given.lit)}",
        ]
        counts.update(facts)
        for variable, place, version in builds:
            if variable not in script.read_text():
                continue
            answer = ANSWERS[shell(script, **{variable: str(place)})]
            noted = (said for name, said in case.notes.get("builds", {}).items() if version in name)
            seen = [f"script says {answer}, note says {next(noted, 'nothing')}"]
            if answer == "right":
                seen.append(
                    f"test passes is {lit_passes(folder, given.lit, **{variable: str(place)})}"
                )
            counts.update(f"other builds: {each}" for each in seen)
            facts.append(f"{version}: {', '.join(seen)}")
        print(path.stem, *facts, sep="\n    ", flush=True)
    for fact, count in sorted(counts.items()):
        print(f"{count:4}  {fact}")
    return int(any(map(UNTRUE.search, counts)))


if __name__ == "__main__":
    sys.exit(main())
