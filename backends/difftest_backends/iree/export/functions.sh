# IREE_BIN is a folder with iree-compile and iree-run-module. Without it, they come from PATH.
need cp od tr xargs
if [ -n "${IREE_BIN-}" ]; then
  build_in "$IREE_BIN"
  IREE_COMPILE=$bin/iree-compile IREE_RUN_MODULE=$bin/iree-run-module
fi
use iree-compile "${IREE_COMPILE:-iree-compile}"
use iree-run-module "${IREE_RUN_MODULE:-iree-run-module}"
cp ./*.mlir "$work" && cd "$work" || exit 2

# If this does not compile, a part of the compiler is missing, such as the target or its linker.
trivial='func.func @main(%a: tensor<4xi32>) -> tensor<4xi32> {
  %b = arith.muli %a, %a : tensor<4xi32>
  return %b : tensor<4xi32>
}'

# compile iree-compile FILE FLAG...
compile() {
  (compiler "$@" 3>said) && return
  status=$?
  shift 2
  echo "$trivial" | iree-compile - "$@" || cannot_tell "iree-compile can compile nothing for the target"
  cat said
  exit $status
}

# call DEVICE COMMAND...
call() {
  iree-run-module --list_devices="$1" | grep -q . || cannot_tell "there is no $1 device"
  shift
  compiler "$@" >printed
}

# printed NUMBER: the elements of that result.
printed() { grep = printed | sed -n "$(($1 + 1))s/.*=//p" | tr '[]' '  ' | xargs echo; }
