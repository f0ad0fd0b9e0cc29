"""Usage: host.py [--probe] DEVICE [BUILD_OPTION...]

Builds kernel.cl, makes the launches in launches.json and compares the bits under each buffer's
mask with what it should hold afterwards. Exits 0 if all is right, 3 if not, and 2
if it cannot tell. With --probe it tries the device on a trivial kernel, and describes it.
"""

import json
import os
import struct
import sys
import traceback
from pathlib import Path
from typing import Any

import pyopencl as cl

# Not OUT_OF_RESOURCES, which is also how NVIDIA reports a kernel's bad access.
OUT_OF_MEMORY = (cl.status_code.OUT_OF_HOST_MEMORY, cl.status_code.MEM_OBJECT_ALLOCATION_FAILURE)
TRIVIAL_SOURCE = "__kernel void clear(__global uchar *byte) { *byte = 0; }"
TRIVIAL_PLAN = {
    "local": [1],
    "launches": [{"kernel": "clear", "grid": [1, 1, 1], "buffers": [0], "integers": []}],
    "buffers": [{"before": "ff"}],
}


def run(device: cl.Device, source: str, options: list[str], plan: Any) -> list[bytearray]:
    context = cl.Context([device])
    queue = cl.CommandQueue(context)
    program = cl.Program(context, source).build(options)
    arrays = [bytearray.fromhex(buffer["before"]) for buffer in plan["buffers"]]
    flags = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
    buffers = [cl.Buffer(context, flags, hostbuf=array) for array in arrays]
    for launch in plan["launches"]:
        integers = [struct.pack("<I", number) for number in launch["integers"]]
        arguments = [*(buffers[number] for number in launch["buffers"]), *integers]
        kernel = cl.Kernel(program, launch["kernel"])
        most = kernel.get_work_group_info(cl.kernel_work_group_info.WORK_GROUP_SIZE, device)
        local, (items, *rest) = min(plan["local"][0], most), launch["grid"]
        kernel(queue, (-(-items // local) * local, *rest), (local, 1, 1), *arguments)
    for array, buffer in zip(arrays, buffers, strict=True):
        cl.enqueue_copy(queue, array, buffer)
    return arrays


def differences(plan: Any, arrays: list[bytearray]) -> list[str]:
    lines = []
    for number, (buffer, array) in enumerate(zip(plan["buffers"], arrays, strict=True)):
        after, mask = (bytes.fromhex(buffer.get(name, "")) for name in ("after", "mask"))
        expected, got = (bytes(map(int.__and__, each, mask)) for each in (after, array))
        if expected != got:
            lines += [f"buffer: {number}", f"expected: {expected.hex(' ')}"]
            lines += [f"observed: {got.hex(' ')}"]
    return lines


def main(probe: bool, name: str, *options: str) -> int:
    devices = {
        f"{platform.name.strip()}: {device.name.strip()}": (device, f"{first}:{second}")
        for first, platform in enumerate(cl.get_platforms())
        for second, device in enumerate(platform.get_devices())
    }
    found = devices.get(name) or next((devices[each] for each in devices if name in each), None)
    if found is None:
        print(f"no device is named {name}; set DEVICE to one of {list(devices)}", file=sys.stderr)
        return 2
    device, place = found
    if "RETARGET_POCL" in os.environ:
        from difftest_backends.opencl.pocl_wheel import builtins_cpu, set_cpu

        set_cpu(device, builtins_cpu())
    if probe:
        run(device, TRIVIAL_SOURCE, list(options), TRIVIAL_PLAN)
        print(f"platform: {device.platform.name.strip()}\nversion: {device.platform.version}")
        print(f"device: {device.name.strip()}\ndriver: {device.driver_version}")
        print(f"PYOPENCL_CTX: {place}")
        return 0
    source, plan = Path("kernel.cl").read_text(), json.loads(Path("launches.json").read_text())
    try:
        wrong = differences(plan, run(device, source, list(options), plan))
    except cl.Error as error:
        if error.code in OUT_OF_MEMORY:
            raise
        wrong = [str(error)]
    if "OCLGRIND_LOG" in os.environ:
        wrong += Path(os.environ["OCLGRIND_LOG"]).read_text().strip().splitlines()
    print("\n".join(wrong[:40]) or "every value is right")
    return 3 if wrong else 0


if __name__ == "__main__":
    try:
        probing = sys.argv[1:2] == ["--probe"]
        sys.exit(main(probing, *sys.argv[1 + probing :]))
    except Exception:
        traceback.print_exc()
        sys.exit(2)
