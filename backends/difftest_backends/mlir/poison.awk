# Reads the LLVM dialect. Before each instruction that can give poison, adds ops that print
# "poison: <the instruction>" when it does. A processor may give the right value by luck.

function emit(op) { print "%check" ++made " = " op; return "%check" made }
function differ(x, y, of) { return emit("arith.cmpi ne, " x ", " y " : " of) }
function resize(cast, x, from, to) { return emit("arith." cast " " x " : " from " to " to) }
function with_bits(bits,  changed) { changed = type; sub(/i[0-9]+/, "i" bits, changed); return changed }

function report(bad,  text) {
  if (type ~ /vector/) bad = emit("vector.reduction <or>, " bad " : " with_bits(1) " into i1")
  text = $0; sub(/^ */, "", text)
  print "scf.if " bad " { vector.print str \"poison: " text "\\n\" }"
}

function check_overflow(extend,  wide, exact, narrow) {
  wide = type; exact = a; narrow = $NF
  if (name != "trunc") {
    wide = with_bits(2 * width)
    exact = resize(extend, a, type, wide)
    exact = emit("llvm." name " " exact ", " resize(extend, b, type, wide) " : " wide)
  }
  report(differ(exact, resize(extend, resize("trunci", exact, wide, narrow), narrow, wide), wide))
}

$2 == "=" && $3 ~ /^llvm\.(add|sub|mul|shl|lshr|ashr|udiv|sdiv|trunc)$/ {
  name = substr($3, 6)
  first = $4 == "exact" ? 5 : 4
  a = $first; sub(/,/, "", a); b = $(first + 1)
  type = name == "trunc" ? $(NF - 2) : $NF
  width = type; sub(/.*i/, "", width); width += 0
  if (name ~ /sh/) {
    limit = emit("arith.constant " (type ~ /vector/ ? "dense<" width ">" : width) " : " type)
    report(emit("arith.cmpi uge, " b ", " limit " : " type))
  }
  if (/nsw/) check_overflow("extsi")
  if (/nuw/) check_overflow("extui")
  if ($4 == "exact") {
    part = emit($3 " " a ", " b " : " type)
    report(differ(a, emit((name ~ /div/ ? "llvm.mul " : "llvm.shl ") part ", " b " : " type), type))
  }
}

{ print }
