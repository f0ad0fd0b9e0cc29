"""The default lowering to the LLVM dialect, as each build and each kind of program needs it."""

from functools import cache

from difftest_backends.mlir.pipeline import (
    BUFFERIZE,
    LOWERING,
    Pass,
    parse_passes,
    transform_patterns,
    transform_script,
)
from difftest_backends.mlir.toolchain import MlirToolchain

_VECTORS = "convert-vector-to-llvm"
_DECOMPOSE_CONCAT = transform_patterns("decompose-tensor-concat", "tensor.decompose_concat")
_LOWER_CONTRACTIONS = transform_patterns("lower-contractions", "vector.lower_contraction")
_LOWER_PACKS = transform_script(
    "lower-packs",
    """\
    %packs = transform.structured.match ops{["linalg.pack"]} in %root
        : (!transform.any_op) -> !transform.op<"linalg.pack">
    transform.structured.lower_pack %packs : (!transform.op<"linalg.pack">)
        -> (!transform.op<"tensor.pad">, !transform.op<"tensor.expand_shape">,
            !transform.op<"linalg.transpose">)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root
        : (!transform.any_op) -> !transform.op<"linalg.unpack">
    transform.structured.lower_unpack %unpacks : (!transform.op<"linalg.unpack">)
        -> (!transform.op<"tensor.empty">, !transform.op<"linalg.transpose">,
            !transform.op<"tensor.collapse_shape">, !transform.op<"tensor.extract_slice">COPY)
""",
)
_CONCAT = """func.func @f(%a: tensor<1xi8>) -> tensor<2xi8> {
  %r = tensor.concat dim(0) %a, %a : (tensor<1xi8>, tensor<1xi8>) -> tensor<2xi8>
  return %r : tensor<2xi8>
}"""


def _place(passes: list[Pass], name: str) -> int:
    return [each.name for each in passes].index(name)


def _insert(passes: list[Pass], before: str, *added: Pass) -> None:
    at = _place(passes, before)
    passes[at:at] = added


def _with_option(each: Pass, option: str) -> Pass:
    options = each.text.partition("{")[2].removesuffix("}")
    return each._replace(text=f"{each.name}{{{f'{options} {option}'.strip()}}}")


def _add_option(passes: list[Pass], name: str, option: str) -> None:
    at = _place(passes, name)
    passes[at] = _with_option(passes[at], option)


@cache
def for_straight_line(tools: MlirToolchain) -> tuple[Pass, ...]:
    passes = list(LOWERING)
    bufferize = passes[_place(passes, BUFFERIZE)]
    # Bufferisation learnt `tensor.concat` on the way to version 21.
    if tools.build.major <= 21 and tools.complaint(_CONCAT, [bufferize]):
        _insert(passes, BUFFERIZE, _DECOMPOSE_CONCAT)
    return tuple(passes)


def _pack_lowering(tools: MlirToolchain) -> Pass:
    """After version 22, `lower_unpack` has a fifth result."""
    ((file, script),) = _LOWER_PACKS.files
    four, five = (
        _LOWER_PACKS._replace(files=((file, script.replace("COPY", copy)),))
        for copy in ("", ', !transform.op<"linalg.copy">')
    )
    return five if tools.build.major > 22 and tools.complaint("", [four]) else four


@cache
def for_structured(tools: MlirToolchain) -> tuple[Pass, ...]:
    """It costs more, and folds more, so straight-line programs keep the shorter list."""
    passes = list(for_straight_line(tools))
    _insert(passes, "tosa-to-linalg", *parse_passes("func.func(tosa-to-scf,tosa-to-linalg-named)"))
    if "linalg.pack" not in tools.lacks:
        _insert(passes, "convert-elementwise-to-linalg", _pack_lowering(tools))
    _add_option(passes, BUFFERIZE, "allow-return-allocs-from-loops")
    _insert(passes, "convert-vector-to-scf", *parse_passes("func.func(lower-vector-mask)"))
    # The defaults cut a mask's bound to 32 bits, and lower only contractions that add.
    _add_option(passes, _VECTORS, "force-32bit-vector-indices=false")
    outer = _with_option(passes[_place(passes, _VECTORS)], "vector-contract-lowering=outerproduct")
    if tools.build.major <= 21 and tools.missing([outer]):
        _insert(passes, "convert-vector-to-scf", _LOWER_CONTRACTIONS)
    else:
        passes[_place(passes, _VECTORS)] = outer
    return tuple(passes)


def after_own_passes(tools: MlirToolchain) -> tuple[Pass, ...]:
    """A user's passes can make loops of any program, and may have bufferised a part of it."""
    passes = list(for_structured(tools))
    # The analysis refuses the `to_tensor` at the edge of such a part. Copying needs no analysis.
    _add_option(passes, BUFFERIZE, "copy-before-write")
    _insert(passes, "convert-linalg-to-loops", *parse_passes("convert-bufferization-to-memref"))
    return tuple(passes)
