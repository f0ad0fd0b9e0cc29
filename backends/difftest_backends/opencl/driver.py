"""The calls into OpenCL. They start a driver, so they are made only in workers.

PyOpenCL's exceptions do not pickle, so none leaves this module.
"""

import re
import struct
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import NamedTuple, cast

import pyopencl as cl

from difftest.engine import cost
from difftest.engine.backend import BatchError, Fault
from difftest.errors import HostError, MissingBackendError
from difftest_backends.opencl import loader, pocl_wheel
from difftest_backends.opencl.device import Device, Origin, slug
from difftest_backends.opencl.host import OUT_OF_MEMORY
from difftest_backends.opencl.plan import Plan, round_up

_SOURCE_PLACE = re.compile(r"\S+:\d+:\d+(?: <[^>]*>)?: ?")
_FREE_MEMORY = "stop what else uses its memory, or lower -j or --batch"


def _usable(handle: cl.Device) -> bool:
    """Buffers are little-endian, and programs are OpenCL C 1.2 with 64-bit integers."""
    return bool(
        handle.available
        and handle.compiler_available
        and handle.endian_little
        and handle.profile == "FULL_PROFILE"
        and not handle.opencl_c_version.startswith(("OpenCL C 1.0", "OpenCL C 1.1"))
    )


def _describe(handle: cl.Device, origin: Origin, platform_number: int, position: int) -> Device:
    platform, cpu = slug(handle.platform.name), pocl_wheel.detected_cpu(handle)
    return Device(
        platform=platform,
        name=slug(handle.name),
        platform_number=platform_number,
        title=handle.name.strip(),
        platform_version=" ".join(handle.platform.version.split()),
        version=f"{handle.version.strip()}, driver {handle.driver_version.strip()}",
        is_gpu=bool(handle.type & cl.device_type.GPU) and platform != "oclgrind",
        most_items=min(handle.max_work_group_size, handle.max_work_item_sizes[0]),
        platform_title=handle.platform.name.strip(),
        origin=origin,
        position=position,
        detected_cpu=cpu,
        retargeted=pocl_wheel.is_misjudged(cpu),
    )


@cache
def _handles(origin: Origin) -> dict[Device, cl.Device]:
    try:
        with loader.showing_only(origin):
            platforms = cl.get_platforms()
    except cl.Error:  # how the loader says that there are none
        return {}
    handles: dict[Device, cl.Device] = {}
    for number, platform in enumerate(platforms):
        with suppress(cl.Error):  # a driver whose hardware is absent
            for handle in filter(_usable, platform.get_devices()):
                handles[_describe(handle, origin, number, len(handles))] = handle
    return handles


def list_devices(origin: Origin) -> list[Device]:
    return list(_handles(origin))


def refusal(log: str) -> str:
    """A build log's errors without their file and line, which change from batch to batch."""
    lines = [line for line in log.splitlines() if re.search(r"\b(error|fatal)\b", line, re.I)]
    errors = dict.fromkeys(_SOURCE_PLACE.sub("", line).strip() for line in lines)
    return "\n".join(errors) or _SOURCE_PLACE.sub("", log).strip()


def _status(error: cl.Error) -> str:
    return str(error).splitlines()[0]


class Kernel(NamedTuple):
    handle: cl.Kernel
    most_items: int
    """Its largest work-group, which is below the device's if it needs many registers."""


class Connection:
    """A context on one device, with its queue."""

    def __init__(self, device: Device) -> None:
        self.title = device.title
        for found, handle in _handles(device.origin).items():
            if (found.position, found.title) == (device.position, device.title):
                self.handle = handle
                break
        else:
            raise MissingBackendError(f"the OpenCL device {self.title} is gone")
        if device.retargeted:
            pocl_wheel.set_cpu(self.handle, pocl_wheel.builtins_cpu())
        with self._allocating():
            # Not every driver's queue keeps its context alive.
            self.context = cl.Context([self.handle])
            self.queue = cl.CommandQueue(self.context)

    @contextmanager
    def _allocating(self) -> Iterator[None]:
        """Around calls that involve no compiled code, and so cannot fail by a compiler's fault."""
        try:
            yield
        except cl.Error as error:
            raise HostError(
                f"{self.title} is busy or out of memory ({_status(error)}); {_FREE_MEMORY}"
            ) from None

    @contextmanager
    def _under_test(self) -> Iterator[None]:
        with self._allocating():
            try:
                yield
            except cl.Error as error:
                if error.code in OUT_OF_MEMORY:
                    raise
                raise BatchError(Fault("crash", _status(error))) from None

    def build(self, source: str, flags: Sequence[str]) -> cl.Program:
        with self._under_test():
            program = cl.Program(self.context, source)
            try:
                with cost.compiling(), warnings.catch_warnings(action="ignore"):
                    program.build(list(flags))
            except cl.Error as error:
                if error.code != cl.status_code.BUILD_PROGRAM_FAILURE:
                    raise
                log = program.get_build_info(self.handle, cl.program_build_info.LOG)  # type: ignore[no-untyped-call]
                raise BatchError(Fault("rejected", refusal(log) or _status(error))) from None
        return program

    def kernels(self, program: cl.Program, plan: Plan) -> dict[str, Kernel]:
        named, limit = {}, cl.kernel_work_group_info.WORK_GROUP_SIZE
        with self._under_test(), cost.compiling():
            for name in dict.fromkeys(dispatch.kernel for dispatch in plan.dispatches):
                handle = cl.Kernel(program, name)
                most_items = cast(int, handle.get_work_group_info(limit, self.handle))
                named[name] = Kernel(handle, most_items)
        return named

    def execute(self, kernels: dict[str, Kernel], plan: Plan) -> None:
        """Leaves in the plan's buffers what the device made of them."""
        given = [buffer[:extent] for buffer, extent in zip(plan.buffers, plan.extents, strict=True)]
        flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
        launched, events = set(), []
        with self._allocating():
            held = [cl.Buffer(self.context, flags, hostbuf=each) for each in (*given, *plan.tables)]
        with self._under_test():
            for name, (items, *rest), buffers, integers in plan.dispatches:
                kernel, local = kernels[name].handle, min(plan.local[0], kernels[name].most_items)
                arguments = [held[at] for at in buffers] + [struct.pack("<I", n) for n in integers]
                for at, argument in enumerate(arguments):
                    kernel.set_arg(at, argument)
                grid = (round_up(items, local), *rest)
                launch = partial(
                    cl.enqueue_nd_range_kernel, self.queue, kernel, grid, (local, 1, 1)
                )
                if name in launched:
                    events.append(launch())
                    continue
                # PoCL generates code at a kernel's first launch.
                launched.add(name)
                with cost.compiling():
                    launch().wait()
            # Only its own event has to say that a kernel ended abnormally.
            for event in events:
                event.wait()
            for array, buffer in zip(given, held, strict=False):
                cl.enqueue_copy(self.queue, array, buffer)


lasting_connection = cache(Connection)
"""It lasts as long as the worker, which the engine replaces after a crash."""
