"""The variants: which passes run before the lowering, and on what programs."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from difftest.engine.backend import Options
from difftest.ir.features import Feature, features_of
from difftest.ir.ops import LANGUAGE, memref
from difftest.ir.ops.kind import OpKind
from difftest.ir.program import Program, walk
from difftest.ir.subset import EVERYTHING, Subset
from difftest.ir.types import I64, Type
from difftest_backends.mlir import support
from difftest_backends.mlir.boundary import FUNCTION, Boundary, Words
from difftest_backends.mlir.lowering import with_option, without_analysis
from difftest_backends.mlir.packed import Packed, in_bytes, is_packed
from difftest_backends.mlir.pipeline import (
    FOLD,
    LOWERING,
    Pass,
    canonicalizes,
    parse_passes,
    transform_patterns,
)


@dataclass(frozen=True)
class Variant:
    passes: tuple[Pass, ...]
    takes: Subset = field(default_factory=Subset)
    """Narrower than what runs, where the passes would leave most programs alone."""
    rules: tuple[support.Rule, ...] = ()
    as_words: Callable[[Type], bool] | None = None
    """The argument and result types that cross as 32-bit words."""
    packed: bool = False
    """Whether sub-byte arguments and results lie in packed memrefs."""
    lowering: tuple[Pass, ...] = LOWERING
    structured_lowering: tuple[Pass, ...] = LOWERING
    """Opening the backend puts the build's own in these two, or the user's."""

    @property
    def accepts(self) -> tuple[Feature, ...]:
        """The passes that change how a type is held do not convert it in regions."""
        return () if self.packed or self.as_words else ("regions", "memory", "sizes")

    def lowering_for(self, program: Program) -> tuple[Pass, ...]:
        if not features_of(program):
            return self.lowering
        ops = walk(program.ops)
        if any(op.kind is memref.TO_TENSOR and not op.attr("restrict") for op in ops):
            return without_analysis(self.structured_lowering)
        return self.structured_lowering

    def kept_passes(self, options: Options) -> tuple[Pass, ...]:
        kept = self.passes[: int(options.get("upto", len(self.passes)))]
        if "fold" in options:
            return (*kept, FOLD)
        if "without" not in options:
            return kept
        without = f'disable-patterns="{options["without"]}"'
        return tuple(with_option(each, without) if canonicalizes(each) else each for each in kept)

    def boundary(self, program: Program, options: Options) -> Boundary:
        if self.kept_passes(options):
            if "only" in options:
                program = in_bytes(program, loads=options["only"] == "load")
            crossing = (*program.arguments, *program.results)
            if self.packed and any(is_packed(value.type) for value in crossing):
                return Packed(program, int(options["offset"]))
            if self.as_words:
                return Words(program, self.as_words)
        return Boundary(program)


def _subset(ops: Iterable[OpKind], elements: str, shapes: str) -> Subset:
    names = frozenset(kind.name for kind in ops)
    return Subset(names, frozenset(elements.split()), frozenset(shapes.split()))


def _named(*prefixes: str) -> list[OpKind]:
    return [kind for name, kind in LANGUAGE.items() if name.startswith(prefixes)]


def _is_wide_vector(type_: Type) -> bool:
    """The test pass converts an argument with `llvm.bitcast`, which suits only a scalar."""
    return type_.element == I64 and not type_.is_scalar


_RANGED = _subset(
    _named("arith.", "vector.broadcast", "vector.extract", "vector.insert", "vector.shape_cast")
    + _named("scf.for", "scf.if", "scf.while", "scf.index_switch", "func.call"),
    "i1 i2 i4 i7 i8 i16 i24 i32 i64 index",
    "scalar vector-1d vector-nd",
)
_CASTS = _named("arith.ext", "arith.trunci", "vector.bitcast", "vector.transpose")
_FEW_BINARY = _named("arith.constant", "arith.addi", "arith.xori", "arith.select")

VARIANTS = {
    "plain": Variant((), EVERYTHING),
    "canonicalize": Variant(parse_passes("canonicalize,cse"), EVERYTHING),
    "int-range": Variant(
        parse_passes("int-range-optimizations,arith-unsigned-when-equivalent"), _RANGED
    ),
    "narrowing": Variant(
        parse_passes("arith-int-range-narrowing{int-bitwidths-supported=8,16,32}"), _RANGED
    ),
    "wide-int": Variant(
        parse_passes(
            "func.func(test-arith-emulate-wide-int"
            f"{{function-prefix={FUNCTION} widest-int-supported=32}})"
        ),
        _subset(support.WIDE_INT_OPS, "i1 i8 i32 i64", "scalar vector-1d vector-nd"),
        (support.wide_int,),
        as_words=_is_wide_vector,
    ),
    "narrow-rewrites": Variant(
        (transform_patterns("rewrite-narrow-types", "vector.rewrite_narrow_types"),),
        _subset(_CASTS + _FEW_BINARY, "i1 i2 i3 i4 i8 i16 i32 i64", "vector-1d vector-nd"),
    ),
    "narrow-emulation": Variant(
        parse_passes(
            "func.func(test-emulate-narrow-int"
            "{arith-compute-bitwidth=1 memref-load-bitwidth=8 disable-atomic-rmw=true}),"
            "lower-affine"
        ),
        _subset(_CASTS + _FEW_BINARY, "i1 i2 i4 i8", "scalar vector-1d vector-nd"),
        packed=True,
    ),
    "spirv": Variant(
        parse_passes("convert-arith-to-spirv,convert-spirv-to-llvm"),
        _subset(support.SPIRV_NARROW_OPS, "i2 i4 i8 i16 i32", "scalar"),
        (support.spirv,),
        as_words=support.is_emulated_in_spirv,
    ),
}
