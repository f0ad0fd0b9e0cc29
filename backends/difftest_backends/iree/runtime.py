"""Loads a compiled module into the wheel's runtime, and calls it. Only workers import this."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from iree import runtime
from numpy.typing import NDArray

from difftest.ir.case import Group
from difftest_backends.iree.abi import Port, WrongShape
from difftest_backends.iree.translate import Function

_BYTE = np.dtype(np.uint8)
_SHARED = runtime.MemoryType.HOST_LOCAL | runtime.MemoryType.DEVICE_VISIBLE
_USAGE = runtime.BufferUsage.DEFAULT | runtime.BufferUsage.MAPPING_SCOPED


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
        returned = []
        for index in range(group.sets):
            arguments = runtime.VmVariantList(len(inputs))
            for port, rows, shape in inputs:
                arguments.push_ref(self._upload(port, rows[index], shape))
            results = runtime.VmVariantList(len(function.results))
            self._context.invoke(entry, arguments, results)
            returned.append(
                [results.get_as_object(at, runtime.HalBufferView) for at in range(len(results))]
            )
        values = []
        for port, views in zip(function.results, zip(*returned, strict=True), strict=True):
            shapes, buffers = [tuple(view.shape) for view in views], self._download(views)
            if len(set(shapes)) > 1 or min(map(len, buffers)) < port.length(shapes[0]):
                raise WrongShape(port)
            values.append(port.decode(np.stack(buffers), shapes[0]))
        return Group(group.sets, tuple(values))

    def _upload(self, port: Port, data: NDArray[np.uint8], shape: tuple[int, ...]) -> Any:
        buffer = self._device.allocator.allocate_buffer_copy(_SHARED, _USAGE, self._device, data)
        return runtime.HalBufferView(buffer, list(shape), port.element_type)

    def _download(self, views: Sequence[Any]) -> list[NDArray[np.uint8]]:
        """By copies, since device memory need not be mappable. Waits are dear, so there is one."""
        sources = [view.get_buffer() for view in views]
        bounds = list(accumulate((source.byte_length() for source in sources), initial=0))
        staging = self._device.allocator.allocate_buffer(_SHARED, _USAGE, bounds[-1])
        copies = runtime.HalCommandBuffer(self._device)
        for source, (start, end) in zip(sources, pairwise(bounds), strict=True):
            copies.copy(source, staging, target_offset=start, length=end - start)
        copies.end()
        copied = self._device.create_semaphore(0)
        self._device.queue_execute(copies, [(copied, 0)], [(copied, 1)])
        copied.wait(1)
        return np.split(np.array(staging.map().asarray([bounds[-1]], _BYTE)), bounds[1:-1])
