# OPT, LLC, CC, LLD, QEMU and PYTHON name other tools. Setting LLC also replaces llvmlite.
# ASSERTIONS is `yes` to compile with llvmlite, and `next` to do so only if opt and llc pass.
[ -n "${LLC-}" ] && ASSERTIONS=
NEXT=
[ "$ASSERTIONS" = next ] && ASSERTIONS= NEXT=yes
: "${OPT:=opt-22}" "${LLC:=llc-22}" "${CC:=cc}" "${LLD:=ld.lld-22}" "${PYTHON:=python3}"
need od xargs

# Beside a signal or a hang, an error of LLVM's own is the fault.
judge() {
  echo "+ $*"
  under_test "$@" >"$work/out" && return
  grep -q 'LLVM ERROR\|error: <unknown>' "$work/log" && fault "$1 stops with an error"
  exit 2
}

# build FILE PASSES LEVEL CPU FEATURES, for $TRIPLE and by way of $RUNNER
build() {
  source=$1 machine="-mtriple=$TRIPLE -mcpu=$4${5:+ -mattr=$5}" type=obj
  case $TRIPLE in nvptx*) type=asm ;; esac
  if [ -n "$ASSERTIONS" ]; then
    "$PYTHON" -c 'import llvmlite' || cannot_tell "It needs: pip install llvmlite==$LLVMLITE"
    judge "$PYTHON" with_assertions.py "$1" "$2" "$3" "$TRIPLE" "$4" "$5" "$work/f.o"
  else
    if [ -n "$2" ]; then
      source=$work/optimised.ll
      judge "$OPT" $machine -passes="$2" -S "$1" -o "$source"
    fi
    judge "$LLC" -O"$3" $machine -relocation-model=pic -filetype=$type "$source" -o "$work/f.o"
  fi
  [ "$RUNNER" = nothing ] && { echo "It compiles."; return; }

  for part in driver $RUNTIME; do
    if [ -n "$ASSERTIONS" ]; then
      "$PYTHON" with_assertions.py $part.ll "" 0 "$TRIPLE" "$4" "$5" "$work/$part.o"
    else
      "$LLC" -O0 $machine -relocation-model=pic -filetype=obj $part.ll -o "$work/$part.o"
    fi || exit 2
  done
  if [ "$RUNNER" = qemu ]; then link=$LLD QEMU=${QEMU:-$EMULATOR}; else link=$CC QEMU=; fi
  $link "$work"/*.o -o "$work/program" || exit 2
  judge $QEMU "$work/program"
  compare "$EXPECTED" "$(od -An -v -tx1 "$work/out" | xargs)"
}
