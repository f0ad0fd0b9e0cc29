# Set PYTHON to a Python with PyOpenCL, and DEVICE to part of another device's name.
# OPENCL_BIN is the bin folder of another driver's installation, whose first device is then used.
PYTHON=$(given "${PYTHON:-python3}")
# A cached build would show what an earlier driver did.
export PYOPENCL_NO_CACHE=1 PYTHONDONTWRITEBYTECODE=1 POCL_CACHE_DIR="$work" POCL_KERNEL_CACHE=0
export CUDA_CACHE_DISABLE=1 MESA_SHADER_CACHE_DISABLE=true NEO_CACHE_PERSISTENT=0
export PYTHONWARNINGS=ignore
unset OCLGRIND_LOG RETARGET_POCL
platform=

# on_chosen_driver: sets $device to what the caller asked for, if anything.
on_chosen_driver() {
  if [ -n "${OPENCL_BIN-}" ]; then
    build_in "$OPENCL_BIN"
    for OCL_ICD_VENDORS in "$bin"/../etc/OpenCL/vendors/*.icd; do break; done
    [ -f "$OCL_ICD_VENDORS" ] || cannot_tell "there is no etc/OpenCL/vendors beside $OPENCL_BIN"
    export OCL_ICD_VENDORS
    unset OCL_ICD_FILENAMES
    platform=${device%%: *} device=
  fi
  device=${DEVICE:-$device}
}

# probe DEVICE BUILD_OPTION...
# A driver that lacks a part of itself, such as its linker, fails on any kernel.
probe() {
  "$PYTHON" -c 'import pyopencl' || cannot_tell "set PYTHON to a Python that has PyOpenCL"
  support "$PYTHON" host.py --probe "$@" >"$work/device"
  cat "$work/device"
  [ -z "$platform" ] || grep -qxF "platform: $platform" "$work/device" ||
    cannot_tell "the driver in $OPENCL_BIN is not $platform"
  export PYOPENCL_CTX="$(sed -n 's/^PYOPENCL_CTX: //p' "$work/device")"
}

# check DEVICE BUILD_OPTION...: makes the launches in launches.json.
check() {
  under_test "$PYTHON" host.py "$@" >"$work/printed" || case $? in
    1) fault "the driver ended the process" ;;
    3) cat "$work/printed"; fault "the kernel failed" ;;
    *) cannot_tell "host.py could not run the kernel" ;;
  esac
}

# repro BUILD_OPTION...
repro() {
  under_test "$PYTHON" repro.py "$@" >"$work/printed" && return
  grep -q 'OUT_OF_HOST_MEMORY\|MEM_OBJECT_ALLOCATION' "$work/log" && cannot_tell "memory ran out"
  ending error
  fault "repro.py stops with an error"
}

printed() { sed -n "$1p" "$work/printed"; }
