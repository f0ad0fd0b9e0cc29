"""Respells a seed's text, so that more of it is in the language. Every line keeps its number."""

import re

_FLOAT_TYPE = re.compile(r"(?<![\w%@#.$-])((?:[\d?]+x)*)b?f(4|6|8|16|32|64)(?:E\w+)?\b")
_FLOAT_NUMBER = re.compile(r"(?<![\w%@#.$])\d+\.\d*(?:[eE][-+]?\d+)?")
_LARGEST = 100
"""It fits in i8."""
_TWINS = {
    **{f"arith.{name}f": f"arith.{name}i" for name in ("add", "sub", "mul", "cmp", "trunc")},
    **{f"arith.{name}f": f"arith.{name}si" for name in ("div", "rem", "ext")},
    **{f"{end}{form}f": f"{end}si" for end in ("min", "max") for form in ("imum", "num")},
    "math.absf": "math.absi",
}
_TWIN = re.compile(rf"\b(?:{'|'.join(map(re.escape, _TWINS))})\b")
_PREDICATE = re.compile(r"(arith\.cmpi +\"?)(?:[ou](eq|ne)|o([gl][te]))\b")
_CONVERSION = re.compile(
    r"arith\.(?:([su])itofp|fpto([su])i)(?=[^:\n]*:[^\n]*?i(\d{1,2})>? +to +[^ \n]*i(\d{1,2}))"
)


def with_func_ops(text: str) -> str:
    """IREE's functions are MLIR's under another name."""
    return re.sub(r"\butil\.(?=(?:func|return|call)\b)", "func.", text)


def _cast(match: re.Match[str]) -> str:
    source, result = int(match[3]), int(match[4])
    if source < result:
        return f"arith.ext{match[1] or match[2]}i"
    return "arith.trunci" if source > result else "arith.bitcast"


def with_integers(text: str) -> str:
    """Each float type, number and op gives way to its nearest integer twin.

    Most of a compiler's tests use f32, though what they test has nothing to do with floats.
    """
    text = _FLOAT_TYPE.sub(r"\1i\2", text)
    text = _FLOAT_NUMBER.sub(lambda match: str(round(min(float(match[0]), _LARGEST))), text)
    text = _TWIN.sub(lambda match: _TWINS[match[0]], re.sub(r"(?<= )fastmath<[\w, ]*>", "", text))
    text = _PREDICATE.sub(lambda match: match[1] + (match[2] or f"s{match[3]}"), text)
    return _CONVERSION.sub(_cast, text)
