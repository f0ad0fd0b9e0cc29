import importlib.util
import os
import shutil
from pathlib import Path

import pytest

pytest_plugins = ["pytester"]
# These case files are the tests' data, and some are bad on purpose.
collect_ignore_glob = ["*.mlir"]


def _on_path(*names):
    return all(map(shutil.which, names))


def _has_avx2():
    from llvmlite import binding

    return binding.get_host_cpu_features().get("avx2", False)


TOOLS = {
    "avx2": _has_avx2,
    "cc": lambda: _on_path("cc") and all(map(importlib.util.find_spec, ("pip", "hatchling"))),
    "cluster": lambda: importlib.util.find_spec("distributed"),
    "filecheck": lambda: _on_path("FileCheck-22"),
    "iree": lambda: importlib.util.find_spec("iree"),
    "llvm-tools": lambda: _on_path("opt-22", "llc-22", "cc"),
    "mlir": lambda: _on_path("mlir-opt-22"),
    "oclgrind": lambda: _on_path("oclgrind"),
    "qemu": lambda: _on_path("qemu-aarch64", "qemu-riscv64", "ld.lld-22"),
    "vulkan": lambda: any(Path("/usr/share/vulkan/icd.d").glob("lvp_*")),
}


def pytest_configure(config):
    config.addinivalue_line("markers", "needs(*tools): the test needs these optional tools")


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        for tool in mark.args:
            if TOOLS[tool]():
                continue
            # CI installs every tool, but cannot choose its processor.
            if os.environ.get("DIFFTEST_REQUIRE_TOOLS") and tool != "avx2":
                pytest.fail(f"{tool} is missing")
            pytest.skip(f"needs {tool}")
