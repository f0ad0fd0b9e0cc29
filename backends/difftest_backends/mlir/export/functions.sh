# MLIR_BIN is a build's bin folder. Without it, the tools are those beside the mlir-opt on PATH.
# MLIR_OPT names another program for the passes under test alone, such as a newer iree-opt.
[ ! -f poison.awk ] || need awk
if [ -z "${MLIR_BIN-}" ]; then
  found=$(command -v "mlir-opt-$MAJOR" || command -v mlir-opt) || cannot_tell "set MLIR_BIN"
  MLIR_BIN=$(dirname "$(readlink -f "$found")")
fi
build_in "$MLIR_BIN" mlir-opt mlir-translate
for each in mlir-opt mlir-translate mlir-runner; do
  for found in "$each" "$each-$MAJOR" "mlir-cpu-${each#mlir-}"; do
    [ -x "$bin/$found" ] && use "$each" "$bin/$found" && break
  done
  [ -x "$work/bin/$each" ] || case " $TOOLS " in *" $each "*) cannot_tell "$bin has no $each" ;; esac
done
cat "$work/bin/mlir-opt" >"$work/bin/lowering-opt" && chmod +x "$work/bin/lowering-opt" || exit 2
[ -z "${MLIR_OPT-}" ] || use mlir-opt "$(given "$MLIR_OPT")"
for RUNTIME in "$bin"/../lib/libmlir_c_runner_utils.*; do break; done

with_assertions() {
  mlir-opt --version | grep -q 'with assertions' ||
    unchecked mlir-opt
}

# run FILE: runs its main, and sets $printed to the numbers that it prints. $RUNNER_FLAG turns
# vector instructions off, so that a fault of LLVM's in those cannot pass for MLIR's.
run() {
  need tr xargs
  under_test mlir-runner $RUNNER_FLAG --entry-point-result=void --shared-libs="$RUNTIME" "$1" \
    >"$work/output" && [ -s "$work/output" ] || cannot_tell "mlir-runner cannot run the program"
  printed=$(tr -cs '0-9-' '\n' <"$work/output" | xargs echo)
}

# check FILE MAIN EXPECTED: main joins the module only now, so the passes saw only the function.
check() {
  sed -e '/^module /,/^}/{/^module /d' -e '/^}/d' -e '}' "$1" | cat - "$2" >"$work/whole.mlir" || exit 2
  lower "$work/whole.mlir" "$work/lowered.mlir"
  run "$work/lowered.mlir"
  for junk in 0 -1; do
    [ -f poison.awk ] && [ "$printed" = "$3" ] || break
    support awk -v junk=$junk -f poison.awk "$work/lowered.mlir" >"$work/watched.mlir"
    lower "$work/watched.mlir" "$work/again.mlir"
    run "$work/again.mlir"
    [ "$printed" = "$3" ] || echo "poison taken as: $junk"
  done
  compare "$3" "$printed"
}
