"""Runs a compiled module with a build's own `iree-run-module`, which alone is sure to load it."""

import tempfile
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from difftest.ir.case import Group
from difftest.kit.tools import Finished
from difftest_backends.iree.abi import Port, WrongShape
from difftest_backends.iree.toolchain import RUNNER, IreeToolchain
from difftest_backends.iree.translate import Function

_Buffer = tuple[tuple[int, ...], NDArray[np.uint8]]
"""A result's shape and bytes."""


class RunnerDied(Exception):
    def __init__(self, done: Finished) -> None:
        super().__init__(done.log)
        self.done = done


def _read(port: Port, file: Path) -> _Buffer:
    if port.type.is_static:
        return port.type.shape, np.fromfile(file, np.uint8)
    array = np.load(file)
    return array.shape, np.frombuffer(array.tobytes(), np.uint8)


class ModuleFile:
    """The counterpart of `runtime.LoadedModule`. Each input set takes a process."""

    def __init__(self, tools: IreeToolchain, compiled: bytes, driver: str) -> None:
        self._tools, self._compiled, self._driver = tools, compiled, driver

    def call(self, name: str, function: Function, group: Group) -> Group:
        """Raises RuntimeError for a status of IREE's, RunnerDied and WrongShape."""
        with tempfile.TemporaryDirectory(prefix="difftest-") as scratch:
            module = Path(scratch, "module.vmfb")
            module.write_bytes(self._compiled)
            calls = [
                self._once(module, name, function, group.take([at])) for at in range(group.sets)
            ]
        values = []
        for port, buffers in zip(function.results, zip(*calls, strict=True), strict=True):
            shapes, rows = zip(*buffers, strict=True)
            length = port.length(shapes[0])
            if len(set(shapes)) > 1 or min(map(len, rows)) < length:
                raise WrongShape(port)
            values.append(port.decode(np.stack([row[:length] for row in rows]), shapes[0]))
        return Group(group.sets, tuple(values))

    def _once(self, module: Path, name: str, function: Function, given: Group) -> list[_Buffer]:
        flags = [f"--device={self._driver}", f"--module={module}", f"--function={name}"]
        files = []
        for at, (port, value) in enumerate(zip(function.arguments, given.values, strict=True)):
            files.append((f"argument{at}.bin", port.encode(value).tobytes()))
            type_ = "x".join(map(str, (*value.shape[1:], port.type.element)))
            flags.append(f"--input={type_}=@argument{at}.bin")
        # Only NumPy's format gives the shape, and only raw bytes can hold i2 and i4.
        outputs = [
            module.with_name(f"result{at}.{'bin' if port.type.is_static else 'npy'}")
            for at, port in enumerate(function.results)
        ]
        flags += (f"--output=@{file}" for file in outputs)
        done = self._tools.run(RUNNER, flags, files=files)
        if done.status:
            raise RuntimeError(done.log) if done.status > 0 else RunnerDied(done)
        return list(map(_read, function.results, outputs))
