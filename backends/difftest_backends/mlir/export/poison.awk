# Usage: awk -v junk=NUMBER -f poison.awk, on the LLVM dialect.
# Makes each instruction give `junk` wherever it would give poison. Poison may be any value, so a
# right program still gives the right results. A processor often gives them for a wrong one too.

function emit(op) { print "%check" ++made " = " op; return "%check" made }
function number(n, of) { return emit("arith.constant " (of ~ /vector/ ? "dense<" n ">" : n) " : " of) }
function resize(cast, x, from, to) { return emit("arith." cast " " x " : " from " to " to) }
function with_bits(bits,  changed) { changed = type; sub(/i[0-9]+/, "i" bits, changed); return changed }

function poison_if(predicate, x, y, of,  holds) {
  holds = emit("arith.cmpi " predicate ", " x ", " y " : " of)
  bad = bad ? emit("arith.ori " bad ", " holds " : " with_bits(1)) : holds
}

function check_overflow(extend,  wide, exact) {
  wide = type; exact = a
  if (name != "trunc") {
    wide = with_bits(2 * width)
    exact = resize(extend, a, type, wide)
    exact = emit("llvm." name " " exact ", " resize(extend, b, type, wide) " : " wide)
  }
  poison_if("ne", exact, resize(extend, resize("trunci", exact, wide, $NF), $NF, wide), wide)
}

$2 == "=" && $3 ~ /^llvm\.(add|sub|mul|shl|lshr|ashr|udiv|sdiv|trunc)$/ {
  name = substr($3, 6); bad = ""
  first = $4 == "exact" ? 5 : 4
  a = $first; sub(/,/, "", a); b = $(first + 1)
  type = name == "trunc" ? $(NF - 2) : $NF
  width = type; sub(/.*i/, "", width); width += 0
  if (name ~ /sh/) {
    poison_if("uge", b, number(width, type), type)
    # The checks below must not shift too far themselves.
    b = emit("llvm.select " bad ", " number(0, type) ", " b " : " with_bits(1) ", " type)
  }
  if (/nsw/) check_overflow("extsi")
  if (/nuw/) check_overflow("extui")
  if ($4 == "exact") {
    part = emit($3 " " a ", " b " : " type)
    poison_if("ne", a, emit((name ~ /div/ ? "llvm.mul " : "llvm.shl ") part ", " b " : " type), type)
  }
  if (bad) {
    result = $1; given = $NF
    sub(/^[^=]*= /, "")
    plain = emit($0)
    print result " = llvm.select " bad ", " number(junk, given) ", " plain " : " with_bits(1) ", " given
    next
  }
}

{ print }
