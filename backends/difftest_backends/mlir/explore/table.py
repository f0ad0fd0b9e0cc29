"""The passes that are explored, with their preconditions."""

from collections.abc import Iterator
from functools import cache

from difftest_backends.mlir.explore.conditions import (
    NO_BUFFERS,
    NO_DIVISION,
    NO_FLAGS,
    NO_FREES,
    NO_LOOKUP,
    NO_LOOSE_TENSORS,
    NO_MASK_REGIONS,
    NO_TENSORS,
    NO_TENSORS_IN_AFFINE,
    ONE_NAME,
    RISING_SUBSCRIPTS,
    STATIC_SIZES,
    SYMBOLIC_SIZES,
    TRUE_REDUCTIONS,
    WHOLE_CELLS,
    Condition,
)
from difftest_backends.mlir.explore.entry import Entry, choices_of, one_of, patterns, plain, step
from difftest_backends.mlir.pipeline import Pass, options_of, with_options

_FLAG, _OFF = "- true", "- false"
_NEST, _GENERIC = r"linalg\.(?!pack|unpack|index)", "linalg.generic"
_PRODUCT, _PACK = r"linalg\.(batch_)?matmul", r"linalg\.(un)?pack"
_LOOP, _AFFINE, _SLICE = r"(scf|affine)\.for$", "affine.for", r"tensor\.\w+_slice"
_TRANSFER, _RESHAPE = "vector.transfer", r"tensor\.\w+_shape"
_SLICES = "tensor.extract_slice tensor.insert_slice affine.min"
_TILED = f"scf.for {_SLICES}"
_VECTORS = "vector.transfer_read vector.multi_reduction vector.broadcast vector.transpose"
_PACKED = "linalg.generic linalg.pack linalg.unpack"
_TILES = "1 2 3 4 0,1 0,2 0,3 1,1 2,2 2,3 3,2 4,1 0,0,2 1,2,3 2,2,2 0,2,0,2"
_PACKS = "2 3 0,2 2,0 2,2 3,2 0,3 2,0,0 0,2,0 2,3,0 2,2,2 0,2,2,0"
_LAST_LOOP = "2 3 0,2 0,3 2,0 0,0,2 0,0,3 0,2,0"
_ON_PADDING = (NO_DIVISION, NO_LOOKUP)
_REORDERS = (NO_FLAGS, TRUE_REDUCTIONS)


def _to_loops(form: str, makes: str, *needs: Condition) -> Entry:
    name = f"convert-linalg-to-{form}-loops"
    return Entry(name, _NEST, needs=(NO_TENSORS, *needs), makes=makes, removes="linalg", weight=0)


GENERAL = [
    Entry(
        "canonicalize",
        "",
        choices_of(top_down="- - false", region_simplify="- - aggressive"),
        weight=3,
        on_module=True,
    ),
    *(Entry(name, "", on_module=True) for name in ("cse", "sccp", "remove-dead-values")),
    Entry("inline", "func.call", weight=3, on_module=True),
    Entry("duplicate-function-elimination", "func.call", on_module=True),
    Entry("control-flow-sink", r"scf\.(if|index_switch)|affine\.if"),
    *plain(r"(scf|affine)\.(for|while)", "loop-invariant-code-motion"),
    Entry("generate-runtime-verification", "memref|tensor|linalg", weight=0.3, on_module=True),
]

ARITH = [
    *plain("arith", "int-range-optimizations arith-unsigned-when-equivalent", weight=0.6),
    Entry(
        "arith-int-range-narrowing",
        "arith",
        choices_of(int_bitwidths_supported="32 8 16 8,16,32 1,8,16,32"),
        weight=0.5,
    ),
    Entry("arith-expand", r"arith\.(ceil|floor|m[ai][xn])"),
    Entry("math-expand-ops", "math.ctlz"),
    Entry("convert-math-to-funcs", "math.ctlz", choices_of(convert_ctlz="true"), on_module=True),
    Entry("test-commutativity-utils", "arith", weight=0.2),
]

TOSA = [
    *plain("tosa", "tosa-infer-shapes tosa-make-broadcastable"),
    Entry("tosa-layerwise-constant-fold", "tosa", choices_of(aggressive_reduce_constant=_FLAG)),
    Entry("tosa-optional-decompositions", r"tosa\.\w*conv", weight=3),
    Entry("tosa-reduce-transposes", "tosa.transpose", weight=3),
    Entry("tosa-to-scf", r"tosa\.(cond_if|while_loop)", makes="scf.if scf.while", weight=0),
    Entry(
        "tosa-to-linalg-named",
        r"tosa\.(\w*conv|matmul|\w+_pool|transpose)",
        choices_of(prefer_conv2d_kernel_layout_hwcf=_FLAG),
        makes="linalg.conv_2d_nhwc_fhwc linalg.batch_matmul linalg.fill tensor.pad",
        weight=0,
    ),
    Entry("tosa-to-linalg", "tosa", makes="linalg.generic tensor.empty", weight=0),
    Entry("tosa-to-arith", "tosa", choices_of(include_apply_rescale="true"), weight=0),
    Entry("tosa-to-tensor", "tosa", removes="tosa", weight=0),
]

LINALG = [
    Entry("convert-elementwise-to-linalg", "tensor|linalg", makes=_GENERIC, weight=0.5),
    Entry("linalg-generalize-named-ops", _NEST, makes=_GENERIC),
    Entry("linalg-specialize-generic-ops", _GENERIC, weight=3),
    Entry("linalg-morph-ops", _NEST, choices_of(named_to_category="true"), weight=0.3),
    Entry("linalg-fuse-elementwise-ops", _GENERIC, weight=2),
    Entry(
        "linalg-fold-unit-extent-dims",
        _GENERIC,
        choices_of(use_rank_reducing_slices=_FLAG),
        weight=2,
    ),
    *plain(_GENERIC, "linalg-inline-scalar-operands linalg-fold-into-elementwise", weight=0.5),
    Entry("linalg-detensorize", _GENERIC, choices_of(aggressive_mode=_FLAG), weight=0.3),
    Entry("simplify-depthwise-conv", "linalg.depthwise"),
    Entry(
        "linalg-block-pack-matmul",
        _PRODUCT,
        choices_of(
            block_factors="2,2,2 1,2,3 4,2,3",
            mnk_order="- 1,0,2 2,1,0",
            lhs_transpose_inner_blocks=_FLAG,
            rhs_transpose_outer_blocks=_OFF,
        ),
        (NO_DIVISION,),
        _PACKED,
    ),
    Entry("convert-tensor-to-linalg", "tensor.pad", makes="linalg.fill", on_module=True),
    *plain(_SLICE, "fold-tensor-subset-ops"),
    *plain("tensor.empty", "eliminate-empty-tensors", NO_LOOSE_TENSORS),
    *plain("tensor.empty", "empty-tensor-to-alloc-tensor", weight=0.3),
    *plain("tensor.dim", "resolve-shaped-type-result-dims resolve-ranked-shaped-type-result-dims"),
    *plain(r"tensor\.(pad|concat)", "reify-result-shapes"),
    *plain(_PACK, "test-linalg-data-layout-propagation", *_ON_PADDING),
    *plain(_GENERIC, "test-linalg-decompose-ops", weight=0.5),
    *plain("tensor.pad", "test-linalg-pad-fusion"),
    *plain(r"linalg\.\w*(mat|vec)", "test-linalg-rank-reduce-contraction-ops"),
    *one_of(
        "test-linalg-elementwise-fusion-patterns",
        _GENERIC,
        "fuse-generic-ops",
        "fuse-with-reshape-by-expansion",
        "fuse-with-reshape-by-collapsing",
    ),
    *one_of("test-linalg-transform-patterns", "tensor.pad", "test-swap-subtensor-padtensor"),
    *one_of("test-linalg-transform-patterns", _PACK, "test-simplify-pack-unpack-patterns"),
    *one_of("test-linalg-transform-patterns", _GENERIC, "test-erase-unused-operands-and-results"),
    *patterns(_GENERIC, "linalg.erase_unnecessary_inputs"),
    *patterns(_PACK, "linalg.decompose_pack_unpack linalg.fold_pack_unpack_into_empty"),
    *patterns(_PACK, "tensor.fold_into_pack_and_unpack"),
    *patterns("tensor.pad", "linalg.decompose_pad linalg.pad_vectorization"),
    *patterns(r"tensor\.(pad|generate)", "tensor.rewrite_as_constant"),
    *patterns("tensor.concat", "tensor.decompose_concat"),
    *patterns("tensor.empty", "tensor.fold_tensor_empty"),
    *patterns(_RESHAPE, "tensor.reassociative_reshape_folding tensor.bubble_up_extract_slice"),
    *patterns(_SLICE, "tensor.merge_consecutive_insert_extract_slice"),
    *patterns(_SLICE, "tensor.drop_redundant_insert_slice_rank_expansion"),
    step("structured.tile_using_for", _NEST, RISING_SUBSCRIPTS, makes=_TILED, sizes=_TILES),
    step(
        "structured.tile_using_forall",
        _NEST,
        RISING_SUBSCRIPTS,
        makes=f"scf.forall {_SLICES}",
        sizes=_TILES,
        by="- num_threads",
    ),
    step("structured.fuse", _NEST, RISING_SUBSCRIPTS, NO_BUFFERS, makes=_TILED, sizes=_TILES),
    *(
        step(f"structured.{name}", _NEST, *_REORDERS, NO_BUFFERS, makes=_TILED, sizes=_LAST_LOOP)
        for name in ("tile_reduction_using_for", "tile_reduction_using_forall")
    ),
    step(
        "structured.split_reduction",
        _NEST,
        *_REORDERS,
        NO_BUFFERS,
        sizes="1 0,1 0,0,1",
        factor="2 3",
    ),
    step("structured.split", _NEST, RISING_SUBSCRIPTS, makes=_SLICES, after="1 2 3"),
    step("structured.interchange", _GENERIC, NO_FLAGS, order="1,0 0,2,1 1,2,0 2,1,0 2,0,1"),
    step("structured.pad", _NEST, *_ON_PADDING, NO_BUFFERS, makes="tensor.pad", sizes=_PACKS),
    step("structured.pack", _NEST, *_ON_PADDING, NO_BUFFERS, makes=_PACKED, sizes=_PACKS),
    step(
        "structured.pack_greedily",
        _PRODUCT,
        NO_BUFFERS,
        makes=_PACKED,
        sizes="2,2,2 1,2,3 4,3,2",
        order="- 1,2,0 2,0,1",
    ),
    step(
        "structured.vectorize_children_and_apply_patterns",
        _NEST,
        *_REORDERS,
        makes=_VECTORS,
        also="- vectorize_padding vectorize_nd_extract",
    )._replace(weight=3),
    step(
        "structured.vectorize",
        _NEST,
        *_ON_PADDING,
        *_REORDERS,
        STATIC_SIZES,
        makes=f"{_VECTORS} vector.mask",
        sizes="4 8 4,4 5,8 4,4,4 3,5,8",
    ),
    step("structured.transpose_matmul", _PRODUCT, NO_BUFFERS, side="- rhs"),
    step("structured.transpose_conv2d", "linalg.conv_2d_nhwc_fhwc"),
    step("structured.convert_conv2d_to_img2col", r"linalg\.\w*conv_2d_n", NO_BUFFERS),
    step("structured.rewrite_in_destination_passing_style", r"tensor\.(pad|generate|from_el)"),
]

MEMREF = [
    Entry(
        "one-shot-bufferize",
        "tensor|linalg|bufferization",
        choices_of(
            bufferize_function_boundaries="true",
            function_boundary_type_conversion="identity-layout-map",
            allow_return_allocs_from_loops="true",
            analysis_heuristic="- - top-down bottom-up-from-terminators",
        ),
        (NO_TENSORS_IN_AFFINE, NO_LOOSE_TENSORS),
        "memref.alloc memref.copy",
        "tensor|bufferization",
        weight=0,
        on_module=True,
    ),
    *plain("memref.alloc", "buffer-hoisting buffer-loop-hoisting", NO_TENSORS, NO_FREES),
    *plain("memref.alloc", "optimize-allocation-liveness", NO_TENSORS, weight=0.5),
    Entry(
        "promote-buffers-to-stack",
        "memref.alloc",
        choices_of(max_alloc_size_in_bytes="- 16"),
        (NO_TENSORS,),
        "memref.alloca",
    ),
    Entry(
        "buffer-deallocation-pipeline", "memref.alloc", needs=(NO_TENSORS, NO_FREES), on_module=True
    ),
    *plain("memref.alloca", "mem2reg sroa"),
    *plain("memref.subview", "fold-memref-alias-ops affine-fold-memref-alias-ops"),
    *plain("memref.subview", "expand-strided-metadata test-compose-subview", weight=0.5),
    *plain("memref", "flatten-memref"),
    Entry("normalize-memrefs", "memref", weight=0.3, on_module=True),
    *patterns(r"memref\.(load|store)", "memref.extract_address_computations"),
    _to_loops("affine", "affine.for affine.load", SYMBOLIC_SIZES),
    _to_loops("parallel", "scf.parallel scf.for memref.load"),
]

AFFINE = [
    Entry(
        "affine-loop-fusion",
        "affine.load",
        choices_of(mode="- producer sibling", maximal=_FLAG, compute_tolerance="- 10"),
        (ONE_NAME,),
        weight=2,
    ),
    Entry(
        "affine-loop-tile",
        _AFFINE,
        choices_of(tile_size="2 1 3 4 5 8 32", separate=_FLAG),
        (ONE_NAME,),
    ),
    Entry(
        "affine-loop-unroll",
        _AFFINE,
        choices_of(
            unroll_factor="- 2 3 5 -1",
            unroll_up_to_factor=_FLAG,
            cleanup_unroll=_FLAG,
            unroll_num_reps="- - 2",
        ),
    ),
    Entry(
        "affine-super-vectorize",
        "affine.load",
        choices_of(virtual_vector_size="4 2 3 8 16 2,4 4,2", vectorize_reductions="- - - true"),
        (ONE_NAME, NO_DIVISION),
        "vector.transfer_read",
        weight=2,
    ),
    Entry(
        "affine-parallelize",
        _AFFINE,
        choices_of(parallel_reductions=_FLAG, max_nested="- 1"),
        (ONE_NAME, NO_FLAGS),
    ),
    Entry(
        "affine-data-copy-generate",
        "affine.load",
        choices_of(generate_dma="false", fast_mem_space="0", skip_non_unit_stride_loops=_FLAG),
        (ONE_NAME,),
    ),
    Entry("affine-loop-normalize", _AFFINE, choices_of(promote_single_iter=_FLAG)),
    Entry("affine-loop-coalescing", _AFFINE, weight=0.5),
    *plain("affine.load", "affine-scalrep", ONE_NAME),
    *plain(_AFFINE, "affine-loop-invariant-code-motion", ONE_NAME),
    *plain("affine", "affine-simplify-structures"),
    *plain(r"affine\.(min|max|apply)", "affine-simplify-min-max test-decompose-affine-ops"),
    *plain("affine.if", "test-affine-loop-unswitch"),
    Entry("affine-raise-from-memref", r"memref\.(load|store)", makes="affine.load", weight=0.5),
    Entry("lower-affine", "affine", makes="scf.for memref.load", removes="affine", weight=0),
]

SCF = [
    Entry(
        "scf-for-loop-peeling",
        "scf.for$",
        choices_of(peel_front=_FLAG, skip_partial="- - false"),
        weight=2,
    ),
    *plain("scf.for$", "scf-for-loop-range-folding scf-for-loop-canonicalization"),
    *plain("scf.for$", "scf-for-loop-specialization loop-invariant-subset-hoisting"),
    Entry("scf-for-to-while", "scf.for$", makes="scf.while", weight=0.7),
    *plain("scf.while", "test-scf-uplift-while-to-for"),
    Entry(
        "test-wrap-scf-while-loop-in-zero-trip-check",
        "scf.while",
        choices_of(force_create_check=_FLAG),
    ),
    Entry("scf-forall-to-for", "scf.forall", needs=(NO_TENSORS,), makes="scf.for"),
    Entry("scf-forall-to-parallel", "scf.forall", needs=(NO_TENSORS,), makes="scf.parallel"),
    *plain("scf.parallel", "scf-parallel-loop-fusion", weight=2),
    *plain("scf.parallel", "scf-parallel-loop-specialization scf-parallel-for-to-nested-fors"),
    Entry(
        "scf-parallel-loop-tiling",
        "scf.parallel",
        choices_of(parallel_loop_tile_sizes="2 3 2,2 1,4 3,2,2", no_min_max_bounds=_FLAG),
        weight=2,
    ),
    step("loop.unroll", _LOOP, factor="2 3 4"),
    step("loop.peel", "scf.for$", front=_FLAG)._replace(weight=0.3),
    step("loop.promote_if_one_iteration", _LOOP)._replace(weight=0.3),
]

VECTOR = [
    *plain("vector.mask$", "lower-vector-mask"),
    Entry(
        "lower-vector-multi-reduction",
        "vector.multi_reduction",
        choices_of(lowering_strategy="- inner-reduction"),
    ),
    Entry(
        "convert-vector-to-scf",
        _TRANSFER,
        choices_of(full_unroll=_FLAG, lower_tensors=_FLAG, target_rank="- 0"),
        (WHOLE_CELLS, NO_MASK_REGIONS),
    ),
    *plain(_TRANSFER, "test-vector-transferop-opt test-scalar-vector-transfer-lowering"),
    *plain(_TRANSFER, "test-vector-transfer-flatten-patterns", weight=0.5),
    *plain(_TRANSFER, "test-vector-transfer-unrolling-patterns", weight=0.5),
    *plain("vector", "test-vector-to-vector-lowering test-vector-unrolling-patterns"),
    *plain("vector", "test-vector-linearize", weight=0.3),
    *plain("vector.bitcast", "test-vector-break-down-bitcast"),
    *plain("vector.reduction", "test-vector-break-down-reduction-patterns"),
    *plain("vector.reduction", "test-vector-chained-reduction-folding-patterns"),
    *plain("vector.contract", "test-vector-contraction-prepare-for-mmt-lowering"),
    *plain(r"vector\.masked", "test-vector-emulate-masked-load-store"),
    *plain("vector.extract_strided", "test-vector-extract-strided-slice-lowering"),
    *plain("vector.shuffle", "test-vector-shuffle-lowering"),
    *patterns("vector", "vector.cast_away_vector_leading_one_dim vector.sink_ops"),
    *patterns("vector", "vector.drop_unit_dims_with_shape_cast"),
    *patterns("vector.load|vector.store", "vector.sink_mem_ops"),
    *patterns("vector.bitcast", "vector.lower_bitcast vector.rewrite_narrow_types"),
    *patterns("vector.broadcast", "vector.lower_broadcast"),
    *patterns("vector.shape_cast", "vector.lower_shape_cast"),
    *patterns(r"vector\.\w*interleave", "vector.lower_interleave vector.interleave_to_shuffle"),
    *patterns("vector.transpose", "vector.lower_transpose", lowering_strategy="- shuffle_1d"),
    *patterns("vector.outerproduct", "vector.lower_outerproduct"),
    *patterns("vector.gather", "vector.lower_gather"),
    *patterns("vector.multi_reduction", "vector.reduction_to_contract"),
    *patterns("vector.contract", "vector.fold_arith_extension"),
    *patterns(r"vector\.\w*mask$", "vector.lower_masks vector.lower_masked_transfers"),
    *patterns(_TRANSFER, "vector.transfer_permutation_patterns vector.lower_transfer"),
    *patterns(_TRANSFER, "vector.rank_reducing_subview_patterns"),
    *patterns(_TRANSFER, "vector.drop_inner_most_unit_dims_from_xfer_ops"),
    *patterns(_TRANSFER, "tensor.fold_tensor_subset_ops_into_vector_transfers"),
    step("structured.hoist_redundant_vector_broadcasts", "scf.for$")._replace(weight=0.3),
]

TOPICS = {
    "general": GENERAL,
    "arith": ARITH,
    "tosa": TOSA,
    "linalg": LINALG,
    "memref": MEMREF,
    "affine": AFFINE,
    "scf": SCF,
    "vector": VECTOR,
}
ENTRIES = [entry for entries in TOPICS.values() for entry in entries]
DESCENTS = frozenset(entry.name for entry in ENTRIES if not entry.weight)


def plainer(each: Pass) -> Iterator[Pass]:
    """With one option set to a value that stands earlier in the table."""
    options = options_of(each)
    for entry in (entry for entry in ENTRIES if entry.name == each.name):
        for name, values in entry.options.items():
            if options.get(name, "") in values:
                for value in dict.fromkeys(values[: values.index(options.get(name, ""))][:3]):
                    yield with_options(each, options | {name: value})


def only_reshapes_loops(name: str) -> bool:
    """Whether a pass works on loops whatever their bodies hold."""
    return any(
        e.name == name and e.on in (_LOOP, _AFFINE, "scf.for$") and not e.needs for e in ENTRIES
    )


@cache
def needs_of(name: str) -> list[Condition]:
    return [each for entry in ENTRIES if entry.name == name for each in entry.needs]
