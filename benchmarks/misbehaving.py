"""What a backend that hangs costs a minute's campaign: `python benchmarks/misbehaving.py`.

The backends that misbehave are the tests' own. Each ratio's two sides come from one run.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))

from tests.plugins.bench import install_plugins  # noqa: E402
from tests.plugins.faults import FOLDER, MENDED  # noqa: E402

DEFAULT_CELLS = "-b interp -b llvm -b wide-hang"


def programs(folder: Path, corpus: str, options: str, **variables: str) -> dict[str, int]:
    """By backend, the fewest programs that any of its cells checked."""
    command = f"fuzz --seed 1 --corpus {corpus} --json out.json {options}"
    path = os.pathsep.join(map(str, [folder, *sys.path]))
    subprocess.run(
        [sys.executable, "-m", "difftest", *command.split()],
        cwd=folder,
        env={**os.environ, **variables, "PYTHONPATH": path, FOLDER: str(folder)},
        stdout=subprocess.DEVNULL,
        check=False,
    )
    cells = json.loads((folder / "out.json").read_text())["cells"]
    checked = sorted((cell["ok"] + cell["mismatch"], cell["backend"]) for cell in cells)
    return {backend: count for count, backend in reversed(checked)}


def show(what: str, count: int, against: int) -> None:
    print(f"{what}: {count / against:.0%} ({count} programs against {against})", flush=True)


def beside_a_hang(folder: Path) -> None:
    alone = programs(folder, "alone", "-b interp")["interp"]
    for what, corpus, spec in (
        ("always hangs", "always", "mock:hang,on=all"),
        ("hangs on xori", "xor", "mock:hang"),
        ("hangs on xori, on the next night", "xor", "mock:hang"),
    ):
        beside = programs(folder, corpus, f"-b interp -b {spec}")["interp"]
        show(f"interp beside a backend that {what}", beside, alone)


def wide_vectors(folder: Path) -> None:
    sound = programs(folder, "sound", DEFAULT_CELLS, **{MENDED: "1"})
    hanging = programs(folder, "hanging", DEFAULT_CELLS)
    what = "every default cell, with a driver that hangs on 512-bit vectors"
    show(what, min(hanging.values()), min(sound.values()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        install_plugins(Path(name))
        wide_vectors(Path(name))
        beside_a_hang(Path(name))
