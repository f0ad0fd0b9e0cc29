"""Finds the device that a SPEC names, without starting a driver in this process."""

import logging
from collections import Counter
from functools import cache
from pathlib import Path

from difftest.engine.backend import Options
from difftest.engine.worker import Worker, WorkerError
from difftest.errors import MissingBackendError
from difftest_backends.opencl import loader, oclgrind, pocl_wheel
from difftest_backends.opencl.device import Device, Origin, slug

HOW_TO_GET_ONE = (
    "install your GPU's OpenCL driver, or PoCL (`pip install pocl-binary-distribution` on Linux "
    "x86-64, `apt-get install pocl-opencl-icd` or `conda install -c conda-forge pocl`); "
    "or leave the backend out, as with `-b interp -b llvm`"
)
_LISTING_SECONDS = 60
_log = logging.getLogger(__name__)


def environment(scratch: Path, origin: Origin = "system") -> dict[str, str]:
    return {
        "PYOPENCL_NO_CACHE": "1",
        "CUDA_CACHE_DISABLE": "1",
        "MESA_SHADER_CACHE_DISABLE": "true",
        "NEO_CACHE_PERSISTENT": "0",
        "POCL_KERNEL_CACHE": "0",
        "POCL_CACHE_DIR": str(scratch),
        # Campaigns share out the cores themselves. Two threads still let work-groups race.
        "POCL_MAX_PTHREAD_COUNT": "2",
        "POCL_CPU_MAX_CU_COUNT": "2",
        **(oclgrind.environment(scratch) if origin == "oclgrind" else {}),
    }


def _list_in_worker(origin: Origin) -> list[Device]:
    from difftest_backends.opencl import driver

    return driver.list_devices(origin)


def _list_apart(worker: Worker, origin: Origin) -> list[Device]:
    """In a process of its own, so that no origin can hide or break another."""
    if origin != "system" and not loader.library(origin):
        return []
    try:
        return worker.call(_list_in_worker, origin, timeout=_LISTING_SECONDS)
    except WorkerError as error:
        _log.warning("the %s OpenCL drivers are left out, as listing failed: %s", origin, error)
        return []
    finally:
        worker.restart()


@cache
def _listed(*origins: Origin) -> list[Device]:
    devices, seen = list[Device](), Counter[tuple[str, str]]()
    with Worker(environment, preload=("pyopencl",)) as worker:
        for origin in origins:
            first = devices[-1].platform_number + 1 if devices else 0
            for device in _list_apart(worker, origin):
                seen[device.platform, device.name] += 1
                count = seen[device.platform, device.name]
                name = f"{device.name}.{count}" if count > 1 else device.name
                number = first + device.platform_number
                devices.append(device._replace(name=name, platform_number=number))
    return devices


def installed() -> list[Device]:
    """The devices of the drivers that the OpenCL loader finds, then those of the wheel's PoCL."""
    return [device for device in _listed("system", "wheel") if not device.is_oclgrind]


def simulated() -> list[Device]:
    """Oclgrind, which is used only when it is named."""
    return [each for each in _listed("oclgrind") if each.is_oclgrind] if oclgrind.library() else []


def _named(devices: list[Device], field: str, wanted: str, exact: bool) -> list[Device]:
    name = slug(wanted)
    same = [device for device in devices if getattr(device, field) == name]
    return same if same or exact else [each for each in devices if name in getattr(each, field)]


def _matching(devices: list[Device], options: Options) -> list[Device]:
    platform, device, exact = options.get("platform"), options.get("device"), "exact" in options
    if "cpu" in options:
        devices = [each for each in devices if each.origin == "wheel"]
    if platform and platform.isdecimal():
        devices = [each for each in devices if each.platform_number == int(platform)]
    elif platform in ("system", "wheel"):
        devices = [each for each in devices if each.origin == platform]
    elif platform:
        devices = _named(devices, "platform", platform, exact)
    if device and device.isdecimal() and len(device) <= 2:  # 4090 is part of a name
        return devices[int(device) : int(device) + 1]
    return _named(devices, "name", device, exact) if device else devices


def _with_cpu(device: Device, options: Options) -> Device:
    """An exact SPEC leaves nothing to the host, so that a case runs as it did when it was filed."""
    cpu, exact = options.get("cpu"), "exact" in options
    if not (cpu or exact):
        return device
    if cpu != "builtins" and device.detected_cpu == pocl_wheel.UNKNOWN_CPU:
        raise MissingBackendError("the wheel's PoCL does not know this CPU, so needs cpu=builtins")
    if cpu == "detected" and exact and not pocl_wheel.is_misjudged(device.detected_cpu):
        raise MissingBackendError("cpu=detected,exact needs a CPU that the wheel's PoCL misjudges")
    return device._replace(retargeted=cpu == "builtins")


def choose(options: Options) -> Device:
    """Of the devices that the options allow, the first of those most preferred."""
    keys = ("platform", "device", "cpu")
    asked = ",".join(f"{key}={options[key]}" for key in keys if key in options)
    wants_oclgrind = "oclgrind" in asked.lower()
    devices = simulated() if wants_oclgrind else installed()
    if not devices and wants_oclgrind:
        raise MissingBackendError(f"Oclgrind is missing: {oclgrind.HOW_TO_GET}")
    if not devices:
        raise MissingBackendError(f"there is no OpenCL device: {HOW_TO_GET_ONE}")
    matching = _matching(devices, options)
    if not matching:
        known = "; ".join(f"platform={each.platform},device={each.name}" for each in devices)
        raise MissingBackendError(f"there is no OpenCL device with {asked}; this host has {known}")
    return _with_cpu(max(matching, key=lambda device: device.preference), options)
