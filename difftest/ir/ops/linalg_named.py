"""The linalg ops whose name gives their loops and their body: products, convolutions and pools.

Each is a line of subscripts, as in `numpy.einsum`. `H` and `W` are the positions of a sliding
window: `h` times the stride plus `y` times the dilation, and the same for `w` and `x`.
"""

from functools import partial
from typing import NamedTuple

from difftest.ir.affine import AffineExpr, AffineMap, Input, Nest, weighted_sum
from difftest.ir.ops import arith
from difftest.ir.ops.kind import Named, OpKind, Types, require, require_container
from difftest.ir.ops.linalg import declare
from difftest.ir.ops.nests import PARALLEL, REDUCTION, nest_for

CASTS = ("cast_signed", "cast_unsigned")
WINDOWS = {"H": "hy", "W": "wx"}


class Formula(NamedTuple):
    """`out = combiner(out, x * y)`, after each input is cast to the result's element type."""

    subscripts: str
    combiner: OpKind = arith.ADDI
    pools: bool = False
    """It takes `x` alone. The second input only gives the window's shape."""
    zero_points: bool = False
    """Two scalars follow the inputs, and are subtracted from `x` and `y`."""
    order: str = ""
    """Of the loops, if not the result's and then the rest."""

    @property
    def is_unsigned(self) -> bool:
        return self.combiner in (arith.MINUI, arith.MAXUI)

    @property
    def operands(self) -> list[str]:
        first, second, result = self.subscripts.replace("->", ",").split(",")
        return [first, second, *[""] * 2 * self.zero_points, result]

    @property
    def loops(self) -> str:
        _, second, *_, result = self.operands
        return self.order or "".join(dict.fromkeys(result + second))

    def maps(self, named: Named) -> tuple[AffineMap, ...]:
        steps = [named.get(name, (1, 1)) for name in ("strides", "dilations")]

        def position(letter: str) -> AffineExpr:
            if letter not in WINDOWS:
                return Input(self.loops.index(letter))
            factors = [pair["HW".index(letter)] for pair in steps]
            return weighted_sum(zip(map(self.loops.index, WINDOWS[letter]), factors, strict=True))

        return tuple(AffineMap(len(self.loops), tuple(map(position, s))) for s in self.operands)


FORMULAS: dict[OpKind, Formula] = {}


def _require_own_maps(maps: tuple[AffineMap, ...], formula: Formula) -> None:
    """An input's axes may be swapped or left out, but a batch stays first."""
    usual = formula.maps({})
    require(len(maps) == 3 and maps[2] == usual[2], f"the result's map must be {usual[2]}")
    for map_, default in zip(maps, usual[:2], strict=False):
        axes, every = map_.picks or (), default.picks or ()
        is_matrix = sorted(axes) == sorted(every) and (len(axes) == 2 or axes[0] == every[0])
        summed = formula.loops.index("k")
        is_spread = axes == (summed,) or (len(every) == 3 and axes in (every[1:], (0, summed)))
        require(is_matrix or is_spread, f"{map_} neither transposes nor broadcasts {default}")


def _require_contraction(maps: tuple[AffineMap, ...]) -> None:
    picks = [map_.picks for map_ in maps if map_.picks is not None]
    require(len(maps) == len(picks) == 3, "it needs three maps that only pick distinct loops")
    first, second, result = map(set, picks)
    require((first & second) - result, "it needs a loop to sum over")
    require(result <= first | second, "each loop of the result must index an input")
    require(first ^ second <= result, "a loop that it sums over must index both inputs")


def _nest(formula: Formula, operands: Types, named: Named) -> Nest:
    require_container("tensor", *operands[:2])
    computed = [type_ for n, type_ in enumerate(operands) if not (formula.pools and n == 1)]
    require(all(type_.element.kind == "int" for type_ in computed), "it needs integers")
    needs_number = formula.zero_points or formula.is_unsigned
    require(not needs_number or operands[-1].bits > 1, "MLIR gives it no meaning on i1")
    require(named.get("cast", CASTS[0]) in CASTS, f"the cast must be one of {', '.join(CASTS)}")
    for steps in (named.get(name, (1, 1)) for name in ("strides", "dilations")):
        is_valid = len(steps) == 2 and all(1 <= step < 2**15 for step in steps)
        require(is_valid, "it needs two strides and two dilations, each from 1 to 32767")
    if "indexing_maps" not in named:
        return nest_for(formula.maps(named))
    maps = named["indexing_maps"]
    if not formula.subscripts:
        _require_contraction(maps)
        return nest_for(maps)
    _require_own_maps(maps, formula)
    kept = formula.operands[-1]
    return Nest(maps, tuple(PARALLEL if loop in kept else REDUCTION for loop in formula.loops), 1)


def _named(name: str, formula: Formula, *attributes: str) -> OpKind:
    kind = declare(name, partial(_nest, formula), 5 if formula.zero_points else 3, *attributes)
    FORMULAS[kind] = formula
    return kind


_OWN_MAPS = ("cast", "indexing_maps")
_STEPS = ("dilations", "strides")

MATMUL = _named("matmul", Formula("mk,kn->mn"), *_OWN_MAPS)
_named("batch_matmul", Formula("bmk,bkn->bmn"), *_OWN_MAPS)
_named("batch_reduce_matmul", Formula("bmk,bkn->mn", order="bmnk"), *_OWN_MAPS)
CONTRACT = _named("contract", Formula(""), *_OWN_MAPS)
_named("quantized_matmul", Formula("mk,kn->mn", zero_points=True))
_named("quantized_batch_matmul", Formula("bmk,bkn->bmn", zero_points=True))
_named("mmt4d", Formula("mkil,nkjl->mnij"))
_named("batch_mmt4d", Formula("bmkil,bnkjl->bmnij"))
_named("matvec", Formula("mk,k->m"))
_named("vecmat", Formula("k,kn->n"))
_named("batch_matvec", Formula("bmk,bk->bm"))
_named("batch_vecmat", Formula("bk,bkn->bn"))
_named("dot", Formula("k,k->"))
_named("conv_2d", Formula("HW,yx->hw"))

_CONVOLUTIONS = {
    # The subscripts, and whether there is also a `_q` op that takes zero points.
    "conv_2d_nhwc_hwcf": ("nHWc,yxcf->nhwf", True),
    "conv_2d_nhwc_fhwc": ("nHWc,fyxc->nhwf", True),
    "conv_2d_nchw_fchw": ("ncHW,fcyx->nfhw", True),
    "conv_2d_ngchw_fgchw": ("ngcHW,fgcyx->ngfhw", False),
    "conv_2d_ngchw_gfchw": ("ngcHW,gfcyx->ngfhw", True),
    "conv_2d_nhwgc_gfhwc": ("nHWgc,gfyxc->nhwgf", True),
    "depthwise_conv_2d_nhwc_hwc": ("nHWc,yxc->nhwc", True),
    "depthwise_conv_2d_nhwc_hwcm": ("nHWc,yxcm->nhwcm", True),
    "depthwise_conv_2d_nchw_chw": ("ncHW,cyx->nchw", False),
}
for _name, (_subscripts, _is_quantised) in _CONVOLUTIONS.items():
    _named(_name, Formula(_subscripts), *_STEPS)
    if _is_quantised:
        _named(f"{_name}_q", Formula(_subscripts, zero_points=True), *_STEPS)

_POOLS = {
    "nhwc_sum": ("nHWc,yx->nhwc", arith.ADDI),
    "nhwc_max": ("nHWc,yx->nhwc", arith.MAXSI),
    "nhwc_min": ("nHWc,yx->nhwc", arith.MINSI),
    "nhwc_max_unsigned": ("nHWc,yx->nhwc", arith.MAXUI),
    "nhwc_min_unsigned": ("nHWc,yx->nhwc", arith.MINUI),
    "nchw_sum": ("ncHW,yx->nchw", arith.ADDI),
    "nchw_max": ("ncHW,yx->nchw", arith.MAXSI),
}
for _name, (_subscripts, _combiner) in _POOLS.items():
    _named(f"pooling_{_name}", Formula(_subscripts, _combiner, pools=True), *_STEPS)


def usual_attributes(kind: OpKind) -> dict[str, object]:
    """Those that MLIR takes an op to have where its text gives none."""
    usual: dict[str, object] = {"cast": CASTS[0], "dilations": (1, 1), "strides": (1, 1)}
    if kind in FORMULAS and FORMULAS[kind].subscripts:
        usual["indexing_maps"] = FORMULAS[kind].maps({})
    return {name: value for name, value in usual.items() if name in kind.attributes}
