"""The calls into OpenCL. They start a driver, so they are made only in workers."""

import re
import struct
import warnings
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial

import pyopencl as cl

from difftest.engine import cost
from difftest.engine.backend import BatchError, Fault
from difftest.errors import MissingBackendError
from difftest_backends.opencl import pocl_wheel
from difftest_backends.opencl.device import Device, slug
from difftest_backends.opencl.plan import Plan

_SOURCE_PLACE = re.compile(r"\S+:\d+:\d+(?: <[^>]*>)?: ?")


@cache
def _handles() -> dict[Device, cl.Device]:
    try:
        platforms = cl.get_platforms()
    except cl.LogicError:  # how the loader says that there are none
        return {}
    handles, seen = {}, Counter[tuple[str, str]]()
    for number, platform in enumerate(platforms):
        for handle in platform.get_devices():
            # The host lays buffers out little-endian, and programs hold 64-bit integers.
            if not handle.endian_little or handle.profile != "FULL_PROFILE":
                continue
            names = slug(platform.name), slug(handle.name)
            seen[names] += 1
            version = f"{handle.version.strip()}, driver {handle.driver_version.strip()}"
            cpu = pocl_wheel.set_cpu(handle)
            device = Device(
                platform=names[0],
                name=names[1] + (f".{seen[names]}" if seen[names] > 1 else ""),
                platform_number=number,
                title=handle.name.strip(),
                platform_version=" ".join(platform.version.split()),
                version=f"{version}, compiling for {cpu}" if cpu else version,
                is_gpu=bool(handle.type & cl.device_type.GPU) and names[0] != "oclgrind",
                most_items=min(handle.max_work_group_size, handle.max_work_item_sizes[0]),
            )
            handles[device] = handle
    return handles


def list_devices() -> list[Device]:
    return list(_handles())


def new_queue(device: Device) -> cl.CommandQueue:
    for found, handle in _handles().items():
        if found.pinned == device.pinned:
            return cl.CommandQueue(cl.Context([handle]))
    raise MissingBackendError(f"the OpenCL device {device.title} is gone")


lasting_queue = cache(new_queue)


def refusal(log: str) -> str:
    """A build log's errors without their file and line, which change from batch to batch."""
    lines = [line for line in log.splitlines() if re.search(r"\b(error|fatal)\b", line, re.I)]
    errors = dict.fromkeys(_SOURCE_PLACE.sub("", line).strip() for line in lines)
    return "\n".join(errors) or _SOURCE_PLACE.sub("", log).strip()


def build(queue: cl.CommandQueue, source: str, flags: Sequence[str]) -> cl.Program:
    program = cl.Program(queue.context, source)
    try:
        with cost.compiling(), warnings.catch_warnings(action="ignore"):
            program.build(list(flags))
    except cl.Error as error:
        log = program.get_build_info(queue.device, cl.program_build_info.LOG)  # type: ignore[no-untyped-call]
        raise BatchError(Fault("rejected", refusal(log) or _status(error))) from None
    return program


def _status(error: cl.Error) -> str:
    return str(error).splitlines()[0]


@contextmanager
def _driver_errors() -> Iterator[None]:
    try:
        yield
    except cl.Error as error:
        # A failed kernel can leave its context unusable.
        lasting_queue.cache_clear()
        raise BatchError(Fault("crash", _status(error))) from None


def kernels(program: cl.Program, plan: Plan) -> dict[str, cl.Kernel]:
    names = dict.fromkeys(dispatch.kernel for dispatch in plan.dispatches)
    with _driver_errors(), cost.compiling():
        return {name: cl.Kernel(program, name) for name in names}


def execute(queue: cl.CommandQueue, named: Mapping[str, cl.Kernel], plan: Plan) -> None:
    """Leaves in the plan's buffers what the device made of them."""
    given = [buffer[:extent] for buffer, extent in zip(plan.buffers, plan.extents, strict=True)]
    flags, launched = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, set()
    with _driver_errors():
        held = [cl.Buffer(queue.context, flags, hostbuf=each) for each in (*given, *plan.tables)]
        for name, grid, buffers, integers in plan.dispatches:
            arguments = [held[at] for at in buffers] + [struct.pack("<I", n) for n in integers]
            for at, argument in enumerate(arguments):
                named[name].set_arg(at, argument)
            launch = partial(cl.enqueue_nd_range_kernel, queue, named[name], grid, plan.local)
            if name in launched:
                launch()
                continue
            # PoCL generates code at a kernel's first launch.
            launched.add(name)
            with cost.compiling():
                launch().wait()
        for array, buffer in zip(given, held, strict=False):
            cl.enqueue_copy(queue, array, buffer)
