import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from difftest.engine.session import Session

UTILITIES = (
    *("awk", "cat", "chmod", "cp", "dirname", "grep", "head", "mkdir", "mktemp"),
    *("od", "readlink", "rm", "sed", "timeout", "tr", "xargs"),
)


@pytest.fixture(scope="module")
def session():
    with Session(timeout=120) as opened:
        yield opened


@pytest.fixture
def statuses_without_tools(tmp_path_factory):
    """Runs a script once without each of `tools`, and once without each utility that it names."""
    links = tmp_path_factory.mktemp("path")
    for folder in map(Path, [sysconfig.get_path("scripts"), *os.get_exec_path()]):
        for tool in folder.glob("*"):
            if not (links / tool.name).is_symlink():
                (links / tool.name).symlink_to(tool.absolute())

    def statuses(script, tools, *arguments):
        words, seen = set(re.findall(r"[\w-]+", script.read_text())), set()
        variables = {**os.environ, "PATH": str(links), "PYTHON": sys.executable}
        for tool in (*words.intersection(UTILITIES), *tools):
            hidden = (links / tool).rename(links / ".hidden")
            ran = subprocess.run(["sh", script, *arguments], env=variables, capture_output=True)
            hidden.rename(links / tool)
            seen.add(ran.returncode)
        return seen

    return statuses
