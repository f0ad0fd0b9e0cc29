"""Loads a compiled module into IREE's runtime and calls its functions. Only workers import this."""

from functools import cache
from typing import Any

import numpy as np
from iree import runtime
from numpy.typing import NDArray

from difftest.ir.case import Group
from difftest_backends.iree.abi import Port
from difftest_backends.iree.translate import Function

_BYTE = np.dtype(np.uint8)

RUNTIME_ERRORS = (RuntimeError, ValueError, IndexError)
"""What IREE's statuses become in Python."""


class WrongShape(Exception):
    """A result's shape, or the length of its buffer, cannot be right."""


@cache
def _device(driver: str) -> Any:
    return runtime.get_device(driver)


@cache
def _instance() -> Any:
    return runtime.VmInstance()


class LoadedModule:
    def __init__(self, compiled: bytes, driver: str) -> None:
        self._device = _device(driver)
        self._module = runtime.VmModule.copy_buffer(_instance(), compiled)
        hal = runtime.create_hal_module(_instance(), self._device)
        self._context = runtime.VmContext(_instance(), modules=[hal, self._module])

    def call(self, name: str, function: Function, group: Group) -> Group:
        """Call a function once for each input set."""
        entry = self._module.lookup_function(name)
        inputs = [
            (port, port.encode(value), value.shape[1:])
            for port, value in zip(function.arguments, group.values, strict=True)
        ]
        outputs: list[list[tuple[tuple[int, ...], NDArray[np.uint8]]]] = []
        for index in range(group.sets):
            arguments = runtime.VmVariantList(len(inputs))
            for port, rows, shape in inputs:
                arguments.push_ref(self._upload(port, rows[index], shape))
            results = runtime.VmVariantList(len(function.results))
            self._context.invoke(entry, arguments, results)
            views = (results.get_as_object(at, runtime.HalBufferView) for at in range(len(results)))
            outputs.append([(tuple(view.shape), self._download(view)) for view in views])
        values = []
        for port, column in zip(function.results, zip(*outputs, strict=True), strict=True):
            shapes, buffers = zip(*column, strict=True)
            if len(set(shapes)) > 1 or min(map(len, buffers)) < port.length(shapes[0]):
                raise WrongShape(f"a result of type {port.type} has a wrong shape or length")
            values.append(port.decode(np.stack(buffers), shapes[0]))
        return Group(group.sets, tuple(values))

    def _upload(self, port: Port, data: NDArray[np.uint8], shape: tuple[int, ...]) -> Any:
        buffer = self._device.allocator.allocate_buffer_copy(
            runtime.MemoryType.DEVICE_LOCAL, runtime.BufferUsage.DEFAULT, self._device, data
        )
        return runtime.HalBufferView(buffer, list(shape), port.element_type)

    def _download(self, view: Any) -> NDArray[np.uint8]:
        """By a copy, since device memory need not be mappable."""
        source = view.get_buffer()
        staging = self._device.allocator.allocate_buffer(
            runtime.MemoryType.HOST_LOCAL | runtime.MemoryType.DEVICE_VISIBLE,
            runtime.BufferUsage.TRANSFER_TARGET | runtime.BufferUsage.MAPPING_SCOPED,
            source.byte_length(),
        )
        copied = self._device.create_semaphore(0)
        self._device.queue_copy(source, staging, [(copied, 0)], [(copied, 1)])
        copied.wait(1)
        return np.array(staging.map().asarray([source.byte_length()], _BYTE))
