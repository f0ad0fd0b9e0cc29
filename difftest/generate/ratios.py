"""Every ratio of the generator, with its reason.

Only the odds between the forms of a single production stay in its function. In each table the
simplest choice is first, since that is what a program shrinks to.
"""

# Inputs

SETS = 32
EXHAUSTIVE_BITS = 10
"""Inputs of this many bits or fewer are all tried."""
FEW_ELEMENTS = 16
INPUT_ROUNDS = 12
"""Rounds of candidates, each tamer than the first two, before settling for fewer sets."""
RUN_TIME_SIZES = ((1, 1, 2, 3), (5, 6, 7), (9, 11, 13, 17), (8, 16, 31, 32, 33, 33, 35))
"""One size from each row: inside a byte, nearly a byte of i1, past a byte, around a word."""
OTHER_SIZES = (1, 2, 3, 3, 5, 7)
"""For further dynamic dimensions, which multiply the first."""
DIVISIBLE_SIZES = (6, 18, 12, 30, 8, 36, 4, 16, 24, 15, 7, 64, 60, 128, 256, 1)
"""Tried when the program refuses the sizes above."""
SIZE_GUESSES = 150
"""The last resort, for sizes that must be sums or products of each other."""

# Programs

MAX_OPS = 9
"""Known wrong-code reports need 1 to 6 ops. Longer programs cost more and mask more."""
STEPS_PER_OP = 0.7
"""A program has 1 to this share of MAX_OPS steps, since a step makes nearly two ops."""
CHECK_SETS = 12
"""The input sets on which a program is evaluated while it grows."""
CHECK_SIZE = 6
"""Every dynamic size during growth. It has room for slices, and two divisors."""
LEAST_DEFINED_SETS = 9
"""A step that leaves fewer of them defined is taken back, so few real inputs are dropped."""
TRIES = 24
"""How many productions a step tries before it is skipped."""
DRAWS = 300
"""How many times a campaign tries to draw one case. The first nearly always serves."""
POINT_TRIES = 60
"""How many tries it takes to call an op at some width and shape class infeasible."""
KEEP_OP = 255 / 256
"""Each op of a step may be left out. That is rare, and is there for Hypothesis to shrink with."""
KEEP_COLLAPSED = 0.03
"""A value that never varies hides what came before it, but range analyses fold such values."""
ALL_CONSTANT = 0.04
"""Programs that start from constants, for the folders: 4 of 36 known reports needed that."""
MOST_ARGUMENTS = 4
EXTRA_RESULT = 0.1
"""Returning an intermediate gives it a second use, which many combines must check for."""
FLAG_RATES = {0.0: 6, 0.5: 2, 1.0: 2}
"""How often a program tries nsw, nuw or exact on an op. Most have none: flags block rewrites."""
FORCED_FLAGS = 0.06
"""Programs in which every op makes one promise, though many inputs break it. A rewrite that keeps a
flag wrongly often needs constants so large that the flag holds on few inputs."""

SUBJECTS = {"last": 80, "earlier": 14, "fresh": 6}
"""What a step works on. Combines match chains, so mostly the value just made."""
OPERANDS = {"argument": 30, "constant": 34, "earlier": 26, "same": 3, "splat": 7}
"""The other operand. Half the known reports need an opaque value, many beside a constant."""
JOIN = 0.6
"""How often a value that would be returned becomes the other operand instead, cast if need be."""
UNSAFE_OPERANDS = {"argument": 32, "constant": 44, "earlier": 6, "guarded": 12, "splat": 6}
"""Amounts and divisors. Guards hide faults, yet range analyses feed on them, so a few stay."""
CONSTANTS = {"splat": 62, "varied": 24, "nearly splat": 7, "alternating": 7}
"""Most combines match splats only; uneven lanes take other paths through shift and divide."""
NUMBERS = {"boundary": 40, "small": 15, "power": 15, "mask": 15, "random": 15}
SUBJECT_SECOND = 0.3
SUBJECT_SECOND_UNSAFE = 0.15
"""How often the subject is the right operand, and how often it is the amount or the divisor."""
SCALAR_CONDITION = 0.2
SAME_TYPE_CAST = 0.05
"""A bitcast that changes nothing is only there to be folded."""
TOSA_BROADCAST = 0.3
OUTSIDE_TOSA = 0.06
"""How often a structured TOSA op takes a form that only MLIR accepts, where it has one."""
WEIGHT_ARGUMENT = 0.3
"""Models hold constant weights, which get folded and repacked. An argument must be loaded."""
I4_WEIGHTS = 0.25
ROUNDINGS = {"SINGLE_ROUND": 10, "DOUBLE_ROUND": 9, "INEXACT_ROUND": 1}
"""MLIR has no lowering for the last."""
RESCALE_TIES = 0.3
"""Multipliers of few bits, which put many values exactly on a half."""
ADAPT = 0.3
"""How often a step casts its subject to an element type that the production takes."""

GROUPS = {
    "binary": 20,
    "cast": 19,
    "bitcast": 15,
    "table": 24,
    "idiom": 30,
    "shift": 7,
    "division": 4,
    "compare": 5,
    "select": 5,
    "unary": 3,
    "extended": 2.5,
    "tosa": 14,
    "move": 15,
    "reshape": 6,
    "reduce": 4,
    "constant": 0.05,
}
"""Kinds of step, among those that fit the subject. Casts, bitcasts and tables lead, since they
change how bits lie in registers and memory."""
PRODUCTIONS = {
    "arith.trunci": 4,
    "arith.extsi": 2.5,
    "arith.extui": 2.5,
    "arith.bitcast": 0.7,
    "arith.index_cast": 0.25,
    "arith.index_castui": 0.25,
    "tosa.cast": 2,
    **dict.fromkeys(("arith.addi", "arith.subi", "arith.muli", "arith.andi", "arith.xori"), 1.6),
    "vector.bitcast": 5,
    "vector.shuffle": 3,
    "vector.transpose": 2,
    "vector.reduction": 2,
    "tensor.extract_slice": 3,
    "tensor.insert_slice": 3,
    "tensor.concat": 2,
    "tensor.collapse_shape": 2,
    "tensor.splat": 0.5,
    "tensor.dim": 0.15,
    "extend_operate_truncate": 4,
    "limit_then_use": 3,
    "constant_chain": 3,
    "cast_chain": 2,
    "truncate_operate_extend": 2,
    "same_value_twice": 2,
    "compare_and_select": 2,
    "saturate": 2,
    "bits_to_mask": 1.5,
    "mask_to_bits": 1.5,
    "bitcast_then_resize": 1.5,
    "carry_as_float": 0.4,
    "swap_parts": 0.5,
    "floor_modulo": 0.5,
    "scf.for": 9,
    "affine.for": 3,
    "scf.if": 2.5,
    "scf.while": 2,
    "scf.forall": 2,
    "func.call": 1.5,
    "vector.mask": 1.5,
    **dict.fromkeys(("vector.create_mask", "vector.constant_mask", "vector.step"), 0.5),
    **dict.fromkeys(("affine.load", "affine.store", "product_in_memory"), 3),
    **dict.fromkeys(("memref.subview", "memref.store", "variable"), 2),
    **dict.fromkeys(("memref.alloc", "memref.cast", "memref.dealloc"), 0.4),
    **dict.fromkeys(("affine.apply", "affine.min", "affine.max"), 0.4),
    **dict.fromkeys(("convolution_layer", "dense_layer", "tosa.rescale"), 4),
    **dict.fromkeys(("tosa.identity", "tosa.reshape"), 0.3),
    **dict.fromkeys(("tosa.transpose", "tosa.argmax", "tosa.gather", "tosa.reduce_sum"), 1.5),
    **dict.fromkeys(("linalg.generic", "spelt_out_product", "producer_and_consumer"), 16),
    **dict.fromkeys(("reduction", "linalg.matmul", "vector.contract", "tensor.pad"), 8),
    **dict.fromkeys(("linalg.pack", "linalg.unpack", "linalg.transpose", "linalg.reduce"), 5),
    **dict.fromkeys(("read_window", "write_window", "write_then_read"), 4),
    **dict.fromkeys(("linalg.batch_matmul", "linalg.contract", "linalg.quantized_matmul"), 3),
    **dict.fromkeys(("linalg.map", "linalg.broadcast", "linalg.index", "vector.outerproduct"), 3),
}
"""The ops and idioms that do not weigh 1 within their group. One with many forms weighs more."""
NEAR_MISS = 0.12
"""How often an idiom's constant or signedness is off, so that its rewrite must not apply."""
TOSA_THEME = 0.3
TOSA_GROUPS = {"tosa": 150.0, "table": 70.0}
"""This share of tensor programs is like a quantised model: i8, i16 and i32, and mostly TOSA."""
SWARM = {1: 5, 0: 3, 4: 2}
"""Each program multiplies each group's weight by one of these. Leaving features out lets the rest
meet each other more often."""

# Rows of scalar chains

ROWS = 0.07
"""Their share of a campaign. They are long, and a pipeline with a kernel for each op pays most."""
MAX_ROW_OPS = 48
"""Eight lanes of a short chain, or four of a long one."""
ROW_TRIES = 8
STEP_AFTER_ROWS = 0.2
CHAIN_LANES = {2: 8, 4: 8, 3: 1, 8: 3, 5: 0.3, 6: 0.3}
"""A reduction needs four lanes, but any op on two like operands starts a pair."""
CHAIN_INPUTS = {2: 6, 1: 3, 3: 1}
CHAIN_LINKS = {1: 2, 2: 5, 3: 3, 4: 1}
LINKS = {
    "binary": 38,
    "compare": 18,
    "select": 12,
    "shift": 12,
    "divide": 3,
    "unary": 4,
    "narrow": 6,
    "any step": 7,
}
MERGED_PART = 0.65
"""A comparison or a truncation hides most of its lane, unless its operand comes back in."""
WHOLE_BYTE_LANES = 0.85
WIDENED_CHAIN = 0.75
"""As C's promotions do. A vectoriser then works out how narrow the lanes could be again."""
NARROWED_CHAIN = 0.3
LANE_SOURCES = {
    "in order": 12,
    "scalars": 1.5,
    "shared": 1,
    "half": 1,
    "strided": 1,
    "shuffled": 1.5,
    "repeated": 1.5,
}
LANE_JOINS = {"chain": 4, "inserts": 5, "tree": 1.5}
UNEVEN_CONSTANTS = 0.3
ODD_LANE = 0.5
LANE_CHANGES = {"opcode": 5, "missing": 3, "constant": 1, "order": 1.5}
LANE_ESCAPES = 0.2
"""A scalar that is also returned must be taken out of its vector, at its own width and sign."""

# Structured programs

STRUCTURED = 0.42
"""Their share of a campaign. They cost more, and the rest finds other faults."""
MOSTLY_STRUCTURED = 0.85
"""Their share for a backend whose passes are mostly about loops, nests and memory."""
STRUCTURED_IF_NAMED = 0.7
"""Their share when the user names both kinds of op."""
MAX_STRUCTURED_OPS = 24
"""A loop with its accesses and a small body has about ten."""
THEMES = {"control": 30, "linalg": 32, "layer": 26, "memory": 30}
"""The kinds of structured step. A program mostly keeps to one, as a stage of a compiler does."""
OTHER_THEME = 0.25
STRUCTURED_STEPS = 3
"""The most steps of such a program. One of the first two is structured, and any other may be."""
PLAIN_FIRST = 0.2
FURTHER_STRUCTURED = 0.6
"""Fusion needs a structured producer and a structured consumer."""
SUBJECT_TRIES = 60
BODY_STEPS = {1: 5, 2: 3, 3: 1}
BODY_GROUPS = {
    "binary": 24,
    "idiom": 16,
    "cast": 8,
    "shift": 6,
    "select": 5,
    "unary": 3,
    "division": 2,
    "extended": 1,
}
"""The steps in a region."""
TRIP_COUNTS = {3: 4, 2: 3, 1: 2, 0: 1, 4: 3, 5: 4, 7: 3, 8: 2, 9: 2, 13: 1, 17: 2}
"""Zero, one, and counts that no tile or vector width divides."""
LONG_LOOP = 0.15
LONG_TRIP_COUNTS = (19, 35, 37, 67, 70, 131)
"""Enough for a vectorised body, unrolled, and then its tail."""
RUN_TIME_TRIPS = 0.35
MOST_STRUCTURED_COUNT = 320
BENT_ACCESS = 0.25
"""How often a subscript is not the plain counter. Dependence analyses must see the difference."""
SUBVIEW = 0.3
MEMREF_CAST = 0.05
DEALLOC = 0.5
"""Passes that move and merge buffers treat those that are freed and those that leak differently."""
TWO_NESTS = 0.25
"""A producer and a consumer with a buffer between, for fusion and for forwarding stores."""

LOOP_SIZES = {2: 6, 1: 4, 3: 6, 4: 3, 5: 2, 8: 1, 19: 0.5, 35: 0.4, 67: 0.2}
"""Of a linalg op's loop that its subject does not decide. Passes drop loops of 1."""
COMBINERS = {
    "add": 6,
    **dict.fromkeys(["mul", "and", "or", "xor", "minui", "maxui", "minsi", "maxsi"], 1),
}
STARTS = {"neutral": 5, "given": 4, "filled": 1}
"""What a reduction starts from. Passes look for a fill with its neutral element."""
SUBSCRIPTS = {"plain": 14, "strided": 2, "reversed": 1, "window": 1, "divided": 2, "fixed": 1}
"""How one axis of a linalg.generic's input follows the loops."""
PRODUCT_CHANGES = {"none": 3, "extensions": 5, "product": 1, "combiner": 1, "index": 1, "narrow": 1}
"""The one detail in which a spelt-out product's body differs from the named op's."""
WINDOW_SIZES = {2: 5, 1: 3, 3: 3}
WINDOW_STEPS = {1: 6, 2: 3, 3: 1}
PADS = {0: 5, 1: 4, 2: 2, 3: 1}
TILES = {2: 5, 1: 2, 3: 2, 4: 2, 8: 0.5}

# Types

SHAPE_CLASSES = {
    "scalar": 13,
    "vector-1d": 41,
    "tensor": 22,
    "vector-nd": 11,
    "dynamic": 10,
    "vector-0d": 3,
}
"""Rows of lanes are what the code generators legalise. Scalars are what MLIR's analyses see."""
ELEMENTS = {
    "i8": 20,
    "i1": 16,
    "i2": 8,
    "i4": 12,
    "i16": 12,
    "i32": 13,
    "i64": 9,
    "index": 1.5,
    "f32": 1,
    "f16": 1,
}
"""Sub-byte types are over a third. i64 is what wide-integer emulation and 32-bit targets split."""
ODD_ELEMENTS = {"i3": 1.4, "i7": 0.8, "i24": 1.2, "i12": 0.5, "i33": 0.4, "i48": 0.4}
OTHER_ELEMENT = 0.05
"""Each width not listed above. All odd widths together are about 7%."""
MOSTLY_ODD = 6
"""Their weights' factor for a backend whose faults lie mostly in making types legal."""
STRUCTURED_IF_ODD, ROWS_IF_ODD = 0.08, 0.15
"""The shares of those programs for such a backend."""
OPENING_IF_ODD, USUAL_IN_OPENING = 1024, 7
"""Its commonest faults need no loop and no row, which cost a third of its time. So of its first
programs only one in so many may have them. That is odd, so that two shards get as many each."""
MAX_OPS_IN_OPENING, MOST_COUNT_IN_OPENING = 5, 48
"""For the others. At first nearly every failure is new, and a small one is reduced sooner."""
BITCAST_GROUPS = {"bitcast": 100.0, "table": 4.0}
"""For those too. With a bitcast LLVM fails three times as often for its time, and in more ways.
A table's gathers are slow to compile."""
FAVOURITE_ELEMENTS = 3
OTHER_THAN_FAVOURITE = 0.25
"""A program mostly keeps to a few element types, so that its values can meet."""
ROW_LENGTHS = {
    1: 4,
    2: 6,
    3: 9,
    4: 9,
    5: 8,
    6: 3,
    7: 6,
    8: 10,
    9: 2,
    12: 4,
    15: 1.5,
    16: 8,
    17: 4,
    24: 4,
    31: 1,
    32: 5,
    33: 3,
    48: 2,
    64: 2.5,
}
"""Odd counts are widened or scalarised, 12, 24 and 48 split unevenly, and powers of two reach the
target's own combines."""
ANY_ROW_LENGTH = 0.08
"""Any count up to 64 instead."""
RANKS = {1: 46, 2: 30, 3: 12, 4: 7, 0: 5}
SIZES = {1: 5, 2: 7, 3: 7, 4: 4, 5: 4, 7: 2, 8: 3, 16: 0.7, 17: 0.5}
"""The dimensions of a value of rank 2 or more."""
MATRIX_THEME = 0.25
MATRIX_GROUPS = {"move": 150.0}
"""For a compiler that tiles, this share of programs works on matrices, mostly with linalg ops and
ops that move elements. It would flatten a chain of elementwise ops to one row."""
LAYOUTS = 0.5
LAYOUT_STEPS = 2
"""This share of those starts with an op that lays elements out anew, whose operand and result are
tiled differently. They are short, since the refusal of any one op would hide the others."""
MATRIX_SIZES = {5: 3, 6: 3, 7: 3, 9: 1, 10: 1, 8: 1}
"""A whole tile and mostly a remainder, on both axes. `SIZES` seldom gives that on more than one."""
PACKED_MATRICES = 0.5
"""Of i2 or i4, as quantised weights are. A tile of those may start inside a byte."""
USUAL_COUNT = 64
MOST_COUNT = 128
"""Values start with at most USUAL_COUNT elements, and ops may grow them to MOST_COUNT."""
DYNAMIC_COUNT = 12
"""The most elements of a shape before some of its sizes are made dynamic."""
SECOND_DYNAMIC = 0.25
MOST_RANK = 4
RUN_TIME_POSITION = 0.3
TABLE_ARGUMENT = 0.4
"""A constant table can be folded; an argument must be gathered from."""
TABLES = {"noise": 5, "ramp": 1, "curve": 1, "steep": 1, "styled": 1}
"""Noise shows any wrong index. The others are what models hold, and what folders notice."""
MASKS = {
    "window": 2,
    "reverse": 2,
    "reverse blocks": 2,
    "rotate": 2,
    "blend": 2,
    "zip": 2,
    "stride": 2,
    "repeat": 1,
    "splat": 1,
    "random": 5,
}
"""Shuffle lowering is a long list of special cases, and a random mask matches none of them."""
IDLE_OP = 0.2
"""How often to keep an op that can do nothing at its type, such as the transpose of a row."""
DYNAMIC_CUTS = {"static": 2, "whole": 3, "tail": 3, "every other": 1, "last": 1, "anywhere": 1}
"""How a slice cuts a dimension of run-time size."""
CONSTANT_SIZE = 0.06
"""A dynamic size that is a constant: canonicalisers make it static, and must cast the type back."""
