"""The default lowering to the LLVM dialect, as each build and each kind of program needs it."""

import re
from collections.abc import Sequence
from functools import cache

from difftest_backends.mlir.boundary import FUNCTION
from difftest_backends.mlir.pipeline import (
    BUFFERIZE,
    LOWERING,
    Pass,
    parse_passes,
    transform_patterns,
    transform_script,
)
from difftest_backends.mlir.syntax import PRINTED_FOR
from difftest_backends.mlir.toolchain import ANNOUNCE, MlirToolchain

Lowering = tuple[Pass, ...]

_COPY = "copy-before-write"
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


def with_option(each: Pass, option: str) -> Pass:
    options = each.text.partition("{")[2].removesuffix("}")
    return each._replace(text=f"{each.name}{{{f'{options} {option}'.strip()}}}")


def _add_option(passes: list[Pass], name: str, option: str) -> None:
    at = _place(passes, name)
    passes[at] = with_option(passes[at], option)


@cache
def _for_straight_line(tools: MlirToolchain) -> tuple[Pass, ...]:
    passes = list(LOWERING)
    bufferize = passes[_place(passes, BUFFERIZE)]
    # Bufferisation learnt `tensor.concat` on the way to version 21.
    if tools.build.major <= 21 and tools.complaint(_CONCAT, [bufferize]):
        _insert(passes, BUFFERIZE, _DECOMPOSE_CONCAT)
    return tuple(passes)


def _pack_lowering(tools: MlirToolchain) -> list[Pass]:
    """Before version 21 linalg has no packs. After 22, `lower_unpack` has a fifth result."""
    ((file, script),) = _LOWER_PACKS.files
    forms = [
        _LOWER_PACKS._replace(files=((file, script.replace("COPY", copy)),))
        for copy in ("", ', !transform.op<"linalg.copy">')
    ]
    if tools.build.major == PRINTED_FOR:
        return forms[:1]
    return [form for form in forms if not tools.complaint("", [form])]


@cache
def _for_structured(tools: MlirToolchain) -> tuple[Pass, ...]:
    """It costs more, and folds more, so straight-line programs keep the shorter list."""
    passes = list(_for_straight_line(tools))
    _insert(passes, "tosa-to-linalg", *parse_passes("func.func(tosa-to-scf,tosa-to-linalg-named)"))
    _insert(passes, "convert-elementwise-to-linalg", *_pack_lowering(tools))
    # Neither an affine loop nor a `vector.mask` can be bufferised if it has to copy a tensor.
    _insert(passes, BUFFERIZE, *parse_passes("lower-affine,func.func(lower-vector-mask)"))
    _add_option(passes, BUFFERIZE, "allow-return-allocs-from-loops")
    # The defaults cut a mask's bound to 32 bits, and lower only contractions that add.
    _add_option(passes, _VECTORS, "force-32bit-vector-indices=false")
    outer = with_option(passes[_place(passes, _VECTORS)], "vector-contract-lowering=outerproduct")
    if tools.build.major <= 21 and tools.missing([outer]):
        _insert(passes, "convert-vector-to-scf", _LOWER_CONTRACTIONS)
    else:
        passes[_place(passes, _VECTORS)] = outer
    return tuple(passes)


def without_analysis(lowering: Sequence[Pass]) -> tuple[Pass, ...]:
    """Bufferisation's analysis refuses a `to_tensor` that is not `restrict`. Copying needs none."""
    return tuple(
        with_option(each, _COPY) if each.name == BUFFERIZE and _COPY not in each.text else each
        for each in lowering
    )


def with_a_caller(passes: Sequence[Pass]) -> Sequence[Pass]:
    """Copying crashes or hangs on a call that is not inlined, so only the callee may copy."""
    if any(each.name == "inline" for each in passes):
        return passes
    callee = f"no-analysis-func-filter={FUNCTION}"
    return [
        each._replace(text=re.sub(rf"{_COPY}(=true)?(?!=)", callee, each.text)) for each in passes
    ]


def needed_for(lowering: Lowering, texts: Sequence[str]) -> Lowering:
    """The script for packs is read again for each program, at a third of the lowering's cost."""
    has_packs = any("linalg.pack" in text or "linalg.unpack" in text for text in texts)
    return tuple(each for each in lowering if has_packs or each.name != _LOWER_PACKS.name)


def default_lowerings(tools: MlirToolchain, own_passes: bool) -> tuple[Lowering, Lowering]:
    """For straight-line programs, and for structured ones."""
    if not tools.lowers:
        # Reading the passes' output again shows whether it parses.
        return (ANNOUNCE,), (ANNOUNCE,)
    if own_passes:
        return _after_own_passes(tools), _after_own_passes(tools)
    return _for_straight_line(tools), _for_structured(tools)


def _after_own_passes(tools: MlirToolchain) -> tuple[Pass, ...]:
    """A user's passes can make loops of any program, and may have bufferised a part of it."""
    passes = list(without_analysis(_for_structured(tools)))
    # Copying bufferises a call by the results of an analysis that it has not run.
    _insert(passes, BUFFERIZE, *parse_passes("inline{default-pipeline=}"))
    _insert(passes, "convert-linalg-to-loops", *parse_passes("convert-bufferization-to-memref"))
    return tuple(passes)
