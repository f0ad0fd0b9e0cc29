# LLVM_BIN is a build's bin folder, `PATH` for the tools there, or `llvmlite` for those of
# `pip install llvmlite`, which has assertions. OPT, LLC, CC, LLD, QEMU and PYTHON name single tools.
[ -z "${OPT-}${LLC-}" ] || USUAL=PATH
: "${LLVM_BIN:=$USUAL}" "${PYTHON:=python3}" "${CC:=cc}" "${LLD:=ld.lld-$MAJOR}"
command -v "$LLD" >/dev/null || LLD=ld.lld
PYTHON=$(given "$PYTHON")
case $LLVM_BIN in
  PATH) ;;
  llvmlite) "$PYTHON" -c 'import llvmlite' || cannot_tell "set LLVM_BIN, or pip install $LLVMLITE" ;;
  *) build_in "$LLVM_BIN" opt llc clang ;;
esac

# choose TOOL OVERRIDE
choose() {
  if [ -n "$2" ]; then use "$1" "$(given "$2")"
  elif [ "$LLVM_BIN" = PATH ]; then use "$1" "$(command -v "$1-$MAJOR" || echo "$1")"
  elif [ "$LLVM_BIN" = llvmlite ]; then use "$1" "$PYTHON" "$here/stand_in.py" llvmlite "$1"
  elif [ -x "$bin/$1-$MAJOR" ]; then use "$1" "$bin/$1-$MAJOR"
  elif [ ! -x "$bin/$1" ] && [ -x "$bin/clang" ]; then use "$1" "$PYTHON" "$here/stand_in.py" "$bin/clang" "$1"
  else use "$1" "$bin/$1"
  fi
}
for each in $TOOLS; do
  if [ "$each" = opt ]; then choose opt "${OPT-}"; else choose llc "${LLC-}"; fi
done

# step COMMAND...: as `compiler`, unless this build does not take the command as it is meant.
step() {
  (compiler "$@" 3>"$work/said")
  status=$?
  grep -q 'is not a recognized\|did not reach a fixpoint' "$work/log" && cannot_tell "$1 takes the flags otherwise"
  cat "$work/said" >&3
  [ $status = 0 ] || exit $status
}

with_assertions() {
  [ -n "$differ" ] || "$1" --version | grep -q 'with assertions\|+assertions' || unchecked "$1"
}

# execute FILE LLC_FLAG...: links it with driver.ll, and compares the bytes that the program writes.
execute() {
  need od xargs
  file=$1
  shift
  step llc "$@" -filetype=obj <"$file" >"$work/f.o"
  for part in driver $RUNTIME; do
    support llc $DRIVER_FLAGS -filetype=obj <"$part.ll" >"$work/$part.o"
  done
  if [ -n "$EMULATOR" ]; then link=$LLD under=${QEMU:-$EMULATOR}; else link="$CC -no-pie" under=; fi
  support $link "$work"/*.o -o "$work/program"
  under_test $under "$work/program" >"$work/out" || cannot_tell "the program did not run"
  compare "$EXPECTED" "$(od -An -v -tx1 "$work/out" | xargs)"
}
